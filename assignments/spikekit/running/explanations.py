"""Explains a run to the student: what was passed over, and which definition was graded."""

from collections.abc import Container
from dataclasses import replace
from typing import NamedTuple

from spikekit.checks.results import QuestionResult
from spikekit.running.session import Failures
from spikekit.saved.statements import Statement
from spikekit.saved.work import Work

MOST_NOTES = 30
MOST_CODE = 20_000


class _Definition(NamedTuple):
    place: str
    statement: Statement
    problem: str | None  # None if it ran


def passed_over(work: Work, failures: Failures) -> list[str]:
    notes = []
    for place, statement in work.program:
        if statement.error:
            notes.append(f"Dropped the code at {place}, which does not parse: {statement.error}.")
        elif statement in failures:
            notes.append(f"Passed over {quote(statement)} at {place}: {failures[statement].why}.")
    if len(notes) > MOST_NOTES:
        notes[MOST_NOTES:] = [f"Passed over {len(notes) - MOST_NOTES} more statements."]
    return notes


def with_definition(
    result: QuestionResult, work: Work, failures: Failures, blanks: Container[str]
) -> QuestionResult:
    """Add the graded definition with its helpers, and a note if it was not the only one."""
    every = [
        _Definition(place, statement, _why_not_run(statement, failures))
        for place, statement in work.program
        if result.name in statement.binds
    ]
    result = replace(result, uses=[])  # student code wrote them after it saw hidden inputs
    if not every:
        return result
    last, ran = every[-1], [definition for definition in every if definition.problem is None]
    notes, hint = [result.note], ""
    if last.problem is not None:
        notes.append(f"Its definition at {last.place} was passed over: {last.problem}.")
        hint = "" if last.statement.is_stub else "Its definition did not run."
    elif every[0].statement.is_function and not last.statement.is_function:
        hint = "This name is no longer a function."
    if hint and not result.attempted:
        cases = [replace(case, hint=hint) for case in result.cases]
        result = replace(result, attempted=True, cases=cases)
    match ran:
        case [*_, earlier, final] if final.statement.text != earlier.statement.text:
            notes.append(
                f"{quote(final.statement)} at {final.place} replaced the earlier definition at "
                f"{earlier.place}, and is the one that was graded."
            )
    graded = (ran[-1] if ran and not ran[-1].statement.is_stub else last).statement
    used = sorted(work.needs(graded.reads, through=lambda name: name not in blanks))
    helpers = [work.bindings[n][-1] for n in used if n in work.bindings and n not in blanks]
    parts = [graded, *(helper for helper in helpers if not helper.is_import)]
    code = "\n\n\n".join(dict.fromkeys(part.text for part in parts))[:MOST_CODE]
    return replace(result, code=code, note=" ".join(filter(None, notes)))


def quote(statement: Statement) -> str:
    first = statement.text.split("\n")[0]
    return f"`{first if len(first) <= 60 else first[:57] + '...'}`"


def _why_not_run(statement: Statement, failures: Failures) -> str | None:
    return failures[statement].why if statement in failures else statement.error or None
