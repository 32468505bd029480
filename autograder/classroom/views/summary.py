"""What a run prints when it ends."""

from collections.abc import Iterator
from pathlib import Path

from autograder.classroom.gradebook.scores import PENDING, Grade
from autograder.classroom.run import RunSummary
from autograder.classroom.views.pages import by_topic

NAMES_SHOWN = 8
MOVES_SHOWN = 40
TABLE_ROWS = 20
COUNT_ONLY = {
    "Written answers to mark",
    "Kept from an earlier run",
    "Not submissions",
    "System files passed over",
}


def summary(outcome: RunSummary, out: Path) -> str:
    """Plain lines, in which no name can move the cursor or start a line of its own."""
    return "\n".join(
        "".join(letter if letter.isprintable() else " " for letter in line)
        for line in _lines(outcome, out)
    )


def _lines(outcome: RunSummary, out: Path) -> Iterator[str]:
    grades = outcome.grades
    totals = [grade.total for grade in grades if grade.total is not None]
    mean = f" Mean code score {sum(totals) / len(totals):.2f}." if totals else ""
    count = _students(len(grades))
    yield f"{count}: {outcome.graded} graded in this run, {len(totals)} with a score.{mean}"
    yield ""
    if len(grades) <= TABLE_ROWS:
        yield from _table(grades)
        yield ""
    ordered = sorted(outcome.notices, key=lambda notice: not notice.urgent)
    for topic, notices in by_topic(ordered).items():
        if not notices[0].subject:
            yield f"{topic}: {notices[0].detail}"
            continue
        is_students = topic == "Written answers to mark"
        yield f"{topic}: {_students(len(notices)) if is_students else len(notices)}"
        if topic not in COUNT_ONLY:
            shown = MOVES_SHOWN if topic == "Scores that moved" else NAMES_SHOWN
            for notice in notices[:shown]:
                yield f"  {notice.subject}{': ' * bool(notice.detail)}{notice.detail}"[:240]
            if len(notices) > shown:
                yield f"  and {len(notices) - shown} more, in the report"
    if pending := sum(grade.final is None for grade in grades):
        blank = ", and blank in the upload" * bool(outcome.upload)
        yield f"Final score pending{blank}: {pending}. Fill in marks.csv and run this again."
    yield ""
    yield f"Report    {out / 'report.html'}"
    yield f"Grades    {out / 'grades.csv'}"
    yield f"Marks     {out / 'marks.csv'}"
    yield f"Feedback  {out / 'feedback'}, and feedback.zip to hand back"
    if outcome.upload:
        yield f"Upload    {out / 'upload.csv'}: {outcome.upload}"


def _students(count: int) -> str:
    return f"{count} student{'s' * (count != 1)}"


def _table(grades: list[Grade]) -> Iterator[str]:
    rows = [("student", "code", "final", "status")]
    for grade in grades:
        possible = sum(question.possible for question in grade.result.questions)
        code = "" if grade.total is None else f"{grade.total:g}{f'/{possible:g}' * bool(possible)}"
        final = PENDING if grade.final is None else f"{grade.final:g}"
        rows.append((grade.student.label[:40], code, final, grade.result.status))
    width = max(len(row[0]) for row in rows)
    for student, code, final, status in rows:
        yield f"{student:{width}}  {code:>10}  {final:>8}  {status}"
