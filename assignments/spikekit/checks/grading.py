"""Scores questions, and gives each failed case its detail and one hint."""

from dataclasses import replace

from spikekit.checks import wording
from spikekit.checks.attempts import Attempt, Step, attempt
from spikekit.checks.calls.asking import Answers, Outcome
from spikekit.checks.compare import Difference
from spikekit.checks.frozen import FrozenQuestion
from spikekit.checks.hints import slips
from spikekit.checks.hints.mistakes import known_mistakes
from spikekit.checks.results import CaseResult, QuestionResult

UNTOUCHED = "Replace `raise NotImplementedError` with your code, then run the cell."
UNDEFINED = "No function has this name. Check its spelling, and that its cell runs without error."
UNFINISHED = "A function that this one calls, or a branch of it, still raises NotImplementedError."


def grade(questions: list[FrozenQuestion], answers: Answers) -> list[QuestionResult]:
    attempts: dict[str, list[Attempt]] = {question.name: [] for question in questions}
    # Every public case runs first, so that no hidden input can come out in a public message.
    for hidden in (False, True):
        for question in questions:
            cases = [case for case in question.cases if case.hidden == hidden]
            attempts[question.name] += [attempt(question, case, answers) for case in cases]
    return name_causes([_judge(question, attempts[question.name]) for question in questions])


def name_causes(results: list[QuestionResult]) -> list[QuestionResult]:
    """Where a failing blank calls another failing blank, say so."""
    failing = {result.name for result in results if not result.passed}
    named = []
    for result in results:
        causes = [f"`{name}`" for name in result.uses if name in failing - {result.name}]
        if causes and not result.passed:
            note = f"It calls {' and '.join(causes)}, which is not right yet. Fix that first."
            result = replace(result, note=note, mistake="")
        named.append(result)
    return named


def _judge(question: FrozenQuestion, attempts: list[Attempt]) -> QuestionResult:
    outcomes = [step.outcome for record in attempts for step in record.steps]
    possible = round(question.points_per_case * len(attempts), 5)
    if all(outcome.missing or _is_stub(outcome, question.name) for outcome in outcomes):
        hint = UNDEFINED if outcomes[0].missing else UNTOUCHED
        cases = [CaseResult(a.case.sentence, a.case.hidden, False, hint=hint) for a in attempts]
        return QuestionResult(question.name, 0.0, possible, False, cases)
    cases, diagnosed = _explain(question, attempts)
    score = round(question.points_per_case * sum(case.passed for case in cases), 5)
    mistake = next((case.hint for case in cases if case.hint in diagnosed), "")
    uses = outcomes[0].uses
    return QuestionResult(question.name, score, possible, True, cases, mistake, uses=uses)


def _is_stub(outcome: Outcome, name: str) -> bool:
    error = outcome.error
    return bool(error and error.kind == "NotImplementedError" and error.function == name)


def _explain(
    question: FrozenQuestion, attempts: list[Attempt]
) -> tuple[list[CaseResult], set[str]]:
    """The result of each case, and the hints that name a specific mistake."""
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
    return cases, {*known.values(), *changed, *(a.broken.hint for a in attempts if a.broken)}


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
