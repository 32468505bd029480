"""Runs the reference and every known mistake on each case, and keeps only the data."""

import inspect
import warnings
import zlib
from functools import partial
from typing import Any

import numpy as np

from autograder.errors import UserError
from autograder.questions import Case, Drawn, Question
from autograder.questions.model import Function
from autograder.release.clues import with_clues
from autograder.release.settings import read_settings
from autograder.release.sources import locating
from autograder.release.unit import Unit
from spikekit.checks import wording
from spikekit.checks.calls.answering import answer
from spikekit.checks.calls.asking import Answers, Outcome, ask
from spikekit.checks.calls.codec import encode
from spikekit.checks.compare import as_numbers
from spikekit.checks.frozen import FrozenCall, FrozenCase, FrozenQuestion


def course_seed() -> int:
    return read_settings().seed


def answered_by(name: str, function: Function) -> Answers:
    """Answers in which `function` stands for the blank `name`."""

    def quietly(*arguments: Any) -> Any:
        with warnings.catch_warnings(action="ignore"):  # mistakes overflow and divide by zero
            return function(*arguments)

    return partial(answer, {name: quietly})


def freeze_unit(unit: Unit) -> list[FrozenQuestion]:
    """The tests of every graded blank, in lesson order."""
    return freeze_all(unit.questions)


def freeze_all(questions: list[Question]) -> list[FrozenQuestion]:
    seed = course_seed()
    return [freeze(question, seed) for question in questions]


def freeze(question: Question, seed: int) -> FrozenQuestion:
    _check_question(question)
    ordered = sorted(question.cases, key=lambda case: case.hidden)
    cases = [_freeze_case(question, case, seed) for case in ordered]
    frozen = FrozenQuestion(
        name=question.name,
        argument_names=list(inspect.signature(question.reference).parameters),
        points_per_case=question.points / len(cases),
        rtol=question.rtol,
        atol=question.atol,
        cases=cases,
    )
    return with_clues(question, frozen, partial(answered_by, question.name))


def _check_question(question: Question) -> None:
    if type(question.points) not in (int, float) or not 0 <= question.points < np.inf:
        raise UserError(f"{question.where}: give `{question.name}` a number of points, 0 or more.")
    if {case.hidden for case in question.cases} != {False, True}:
        raise UserError(
            f"{question.where}: give `{question.name}` a public case and one with hidden=True."
        )


def _freeze_case(question: Question, case: Case, seed: int) -> FrozenCase:
    # Each case has its own stream, so that editing one leaves the others as they were.
    label = zlib.crc32(f"{question.name} {case.sentence}".encode())
    streams = [np.random.default_rng([label, 1, seed] if case.hidden else [label]) for _ in "12"]
    drawn, again = ([_draw(case, call, rng) for call in case.calls] for rng in streams)
    if repr(encode(drawn)) != repr(encode(again)):
        raise UserError(f"{case.where}: draw only from the `rng` given, so that builds repeat.")
    if case.check:
        package, _, module = case.check.__module__.rpartition(".")
        if package != "spikekit.invariants" or len(drawn) > 1:
            raise UserError(
                f"{case.where}: `check` takes a function from a module in spikekit/invariants, "
                "and one set of parameters."
            )
        check = f"{module}.{case.check.__name__}"
        return FrozenCase(case.sentence, case.hidden, check=check, parameters=drawn[0])
    calls = [_freeze_call(question, case, arguments) for arguments in drawn]
    return FrozenCase(case.sentence, case.hidden, calls)


def _draw(case: Case, call: dict[str, Any] | Drawn, rng: np.random.Generator) -> dict[str, Any]:
    def resolve(value: Any) -> Any:
        value = value.draw(rng) if isinstance(value, Drawn) else value
        return np.array(value) if isinstance(value, list) else value

    try:
        return {name: resolve(value) for name, value in (case.arguments | resolve(call)).items()}
    except Exception as error:
        raise UserError(f"{case.where}: drawing this case's arguments raised {error!r}.") from None


def _freeze_call(question: Question, case: Case, named: dict[str, Any]) -> FrozenCall:
    signature = inspect.signature(question.reference)
    try:
        arguments = list(signature.bind(**named).args)
    except TypeError as error:
        names = ", ".join(signature.parameters)
        raise UserError(f"{case.where}: {error}; `{question.name}` takes {names}.") from None
    if any(callable(arg) or isinstance(arg, np.random.Generator) for arg in arguments):
        raise UserError(f"{case.where}: a function or generator argument needs a `check=` case.")

    def run(function: Function) -> Outcome:
        return ask(answered_by(question.name, function), question.name, arguments)

    right = run(question.reference)
    if right.error:
        with locating():
            question.reference(*arguments)  # for the line at fault
    if fault := _fault(right):
        raise UserError(f"{case.where}: on this case the reference `{question.name}` {fault}.")
    accepted = [right.value, *(run(question.tied).value if question.tied else [])]
    return FrozenCall(arguments, accepted)


def _fault(outcome: Outcome) -> str:
    if not outcome.returned:
        return wording.show_failure(outcome, hidden=False)
    if outcome.changed:
        return "changes an argument; work on a copy"
    for value in outcome.value if isinstance(outcome.value, tuple) else [outcome.value]:
        numbers = np.zeros(()) if isinstance(value, int) else as_numbers(value)
        if numbers is None or np.isnan(numbers).any():
            return "must return numbers, arrays or a tuple of them, with no NaN"
    return ""
