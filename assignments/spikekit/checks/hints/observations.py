"""Facts about wrong values, which are true whatever their cause."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from spikekit.checks.compare import Difference, as_numbers
from spikekit.checks.hints import slips

Array = np.ndarray


class Sample(NamedTuple):
    """One call's values, of the right shape, and the right ones."""

    got: Array
    right: Array
    named: dict[str, Any]  # the arguments, and the lengths of their axes, by words for them


SIGN = "The size is right but the sign is opposite. Look for a lost minus or a reversed difference."
FACTOR = "Your values are off by one common factor. Check units, constants and normalisation."
OFFSET = "Your values are off by one common amount. Is a term missing, or a count off by one?"
CLOSE = "Close, but not close enough. Do you round, add a small constant, or search too coarsely?"
FINITE = "A value that should be infinite is finite. Do you add a constant, clip or skip a zero?"
WRAPPED = "A large integer comes out too small. Does it wrap round, as NumPy's integers do?"
RELATIONS: dict[str, Callable[[Array], Array]] = {
    SIGN: np.negative,
    "Your values are right, but in reverse order.": np.flip,
    "The sizes are right, but negative values come back positive.": np.abs,
    "Your values are the squares of the right ones.": np.square,
    "Your values are the square roots of the right ones.": np.sqrt,
    "Your values are the logarithms of the right ones.": np.log,
    "Your values are minus the logarithms of the right ones.": lambda right: -np.log(right),
    "Your values are the exponentials of the right ones.": np.exp,
    "Your values are one over the right ones. Is a ratio upside down?": np.reciprocal,
    "Your values are one minus the right ones.": lambda right: 1 - right,
    "Your values have lost their fractions. Do you make them integers, or use `//`?": np.trunc,
    "Your values are 1 too high. Does a count start in the wrong place?": lambda right: right + 1,
    "Your values are 1 too low. Does a count start in the wrong place?": lambda right: right - 1,
}
FACTORS = {
    2: "2.",
    math.sqrt(2): "√2.",
    100: "100, as between a fraction and a percentage.",
    1000: "1000, as between seconds and milliseconds.",
    180 / math.pi: "180/π, as between radians and degrees.",
    1 / math.log(2): "1.44, as between nats and bits.",
    math.log(10): "2.30. Check the base of your logarithm.",
}


def relation(samples: list[Sample]) -> str:
    """How the values follow from the right ones in every call, if they do."""
    first = next((s for s in samples if not _agree(s.got, s.right)), samples[0])
    wrong = np.concatenate([right[got != right] for got, right, _ in samples])
    if len({*wrong.round(9)} - {0}) < 2:  # one number has any relation to another
        return ""

    def holds(predicted: Iterable[Array]) -> bool:
        return all(map(_agree, (sample.got for sample in samples), predicted))

    for hint, function in RELATIONS.items():
        if holds(function(np.atleast_1d(sample.right)) for sample in samples):
            return hint
    largest = np.nan_to_num(abs(first.right), posinf=0).argmax()
    got, right = first.got.flat[largest], first.right.flat[largest]
    if holds(s.right * got / right for s in samples) and got and abs(got / right - 1) > 1e-3:
        for known, name in FACTORS.items():
            if _agree(max(got / right, right / got), known):
                size = "large" if got / right > 1 else "small"
                return f"Your values are too {size} by a factor of {name}"
        return FACTOR
    for name in (name for name, value in first.named.items() if type(value) in (int, float)):
        for verb, power in (("multiplied", 1), ("divided", -1)):
            if holds(s.right * np.float64(s.named.get(name, np.nan)) ** power for s in samples):
                return f"Your values are the right ones {verb} by {name}."
    is_offset = abs(got - right) > 1e-4 and holds(s.right + got - right for s in samples)
    return OFFSET if is_offset else ""


def symptom(found: Difference) -> str:
    got, right = as_numbers(found.got), as_numbers(found.expected)
    if got is None or right is None:
        return ""
    if np.isnan(got).any():
        return slips.NAN
    if (np.isinf(got) & np.isfinite(right)).any():
        return slips.INFINITE
    if (np.isfinite(got) & np.isinf(right)).any():
        return FINITE
    if not got.ndim and right % 1 == 0 and right >= 2**31 and got < right / 2 and got % 1 == 0:
        return WRAPPED
    return ""


def broken_property(samples: list[Sample], is_whole: bool) -> str:
    """Something that holds of the right values in every call, and not of these."""

    def always(test: Callable[[Array, Array], Any]) -> bool:
        return all(np.all(test(got, right)) for got, right, _ in samples)

    for name in (
        name for name, value in samples[0].named.items() if getattr(value, "ndim", 0) == 1
    ):
        if not is_whole and all(np.isin(s.right, s.named.get(name, [])).all() for s in samples):
            if all(np.isin(s.got, np.arange(len(s.named[name]))).all() for s in samples):
                return f"These are positions in {name}. Return the values found there."
            if not all(np.isin(s.got, s.named[name]).all() for s in samples):
                return f"You return values that are not in {name}. Pick from those that are."
    if is_whole and not always(lambda got, _: got % 1 == 0):
        return "Your result holds fractions, but the right one is always whole."
    is_normalised = always(lambda _, right: right.ndim and _agree(right.sum(axis=-1), 1))
    if is_normalised and not always(lambda got, _: _agree(got.sum(axis=-1), 1)):
        return f"Your {'rows' if samples[0].got.ndim > 1 else 'values'} do not sum to 1."
    if always(lambda _, right: right >= 0) and not always(lambda got, _: got > -1e-9):
        return "You return a negative value, where none should be. Check each sign and difference."
    if always(lambda _, right: abs(right - 0.5) <= 0.5) and not always(lambda got, _: got <= 2):
        return "In these cases the right values lie between 0 and 1, and yours go well beyond."
    if sum((right < 0).sum() for _, right, _ in samples) > 2 and always(lambda got, _: got >= 0):
        return "Your values are never negative, though some should be."
    longer = [(got, right) for got, right, _ in samples if right.ndim and len(right) > 1]
    if len(longer) > 1 and all(_only_first_agrees(*pair) for pair in longer):
        return "Only your first entry is right. Is `return` inside a loop, or a total not reset?"
    variety = sum(len(np.unique(right.round(9))) - 1 for _, right, _ in samples)
    if variety < 3 or not always(lambda got, right: not _agree(got, right) or not right.any()):
        return ""  # a pattern in so few wrong values could be chance
    if always(lambda got, right: _agree(np.sort(got, axis=None), np.sort(right, axis=None))):
        return "These are the right values, but in the wrong places. Check your indices and axes."
    if always(lambda got, _: _agree(got, got.flat[0])):
        return "Your values are all the same, though they should differ."
    if always(lambda got, right: _agree(got * abs(right).sum(), right * abs(got).sum())):
        return "Your values are in the right proportions, but their scale is off."
    if always(lambda got, right: got.ndim == 2 and _agree(got - right, (got - right)[:, :1])):
        return "Each row is off by one amount. Check the term that a whole row shares."
    return ""


def is_close(sample: Sample) -> bool:
    return _agree(sample.got, sample.right, 0.02)


def _only_first_agrees(got: Array, right: Array) -> bool:
    return right[0].any() and _agree(got[0], right[0]) and not any(map(_agree, got[1:], right[1:]))


def _agree(got: Any, target: Any, rtol: float = 1e-6) -> bool:
    gap = abs(got - target)
    return bool(np.all((got == target) | ((gap <= rtol * abs(target) + 1e-14) & (gap < np.inf))))


def condition(failing: list[dict[str, Any]], passing: list[dict[str, Any]]) -> str:
    """The one trait that the arguments of all the failing calls have, and of no passing call."""
    shared = set.intersection(*({*_traits(arguments)} for arguments in failing))
    shared -= {trait for arguments in passing for trait in _traits(arguments)}
    return shared.pop() if len(shared) == 1 and passing else ""


def _traits(arguments: dict[str, Any]) -> Iterator[str]:
    """Only those at which formulas often break: others would set a few calls apart by chance."""
    for name, value in arguments.items():
        traits = {}
        if type(value) in (int, float):
            traits = {"is 0": value == 0, "is negative": type(value) is int and value < 0}
            for other, limit in arguments.items():
                traits[f"exceeds {other}"] = (
                    type(value) is type(limit) is int and value > limit >= 0
                )
        elif isinstance(value, np.ndarray) and value.dtype.kind == "f":
            traits = {"holds a zero": not value.all(), "holds an infinity": np.isinf(value).any()}
        yield from (f"{name} {words}" for words, holds in traits.items() if holds)
