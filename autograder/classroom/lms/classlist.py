"""The students who handed in, matched to the roster's rows: real names, absentees, upload.csv."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from autograder.classroom.labels import Directory, numbered, printable, safe_file_name
from autograder.classroom.lms.interface import Person, Roster
from autograder.classroom.notice import Notice
from autograder.classroom.sheets import format_number, write_sheet
from autograder.classroom.students import Sender, Student


@dataclass(frozen=True)
class Upload:
    data: bytes
    summary: str
    notices: list[Notice]


class ClassList:
    """A student and a row are matched only if each fits the other and nothing else."""

    def __init__(self, students: Sequence[Student], roster: Roster | None) -> None:
        self.absent: list[Student] = []
        self.notices: list[Notice] = []
        self._students = {student.label: student for student in students}
        self._people: dict[str, Person] = {}
        self._roster = roster
        if roster is None:
            return
        fits = {student.label: roster.find(student.sender) for student in students}
        claims = Counter(person for people in fits.values() for person in people)
        for label, people in fits.items():
            if len(people) == 1 and claims[people[0]] == 1:
                self._people[label] = people[0]
                continue
            cause = "another submission fits its row; drop one" if people else "no row fits"
            if len(people) > 1:
                cause = "several rows fit"
            elif other := roster.other_holder(self._students[label].sender):
                cause = f"its number, {other.id}, belongs to {other.name}"
            self.notices.append(Notice("Not matched to the roster, so not uploaded", label, cause))
        for person in roster.people:
            if person.expected and not claims[person]:
                self._add_absent(person, roster)

    def _add_absent(self, person: Person, roster: Roster) -> None:
        key = person.id or next(iter(person.logins), "")
        labels = numbered(printable(f"{person.name} ({key})" if person.name else key))
        label = next(n for n in labels if n not in self._students and n not in self._people)
        sender = Sender(roster.source, key, person.name or key, person.logins)
        self.absent.append(Student(label, f"{safe_file_name(label)}.html", sender, ""))
        self._people[label] = person
        self.notices.append(Notice("Did not submit", label))

    def name(self, label: str) -> str:
        """The name to show on a page."""
        if (person := self._people.get(label)) and person.name:
            return printable(person.name)
        student = self._students.get(label)
        return printable(student.sender.name) if student and student.sender.lms else label

    def directory(self) -> Directory:
        students = [*self._students.values(), *self.absent]
        names = [(s.label, [s.sender.name, s.sender.id, *s.sender.aliases]) for s in students]
        for label in (student.label for student in students):
            if person := self._people.get(label):
                last_first = "{2}, {0}".format(*person.name.rpartition(" "))
                names.append((label, [person.name, last_first, person.id, *person.logins]))
        return Directory(names)

    def upload(self, finals: Mapping[str, float | None], possible: float) -> Upload | None:
        """Students with no score are left out, because an empty cell can erase a grade."""
        if (roster := self._roster) is None:
            return None
        notices, scores = [], {}
        if (scale := roster.scale(possible)) != 1:
            detail = f"from {possible:g} to the {roster.maximum:g} points of the gradebook's column"
            notices.append(Notice("Scores in upload.csv are scaled", detail=detail, urgent=False))
        for label, person in sorted(self._people.items(), key=lambda pair: pair[1].row.number):
            if (final := finals.get(label)) is None:
                continue
            if person.excused:
                notices.append(Notice("Excused in the gradebook, and left so", label, urgent=False))
            else:
                scores[person] = format_number(round(final * scale, 2))
        notices.append(Notice("To import upload.csv", detail=roster.steps, urgent=False))
        column = roster.sheet.header[roster.column]
        expected = sum(person.expected or person in scores for person in roster.people)
        summary = f"{len(scores)} of {expected} scores for {column!r} in the {roster.title}"
        return Upload(write_sheet(roster.table(scores)), summary, notices)
