"""Gives each failed case its detail, and all of them the one hint with the best evidence."""

import numpy as np

from spikekit.checks import wording
from spikekit.checks.attempts import Attempt, Step
from spikekit.checks.frozen import FrozenQuestion
from spikekit.checks.hints import slips
from spikekit.checks.hints.diagnosis import Diagnosis
from spikekit.checks.results import CaseResult


def explain(
    question: FrozenQuestion, attempts: list[Attempt], reading: dict[str, list[str]]
) -> tuple[list[CaseResult], str]:
    """The result of each case, and the hint again if it names a fault.

    A hint holds only our own words. Whatever the student's code wrote belongs in the detail.
    If a public case fails, only those are weighed, so grading repeats what the student was told.
    """
    hint = slips.UNKNOWN
    if failed := [record for record in attempts if not record.passed]:
        weighed = [record for record in attempts if record.case.hidden == failed[0].case.hidden]
        with np.errstate(all="ignore"):
            hint = next(filter(None, Diagnosis(question, weighed, reading).hints()), hint)
    cases = []
    for record in attempts:
        said = () if record.passed else (_detail(question, record, hint == slips.UNKNOWN), hint)
        cases.append(CaseResult(record.case.sentence, record.case.hidden, record.passed, *said))
    return cases, "" if hint in slips.VAGUE else hint


def _detail(question: FrozenQuestion, record: Attempt, in_full: bool) -> str:
    hidden = record.case.hidden
    if record.broken:
        call = "" if hidden else wording.show_call(question, record.steps[-1].arguments)
        return call and f"{call}: {record.broken.detail}".removesuffix(": ")
    wrong = [step for step in record.steps if not step.right]
    step = min(wrong, key=_size) if in_full else wrong[0]
    if not step.outcome.returned:
        happened = wording.show_failure(step.outcome, hidden)
    elif hidden:
        return ""
    elif step.difference and in_full:
        return wording.show_in_full(question, step.arguments, step.difference)
    elif step.difference:
        happened = wording.show_difference(step.difference)
    else:
        happened = f"changed `{question.argument_names[step.outcome.changed[0]]}`"
    call = question.name if hidden else wording.show_call(question, step.arguments)
    return f"{call} {happened}"


def _size(step: Step) -> int:
    return sum(getattr(argument, "size", 1) for argument in step.arguments)
