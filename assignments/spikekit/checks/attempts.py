"""Runs one case against the student's function and records what happened."""

import importlib
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from spikekit.checks.calls.answering import CallBack
from spikekit.checks.calls.asking import Answers, Outcome, ask
from spikekit.checks.calls.codec import Json
from spikekit.checks.compare import Difference, difference
from spikekit.checks.frozen import FrozenCase, FrozenQuestion
from spikekit.checks.results import Broken


@dataclass
class Step:
    """One call of the student's function."""

    arguments: list[Any]
    outcome: Outcome = field(default_factory=Outcome)
    difference: Difference | None = None

    @property
    def right(self) -> bool:
        return self.outcome.returned and not self.outcome.changed and not self.difference


@dataclass
class Attempt:
    case: FrozenCase
    steps: list[Step] = field(default_factory=list)
    broken: Broken | None = None
    shortcut: str = ""  # a library function that did the work of a blank that is "by hand"

    @property
    def passed(self) -> bool:
        return not self.broken and all(step.right for step in self.steps)


class _CallFailed(Exception):
    """Ends a check early; its last step says why."""


def attempt(question: FrozenQuestion, case: FrozenCase, answers: Answers) -> Attempt:
    record = Attempt(case)
    if question.by_hand:
        answers = partial(_watched, question, record, answers)
    if case.check:
        return _run_check(question, record, answers)
    for call in case.calls:
        step = Step(call.arguments, ask(answers, question.name, call.arguments, call.keywords))
        record.steps.append(step)
        if step.outcome.stopped:
            break
        if step.outcome.returned:
            value = step.outcome.value
            step.difference = difference(value, call.accepted, question.rtol, question.atol)
    return record


def _watched(
    question: FrozenQuestion,
    record: Attempt,
    answers: Answers,
    name: str,
    request: Json,
    call_back: CallBack,
) -> Json:
    rule = {"by_hand": question.by_hand, "earlier": question.earlier}
    reply = answers(name, request | rule, call_back)
    with suppress(TypeError, LookupError, StopIteration):
        record.shortcut = next(path for path in question.by_hand if path in reply["shortcuts"])
    return reply


def _run_check(question: FrozenQuestion, record: Attempt, answers: Answers) -> Attempt:
    case = record.case

    def call(*positional: Any, **named: Any) -> Any:
        record.steps.append(step := Step([*positional, *named.values()]))
        step.outcome = ask(answers, question.name, step.arguments, [*named])
        if not step.right:
            raise _CallFailed
        return step.outcome.value

    module, name = case.check.split(".")
    check = getattr(importlib.import_module(f"spikekit.invariants.{module}"), name)
    try:
        check(call, **deepcopy(case.parameters))
    except Broken as broken:
        record.broken = broken
    except _CallFailed:
        pass
    return record
