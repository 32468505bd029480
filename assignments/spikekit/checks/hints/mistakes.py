"""Recognises a known mistake by its frozen outputs."""

from typing import Any

from spikekit.checks.calls.asking import Outcome
from spikekit.checks.compare import difference
from spikekit.checks.frozen import FrozenCall, FrozenQuestion


def known_mistakes(
    question: FrozenQuestion, calls: list[tuple[FrozenCall, Outcome, bool]]
) -> list[str]:
    """For each (call, outcome, was it right), the hint of the mistake that explains it, or ""."""
    ranked: list[tuple[int, str, set[int]]] = []
    right = {i for i, (_, _, is_right) in enumerate(calls) if is_right}
    for mistake, hint in question.hints.items():
        wrong = {i for i, (call, _, _) in enumerate(calls) if mistake in call.wrong}
        alike = {
            i for i in wrong - right if _same(calls[i][1], calls[i][0].wrong[mistake], question)
        }
        agreement = len(alike) + len(right - wrong)
        # Many faults raise one exception, and a single value can match by luck.
        only_raises = all("raises" in calls[i][0].wrong[mistake] for i in alike)
        mostly_alike = alike == wrong or len(alike) >= max(2, len(wrong) / 2)
        if agreement == len(calls) or (mostly_alike and not only_raises):
            ranked.append((agreement, hint, alike))
    ranked.sort(key=lambda candidate: -candidate[0])
    return [next((hint for _, hint, alike in ranked if i in alike), "") for i in range(len(calls))]


def _same(outcome: Outcome, frozen: dict[str, Any], question: FrozenQuestion) -> bool:
    if "raises" in frozen:
        error = outcome.error
        return bool(error and error.kind == frozen["raises"] and frozen["summary"] in error.summary)
    if not outcome.returned or outcome.changed != frozen["changed"]:
        return False
    return not difference(outcome.value, [frozen["value"]], question.rtol, question.atol)
