"""Who is in the class: this run's submissions joined to the students of earlier runs."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from os.path import commonprefix
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from autograder.classroom.files import as_text
from autograder.classroom.intake.names import FileNames
from autograder.classroom.intake.submissions import Submission
from autograder.classroom.labels import fold, numbered, printable, safe_file_name
from autograder.classroom.lms import identity
from autograder.classroom.lms.interface import Roster
from autograder.classroom.notice import Notice
from autograder.classroom.students import Attempt, Sender, Source, Student, digest
from autograder.times import time_or_none
from spikekit.assignment import Assignment


@dataclass
class Enrolment:
    students: list[Student] = field(default_factory=list)  # everyone so far
    current: dict[str, Submission] = field(default_factory=dict)  # the work to grade, by label
    gone: set[str] = field(default_factory=set)  # plain files renamed, or removed with no score
    notices: list[Notice] = field(default_factory=list)


def enrol(
    known: Sequence[Student],
    submissions: Sequence[Submission],
    assignment: Assignment,
    roster: Roster | None = None,
    *,
    unscored: Collection[str] = (),
    searched: Sequence[Path] = (),
) -> Enrolment:
    """`unscored` are the labels whose work earned no score; `searched` are the paths given."""
    names, outcome = FileNames(assignment), Enrolment()
    paths = [as_text(path.resolve()) for path in searched]
    arrivals = [Attempt(each.sender, each.where, _content(each)) for each in submissions]
    owners = _owners(known, arrivals, names, roster)
    students = {student.label: student for student in known}
    pages = {fold(student.page) for student in known}
    namesakes = Counter(printable(each.sender.name) for each in arrivals)

    for index, (new, submission) in enumerate(zip(arrivals, submissions, strict=True)):
        if (student := owners.get(index)) is None:
            name = printable(new.sender.name)
            if namesakes[name] > 1 or name in students:
                name = printable(f"{name} ({_apart(new, names)})")
            label = next(each for each in numbered(name) if each not in students)
            stems = numbered(safe_file_name(label))
            page = next(f"{stem}.html" for stem in stems if fold(f"{stem}.html") not in pages)
            pages.add(fold(page))
            student = Student(label, page, new.sender, new.where, content=new.content)
        elif not _is_older(new, student, _shown_time(new.sender, roster)):
            student = _updated(student, new, outcome.notices)
        elif paths == [new.where]:  # given alone, so the TA wants it back, with its own time
            own = (each.sender for each in student.earlier if each.content == new.content)
            student = _updated(student, replace(new, sender=next(own, new.sender)), outcome.notices)
        else:
            detail = f"{student.label} has a later attempt, graded in an earlier run"
            outcome.notices.append(Notice("Earlier attempts, not graded", new.where, detail))
            continue
        students[student.label] = replace(student, remark=submission.remark, doubt=submission.doubt)
        outcome.current[student.label] = submission

    for label in sorted(students, key=lambda label: (fold(label), label)):
        shown = _shown_time(students[label].sender, roster)
        outcome.students.append(_timed(students[label], shown, outcome.notices))
    renamed = {new.content for index, new in enumerate(arrivals) if index not in owners}
    for student in known:
        missing = not student.sender.lms and student.label not in outcome.current
        no_loss = student.label in unscored or student.content in renamed
        if missing and no_loss and any(map(PurePosixPath(student.where).is_relative_to, paths)):
            outcome.gone.add(student.label)
    return outcome


def _content(submission: Submission) -> str:
    try:
        return digest(*submission.read().values())
    except ValueError:
        return ""


def _apart(new: Attempt, names: FileNames) -> str:
    """What tells a student from a namesake."""
    if new.sender.lms:
        return new.sender.id
    return next((name for name in names.trail(new.where) if name != new.sender.id), "file")


def _owners(
    known: Sequence[Student], arrivals: list[Attempt], names: FileNames, roster: Roster | None
) -> dict[int, Student]:
    """Which known student each arrival belongs to, by its index. A doubtful one gets no owner."""
    by_id, by_place = defaultdict(list), defaultdict(list)
    for student in known:
        by_id[student.sender.lms, student.sender.id].append(student)
        by_place[student.where].append(student)
    ids = Counter((new.sender.lms, new.sender.id) for new in arrivals)
    trails = {each: names.trail(each) for each in {*by_place, *(new.where for new in arrivals)}}
    classmates = Counter(tuple(trails[student.where][1:]) for student in known)

    def likeness(new: Attempt, student: Student) -> tuple[int, ...]:
        """The evidence that they are one student, strongest first."""
        sender, before, trail = new.sender, student.sender, trails[student.where]
        if sender.lms:
            same = identity(sender) == identity(before) or sender.order == before.order
            return (same and (sender.lms, sender.id) == (before.lms, before.id),)
        if new.where == student.where:
            return (not before.lms or new.content == student.content,)
        shared = len(commonprefix([trail, trails[new.where]]))  # the folders may have moved
        # A name stands for a person once it has told them from others, or is on the roster.
        personal = classmates[tuple(trail[1:])] > 1 or bool(roster and roster.find(sender))
        unique = ids[sender.lms, sender.id] == len(by_id[sender.lms, sender.id]) == 1
        return (
            False,
            shared if shared > 1 else 0,
            _has_sent(student, new.content),
            unique and personal and not names.is_common(sender.id),
        )

    pairs = [
        (likeness(new, student), index, student)
        for index, new in enumerate(arrivals)
        for student in by_id[new.sender.lms, new.sender.id] + by_place[new.where]
    ]
    owners: dict[int, Student] = {}
    taken = set()
    for evidence, index, student in sorted(pairs, key=lambda pair: pair[0], reverse=True):
        if any(evidence) and index not in owners and student.label not in taken:
            owners[index] = student
            taken.add(student.label)
    return owners


def _has_sent(student: Student, content: str) -> bool:
    return bool(content) and content in [student.content, *(a.content for a in student.earlier)]


def _is_older(new: Attempt, student: Student, shown: datetime | None) -> bool:
    """Whether an LMS download holds work that the student has since replaced."""
    if new.sender.order and student.sender.order:
        return new.sender.order < student.sender.order
    if not new.sender.lms or new.content == student.content:
        return False
    if shown and (time := student.sender.time) and shown != time:
        return shown < time
    return _has_sent(student, new.content)


def _updated(student: Student, new: Attempt, notices: list[Notice]) -> Student:
    if new.content == student.content:
        sender = replace(new.sender, time=new.sender.time or student.sender.time)
        return replace(student, sender=sender, where=new.where)
    if not new.sender.lms and new.where != student.where:
        detail = f"{new.where} replaces {student.where}"
        notices.append(Notice("Taken to be the same student as before", student.label, detail))
    earlier = [*student.earlier, Attempt(student.sender, student.where, student.content)]
    return Student(
        student.label, student.page, new.sender, new.where, content=new.content, earlier=earlier
    )


def _shown_time(sender: Sender, roster: Roster | None) -> datetime | None:
    """When the roster says that the student last handed in."""
    people = roster.find(sender) if roster and sender.lms in (roster.source, Source.FILES) else []
    return time_or_none(people[0].time) if len(people) == 1 else None


def _timed(student: Student, shown: datetime | None, notices: list[Notice]) -> Student:
    """A roster's time belongs to the work that it was first seen with, and to no other."""
    time = student.sender.time
    if shown is None or shown == time:
        return replace(student, resubmitted=student.resubmitted and shown is None)
    if time and shown > time:
        return replace(student, resubmitted=True)
    if time or any(each.sender.time and shown <= each.sender.time for each in student.earlier):
        detail = "its time is that of earlier work, and is not used; export the roster again"
        notices.append(Notice("The roster is older than the work", student.label, detail))
        return student
    return replace(student, sender=replace(student.sender, time=shown))
