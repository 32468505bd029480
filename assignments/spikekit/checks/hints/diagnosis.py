"""Weighs the evidence on one wrong answer, from the strongest kind to the weakest."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from spikekit.checks.attempts import Attempt, Step
from spikekit.checks.compare import Difference, as_numbers, difference
from spikekit.checks.frozen import FrozenQuestion
from spikekit.checks.hints import observations, slips
from spikekit.checks.hints.exceptions import exception_hint
from spikekit.checks.hints.forms import Sizes, form_hint
from spikekit.checks.hints.mistakes import Lineup, agreed_hint
from spikekit.checks.hints.observations import Sample

# By the features that `reading.read` finds. A guard makes a right formula inexact.
GUARDS = {
    "pi or e": "Your code holds a rounded value of π or e. Use `np.pi` or `np.exp`.",
    "tiny": "Your code holds a tiny constant. Does adding it, or stopping at it, alter the result?",
    "round": "Your code rounds. Keep every digit.",
    "isclose": "Your code treats close values as equal. Does the docstring?",
}
ODDITIES = {
    "^": "Your code uses `^`, which is not a power in Python. Do you mean `**`?",
    "random": "Your code draws random numbers, but the docstring leaves nothing to chance.",
    "fraction": "Your code holds a small fixed number, like a step size or a penalty. Should it?",
}


class Diagnosis:
    """The attempts are all public or all hidden. `lead` is the first call that goes wrong."""

    def __init__(
        self, question: FrozenQuestion, attempts: list[Attempt], reading: dict[str, list[str]]
    ) -> None:
        self.question, self.attempts, self.reading = question, attempts, reading
        self.shared = question.clues.get("public") or {}
        self.first = next(record for record in attempts if not record.passed)
        self.lead = next((s for s in self.first.steps if not s.right), self.first.steps[-1])
        self.calls = [call for record in attempts for call in record.case.calls]
        # A call that is stopped ends its case, and stands for those that would have followed.
        self.steps = [
            record.steps[min(index, len(record.steps) - 1)]
            for record in attempts
            for index in range(len(record.case.calls))
        ]
        features = reading.get("features", [])
        self.guard = next((hint for name, hint in GUARDS.items() if name in features), "")

    def hints(self) -> Iterator[str]:
        """A hint for each kind of evidence, or "" where it is lacking."""
        outcome, found = self.lead.outcome, self.lead.difference
        if self.first.broken:
            yield agreed_hint([record.broken for record in self.attempts if record.broken])
            yield self._unused() or self.first.broken.hint
        elif outcome.stopped or outcome.missing:
            yield slips.STOPPED
        elif outcome.error and outcome.error.kind == "NotImplementedError":
            yield slips.UNFINISHED
        elif self.first.case.check:
            yield self._accident() or slips.UNEXPLAINED
        else:
            yield self._lineup.same_as_a_mistake()
            if not found or (outcome.changed and outcome.value is not None):
                if self.steps[0].right:
                    yield self._lineup.partly_a_mistake(bool(self.guard))
                yield self._with_condition(self._accident())
                yield self._only_in() or slips.UNEXPLAINED
            elif found.kind == "value":
                yield from self._of_values(found)
            else:
                yield found.hint or form_hint(self.steps, self.calls, self._sizes)

    def _of_values(self, found: Difference) -> Iterator[str]:
        yield self._unused()
        yield slips.ORDER if self._is_reversed_tuple() else ""
        samples = self._samples(found)
        yield slips.CONSTANT if self._is_constant() else ""
        symptom = observations.symptom(found)
        part = "" if found.item is None else f"Look at item {found.item} of your result. "
        related = observations.relation(samples) if samples else ""
        if related not in ("", observations.FACTOR, observations.OFFSET):
            yield part + related
        yield self._lineup.same_as("combined")
        yield self._lineup.partly_a_mistake(bool(self.guard))
        yield related and part + related
        yield self._lineup.same_as("substituted")
        yield symptom and self._with_condition(part + symptom)
        yield from (hint for name, hint in ODDITIES.items() if self._is_odd("features", name))
        is_close = bool(samples) and all(map(observations.is_close, samples))
        if self.guard and (is_close or self.steps[0].right):
            yield f"{self.guard} {self._only_in()}".strip()
        if samples and not is_close:
            accepted = self.calls[0].accepted[0]
            is_whole = found.item is None and np.asarray(accepted).dtype.kind in "biu"
            broken = observations.broken_property(samples, is_whole)
            yield broken and part + broken
        if self.steps[0].right and all(type(value) is int for value in self.lead.arguments):
            yield self._condition() and self._with_condition("Your answer is right in some cases.")
        yield self._only_in()
        yield part + observations.CLOSE if is_close else ""

    @cached_property
    def _lineup(self) -> Lineup:
        clues = self.question.clues["hidden" if self.first.case.hidden else "public"]
        return Lineup(self.question, self.steps, clues)

    @cached_property
    def _sizes(self) -> list[Sizes]:
        return [
            {
                name: np.shape(call.arguments[place])[axis[0]] if axis else call.arguments[place]
                for name, (place, *axis) in self.shared.get("axes", {}).items()
            }
            for call in self.calls
        ]

    def _unused(self) -> str:
        names = self.question.argument_names
        unused = [name for place, name in enumerate(names) if self._is_odd("unused", str(place))]
        return slips.unused_hint(unused, self.reading.get("uses", [])) if unused else ""

    def _is_odd(self, kind: str, word: str) -> bool:
        """Reading finds this in the answer's code, and in that of no right answer."""
        return word in self.reading.get(kind, []) and word not in self.shared.get(kind, [word])

    def _accident(self) -> str:
        if error := self.lead.outcome.error:
            return exception_hint(error)
        return slips.changed_hint(self.question.argument_names[self.lead.outcome.changed[0]])

    def _is_constant(self) -> bool:
        values = [step.outcome.value for step in self.steps]
        is_number = all(type(value) in (int, float) for value in values)
        return is_number and len(values) > 2 and len({*values}) == 1 and np.isfinite(values[0])

    def _is_reversed_tuple(self) -> bool:
        question = self.question
        return all(
            type(value := step.outcome.value) is tuple is type(call.accepted[0])
            and not difference(value[::-1], call.accepted, question.rtol, question.atol)
            for step, call in zip(self.steps, self.calls, strict=True)
        )

    def _only_in(self) -> str:
        """Each case's sentence says what it tests, so a lone failure points at its own cause."""
        failed = [f'"{record.case.sentence}"' for record in self.attempts if not record.passed]
        if len(failed) <= len(self.attempts) / 2 and self.attempts[0].passed:
            return f"Your answer is right except where a case tests this: {' and '.join(failed)}."
        return ""

    def _with_condition(self, hint: str) -> str:
        condition = hint and self._condition()
        return f"{hint} It goes wrong when {condition}." if condition else hint

    def _condition(self) -> str:
        def raised(step: Step) -> str:
            return step.outcome.error.kind if step.outcome.error else ""

        if self.first.case.hidden:
            return ""
        alike = [s for s in self.steps if not s.right and raised(s) == raised(self.lead)]
        passing = [step for step in self.steps if step.right]
        return observations.condition([*map(self._named, alike)], [*map(self._named, passing)])

    def _named(self, step: Step) -> dict[str, Any]:
        pairs = zip(self.question.argument_names, step.arguments, strict=False)
        return {f"`{name}`": value for name, value in pairs}

    def _samples(self, lead: Difference) -> list[Sample]:
        """The calls whose values can be set against the right ones, if the lead's can."""
        samples = []
        for step, sizes in zip(self.steps, self._sizes, strict=True):
            got = right = None
            if (found := step.difference) and (found.kind, found.item) == ("value", lead.item):
                if not observations.symptom(found):
                    got, right = as_numbers(found.got), as_numbers(found.expected)
            elif step.right and lead.item is None:
                got = right = as_numbers(step.outcome.value)
            if got is not None and right is not None and got.size:
                lengths = {f"the number of {name}": size for name, size in sizes.items()}
                samples.append(Sample(got, right, self._named(step) | lengths))
            elif step is self.lead:
                return []
            if self.guard and len(samples) > 1 and any(s.got is not s.right for s in samples):
                break  # a guard may spoil the extreme calls, which come last
        return samples
