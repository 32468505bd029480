"""Gives each failed case its detail, and all of them the one hint with the best evidence."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from spikekit.checks import wording
from spikekit.checks.attempts import Attempt, Step
from spikekit.checks.compare import as_numbers
from spikekit.checks.frozen import FrozenCall, FrozenQuestion
from spikekit.checks.hints import observations, slips
from spikekit.checks.hints.exceptions import UNEXPLAINED, exception_hint
from spikekit.checks.hints.forms import form_hint
from spikekit.checks.hints.mistakes import Lineup, first_format_clues
from spikekit.checks.hints.observations import Sample
from spikekit.checks.hints.suspects import agreed_hint
from spikekit.checks.results import CaseResult

# What the code holds that makes it inexact, in the words of `reading.read`.
GUARDS = {
    "pi or e": "Your code holds a rounded value of π or e. Use `np.pi` or `np.exp`.",
    "tiny": "Your code holds a tiny constant. Does adding it, or stopping at it, change the result?",
    "round": "Your code rounds. Keep every digit.",
    "isclose": "Your code treats close values as equal. Does the docstring?",
}
ODDITIES = {
    "^": "Your code uses `^`, which is not a power in Python. Do you mean `**`?",
    "random": "Your code draws random numbers, but the docstring leaves nothing to chance.",
}


def explain(
    question: FrozenQuestion, attempts: list[Attempt], reading: dict[str, list[str]]
) -> tuple[list[CaseResult], str]:
    """The result of each case, and the hint again if it names a fault.

    A hint holds only our own words. Whatever the student's code wrote belongs in the detail.
    If a public case fails, only those are weighed, so grading repeats what the student was told.
    """
    is_hidden = all(record.passed for record in attempts if not record.case.hidden)
    weighed = [record for record in attempts if record.case.hidden == is_hidden]
    with np.errstate(all="ignore"):
        hint = next(filter(None, _hints(question, weighed, reading)), slips.UNKNOWN)
    failing = [step for a in weighed if not a.case.check for step in a.steps if not step.right]
    in_full = min(failing, key=_size, default=None) if hint == slips.UNKNOWN else None
    cases = [
        CaseResult(a.case.sentence, a.case.hidden, True)
        if a.passed
        else CaseResult(a.case.sentence, a.case.hidden, False, _detail(question, a, in_full), hint)
        for a in attempts
    ]
    return cases, "" if hint in {*slips.VAGUE, UNEXPLAINED, slips.UNFINISHED} else hint


def _hints(
    question: FrozenQuestion, attempts: list[Attempt], reading: dict[str, list[str]]
) -> Iterator[str]:
    """From the best evidence to the weakest, and "" for each kind that is lacking."""
    first = next(record for record in attempts if not record.passed)
    lead = next((step for step in first.steps if not step.right), first.steps[-1])
    outcome, shared = lead.outcome, question.clues.get("public") or {}
    places = [
        place for place in shared.get("needed", []) if str(place) in reading.get("unused", [])
    ]
    unused = [question.argument_names[place] for place in places]
    ignores = slips.unused_hint(unused, reading.get("uses", [])) if unused else ""
    if outcome.error and outcome.error.kind == "NotImplementedError":
        yield slips.UNFINISHED
    if first.broken:
        yield agreed_hint([record.broken for record in attempts if record.broken])
        yield ignores or first.broken.hint
    if outcome.stopped or outcome.missing:
        yield slips.STOPPED
    if first.case.check:
        yield _accident(question, lead) or UNEXPLAINED

    calls = [call for record in attempts for call in record.case.calls]
    steps = [step for record in attempts if record.case.calls for step in _every_step(record)]
    clues = question.clues.get("hidden" if first.case.hidden else "public")
    lineup = Lineup(question, steps, clues or first_format_clues(question, calls))
    yield lineup.same_as_a_mistake()

    features = reading.get("features", [])
    guard = next((hint for name, hint in GUARDS.items() if name in features), "")
    when = "" if first.case.hidden else _when(question, steps, lead)
    if not lead.difference or (outcome.changed and outcome.value is not None):
        yield lineup.partly_a_mistake(bool(guard)) if lead is not steps[0] else ""
        yield f"{accident} {when}".strip() if (accident := _accident(question, lead)) else ""
        yield _only_in(attempts) or UNEXPLAINED
    assert lead.difference
    sizes = [_sizes(call, shared.get("axes", {})) for call in calls]
    if lead.difference.kind != "value":
        yield form_hint(steps, sizes, [call.accepted[0] for call in calls])

    item = lead.difference.item
    part = "" if item is None else f"Look at item {item} of your result. "
    samples = [*_samples(question, steps, sizes, item)]
    lead_sample = next((sample for step, sample in samples if step is lead), None)
    symptom = observations.symptom(lead_sample) if lead_sample else ""
    # A guard in the code may spoil the extreme calls, which come last.
    plain = [s for _, s in samples if not observations.symptom(s)][: 2 if guard else None]
    if symptom or not any(sample is lead_sample for sample in plain):
        plain = []
    related = observations.relation(plain) if plain else ""
    is_loose = related in ("", observations.FACTOR, observations.OFFSET)
    yield ignores
    yield "" if is_loose else part + related
    yield lineup.same_as("combined")
    yield lineup.partly_a_mistake(bool(guard))
    yield related and part + related
    yield lineup.same_as("substituted")
    yield symptom and f"{part}{symptom} {when}".strip()
    yield from (hint for name, hint in ODDITIES.items() if name in features)
    is_close = bool(plain) and all(map(observations.is_close, plain))
    if is_close or lead is not steps[0]:  # the formula is right, but not exactly or not always
        yield guard and f"{guard} {_only_in(attempts)}".strip()
    if plain and not is_close:
        right = calls[0].accepted[0] if item is None else calls[0].accepted[0][item]
        seen = observations.broken_property(plain, np.asarray(right).dtype.kind in "biu")
        yield seen and part + seen
    if when and lead is not steps[0] and not any(np.ndim(argument) for argument in lead.arguments):
        yield f"Your answer is right in some cases. {when}"
    yield _only_in(attempts)
    yield part + observations.CLOSE if is_close else ""


def _only_in(attempts: list[Attempt]) -> str:
    """Each case's sentence says what it tests, so a lone failure points at its own cause."""
    failed = [f'"{record.case.sentence}"' for record in attempts if not record.passed]
    if len(failed) <= len(attempts) / 2 and attempts[0].passed:
        return f"Your answer is right except where a case tests this: {' and '.join(failed)}."
    return ""


def _accident(question: FrozenQuestion, step: Step) -> str:
    if step.outcome.error:
        return exception_hint(step.outcome.error)
    return slips.changed_hint(question.argument_names[step.outcome.changed[0]])


def _every_step(record: Attempt) -> list[Step]:
    """A call that is stopped ends its case, and stands for the calls that would have followed."""
    return record.steps + record.steps[-1:] * (len(record.case.calls) - len(record.steps))


def _named(question: FrozenQuestion, step: Step) -> dict[str, Any]:
    return dict(zip(question.argument_names, step.arguments, strict=False))


def _when(question: FrozenQuestion, steps: list[Step], lead: Step) -> str:
    def manner(step: Step) -> str:
        return step.outcome.error.kind if step.outcome.error else ""

    passing = [_named(question, step) for step in steps if step.right]
    alike = [_named(question, s) for s in steps if not s.right and manner(s) == manner(lead)]
    words = observations.condition(alike, passing)
    return words and f"It goes wrong when {words}."


def _sizes(call: FrozenCall, axes: dict[str, list[int]]) -> dict[str, int]:
    return {
        name: np.shape(call.arguments[place])[axis[0]] if axis else call.arguments[place]
        for name, (place, *axis) in axes.items()
    }


def _samples(
    question: FrozenQuestion, steps: list[Step], sizes: list[dict[str, int]], item: Any
) -> Iterator[tuple[Step, Sample]]:
    """The calls in which the result, or this item of it, is right or is wrong only in value."""
    for step, lengths in zip(steps, sizes, strict=True):
        if (found := step.difference) and (found.kind, found.item) == ("value", item):
            got, right = as_numbers(found.got), as_numbers(found.expected)
        elif step.right:
            got = right = as_numbers(
                step.outcome.value if item is None else step.outcome.value[item]
            )
        else:
            continue
        named = {f"`{name}`": value for name, value in _named(question, step).items()}
        named |= {f"the number of {name}": length for name, length in lengths.items()}
        if got is not None and right is not None and got.size:
            yield step, Sample(got, right, named)


def _size(step: Step) -> int:
    return sum(getattr(argument, "size", 1) for argument in step.arguments)


def _detail(question: FrozenQuestion, record: Attempt, in_full: Step | None) -> str:
    hidden = record.case.hidden
    if record.broken:
        call = "" if hidden else wording.show_call(question, record.steps[-1].arguments)
        return call and f"{call}: {record.broken.detail}".removesuffix(": ")
    wrong = [step for step in record.steps if not step.right]
    step = next((step for step in wrong if step is in_full), wrong[0])
    if not step.outcome.returned:
        happened = wording.show_failure(step.outcome, hidden)
    elif hidden:
        return ""
    elif step.difference and step is in_full:
        return wording.show_in_full(question, step.arguments, step.difference)
    elif step.difference:
        happened = wording.show_difference(step.difference)
    else:
        happened = f"changed `{question.argument_names[step.outcome.changed[0]]}`"
    call = question.name if hidden else wording.show_call(question, step.arguments)
    return f"{call} {happened}"
