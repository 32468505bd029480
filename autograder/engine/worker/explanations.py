"""Explains a run: what was passed over or replaced, and whether a person should look."""

import re
import sys
from collections.abc import Container
from dataclasses import replace
from typing import NamedTuple

from autograder.engine.worker.session import Failure
from spikekit.checks.results import QuestionResult
from spikekit.saved.finder import Found
from spikekit.saved.statements import Statement
from spikekit.saved.work import Work

MOST_NOTES = 30
MOST_CODE = 20_000
# These may work on the student's machine, so losing points to one is not simply their fault.
CIRCUMSTANCES = {
    "ModuleNotFoundError": "a package or module that is not installed here",
    "ImportError": "an import that fails here",
    "FileNotFoundError": "a file that was not handed in",
    "PermissionError": "something that the sandbox forbids",
    "": "a statement that hung or crashed",
}


class _Definition(NamedTuple):
    place: str
    statement: Statement
    problem: str | None  # None if it ran


def passed_over(work: Work, failures: dict[int, Failure]) -> list[str]:
    notes = []
    for index, (place, statement) in enumerate(work.program):
        if statement.error:
            notes.append(f"Dropped the code at {place}, which does not parse: {statement.error}.")
        elif index in failures:
            notes.append(f"Passed over {_quote(statement)} at {place}: {failures[index].why}.")
    more = len(notes) - MOST_NOTES
    return notes[:MOST_NOTES] + [f"Passed over {more} more statements."] * (more > 0)


def with_definition(
    result: QuestionResult, work: Work, failures: dict[int, Failure], blanks: Container[str]
) -> QuestionResult:
    """Add the graded definition with its helpers, and a note if it was not the only one."""
    every = [
        _Definition(place, statement, _why_not_run(index, statement, failures))
        for index, (place, statement) in enumerate(work.program)
        if result.name in statement.binds
    ]
    if not every:
        return result
    last, ran = every[-1], [definition for definition in every if definition.problem is None]
    notes, hint = [result.note], ""
    if last.problem is not None:
        notes.append(f"Its definition at {last.place} was passed over: {last.problem}.")
        hint = "" if last.statement.is_stub else "Its definition did not run."
    elif not last.statement.text.startswith(("def ", "@")):
        hint = "This name is no longer a function."
    if hint and not result.attempted:
        cases = [replace(case, hint=hint) for case in result.cases]
        result = replace(result, attempted=True, cases=cases)
    match ran:
        case [*_, earlier, final] if final.statement.text != earlier.statement.text:
            notes.append(
                f"{_quote(final.statement)} at {final.place} replaced the earlier definition at "
                f"{earlier.place}. The last definition is the one that counts."
            )
    graded = (ran[-1] if ran and not ran[-1].statement.is_stub else last).statement
    helpers = [work.bindings[n][-1] for n in result.uses if n in work.bindings and n not in blanks]
    code = "\n\n\n".join(dict.fromkeys(part.text for part in [graded, *helpers]))[:MOST_CODE]
    return replace(result, code=code, note=" ".join(filter(None, notes)))


def _why_not_run(index: int, statement: Statement, failures: dict[int, Failure]) -> str | None:
    return failures[index].why if index in failures else statement.error or None


def doubts(
    found: Found,
    results: list[QuestionResult],
    failures: dict[int, Failure],
    raised: dict[str, set[str]],
) -> list[str]:
    """Why points may have been lost to something other than a wrong answer."""
    lost = [result for result in results if result.score < result.possible]
    reasons = [f"{problem}, and may hold more work" for problem in found.damaged if lost]
    for result in lost:
        kinds = raised.get(result.name, set())
        reasons += [f"{result.name} needs {why}" for k, why in CIRCUMSTANCES.items() if k in kinds]
        if not result.attempted and _is_defined_outside_code(result.name, found.work):
            reasons.append(f"{result.name} is defined only in a comment or a text cell")
        if result.attempted and "NameError" not in kinds:
            continue
        needed = found.work.needs([result.name]) | {"*"}
        for index, (_, statement) in enumerate(found.work.program):
            if not statement.binds & needed:
                continue
            if index in failures and (why := CIRCUMSTANCES.get(failures[index].kind)):
                reasons.append(f"{result.name} needs {why} ({_quote(statement)})")
            elif statement.error and _may_be_newer_python(statement.error, found.content):
                reasons.append(f"{result.name} does not parse here, but may on a newer Python")
    return reasons


def _is_defined_outside_code(name: str, work: Work) -> bool:
    """As when Colab comments out a whole cell for its magic."""
    starts = {True: r"^[ \t]*#[# \t]*", False: r"^[# \t]*"}
    return any(re.search(rf"{starts[c.is_code]}def {name}\(", c.source, re.M) for c in work.cells)


def _may_be_newer_python(error: str, notebook: bytes) -> bool:
    if found := re.search(rb'"version": "3\.(\d\d)\.\d', notebook[-2000:]):
        return int(found[1]) > sys.version_info.minor
    return "f-string" in error and sys.version_info < (3, 12)


def _quote(statement: Statement) -> str:
    first = statement.text.split("\n")[0]
    return f"`{first if len(first) <= 60 else first[:57] + '...'}`"
