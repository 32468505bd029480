"""The marks sheet: written answers to mark, results to review, and overrides.

A row's key holds digests of its student and of the work it showed. It is what survives a
spreadsheet that sorts rows, drops leading zeros or cannot spell a name.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from autograder.classroom.gradebook.folder import Mark
from autograder.classroom.intake.students import Directory
from autograder.classroom.notice import Notice
from autograder.classroom.results import digest
from autograder.classroom.sheets import (
    Row,
    Sheet,
    format_number,
    parse_number,
    plain,
    read_sheet,
    unguard,
    write_sheet,
)
from spikekit.assignment import Assignment

COLUMNS = ("question", "student", "answer", "points", "max", "comment", "check", "rubric", "key")
ACCEPT, DROP = "accept", "drop"
CHANGED = "The work or the maximum has changed. Delete this note to confirm the points."
LONGEST_ANSWER = 20_000  # Excel holds 32,767 characters in a cell
READ_AS_A_VALUE = re.compile(
    r"(?i)(?!\d{1,11}$)[^a-z].*|true|false|(jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)\D{0,7}\d+"
)
KEY = re.compile(r"k([0-9a-f]{10})-([0-9a-f]{8})")


@dataclass(frozen=True)
class Item:
    """Something a TA can give points for, as one student's work stands now."""

    student: str
    question: str
    answer: str
    seen: str  # changes when the work does
    rubric: str
    asked: bool  # whether the sheet offers a row unprompted


def seen(*work: str) -> str:
    return digest(*work)[:8]


def maxima(assignment: Assignment) -> dict[str, float]:
    """The most that each score column of grades.csv can hold, in the sheet's order."""
    written = {f"written_{each.number}": each.points for each in assignment.written}
    code = sum(assignment.points.values())
    possible = code + sum(written.values())
    return {"total": code, "penalty": possible, "final": possible, **assignment.points, **written}


@dataclass
class MarksSheet:
    path: Path
    limits: dict[str, float]
    marks: dict[tuple[str, str], Mark] = field(default_factory=dict)
    restored: list[Mark] = field(default_factory=list)
    _sheet: Sheet | None = None
    _shown: set[tuple[str, str, bool]] = field(default_factory=set)

    def read(self, directory: Directory, labels: Sequence[str], earlier: Sequence[Mark]) -> None:
        """Read what the TA typed. A mark whose row has gone is taken from `earlier`."""
        before = {(mark.student, mark.question): mark for mark in earlier}
        if self.path.exists():
            required = {"student", "question", "points"}
            self._sheet = sheet = read_sheet(
                self.path, required.issubset, "the columns student, question and points"
            )
            by_key = {_student_key(label): label for label in labels}
            for row in sheet.rows:
                try:
                    self._add(sheet, row, directory, by_key, before)
                except ValueError as cause:
                    raise sheet.error(row, str(cause)) from None
        # Deleting the row is how a TA clears a mark that its question can no longer hold.
        gone = {k: m for k, m in before.items() if k not in self.marks and self._fits(m)}
        self.restored = list(gone.values())
        self.marks = gone | self.marks

    def _fits(self, mark: Mark) -> bool:
        return (parse_number(mark.points) or 0) <= self.limits.get(mark.question, -1) + 1e-9

    def _add(
        self,
        sheet: Sheet,
        row: Row,
        directory: Directory,
        by_key: Mapping[str, str],
        before: Mapping[tuple[str, str], Mark],
    ) -> None:
        key = KEY.fullmatch(sheet.cell(row, "key").lower())
        keyed = by_key.get(key[1]) if key else None
        points, comment = sheet.cell(row, "points"), unguard(sheet.cell(row, "comment"))
        extra = {name: unguard(cell) for name, cell in _extra_cells(sheet, row) if cell}
        try:
            label = _student(unguard(sheet.cell(row, "student")), keyed, directory)
            question = self._question(sheet.cell(row, "question"))
        except ValueError:
            if points or comment:
                raise
            self._shown.add(("", "", False))  # nothing is lost by writing the sheet without it
            return
        changed = bool(sheet.cell(row, "check"))
        self._shown.add((sheet.cell(row, "key"), question, changed))
        if points:
            self._check(question, points, comment)
        if (old := before.get((label, question))) and _value(old.points) != _value(points):
            changed = False  # new points confirm the mark too
        # A row copied from another question carries that question's digest.
        work = key[2] if key and key[2][:2] == seen(question)[:2] else ""
        mark = Mark(label, question, points, comment, work, changed, extra)
        other = self.marks.get((label, question))
        if other and is_typed(other):
            if is_typed(mark) and (_value(other.points), other.comment) != (
                _value(points),
                comment,
            ):
                raise ValueError(f"{label!r} already has a different mark for {question}")
        else:
            self.marks[label, question] = mark

    def _question(self, text: str) -> str:
        name = plain(text)
        for question in self.limits:
            if plain(question) in (name, f"written{name.removeprefix('q')}"):
                return question
        raise ValueError(f"there is no question {text!r}; use one of {', '.join(self.limits)}")

    def _check(self, question: str, points: str, comment: str) -> None:
        if (question, points.lower()) in (("total", ACCEPT), ("final", DROP)):
            return
        number, most = parse_number(points), self.limits[question]
        if number is None:
            raise ValueError(f"the points {points!r} are not a number")
        if not 0 <= number <= most + 1e-9:
            raise ValueError(
                f"{points} is outside the 0 to {most:g} points of {question}; change or clear it"
            )
        if not comment and not question.startswith("written_") and question != "penalty":
            raise ValueError(f"overriding {question} needs a reason in the comment column")

    def mark_for(self, item: Item) -> Mark | None:
        """The TA's mark for `item`, flagged if the work is not what they saw."""
        mark = self.marks.get((item.student, item.question))
        if mark is None or not is_typed(mark):
            return None
        now = self._work_key(item)
        changed = bool(mark.points) and (mark.changed or mark.seen not in ("", now))
        mark = self.marks[item.student, item.question] = replace(mark, seen=now, changed=changed)
        return mark

    def _work_key(self, item: Item) -> str:
        """Points out of another maximum need a second look, as points for other work do."""
        return seen(item.question)[:2] + seen(item.seen, f"{self.limits[item.question]:g}")[:6]

    def typed(self) -> list[Mark]:
        return [mark for mark in self.marks.values() if is_typed(mark)]

    def notices(self) -> Iterator[Notice]:
        yield from (Notice("Put back in marks.csv", m.student, m.question) for m in self.restored)
        if self._sheet and not self._sheet.is_unicode:
            for mark in (mark for mark in self.typed() if not mark.comment.isascii()):
                topic = "Check these comments: marks.csv was not saved as CSV UTF-8"
                yield Notice(topic, mark.student, mark.comment)

    def updated(self, items: Sequence[Item]) -> bytes | None:
        """The sheet with a row for each item; None if it has just those rows already."""
        order = list(self.limits)
        extra = list(dict.fromkeys(name for mark in self.typed() for name in mark.extra))
        rows, shown = [[*COLUMNS, *extra]], set()
        separator = self._sheet.separator if self._sheet else ","
        for item in sorted(items, key=lambda item: order.index(item.question)):
            mark = self.mark_for(item)
            if not (item.asked or mark):
                continue
            mark = mark or Mark(item.student, item.question)
            key = f"k{_student_key(item.student)}-{self._work_key(item)}"
            shown.add((key, item.question, mark.changed))
            answer = item.answer.replace("\0", "")
            if len(answer) > LONGEST_ANSWER:
                answer = f"{answer[:LONGEST_ANSWER]}\n(cut short; the feedback page has the rest)"
            most = format_number(self.limits[item.question])
            most = most.replace(".", ",") if separator == ";" else most
            rows.append(
                [item.question, item.student, answer, mark.points, most, mark.comment]
                + [CHANGED * mark.changed, item.rubric, key]
                + [mark.extra.get(name, "") for name in extra]
            )
        unchanged = self._sheet is not None and shown == self._shown
        return None if unchanged else write_sheet(rows, separator)


def is_typed(mark: Mark) -> bool:
    return bool(mark.points or mark.comment or mark.extra)


def _value(points: str) -> float | str:
    number = parse_number(points)
    return points.lower() if number is None else number


def _student_key(label: str) -> str:
    return digest(label)[:10]


def _student(name: str, keyed: str | None, directory: Directory) -> str:
    """The row's student. The key settles a name that a spreadsheet may have mangled."""
    if keyed and name.isdigit() and keyed.lstrip("0")[:15] == name.lstrip("0")[:15]:
        return keyed  # a number keeps no leading zero, and only 15 digits
    try:
        label = directory.find(name)
    except ValueError:
        if keyed and name and (not keyed.isascii() or READ_AS_A_VALUE.fullmatch(keyed)):
            return keyed
        raise
    if keyed and label != keyed:
        raise ValueError(f"it names {name!r} but has the key of {keyed!r}; clear a copied key")
    return label


def _extra_cells(sheet: Sheet, row: Row) -> list[tuple[str, str]]:
    return [
        (name or f"column {index + 1}", cell)
        for index, (name, cell) in enumerate(zip(sheet.header, row.cells, strict=True))
        if plain(name) not in COLUMNS
    ]
