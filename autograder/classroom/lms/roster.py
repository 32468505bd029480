"""A gradebook exported from Canvas or Moodle, and the file to import back."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from autograder.classroom.gradebook.folder import Student
from autograder.classroom.intake.students import fold
from autograder.classroom.notice import Notice
from autograder.classroom.sheets import (
    Row,
    format_number,
    parse_number,
    plain,
    read_sheet,
    write_sheet,
)
from autograder.classroom.times import parse_time
from autograder.errors import UserError
from spikekit.assignment import Assignment

# Canvas's importer wants these spellings, in this order.
CANVAS_COLUMNS = (
    *("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID"),
    *("Integration ID", "Root Account", "Section"),
)
MOODLE_COLUMNS = ("First name", "Last name", "Surname", "ID number", "Username", "Email address")
LOGINS = ("ID", "SIS User ID", "SIS Login ID", "ID number", "Username", "Email address")
PARTICIPANT = re.compile(r"\D+?(\d+)")


class Roster:
    """A Canvas gradebook, a Moodle gradebook or a Moodle grading worksheet."""

    def __init__(self, path: Path, column: str, assignment: Assignment) -> None:
        expected = "the columns of a Canvas or Moodle gradebook or a Moodle grading worksheet"
        self.sheet = sheet = read_sheet(path, _is_header, expected)
        header = [plain(cell) for cell in sheet.header]
        self.rows = sheet.rows
        self._maxima: Row | None = None
        self._identifier = sheet.column("Identifier")
        if _is_canvas(header):
            self.kind = "Canvas gradebook"
            self._maxima = next(filter(self._is_maxima, sheet.rows[:2]), None)
            self.rows = [row for row in sheet.rows if sheet.cell(row, "ID")]
            for row in sheet.rows:
                if self.name(row) and row is not self._maxima and not self._id(row).isdigit():
                    raise sheet.error(row, "its ID is not a whole number; export the file again")
        elif self._identifier is None and ("emailaddress" in header or "idnumber" in header):
            self.kind = "Moodle gradebook"
        else:
            # A worksheet's headings are translated, but it always opens with "Participant 123".
            self.kind = "Moodle grading worksheet"
            self._identifier = self._identifier or 0
            if not all(map(self._id, self.rows)):
                raise UserError(f"{path} does not have {expected}.")
        self.column = self._grade_column(column, assignment)
        self.maximum = self._maximum()
        self.matches: dict[str, Row] = {}

    def name(self, row: Row) -> str:
        cell = self.sheet.cell
        first, last = cell(row, "First name"), cell(row, "Last name", "Surname")
        name = cell(row, "Student", "Full name") or f"{first} {last}".strip()
        return name or ("" if self._identifier is None else row.cells[1])

    def names(self, row: Row) -> list[str]:
        return list(filter(None, [self.name(row), self._id(row), *self._logins(row)]))

    def time(self, label: str) -> datetime | None:
        """When a Moodle worksheet says the student last handed in."""
        if row := self.matches.get(label):
            with suppress(ValueError):
                return parse_time(self.sheet.cell(row, "Last modified (submission)"))
        return None

    def match(self, students: Sequence[Student]) -> list[Notice]:
        """Pair students with rows where exactly one of each fits, and report the rest."""
        index: dict[tuple[str, str], dict[int, Row]] = defaultdict(dict)
        for row in self.rows:
            keys = [("", login) for login in self._logins(row)]
            if self.kind == "Moodle gradebook":  # it lacks the download's number
                keys.append(("Moodle", self.name(row)))
            else:
                keys.append((self.kind.split()[0], self._id(row)))
            for lms, key in keys:
                index[lms, fold(key)][row.number] = row

        fits: dict[str, dict[int, Row]] = {}
        for student in students:
            sender = student.sender
            own = sender.name if self.kind == "Moodle gradebook" else sender.id
            keys = [(sender.lms, own)] * bool(sender.lms) + [("", a) for a in sender.aliases]
            found = [index.get((lms, fold(key)), {}) for lms, key in keys]
            fits[student.label] = {n: row for rows in found for n, row in rows.items()}
            if sender.lms == "Moodle":  # a group's number can equal a participant's
                pairs = fits[student.label].items()
                fits[student.label] = {
                    n: row for n, row in pairs if self._shares_name(row, student)
                }
        claims = Counter(number for rows in fits.values() for number in rows)

        notices = []
        self.matches = {}
        for label, rows in fits.items():
            if len(rows) == 1 and claims[min(rows)] == 1:
                self.matches[label] = rows[min(rows)]
                continue
            cause = "another submission fits the same row" if rows else "no row has this id"
            cause = "several rows fit" if len(rows) > 1 else cause
            notices.append(Notice("Not matched to the roster, so not uploaded", label, cause))
        return notices + [
            Notice("Did not submit", self.name(row), ", ".join(self._logins(row)))
            for row in self.rows
            if not claims[row.number] and self.name(row) != "Student, Test"  # Canvas's own
        ]

    def upload(
        self, finals: Mapping[str, float | None], possible: float, notices: list[Notice]
    ) -> tuple[bytes, int]:
        """The file to import, and how many scores it holds."""
        scale = self.maximum / possible if self.maximum else 1
        if scale != 1:
            detail = f"from {possible:g} to the {self.maximum:g} points of the gradebook's column"
            notices.append(Notice("Scores in upload.csv are scaled", detail=detail))
        if self.kind == "Moodle gradebook":
            detail = f"upload.csv is out of {possible:g}, and this export does not give its maximum"
            notices.append(Notice("Check the Moodle item's maximum grade", detail=detail))
        scores = {}
        for label, row in self.matches.items():
            if row.cells[self.column].upper() == "EX":
                notices.append(Notice("Excused in the gradebook, and left so", label, urgent=False))
            elif (final := finals[label]) is not None:
                scores[row.number] = format_number(round(final * scale, 2))

        columns = dict(self._upload_columns())
        table = [list(columns.values())]
        for row in [self._maxima, *self.rows] if self._maxima else self.rows:
            cells = list(row.cells)
            # In Canvas an empty cell erases a grade, so a row with no score keeps what it had.
            kept = "" if cells[self.column] == "-" else cells[self.column]
            cells[self.column] = scores.get(row.number, kept)
            table.append([cells[index] for index in columns])
            if row is self._maxima:
                table[-1][0] = "    Points Possible"
        return write_sheet(table), len(scores)

    def _upload_columns(self) -> Iterator[tuple[int, str]]:
        """Other assignments are left out: importing an old copy would undo newer grades."""
        if self.kind == "Moodle grading worksheet":
            yield from enumerate(self.sheet.header)
            return
        for name in CANVAS_COLUMNS if self.kind == "Canvas gradebook" else MOODLE_COLUMNS:
            if (index := self.sheet.column(name)) is not None:
                yield index, name
        yield self.column, self.sheet.header[self.column]

    def _id(self, row: Row) -> str:
        if self._identifier is None:
            return self.sheet.cell(row, "ID")
        match = PARTICIPANT.fullmatch(row.cells[self._identifier])
        return match[1] if match else ""

    def _logins(self, row: Row) -> list[str]:
        return list(filter(None, (self.sheet.cell(row, name) for name in LOGINS)))

    def _shares_name(self, row: Row, student: Student) -> bool:
        words = fold(self.sheet.cell(row, "Full name")).split()
        return not words or any(plain(word) in plain(fold(student.sender.name)) for word in words)

    def _is_maxima(self, row: Row) -> bool:
        has_number = any(parse_number(cell) is not None for cell in row.cells)
        return not self._id(row) and (has_number or plain(self.name(row)) == "pointspossible")

    def _grade_column(self, wanted: str, assignment: Assignment) -> int:
        header = self.sheet.header
        identity = {plain(name) for name in (*CANVAS_COLUMNS, *MOODLE_COLUMNS, "")}
        columns = [i for i, cell in enumerate(header) if plain(cell) not in identity]
        # Canvas adds an assignment's id to its title, and Moodle "(Real)".
        titles = {i: plain(re.sub(r"\s*\(\w+\)$", "", header[i])) for i in columns}
        if self.kind == "Canvas gradebook":
            columns = [i for i in columns if re.search(r"\(\d+\)$", header[i])]
        if wanted:
            found = [i for i in titles if plain(header[i]) == plain(wanted)]
            found = found or [i for i in titles if plain(wanted) == titles[i]]
            found = found or [i for i in titles if plain(f"Assignment {wanted}") == titles[i]]
        elif self.kind == "Moodle grading worksheet":
            found = [i for i in columns if titles[i] == "grade"]
        else:
            names = [plain(assignment.title), plain(assignment.name)]
            found = [i for i in columns if any(titles[i].endswith(name) for name in names)]
            if len(columns) == 1 and not any(row.cells[columns[0]] for row in self.rows):
                found = columns
        if len(found) == 1:
            return found[0]
        if not columns:
            raise UserError(
                f"{self.sheet.path} has no assignment column; create the assignment in the LMS "
                "and export the gradebook again."
            )
        choices = ", ".join(repr(header[i]) for i in found or columns)
        raise UserError(f"Name this assignment's column of the roster with --column: {choices}.")

    def _maximum(self) -> float | None:
        if self._maxima:
            row, column = self._maxima, self.column
        elif self.kind == "Moodle grading worksheet" and self.rows:
            row, column = self.rows[0], self.sheet.column("Maximum Grade") or self.column + 1
        else:
            return None
        text = row.cells[column] if column < len(row.cells) else ""
        maximum = parse_number(text)
        if text and maximum is None and (self._maxima or self.sheet.column("Maximum Grade")):
            raise self.sheet.error(row, f"the maximum grade {text!r} is not a number of points")
        return maximum


def _is_canvas(cells: list[str]) -> bool:
    return "id" in cells and "section" in cells and ("student" in cells or "lastname" in cells)


def _is_header(cells: list[str]) -> bool:
    moodle = {"identifier", "emailaddress", "idnumber"}.intersection(cells)
    return _is_canvas(cells) or bool(moodle) or sum(map(bool, cells)) >= 7
