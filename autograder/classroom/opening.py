"""Open a grading folder, first moving one of format 1 into the store."""

import hashlib
import html
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from autograder.classroom.gradebook.folder import FORMAT, Folder, connect
from autograder.classroom.gradebook.records import Mark, Options, Rubric, Setup, Standing, Work
from autograder.classroom.gradebook.rubrics import adopt_items
from autograder.classroom.gradebook.scores import GradedClass, load_class, roster_of
from autograder.classroom.gradebook.store import now
from autograder.classroom.gradebook.tasks import OUTDATED, PENALTY
from autograder.classroom.intake.enrolment import enrol
from autograder.classroom.sheets import parse_number, parse_sheet, unguard
from autograder.classroom.students import Student, digest
from autograder.classroom.views.merging import merge_sheet, read_marks
from autograder.engine.host.package import Autograder
from autograder.engine.protocol import Result
from autograder.errors import UserError
from spikekit.assignment import Assignment, WrittenQuestion

SOURCE = "an earlier version of spikecourse"


class _OldMark(Struct):
    student: str
    question: str
    points: str = ""
    comment: str = ""
    changed: bool = False
    extra: dict[str, str] = {}


class _OldState(Struct):
    assignment: str = ""
    options: Options = Options()
    students: list[dict[str, object]] = []
    marks: list[_OldMark] = []
    reported: dict[str, tuple[float | None, float | None]] = {}


@contextmanager
def open_folder(path: Path) -> Iterator[Folder]:
    with connect(path) as folder:
        found = folder.format()
        if found not in (None, 1, FORMAT):
            raise UserError(
                f"{path} has format {found}, and this version reads formats up to {FORMAT}; "
                "upgrade spikecourse."
            )
        if found == 1:
            with folder.grading(), folder.store.transaction():
                if folder.store.setup() is None:
                    _migrate(folder)
        if found != FORMAT:
            folder.stamp_format()
            shutil.rmtree(folder.private / "results", ignore_errors=True)
        yield folder


def _migrate(folder: Folder) -> None:
    store, data = folder.store, folder.state.read_bytes()
    state = msgspec.json.decode(data, type=_OldState)
    store.keep_file(data, "state.json of format 1")
    store.put("options", state.options)
    if not state.students:  # its first run was interrupted
        return
    works, results = {}, []
    for old in state.students:
        work = works[str(old["label"])] = msgspec.convert(old, Work)
        if (file := folder.private / "results" / work.result).is_file():
            result = msgspec.json.decode(file.read_bytes(), type=Result)
            # A result's name is a digest of how it was graded, among other things.
            unconfined = digest(work.content, result.file.split("/")[0], work.graded_by, "False")
            store.keep_result(work.result, replace(result, confined=work.result != unconfined))
            results.append(result)

    setup = _setup(folder, state, results, {work.graded_by for work in works.values()})
    store.put("setup", setup)
    adopt_items(store, setup, {})
    students = [msgspec.convert(old, Student) for old in state.students]
    students = enrol(students, [], setup.assignment, roster_of(store, setup)).students
    store.put_students((student, works[student.label]) for student in students)

    graded = load_class(store)
    grades = {grade.label: grade for grade in graded.grades({}, {})}
    for mark in state.marks:
        if mark.student in grades and (task := grades[mark.student].tasks.get(mark.question)):
            seen = OUTDATED if mark.changed else task.seen
            new = Mark(comment=mark.comment, seen=seen, automatic=task.automatic, extra=mark.extra)
            store.add_mark(mark.student, mark.question, task.typed(mark.points, new), SOURCE)
    if any(
        path and not Path(path).is_file()
        for path in (state.options.roster, state.options.extensions)
    ):
        _keep_penalties(folder, graded)
    for label, (total, final) in state.reported.items():
        store.add_standing(label, Standing(now(), f"from {SOURCE}", total, final, works[label]))
    store.put("pages", {student.page: "" for student in students})
    # Format 1 read no copy of the sheet, so those that are here already may be mere backups.
    for path in folder.sheets():
        store.put_merged(path.name, path.read_bytes())
    if (path := folder.path / "marks.csv").exists():
        merge_sheet(store, graded, path, path.read_bytes(), is_latest=True)
    store.log(f"Moved the folder from format 1 to format {FORMAT}.")


def _setup(folder: Folder, state: _OldState, results: list[Result], graded_by: set[str]) -> Setup:
    store, options = folder.store, state.options
    written, rubrics = _questions_in_sheet(folder.path / "marks.csv")
    path = Path(
        options.autograder or folder.private / "build" / state.assignment / "autograder.zip"
    )
    data = path.read_bytes() if path.is_file() else b""
    if hashlib.sha256(data).hexdigest() in graded_by:
        built = Autograder.load(path)
        setup = Setup(built.assignment, built.digest, rubrics, options, store.keep_file(data))
    else:  # it is gone or rebuilt, so the questions are those of the results and the sheet
        scored = [result for result in results if result.questions]
        numbers = {number for result in results for number in result.written}
        if not scored or numbers - {question.number for question in written}:
            raise UserError(
                f"To open {folder.path}, put back its marks.csv, or the {path} that graded it."
            )
        points = {question.name: question.possible for question in scored[0].questions}
        report = folder.path / "report.html"
        found = re.search("<h1>(.*)</h1>", report.read_text("utf-8") if report.exists() else "")
        name, title = state.assignment, html.unescape(found[1]) if found else state.assignment
        setup = Setup(
            Assignment(name, title, points, written, [], {}), min(graded_by), rubrics, options
        )

    def copy(*places: str | Path) -> str:
        found = [Path(place) for place in places if places[0] and Path(place).is_file()]
        return store.keep_file(found[0].read_bytes()) if found else ""

    roster = copy(options.roster, folder.path / "upload.csv")  # which has the roster's rows
    return replace(setup, roster_file=roster, extensions_file=copy(options.extensions))


def _questions_in_sheet(path: Path) -> tuple[list[WrittenQuestion], dict[int, Rubric]]:
    """The sheet is the only record of the rubrics that the class was marked by."""
    if not path.exists():
        return [], {}
    sheet, questions, rubrics = read_marks(path, path.read_bytes()), {}, {}
    for row in sheet.rows:
        parts = re.fullmatch(r"Asked: (.*) Rubric: (.*)", sheet.cell(row, "rubric"))
        digits, most = re.sub(r"\D", "", sheet.cell(row, "question")), sheet.cell(row, "max")
        if parts and digits and int(digits) not in questions:
            number = int(digits)
            questions[number] = WrittenQuestion(number, parse_number(most) or 0, parts[1])
            rubrics[number] = Rubric(rubric=re.sub(r" (- [\d.]+ points?:)", r"\n\1", parts[2]))
    return [questions[number] for number in sorted(questions)], rubrics


def _keep_penalties(folder: Folder, graded: GradedClass) -> None:
    """With the times or extensions gone, each penalty that they gave becomes a typed one."""
    if not (path := folder.path / "grades.csv").exists():
        return
    sheet = parse_sheet(path.read_bytes(), str(path), {"student", "penalty"}.issubset, "penalties")
    given = {unguard(sheet.cell(row, "student")): sheet.cell(row, "penalty") for row in sheet.rows}
    for grade in graded.grades(folder.store.marks(), {}):
        points = parse_number(given.get(grade.label, ""))
        if (
            not grade.absent
            and points not in (None, grade.penalty)
            and not grade.tasks[PENALTY].cell
        ):
            mark = grade.tasks[PENALTY].confirmed(Mark(points))
            folder.store.add_mark(grade.label, PENALTY, mark, f"grades.csv of {SOURCE}")
