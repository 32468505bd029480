"""Gives each failed case its detail and one hint."""

from spikekit.checks import wording
from spikekit.checks.attempts import Attempt, Step
from spikekit.checks.compare import Difference
from spikekit.checks.frozen import FrozenQuestion
from spikekit.checks.hints import slips
from spikekit.checks.hints.mistakes import known_mistakes
from spikekit.checks.results import CaseResult

UNFINISHED = "A function that this one calls, or a branch of it, still raises NotImplementedError."


def explain(
    question: FrozenQuestion, attempts: list[Attempt], reading: dict[str, list[str]]
) -> tuple[list[CaseResult], str]:
    """The result of each case, and the hint that names the mistake, if one does.

    A hint holds only our own words. Whatever the student's code wrote belongs in the detail.
    """
    pairs = [pair for a in attempts for pair in zip(a.case.calls, a.steps, strict=False)]
    known: dict[int, str] = {}
    if not all(step.right for _, step in pairs):
        hints = known_mistakes(question, [(call, s.outcome, s.right) for call, s in pairs])
        known = {id(step): hint for (_, step), hint in zip(pairs, hints, strict=True) if hint}
    differences = [step.difference for _, step in pairs if step.difference]

    cases = []
    for record in attempts:
        hidden, detail, hint = record.case.hidden, "", ""
        if record.broken:
            call = wording.show_call(question, record.steps[-1].arguments)
            detail = "" if hidden else f"{call}: {record.broken.detail}".removesuffix(": ")
            hint = record.broken.hint
        elif wrong := [step for step in record.steps if not step.right]:
            step = next((step for step in wrong if id(step) in known), wrong[0])
            detail = _detail(question, step, hidden)
            hint = known.get(id(step)) or _generic_hint(question, step, differences)
        cases.append(CaseResult(record.case.sentence, hidden, record.passed, detail, hint))
    changed = {slips.changed_hint(argument) for argument in question.argument_names}
    diagnosed = {*known.values(), *changed, *(a.broken.hint for a in attempts if a.broken)}
    return cases, next((case.hint for case in cases if case.hint in diagnosed), "")


def _detail(question: FrozenQuestion, step: Step, hidden: bool) -> str:
    if not step.outcome.returned:
        happened = wording.show_failure(step.outcome, hidden)
    elif hidden:
        return ""
    elif step.difference:
        happened = wording.show_difference(step.difference)
    else:
        happened = f"changed `{question.argument_names[step.outcome.changed[0]]}`"
    call = question.name if hidden else wording.show_call(question, step.arguments)
    return f"{call} {happened}"


def _generic_hint(question: FrozenQuestion, step: Step, differences: list[Difference]) -> str:
    outcome = step.outcome
    if outcome.error and outcome.error.kind == "NotImplementedError":
        return UNFINISHED
    if not outcome.returned:
        return slips.failure_hint(outcome)
    if step.difference and (not outcome.changed or outcome.value is None):
        return slips.slip_hint(step.difference, differences)
    return slips.changed_hint(question.argument_names[outcome.changed[0]])
