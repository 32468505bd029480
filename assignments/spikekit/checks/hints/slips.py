"""Hints for the slips that any question invites."""

import numpy as np

from spikekit.checks.calls.asking import Outcome
from spikekit.checks.compare import Difference, as_numbers

NOTHING = "Your function returned nothing. Does every path end in `return`, rather than `print`?"
TYPE = "Compare what you return with the docstring: its type, and how many things it holds."
TRANSPOSED = "The right numbers, but transposed. Which axis does the docstring put first?"
SHAPE = "The shape is off. Print the shape after each step, and check the axis of each sum."
NAN = "Your result holds NaN. Look for 0 / 0, 0 * log(0), inf - inf or a negative under a root."
INFINITE = "Your result is infinite. Look for an overflow, a division by zero or log(0)."
SIGN = "The size is right but the sign is opposite. Look for a lost minus or a reversed difference."
FACTOR = "Your values are off by one common factor. Check units, constants and normalisation."
OFFSET = "Your values are off by one common amount. Is a term missing, or a count off by one?"
CLOSE = "Close, but not close enough. Do you round, add a small constant, or search too coarsely?"
UNKNOWN = "Work through a small case like this on paper, and compare each step with the docstring."
STOPPED = "Look for a loop that never ends, or for work or memory that grows without bound."
EXCEPTIONS = {
    "NameError": "A name is not defined. Check its spelling, and that the cell defining it runs.",
    "UnboundLocalError": "A variable is read before it is set. Does every path set it?",
    "IndexError": "An index is out of range, or is not an integer. Check lengths and axes.",
    "TypeError": "Something has the wrong type. Keep the signature, and check each call you make.",
    "ValueError": "Check that shapes fit together, and that each value is allowed where it goes.",
    "ZeroDivisionError": "Something is divided by zero. What does the docstring ask for there?",
    "OverflowError": "A number grew too large for a float. Can you avoid ever forming it?",
    "RecursionError": "The recursion goes too deep. Is there a base case, or would a loop do?",
    "ModuleNotFoundError": "That package is not installed. Use math, numpy and scipy.",
}
MESSAGES = {
    "truth value of an array": "`if`, `and` and `max` take one number, not an array. Try np.where.",
    "converted to Python scalars": "`math` and `float` take one number. For an array, use numpy.",
    "could not be broadcast": "Two shapes do not line up. Print both, and add an axis with None.",
}
OTHER_EXCEPTION = "Call your function yourself on a case like this, and read the traceback."


def changed_hint(argument: str) -> str:
    return f"Your function changed its argument `{argument}`. Work on a copy."


def failure_hint(outcome: Outcome) -> str:
    if not (error := outcome.error):
        return STOPPED
    by_message = (hint for words, hint in MESSAGES.items() if words in error.summary)
    return next(by_message, EXCEPTIONS.get(error.kind, OTHER_EXCEPTION))


def slip_hint(found: Difference, others: list[Difference]) -> str:
    """The hint for `found`. One number shows no common factor, so `others` are consulted too."""
    if found.kind == "type":
        return NOTHING if found.got is None else TYPE
    got, expected = as_numbers(found.got), as_numbers(found.expected)
    if got is None or expected is None:
        return UNKNOWN
    with np.errstate(all="ignore"):
        if got.ndim > 1 and got.T.shape == expected.shape and np.allclose(got.T, expected):
            return TRANSPOSED
        if found.kind == "shape":
            return SHAPE
        if np.isnan(got).any():
            return NAN
        if np.allclose(-got, expected, atol=0):
            return SIGN
        if (np.isinf(got) & np.isfinite(expected)).any():
            return INFINITE
        pooled = [other for other in others if other.item == found.item]
        if np.allclose(got, expected, rtol=1e-3, atol=0):
            return CLOSE
        hint = _common_error([found]) or _common_error(pooled)
        return hint or (CLOSE if np.allclose(got, expected, rtol=0.02, atol=1e-4) else UNKNOWN)


def _common_error(differences: list[Difference]) -> str:
    pairs = [(as_numbers(d.got), as_numbers(d.expected)) for d in differences if d.kind == "value"]
    rows = [[a.ravel(), b.ravel()] for a, b in pairs if a is not None and b is not None]
    values = np.hstack([np.empty((2, 0)), *rows])
    got, expected = values[:, np.isfinite(values[1])]
    if len(np.unique(expected[expected != 0])) < 2:
        return ""
    largest = np.abs(expected).argmax()
    factor, offset = got[largest] / expected[largest], got[largest] - expected[largest]
    if factor and not np.isclose(factor, 1) and np.allclose(got, factor * expected):
        return FACTOR
    return OFFSET if abs(offset) > 1e-6 and np.allclose(got - offset, expected) else ""
