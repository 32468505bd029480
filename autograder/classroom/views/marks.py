"""marks.csv as it is written: a row for each written answer, decision and override.

A row's key holds digests of its student, of the work it showed, and of what its cells held. So
a row survives a spreadsheet that cannot spell a name, and an edit can be told from an old copy.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from autograder.classroom.gradebook.folder import Folder
from autograder.classroom.gradebook.records import Rubric, Setup
from autograder.classroom.gradebook.rubrics import guidance
from autograder.classroom.gradebook.scores import Grade
from autograder.classroom.gradebook.store import Items
from autograder.classroom.gradebook.tasks import FINAL, PENALTY, TOTAL, Kind, Task
from autograder.classroom.sheets import format_number, parse_number, write_sheet
from autograder.classroom.students import digest

COLUMNS = ("question", "student", "answer", "points", "max", "comment", "check", "rubric", "key")
KEY = re.compile(r"k(?P<student>[0-9a-f]{10})-(?P<seen>[0-9a-f]{8})(?:-(?P<cells>[0-9a-f]{18}))?")
LONGEST_ANSWER = 20_000  # Excel holds 32,767 characters in a cell


class Cells(NamedTuple):
    """Digests of a row's editable cells, less what a spreadsheet may respell."""

    points: str
    comment: str
    check: str

    @classmethod
    def of(cls, points: str, comment: str, check: str) -> "Cells":
        number = parse_number(points)
        points = points.lower() if number is None else format_number(number)
        return cls(*(digest(*cell.split())[:6] for cell in (points, comment, check)))

    @classmethod
    def showing(cls, task: Task) -> "Cells":
        return cls.of(task.cell, task.mark.comment, _check(task))


def student_key(label: str) -> str:
    return digest(label)[:10]


def is_typed(task: Task) -> bool:
    return bool(task.cell or task.mark.comment or task.mark.extra or task.mark.conflict)


def write_marks(folder: Folder, setup: Setup, grades: Sequence[Grade]) -> None:
    store = folder.store
    separator = store.setting("separator", str, ",")
    numbers = {question.name: question.number for question in setup.assignment.written}
    rubrics = _rubrics(setup, store.items())
    order = [TOTAL, PENALTY, FINAL, *setup.assignment.points, *numbers]
    shown = [
        (grade, task)
        for question in order
        for grade in grades
        if (task := grade.tasks.get(question))
        and (is_typed(task) or task.asked and not grade.dropped)
    ]
    extra = list(dict.fromkeys(name for _, task in shown for name in task.mark.extra))
    rows, keys = [[*COLUMNS, *extra]], []
    for grade, task in shown:
        if task.kind is Kind.WRITTEN:
            answer, advice = answer_text(grade, numbers[task.question]), rubrics[task.question]
        else:
            answer, advice = situation(grade, task)
        if len(answer) > LONGEST_ANSWER:
            answer = f"{answer[:LONGEST_ANSWER]}\n(cut short; the marking page has the rest)"
        points, most = task.cell, format_number(task.most)
        if separator == ";":
            points, most = points.replace(".", ","), most.replace(".", ",")
        keys.append(f"k{student_key(grade.label)}-{task.seen}-{''.join(Cells.showing(task))}")
        rows.append(
            [task.question, grade.label, answer.replace("\0", ""), points, most, task.mark.comment]
            + [_check(task), advice, keys[-1], *(task.mark.extra.get(name, "") for name in extra)]
        )
    _replace_sheet(folder, write_sheet(rows, separator), keys)


def _replace_sheet(folder: Folder, new: bytes, keys: list[str]) -> None:
    store, path = folder.store, folder.path / "marks.csv"
    old = path.read_bytes() if path.exists() else b""
    if old == new or (old and digest(old) not in store.merged(path.name)):
        return  # a sheet that was saved a moment ago is merged next time
    with store.transaction():
        store.add_sheet_keys(keys)
        store.put_merged(path.name, old, new)  # either may be there after a crash
    folder.write(path.name, new, durable=True)
    store.put_merged(path.name, new)


def answer_text(grade: Grade, number: int) -> str:
    """A written answer, or in brackets why there is none."""
    result = grade.result
    answer = result.written.get(number)
    if answer is None:
        cause = "the prompt is missing" if result.written else "no answer could be read"
        return f"({cause}; look in the submitted file)"
    see_also = f"\n\n(see also {', '.join(result.unread)})" if result.unread else ""
    return (answer or "(not answered)") + see_also


def situation(grade: Grade, task: Task) -> tuple[str, str]:
    """What a TA has to know to mark anything but a written answer, and what to type."""
    result = grade.result
    if task.kind is Kind.TOTAL and result.total is None:
        found = f"No score. {result.status}: {result.reason}"
        return found, "Type the points for the code, and a reason."
    if task.kind is Kind.TOTAL:
        found = f"Automatic score {result.total:g}. {result.reason}".strip()
        return found, "Type accept to keep the automatic score, or other points and a reason."
    if task.kind is Kind.PENALTY:
        return grade.lateness.account, "Type the points to take off; 0 for none."
    return next((q.code for q in result.questions if q.name == task.question), ""), ""


def _check(task: Task) -> str:
    warning = task.warning
    return warning and f"{warning} Delete this note to confirm the row."


def _rubrics(setup: Setup, items: Items) -> dict[str, str]:
    """Each on one line, so that it does not make every row tall."""
    rubrics = {}
    for question in setup.assignment.written:
        parts = [guidance(setup.rubrics.get(question.number, Rubric()))]
        for item in items[question.name]:
            unit = "point" if item.points == 1 else "points"
            parts.append(f"- {item.points:g} {unit}: {item.text}")
        text = f"Asked: {question.prompt} Rubric: {' '.join(parts).strip() or 'none'}"
        rubrics[question.name] = " ".join(text.split())
    return rubrics
