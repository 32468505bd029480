"""One student's score: the automatic result, the TA's marks and the late penalty together."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from msgspec.structs import replace

from autograder.classroom.gradebook.folder import Mark, Student
from autograder.classroom.gradebook.late import Lateness
from autograder.classroom.notice import Notice
from autograder.classroom.sheets import format_number, parse_number, write_sheet
from autograder.classroom.views.marks import ACCEPT, DROP, Item, MarksSheet, seen
from autograder.engine.protocol import Result
from spikekit.assignment import Assignment

PENDING = "pending"


@dataclass(frozen=True)
class Grade:
    student: Student
    result: Result
    lateness: Lateness
    items: list[Item]
    marks: dict[str, Mark]  # by question
    code: dict[str, float | None]
    written: dict[str, float | None]
    total: float | None
    penalty: float | None
    final: float | None  # None while anything waits for a person
    waiting: list[Notice]
    dropped: bool

    @property
    def status(self) -> str:
        return "ok" if self.result.status == "ok" else f"{self.result.status}: {self.result.reason}"

    @property
    def file(self) -> str:
        return self.result.file or PurePosixPath(self.student.where).name


def score(
    student: Student,
    result: Result,
    assignment: Assignment,
    rubrics: Mapping[int, str],
    lateness: Lateness,
    sheet: MarksSheet,
) -> Grade:
    result = _with_doubts(result, student, assignment)
    items = list(_items(student, result, assignment, rubrics, lateness))
    marks = {item.question: mark for item in items if (mark := sheet.mark_for(item))}
    words = {question: mark.points.lower() for question, mark in marks.items()}
    given = {q: points for q, text in words.items() if (points := parse_number(text)) is not None}

    automatic = {question.name: question.score for question in result.questions}
    code = {name: given.get(name, automatic.get(name)) for name in assignment.points}
    written = {
        name: given.get(name) for name in (f"written_{q.number}" for q in assignment.written)
    }
    total = given.get("total", _sum(*code.values()))
    penalty = given.get("penalty", lateness.penalty)
    earned = _sum(total, *written.values())
    if earned is not None and penalty is not None:
        penalty = min(penalty, earned)

    label, waiting = student.label, []
    if total is None:
        waiting.append(Notice("No score", label, f"{result.status}: {result.reason}"))
    elif result.status == "review" and "total" not in given and words.get("total") != ACCEPT:
        waiting.append(Notice("To review in marks.csv", label, result.reason))
    if penalty is None:
        waiting.append(Notice("Late penalty to enter in marks.csv", label, lateness.account))
    if changed := [question for question, mark in marks.items() if mark.changed]:
        waiting.append(Notice("Changed since marked", label, ", ".join(changed)))
    if unmarked := [name for name, points in written.items() if points is None]:
        waiting.append(Notice("Written answers to mark", label, ", ".join(unmarked)))

    final = None if waiting or penalty is None else _sum(earned, -penalty)
    if "final" in given and not marks["final"].changed:
        final, waiting = given["final"], []
    dropped = words.get("final") == DROP and not marks["final"].changed
    return Grade(
        student, result, lateness, items, marks, code, written, total, penalty, final, waiting,
        dropped,
    )  # fmt: skip


def grades_csv(grades: list[Grade], assignment: Assignment) -> bytes:
    def show(points: float | None, missing: str = "") -> str:
        return missing if points is None else format_number(points)

    written = [f"written_{question.number}" for question in assignment.written]
    header = ["student", "file", "status", "total", "possible", *assignment.points, *written]
    possible = show(sum(assignment.points.values()))
    rows = [
        [grade.student.label, grade.file, grade.status, show(grade.total), possible]
        + [show(points) for points in grade.code.values()]
        + [show(points, PENDING) for points in [*grade.written.values(), grade.penalty]]
        + [show(grade.final)]
        for grade in grades
    ]
    return write_sheet([[*header, "penalty", "final"], *rows])


def _sum(*points: float | None) -> float | None:
    return None if None in points else round(sum(filter(None, points)), 5)


def _with_doubts(result: Result, student: Student, assignment: Assignment) -> Result:
    """Hold a score for review when the engine could not have known of a problem."""
    doubt = student.doubt
    if {question.name: question.possible for question in result.questions} != assignment.points:
        doubt = "the questions have changed since it was graded; grade it again"
    if not (doubt and result.questions):
        return result
    return replace(result, status="review", reason="; ".join(filter(None, [result.reason, doubt])))


def _items(
    student: Student,
    result: Result,
    assignment: Assignment,
    rubrics: Mapping[int, str],
    lateness: Lateness,
) -> Iterator[Item]:
    label, files = student.label, student.content
    if result.total is None:
        found = f"No score. {result.status}: {result.reason}"
        advice = "Type the points for the code, and a reason."
    else:
        found = f"Automatic score {result.total:g}. {result.reason}".strip()
        advice = f"Type {ACCEPT} to keep the automatic score, or other points and a reason."
    yield Item(
        label, "total", found, seen(files, result.status), advice, asked=result.status != "ok"
    )

    handed_in = seen(files, lateness.account)
    advice = "Type the points to take off; 0 for none."
    yield Item(label, "penalty", lateness.account, handed_in, advice, lateness.penalty is None)
    yield Item(label, "final", "", seen(files), "", asked=False)

    code = {question.name: question.code for question in result.questions}
    for name in assignment.points:
        yield Item(label, name, code.get(name, ""), seen(code.get(name) or files), "", asked=False)

    for question in assignment.written:
        answer = result.written.get(question.number)
        work = seen(files) if answer is None else seen(*answer.split())
        if answer is None:
            cause = "the prompt is missing" if result.written else "no answer could be read"
            answer = f"({cause}; look in the submitted file)"
        rubric = f"Asked: {question.prompt} Rubric: {rubrics.get(question.number, 'none')}"
        rubric = " ".join(rubric.split())  # on one line, so that it does not make every row tall
        name = f"written_{question.number}"
        elsewhere = f"; see also {', '.join(result.unread)}" * bool(result.unread)
        yield Item(label, name, answer or f"(not answered{elsewhere})", work, rubric, asked=True)
