"""Moodle: Download all submissions, the grading worksheet, the gradebook and feedback files."""

import re
from collections.abc import Callable, Iterator

from autograder.classroom.files import Folder
from autograder.classroom.lms.interface import LOGINS, NAMES, Lms, Part, Person, Roster
from autograder.classroom.sheets import parse_number, plain
from autograder.classroom.students import Sender, Source, Student
from autograder.errors import UserError
from spikekit.assignment import Assignment

NAME = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
PARTICIPANT = re.compile(r"\D+?(\d+)")
TIME_OR_DASH = re.compile(r"-|(?=.*\d{4}).*\d[:.]\d\d.{0,8}")


def parts(folder: Folder) -> Iterator[Part]:
    for match in filter(None, map(NAME.fullmatch, folder.entries)):
        sender = Sender(Source.MOODLE, match["id"], match["name"] or match["id"])
        yield Part(match.string, sender, "", match["file"] or "")


class Worksheet(Roster):
    """One assignment's grades. Where its headings are translated, the cells show which is which."""

    source = Source.MOODLE
    title = "Moodle grading worksheet"
    steps = (
        "In Moodle, choose Upload grading worksheet, and do so before you upload feedback.zip. "
        "For any later upload, tick 'Allow updating records that have been modified more "
        "recently', or Moodle skips the rows."
    )

    @staticmethod
    def is_header(cells: list[str]) -> bool:
        return "identifier" in cells or sum(map(bool, cells)) >= 7

    def _find_column(self, wanted: str, assignment: Assignment) -> int:
        """There is only one grade column, so --column is not needed."""
        self._identifier = self.sheet.column("Identifier") or 0
        for row in self.sheet.rows:
            if not PARTICIPANT.fullmatch(row.cells[self._identifier]):
                cause = "it names no participant; give a gradebook just as the LMS exported it"
                raise self.sheet.error(row, cause)
        self._most = self._locate("Maximum grade", lambda cell: parse_number(cell) is not None)
        self._modified = self._locate("Last modified (grade)", TIME_OR_DASH.fullmatch)
        return self.sheet.column("Grade") or self._most - 1

    def _locate(self, heading: str, fits: Callable[[str], object]) -> int:
        column = self.sheet.column(heading)
        if self.sheet.column("Grade") is None:
            columns = enumerate(zip(*(row.cells for row in self.sheet.rows), strict=True))
            column = max((i for i, cells in columns if all(map(fits, cells))), default=None)
        if column is None:
            raise UserError(
                f"{self.sheet.source} has no {heading!r} column; grade the assignment in points, "
                "and download its grading worksheet again."
            )
        return column

    def _people(self) -> Iterator[Person]:
        # Anonymous marking leaves out the names, and then the status comes second.
        is_named = self.sheet.column("Grade") is None and self.column > 2
        for row in self.sheet.rows:
            name = row.cells[1] if is_named else self.sheet.cell(row, "Full name")
            number = re.sub(r"\D", "", row.cells[self._identifier])
            time = self.sheet.cell(row, "Last modified (submission)")
            yield Person(row, name, self._cells(row, *LOGINS), number, time)

    def _maximum(self) -> float | None:
        return self._points(next(filter(None, (r.cells[self._most] for r in self.sheet.rows)), ""))

    def table(self, scores: dict[Person, str]) -> list[list[str]]:
        """With the comments column, Moodle would overwrite comments typed since the export."""
        header = [self.sheet.header[i] for i in (self._identifier, self.column, self._modified)]
        if self.sheet.column("Grade") is not None:
            header = ["Identifier", "Grade", "Last modified (grade)"]
        cells = ((person.row.cells, score) for person, score in scores.items())
        return [header, *([row[self._identifier], n, row[self._modified]] for row, n in cells)]


class Gradebook(Roster):
    """The whole course's export, which lacks the download's numbers and the maximum grade."""

    source = Source.MOODLE
    title = "Moodle gradebook"
    steps = (
        "In Moodle, choose Grades, then Import, and map the email address and the grade column. "
        "The scores are not scaled, so first check the assignment's maximum grade."
    )
    heading = re.compile(r"(?i)(assignment:)?(?P<title>.*?)(\(real\))?")
    kept = (*NAMES, "ID number", "Username", "Email address")

    @staticmethod
    def is_header(cells: list[str]) -> bool:
        return "identifier" not in cells and ("emailaddress" in cells or "idnumber" in cells)

    def _titles(self) -> dict[int, str]:
        others = {*map(plain, self.kept), "institution", "department", ""}
        return {i: title for i, title in super()._titles().items() if plain(title) not in others}

    def _downloaded(self, sender: Sender) -> list[Person]:
        return self._named(sender.name)


def feedback(student: Student, page: bytes) -> tuple[str, bytes]:
    name = student.sender.name.replace("_", " ")  # Moodle reads the number after the first _
    return f"{name}_{student.sender.id}_assignsubmission_file_/feedback.html", page


LMS = Lms(
    Source.MOODLE,
    parts,
    "In Moodle, upload the grades first. Then choose Upload multiple feedback files in a zip, "
    "and give it feedback.zip.",
    (Gradebook, Worksheet),
    feedback,
)
