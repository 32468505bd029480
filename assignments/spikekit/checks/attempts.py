"""Runs one case against the student's function and records what happened."""

import importlib
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from spikekit.checks.calls.asking import Answers, Outcome, ask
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

    @property
    def passed(self) -> bool:
        return not self.broken and all(step.right for step in self.steps)


class _CallFailed(Exception):
    """Ends a check early; its last step says why."""


def attempt(question: FrozenQuestion, case: FrozenCase, answers: Answers) -> Attempt:
    if case.check:
        return _run_check(question, case, answers)
    record = Attempt(case)
    for call in case.calls:
        step = Step(call.arguments, ask(answers, question.name, call.arguments))
        record.steps.append(step)
        if step.outcome.stopped:
            break
        if step.outcome.returned:
            value = step.outcome.value
            step.difference = difference(value, call.accepted, question.rtol, question.atol)
    return record


def _run_check(question: FrozenQuestion, case: FrozenCase, answers: Answers) -> Attempt:
    record = Attempt(case)

    def call(*arguments: Any) -> Any:
        record.steps.append(step := Step([*arguments]))
        step.outcome = ask(answers, question.name, arguments)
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
