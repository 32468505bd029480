"""How each student's score has moved."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from autograder.classroom.gradebook.records import Standing
from autograder.classroom.gradebook.scores import Grade
from autograder.classroom.gradebook.store import Store, now
from autograder.classroom.sheets import format_number

SETTLING = timedelta(seconds=60)  # within this, keys pressed on the marking page are one change


def record(store: Store, grades: Iterable[Grade], provisional: bool) -> dict[str, str]:
    """Add a step for each score that has changed, and describe those that moved, by student."""
    moves, time = {}, now()
    with store.transaction():
        history = store.standings()
        for grade in grades:
            steps = history.get(grade.label, [])
            last = steps[-1] if steps else None
            if last and (last.total, last.final) == (grade.total, grade.final):
                continue
            revision = max(task.mark.revision for task in grade.tasks.values())
            why = _why(last, grade, revision)
            is_marking = provisional and last is not None and last.work == grade.work
            step = Standing(time, why, grade.total, grade.final, grade.work, revision, is_marking)
            unsettled = False
            if last and last.provisional and is_marking and last.why == why:
                age = datetime.fromisoformat(time) - datetime.fromisoformat(last.time)
                unsettled = age < SETTLING
            store.add_standing(grade.label, step, replacing=unsettled)
            if move := _move(steps, step):
                moves[grade.label] = move
    return moves


def moves_in(steps: Sequence[Standing]) -> list[str]:
    """Every move in one student's history, with when and why."""
    moves = ((step, _move(steps[:index], step)) for index, step in enumerate(steps))
    return [f"{move} ({step.time[:16]}, {step.why})" for step, move in moves if move]


def _why(last: Standing | None, grade: Grade, revision: int) -> str:
    if last is None:
        return "first graded"
    if last.work.content != grade.work.content:
        return "new work handed in"
    if last.work.graded_by != grade.work.graded_by:
        return "graded with another autograder"
    if last.revision != revision:
        return "marked"
    return "a change of rubric, late rules or grading"


def _move(earlier: Sequence[Standing], step: Standing) -> str:
    """A final score is compared with the last that was known, however long it was pending."""
    moves = []
    if earlier and earlier[-1].total != step.total:
        moves.append(f"total {format_number(earlier[-1].total)} to {format_number(step.total)}")
    finals = [each.final for each in earlier if each.final is not None]
    if finals and step.final not in (finals[-1], earlier[-1].final):
        moves.append(f"final {format_number(finals[-1])} to {format_number(step.final)}")
    return ", ".join(moves)
