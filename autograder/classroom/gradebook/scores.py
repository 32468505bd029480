"""Scores, as pure functions of the results, the marks and the late policy."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from pathlib import PurePosixPath

from msgspec.structs import replace

from autograder.classroom.gradebook.late import Lateness, LatePolicy, late_policy
from autograder.classroom.gradebook.records import Decision, Mark, Setup, Work
from autograder.classroom.gradebook.store import Items, Marks, Store
from autograder.classroom.gradebook.tasks import FINAL, PENALTY, TOTAL, Kind, Task
from autograder.classroom.lms import Roster, read_roster
from autograder.classroom.lms.classlist import ClassList
from autograder.classroom.students import Student
from autograder.engine.protocol import Result
from spikekit.assignment import Assignment

LOST = Result("grader fault", "its stored result is missing; grade it again")
NO_WORK = Result("no answers", "nothing was handed in")


class Wait(Enum):
    """Why a final score waits for a person."""

    NO_SCORE = "No score"
    REVIEW = "Held for review"
    PENALTY = "Late penalty to enter"
    CONFLICT = "Two marks disagree"
    STALE = "Changed since marked"
    UNMARKED = "Students with written answers to mark"


@dataclass(frozen=True)
class Entry:
    """What is known of a student before any marking."""

    student: Student
    work: Work
    result: Result
    lateness: Lateness
    absent: bool  # on the roster, with nothing handed in


@dataclass(frozen=True)
class Grade(Entry):
    tasks: dict[str, Task]  # by question
    code: dict[str, float | None]
    written: dict[str, float | None]
    total: float | None
    penalty: float | None
    final: float | None  # None while anything waits for a person
    waiting: dict[Wait, str]
    dropped: bool

    @property
    def label(self) -> str:
        return self.student.label

    @property
    def file(self) -> str:
        return self.result.file or PurePosixPath(self.student.where).name

    @property
    def written_total(self) -> float | None:
        return _sum(*self.written.values())


@dataclass(frozen=True)
class GradedClass:
    """Everything but the marks. It changes only when `grade` runs."""

    setup: Setup
    entries: dict[str, Entry]  # by label
    roster: Roster | None
    classlist: ClassList
    policy: LatePolicy | None

    def grades(self, marks: Marks, items: Items) -> list[Grade]:
        assignment = self.setup.assignment
        return [score(e, assignment, marks.get(s, {}), items) for s, e in self.entries.items()]


def roster_of(store: Store, setup: Setup) -> Roster | None:
    if not setup.roster_file:
        return None
    data, options = store.file(setup.roster_file), setup.options
    return read_roster(data, options.roster, options.column, setup.assignment)


def policy_of(store: Store, setup: Setup, classlist: ClassList) -> LatePolicy | None:
    extensions = store.file(setup.extensions_file) if setup.extensions_file else None
    return late_policy(setup, extensions, classlist)


def load_class(store: Store) -> GradedClass:
    with store.transaction():
        setup, students = store.setup(), store.students()
    assert setup
    roster = roster_of(store, setup)
    classlist = ClassList([student for student, _ in students], roster)
    policy, most = policy_of(store, setup, classlist), possible(setup.assignment)
    entries = {}
    for student, work in students:
        result = _with_doubts(store.result(work.result) or LOST, student, setup.assignment)
        lateness = policy.judge(student.label, student.sender, most) if policy else Lateness()
        entries[student.label] = Entry(student, work, result, lateness, absent=False)
    for student in classlist.absent:
        entries[student.label] = Entry(student, Work(), NO_WORK, Lateness(), absent=True)
    return GradedClass(setup, entries, roster, classlist, policy)


def possible(assignment: Assignment) -> float:
    return sum(assignment.points.values()) + sum(q.points for q in assignment.written)


def score(entry: Entry, assignment: Assignment, marks: Mapping[str, Mark], items: Items) -> Grade:
    tasks = {task.question: task for task in _tasks(entry, assignment)}
    marked = [task for name, task in tasks.items() if name in marks]
    for task in marked:
        task.mark, task.items = marks[task.question], items.get(task.question, [])
    points = {name: task.points for name, task in tasks.items()}
    code = {name: points.get(name) for name in assignment.points}
    written = {question.name: points.get(question.name) for question in assignment.written}
    total, penalty, result = None, entry.lateness.penalty, entry.result
    waiting = {}
    if not entry.absent:
        total = _first(points[TOTAL], _sum(*code.values()))
        penalty = _first(points[PENALTY], penalty)
        settled = points[TOTAL] is not None or tasks[TOTAL].decision is Decision.ACCEPT
        if total is None:
            waiting[Wait.NO_SCORE] = f"{result.status}: {result.reason}"
        elif result.status == "review" and not settled:
            waiting[Wait.REVIEW] = result.reason
        if penalty is None:
            waiting[Wait.PENALTY] = entry.lateness.account
        if unmarked := [name for name in written if tasks[name].given is None]:
            waiting[Wait.UNMARKED] = ", ".join(unmarked)
    if stale := [task.question for task in marked if task.stale]:
        waiting[Wait.STALE] = ", ".join(stale)
    if conflicts := [
        f"{t.question} has {t.cell}, but {t.mark.conflict}" for t in marked if t.mark.conflict
    ]:
        waiting[Wait.CONFLICT] = "; ".join(conflicts)

    final, earned = None, _sum(total, *written.values())
    if earned is not None and penalty is not None:
        penalty = min(penalty, earned)
        final = None if waiting else _sum(earned, -penalty)
    if points[FINAL] is not None and not tasks[FINAL].mark.conflict:
        final, waiting = points[FINAL], {}
    dropped = tasks[FINAL].decision is Decision.DROP
    return Grade(
        entry.student, entry.work, result, entry.lateness, entry.absent, tasks, code, written,
        total, penalty, final, waiting, dropped,
    )  # fmt: skip


def _tasks(entry: Entry, assignment: Assignment) -> Iterator[Task]:
    result, lateness, files = entry.result, entry.lateness, entry.work.content
    most = possible(assignment)
    if entry.absent:
        yield Task(Kind.FINAL, FINAL, most, ["absent"])
        return
    code_points, held = sum(assignment.points.values()), result.status != "ok"
    yield Task(Kind.TOTAL, TOTAL, code_points, [files, result.status], result.total, held)
    yield Task(
        Kind.PENALTY, PENALTY, most, [files, *lateness.facts], None, lateness.penalty is None
    )
    yield Task(Kind.FINAL, FINAL, most, [files], result.total)
    found = {question.name: question for question in result.questions}
    for name, points in assignment.points.items():
        if question := found.get(name):
            yield Task(Kind.CODE, name, points, [question.code or files], question.score)
        else:
            yield Task(Kind.CODE, name, points, [files])
    for prompt in assignment.written:
        answer = result.written.get(prompt.number)
        work = (answer or "").split()
        if answer is None or result.unread:  # the real answer may be in a PDF
            work.append(files)
        yield Task(Kind.WRITTEN, prompt.name, prompt.points, work, asked=True)


def _first(typed: float | None, automatic: float | None) -> float | None:
    return automatic if typed is None else typed


def _sum(*points: float | None) -> float | None:
    return None if None in points else round(sum(filter(None, points)), 5)


def _with_doubts(result: Result, student: Student, assignment: Assignment) -> Result:
    """Hold a score for review when the engine could not have known of a problem."""
    doubt = student.doubts
    if {question.name: question.possible for question in result.questions} != assignment.points:
        doubt = "the questions have changed since it was graded; grade it again"
    if not (doubt and result.questions):
        return result
    return replace(result, status="review", reason="; ".join(filter(None, [result.reason, doubt])))
