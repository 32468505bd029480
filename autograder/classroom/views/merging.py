"""Reading marks.csv and its copies. Only the cells that a TA edited change the gradebook."""

import dataclasses
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from autograder.classroom.gradebook.folder import Folder
from autograder.classroom.gradebook.records import Mark
from autograder.classroom.gradebook.scores import Grade, GradedClass
from autograder.classroom.gradebook.store import Store
from autograder.classroom.gradebook.tasks import OUTDATED, Kind, Task
from autograder.classroom.labels import Directory
from autograder.classroom.notice import Notice
from autograder.classroom.sheets import Row, Sheet, parse_sheet, plain, sheet_bytes, unguard
from autograder.classroom.students import digest
from autograder.classroom.views.marks import COLUMNS, KEY, Cells, is_typed, student_key, write_marks
from autograder.errors import UserError

BLANK = Cells.of("", "", "")
ERRORS_SHOWN = 10
AND = ", and "  # between the disagreements with one mark
# A legacy code page saves "?" for each letter that it lacks.
NOT_ASCII = re.compile(r"[^!-~]|\?")
LOST_LETTERS = re.compile(r"\?\?|\?\w|(?<!\S)\?")
READ_AS_A_VALUE = re.compile(
    r"(?i)(?!\d{1,11}$)[^a-z].*|true|false|(jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)\D{0,7}\d+"
)


def merge_sheets(folder: Folder, graded: GradedClass) -> list[Notice]:
    """Merge each sheet that has been saved since it was last seen, and rewrite marks.csv."""
    store, notices, changed = folder.store, [], False
    with folder.writing:
        for path, data in unmerged_sheets(folder):
            notices += merge_sheet(store, graded, path, data)
            changed = True
        if changed:
            write_marks(folder, graded.setup, graded.grades(store.marks(), store.items()))
    return notices


def unmerged_sheets(folder: Folder) -> Iterator[tuple[Path, bytes]]:
    for path in folder.sheets():
        if digest(data := sheet_bytes(path)) not in folder.store.merged(path.name):
            yield path, data


def read_marks(path: Path, data: bytes) -> Sheet:
    required = {"student", "question", "points"}
    return parse_sheet(
        data, str(path), required.issubset, "the columns student, question and points"
    )


def merge_sheet(
    store: Store, graded: GradedClass, path: Path, data: bytes, is_latest: bool = False
) -> list[Notice]:
    """Merge all of a sheet or none. `is_latest` vouches that it is no old or second copy."""
    sheet = read_marks(path, data)
    with store.transaction():
        grades = graded.grades(store.marks(), store.items())
        merge = _Merge(store, sheet, grades, graded.classlist.directory())
        is_handmade = path.name == "marks.csv" and sheet.column("key") is None
        errors = []
        for row in sheet.rows:
            try:
                merge.take(row, is_latest, is_handmade)
            except ValueError as cause:
                errors.append(str(sheet.error(row, str(cause))))
        if errors:
            more = [f"And {len(errors) - ERRORS_SHOWN} more."] if errors[ERRORS_SHOWN:] else []
            raise UserError("\n".join(errors[:ERRORS_SHOWN] + more))
        for (label, question), mark in merge.marks.items():
            store.add_mark(label, question, mark, path.name)
        store.put_merged(path.name, data)
        if path.name != "marks.csv":
            detail = f"{len(merge.marks)} rows changed"
            return [Notice("Merged into marks.csv", path.name, detail, urgent=False)]
        store.put("separator", sheet.separator)
    present = {*merge.typed, *merge.marks}
    return [
        Notice("Not in the saved sheet, so put back", grade.label, task.question, urgent=False)
        for grade in grades
        for task in grade.tasks.values()
        if is_typed(task) and (grade.label, task.question) not in present
    ]


class _Merge:
    def __init__(
        self, store: Store, sheet: Sheet, grades: Sequence[Grade], directory: Directory
    ) -> None:
        self._store, self._sheet, self._directory = store, sheet, directory
        self._grades = {grade.label: grade for grade in grades}
        self._by_key = {student_key(label): label for label in self._grades}
        self._own_keys = store.sheet_keys()
        self._columns = {name: sheet.column(name) for name in COLUMNS}
        self.typed: dict[tuple[str, str], tuple[str, str]] = {}  # points and comment
        self.marks: dict[tuple[str, str], Mark] = {}  # the changes

    def take(self, row: Row, is_latest: bool, is_handmade: bool) -> None:
        cell = {n: "" if i is None else unguard(row.cells[i]) for n, i in self._columns.items()}
        key = KEY.fullmatch(cell["key"].lower())
        cells, base = Cells.of(cell["points"], cell["comment"], cell["check"]), BLANK
        if key and key[0] in self._own_keys:
            base = Cells(*re.findall(".{6}", key["cells"]))
        try:
            keyed = self._by_key.get(key["student"]) if key else None
            label = _student(cell["student"], keyed, self._directory)
            task = _task(self._grades[label], cell["question"])
        except ValueError:
            if cells[:2] in (base[:2], BLANK[:2]):
                return  # nothing is lost by writing the sheet without this row
            raise
        place = (label, task.question)
        if cells[:2] != BLANK[:2] and self.typed.setdefault(place, cells[:2]) != cells[:2]:
            raise ValueError(f"{label!r} already has a different mark for {task.question}")

        seen = task.seen
        if key and key["seen"][:2] != seen[:2]:
            base = BLANK  # a row copied from another question
        elif key and (key["cells"] or task.kind is not Kind.PENALTY):
            seen = key["seen"]  # (a key of format 1 digests a penalty in another way)
        if is_latest:
            base = Cells.showing(task)
        elif is_handmade:  # it has no keys, so only filled cells count
            pairs = zip(Cells.showing(task), cells, BLANK, strict=True)
            base = Cells(*(blank if new == blank else stored for stored, new, blank in pairs))
        mark = self._merged(label, task, cell, base, seen)
        extra = dict(mark.extra)
        for index, (name, text) in enumerate(zip(self._sheet.header, row.cells, strict=True)):
            if plain(name) not in COLUMNS and (text or base == Cells.showing(task)):
                extra[name or f"column {index + 1}"] = unguard(text)
        mark = replace(mark, extra={name: text for name, text in extra.items() if text})
        if mark != task.mark:
            self.marks[place] = mark

    def _merged(self, label: str, task: Task, cell: dict[str, str], base: Cells, seen: str) -> Mark:
        """A three-way merge of the row, the stored mark, and what the row held when written."""
        mark, points, comment = task.mark, cell["points"], cell["comment"]
        if self._may_be_damaged_copy(comment, mark.comment):  # or an edit: nothing can tell
            comment, mark = mark.comment, replace(mark, garbled=True)
        row, stored = Cells.of(points, comment, cell["check"]), Cells.showing(task)
        new_points = row.points not in (base.points, stored.points)
        new_comment = row.comment not in (base.comment, stored.comment)
        if new_points:
            mark = task.typed(points, replace(mark, items=()))
        if new_comment:
            mark = replace(mark, comment=comment)
        if (new_points and stored.points not in (base.points, BLANK.points)) or (
            new_comment and stored.comment not in (base.comment, BLANK.comment)
        ):
            conflict = f"a copy of the sheet gave {points or 'no points'}"
            conflict += f' with the comment "{comment}"' if comment else ""
            if self._is_old_news(label, task, row, conflict):
                return task.mark
            conflict = AND.join(filter(None, [task.mark.conflict, conflict]))
            return replace(task.mark, conflict=conflict)

        note_deleted = row.check == BLANK.check and base.check == stored.check != BLANK.check
        if new_points or note_deleted:
            if seen == task.seen or not points:
                mark = replace(task.confirmed(mark), garbled=mark.garbled and not note_deleted)
            else:  # given to other work, so it will be held whatever its points
                mark = replace(mark, seen=seen, automatic=task.automatic)
            if cell["check"] and base.check == BLANK.check and not task.mark.revision:
                mark = replace(mark, seen=OUTDATED)  # it was held in the folder that it came from
        if new_comment:
            if comment.isascii():
                mark = replace(mark, garbled=bool(LOST_LETTERS.search(comment)))
            else:
                mark = replace(mark, garbled=not self._sheet.is_unicode)
        return mark

    def _is_old_news(self, label: str, task: Task, row: Cells, conflict: str) -> bool:
        """Whether this sheet gave the mark before, or its disagreement has already been shown."""
        name = Path(self._sheet.source).name
        for question, past in self._store.marks_of(label):
            given = Cells.showing(dataclasses.replace(task, mark=past))
            is_repeat = past.source == name and given[:2] == row[:2]
            if question == task.question and (is_repeat or conflict in past.conflict.split(AND)):
                return True
        return False

    def _may_be_damaged_copy(self, comment: str, stored: str) -> bool:
        """Whether `comment` could be `stored` as a save in a legacy code page leaves it."""
        if (
            stored.isascii()
            or comment == stored
            or (self._sheet.is_unicode and not comment.isascii())
        ):
            return False
        damaged = not comment.isascii() or comment.count("?") > stored.count("?")
        return damaged and NOT_ASCII.sub("", comment) == NOT_ASCII.sub("", stored)


def _task(grade: Grade, text: str) -> Task:
    """A written question can also be named by its number, as in 2 or Q2."""
    name = plain(text)
    for task in grade.tasks.values():
        if plain(task.question) == name:
            return task
    for task in grade.tasks.values():
        number = re.sub(r"\D", "", task.question)
        if task.kind is Kind.WRITTEN and name.removeprefix("q") == number:
            return task
    raise ValueError(f"there is no question {text!r}; use one of {', '.join(grade.tasks)}")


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
