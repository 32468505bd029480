"""What each LMS's module provides."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import ClassVar

from autograder.classroom.files import Folder
from autograder.classroom.labels import fold
from autograder.classroom.sheets import Row, Sheet, parse_number, plain
from autograder.classroom.students import Sender, Source, Student
from autograder.errors import UserError
from spikekit.assignment import Assignment

NAMES = ("First name", "Last name", "Surname")
LOGINS = ("OrgDefinedId", "ID number", "Username", "Student ID", "Email", "Email address")


@dataclass(frozen=True)
class Part:
    """An entry of a download, as part of one attempt."""

    entry: str
    sender: Sender
    attempt: str  # equal for the parts of one attempt
    name: str | None  # the student's own name for it; None for the LMS's receipt


@dataclass(frozen=True, eq=False)
class Person:
    """A student's row of a roster."""

    row: Row
    name: str
    logins: tuple[str, ...]  # student numbers and email addresses too
    id: str = ""  # the number that the LMS's download uses, if the roster gives it
    time: str = ""  # of the last upload, as written; reading it is slow, and seldom needed
    excused: bool = False
    expected: bool = True  # to hand in


class Roster(ABC):
    """A gradebook exported from an LMS, and the file to import back."""

    source: ClassVar[Source]
    title: ClassVar[str]
    steps: ClassVar[str]  # how to import upload.csv
    heading: ClassVar[re.Pattern[str]]  # of a grade column, with its `title` and perhaps `points`
    kept: ClassVar[tuple[str, ...]]  # the other columns to import, as the LMS spells them

    def __init__(self, sheet: Sheet, wanted: str, assignment: Assignment) -> None:
        self.sheet = sheet
        self.column = self._find_column(wanted, assignment)
        self.people = list(self._people())
        self.maximum = self._maximum()
        self._index: dict[object, list[Person]] = defaultdict(list)
        for person in self.people:
            for key in {*map(fold, person.logins), (self.source, person.id), words(person.name)}:
                self._index[key].append(person)

    @staticmethod
    @abstractmethod
    def is_header(cells: list[str]) -> bool:
        """Whether a row, made `plain`, heads this kind of roster."""

    def table(self, scores: dict[Person, str]) -> list[list[str]]:
        """The rows to import. Other assignments are left out, or they would undo newer grades."""
        kept = {name: i for name in self.kept if (i := self.sheet.column(name)) is not None}
        rows = [[*(p.row.cells[i] for i in kept.values()), score] for p, score in scores.items()]
        return [[*kept, self.sheet.header[self.column]], *rows]

    def scale(self, possible: float) -> float:
        return self.maximum / possible if self.maximum and possible else 1

    def find(self, sender: Sender) -> list[Person]:
        """Every row that could be the sender's."""
        found = [person for alias in sender.aliases for person in self._index.get(fold(alias), [])]
        if sender.lms is self.source:
            found += self._downloaded(sender)
        return list(dict.fromkeys(found))

    def other_holder(self, sender: Sender) -> Person | None:
        """Whoever has the sender's number under another name, as a group's or a file's may be."""
        holders = self._index.get((sender.lms, sender.id), [])
        return next((each for each in holders if not _could_be(each.name, sender.name)), None)

    def _people(self) -> Iterator[Person]:
        for row in self.sheet.rows:
            logins = tuple(cell.removeprefix("#") for cell in self._cells(row, *LOGINS))
            if logins and any(row.cells[1:]):
                yield Person(row, " ".join(self._cells(row, *NAMES)), logins)

    def _titles(self) -> dict[int, str]:
        """The title of each column that can take a score."""
        matches = enumerate(map(self.heading.fullmatch, self.sheet.header))
        return {i: match["title"] for i, match in matches if match}

    def _maximum(self) -> float | None:
        match = self.heading.fullmatch(self.sheet.header[self.column])
        return self._points(match.groupdict().get("points") or "") if match else None

    def _downloaded(self, sender: Sender) -> list[Person]:
        """The rows that fit a sender in this LMS's own download."""
        return [] if self.other_holder(sender) else self._index.get((self.source, sender.id), [])

    def _named(self, name: str) -> list[Person]:
        return self._index.get(words(name), []) if words(name) else []

    def _cells(self, row: Row, *headings: str) -> tuple[str, ...]:
        return tuple(filter(None, (self.sheet.cell(row, heading) for heading in headings)))

    def _points(self, text: str) -> float | None:
        if text and parse_number(text) is None:
            raise UserError(f"{self.sheet.source} gives {text!r} as the points; export it again.")
        return parse_number(text)

    def _find_column(self, wanted: str, assignment: Assignment) -> int:
        header, titles = self.sheet.header, {i: plain(t) for i, t in self._titles().items()}
        if not titles:
            raise UserError(
                f"{self.sheet.source} has no assignment column; create the assignment in the LMS "
                "and export the gradebook again."
            )
        if wanted:
            found = [i for i in titles if plain(wanted) in (plain(header[i]), titles[i])]
        else:
            names = (plain(assignment.title), plain(assignment.name))
            found = [i for i, title in titles.items() if title.endswith(names)]
            if len(titles) == 1 and not any(row.cells[min(titles)] for row in self.sheet.rows):
                found = list(titles)
        if len(found) == 1:
            return found[0]
        choices = ", ".join(repr(header[i]) for i in found or titles)
        raise UserError(f"Name this assignment's column of the roster with --column: {choices}.")


@dataclass(frozen=True)
class Lms:
    source: Source
    parts: Callable[[Folder], Iterator[Part]]  # the entries of a folder that this LMS named
    hand_back: str  # how the feedback reaches the students
    rosters: tuple[type[Roster], ...] = ()
    # The name and bytes under which its bulk upload takes a page; None if it cannot take this one.
    feedback: Callable[[Student, bytes], tuple[str, bytes] | None] | None = None


def words(name: str) -> tuple[str, ...]:
    """A name less its order, case, accents and punctuation."""
    bare = unicodedata.normalize("NFKD", name).replace(",", " ").replace("_", " ")
    return tuple(sorted(filter(None, map(plain, bare.split()))))


def _could_be(full_name: str, in_download: str) -> bool:
    """A download may run the words together, and a student may have changed one of them."""
    parts, joined = words(full_name), plain(unicodedata.normalize("NFKD", in_download))
    return all(part in joined for part in parts) or any(p in joined for p in parts if len(p) > 2)
