"""Canvas: Download Submissions, the gradebook's export and import, and Re-Upload Submissions."""

import html
import io
import json
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import PurePosixPath

from autograder.classroom.files import File, Folder
from autograder.classroom.lms.interface import Lms, Part, Person, Roster
from autograder.classroom.sheets import Row, format_number, parse_number, plain
from autograder.classroom.students import Sender, Source, Student

NAME = re.compile(
    r"(?:(?:LATE_)?(?P<anonymous>anon_[A-Za-z0-9]{5})"
    r"|(?P<name>[^\sA-Z.-]*?)_(?:LATE_|late_)?(?P<user>[1-9]\d*))"
    r"_(?:(?P<attachment>[1-9]\d*)_(?P<file>.+)|(?P<entry>text\.html|link\.html))",
    re.DOTALL,
)
DATE_IN_NAME = re.compile(r"_20\d\d_(1[0-2]|[1-9])_[0-3]?\d(?!\d)")
# Canvas adds this to a file name that it has seen before, which would break `import helper`.
REPEAT = re.compile(r"-(\d+|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=\.\w+$)")


def parts(folder: Folder) -> Iterator[Part]:
    files = (name for name, entry in folder.entries.items() if isinstance(entry, File))
    for match in _genuine(list(filter(None, map(NAME.fullmatch, files)))):
        name = match["file"] or match["entry"]
        after_name = match.string.removesuffix(name)[max(match.end("name"), 0) :]
        late = "_late_" in f"_{after_name.lower()}"
        user = match["user"] or match["anonymous"]
        order = float(match["attachment"] or 0)
        sender = Sender(Source.CANVAS, user, match["name"] or user, late=late, order=order)
        yield Part(match.string, sender, str(late), REPEAT.sub("", name))


def _genuine(matches: list[re.Match[str]]) -> list[re.Match[str]]:
    """Leave out plain names that fit the pattern, but whose numbers are not Canvas's."""
    matches = [m for m in matches if not DATE_IN_NAME.match(m.string, max(m.end("name"), 0))]
    # In cng_101_3_final, 3 is the assignment. Canvas never gives two files one number.
    small = [m for m in matches if int(m["attachment"] or 100) < min(100, int(m["user"] or 0))]
    if len({m["attachment"] for m in small}) < max(len(small), 2):
        matches = [m for m in matches if m not in small]
    # The names hw_3_<student number>_final.ipynb would all be user 3.
    names = defaultdict(set)
    for match in matches:
        names[match["user"]].add(match["name"])
    notebooks = sum(match.string.endswith((".ipynb", ".zip")) for match in matches)
    if len(names) == 1 and (sole := matches[0]["user"]) and notebooks > (3 if sole[2:] else 1):
        return []
    # And so would ana_3_1_final and bo_3_2_final. In a real download, the roster finds the stray.
    files = Counter(key[:2] for key in {m.group("user", "attachment", "file") for m in matches})
    clear = [
        m
        for m in matches
        if not m["user"] or len(names[m["user"]]) == files[m["user"], m["attachment"]] == 1
    ]
    return matches if 2 * len(clear) > len(matches) else clear


class Gradebook(Roster):
    source = Source.CANVAS
    title = "Canvas gradebook"
    steps = "In Canvas, choose Grades, then Import."
    heading = re.compile(r"(?P<title>.*)\(\d+\)")
    kept = (
        *("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID"),
        *("Integration ID", "Root Account", "Section"),
    )

    @staticmethod
    def is_header(cells: list[str]) -> bool:
        return "id" in cells and "section" in cells and ("student" in cells or "lastname" in cells)

    def _people(self) -> Iterator[Person]:
        for row in self.sheet.rows:
            number, names = self.sheet.cell(row, "ID"), self._names(row)
            if number.isdigit():
                logins = self._cells(row, "SIS User ID", "SIS Login ID", "ID")
                excused = row.cells[self.column].upper() == "EX"
                expected = not excused and names != ["Test", "Student"]  # Canvas's Student View
                yield Person(row, " ".join(names), logins, number, "", excused, expected)
            elif names and row is not self._maxima():
                raise self.sheet.error(row, "its ID is not a whole number; export the file again")

    def _names(self, row: Row) -> list[str]:
        last, _, first = self.sheet.cell(row, "Student").partition(",")
        return [*self._cells(row, "FirstName", "LastName"), *filter(None, [first.strip(), last])]

    def _maxima(self) -> Row | None:
        """The Points Possible row, whose title may be translated."""
        for row in self.sheet.rows[:2]:
            has_number = any(parse_number(cell) is not None for cell in row.cells)
            is_titled = "pointspossible" in map(plain, row.cells)
            if not self.sheet.cell(row, "ID") and (has_number or is_titled):
                return row
        return None

    def _maximum(self) -> float | None:
        return self._points(row.cells[self.column]) if (row := self._maxima()) else None

    def table(self, scores: dict[Person, str]) -> list[list[str]]:
        header, *rows = super().table(scores)
        if self.maximum is not None:
            blanks = [""] * (len(header) - 2)
            rows.insert(0, ["    Points Possible", *blanks, format_number(self.maximum)])
        return [header, *rows]


def feedback(student: Student, page: bytes) -> tuple[str, bytes] | None:
    """Canvas hands a file back under the submission's name, so it must be of the same type."""
    path = PurePosixPath(student.where)
    match = NAME.fullmatch(path.name)
    wrap = {".zip": _as_zip, ".ipynb": _as_notebook, ".py": _as_script}.get(path.suffix.lower())
    return (path.name, wrap(page)) if match and wrap else None


def _as_zip(page: bytes) -> bytes:
    member = zipfile.ZipInfo("feedback.html")
    member.external_attr = 0o644 << 16
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr(member, page)
    return buffer.getvalue()


def _body(page: bytes) -> str:
    return re.split(r"<body[^>]*>", page.decode(), maxsplit=1)[-1].partition("</body>")[0]


def _as_notebook(page: bytes) -> bytes:
    # As an output, and not a Markdown cell, a student's * or $ is never read as formatting.
    shown = {"output_type": "display_data", "metadata": {}, "data": {"text/html": _body(page)}}
    source = "# Your feedback is below. Do not run this cell."
    cell: dict[str, object] = {"cell_type": "code", "metadata": {}, "execution_count": None}
    cell.update(source=source, outputs=[shown])
    notebook = {"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [cell]}
    return json.dumps(notebook).encode()


def _as_script(page: bytes) -> bytes:
    text = html.unescape(re.sub(r"<[^>]*>", "", _body(page).replace("</td>", " ")))
    return "".join(f"# {line}\n" for line in text.splitlines() if line.strip()).encode()


LMS = Lms(
    Source.CANVAS,
    parts,
    "On the assignment's page in Canvas, choose Re-Upload Submissions and give it feedback.zip.",
    (Gradebook,),
    feedback,
)
