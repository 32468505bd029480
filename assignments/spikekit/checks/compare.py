"""Finds how a returned value differs from the accepted ones: type, then shape, then values."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from spikekit.checks.calls.codec import Table

NAMES = "Compare the names of your {}s with the docstring, letter by letter."
TEXT = "Compare your text with the docstring: its spelling, and when each word applies."


@dataclass(frozen=True)
class Difference:
    kind: Literal["type", "shape", "value"]
    got: Any  # a number or an array of floats, unless the kind is "type"
    expected: Any
    wrong: np.ndarray | None = None  # which values differ
    item: int | str | None = None  # which member of a tuple, a dictionary or a table
    # For text and names, whose differences are all of the kind "type":
    detail: str = ""
    hint: str = ""


def as_numbers(value: Any) -> np.ndarray | None:
    """`value` as an array of floats, or None if it is not made of real numbers."""
    try:
        array = np.asarray(value)
        if array.dtype.kind == "c" and np.allclose(array.imag, 0):
            array = array.real
        big = array.dtype.kind == "O" and all(type(x) in (int, float) for x in array.flat)
        return array.astype(float, copy=False) if big or array.dtype.kind in "biuf" else None
    except (ValueError, OverflowError, RuntimeError):  # ragged, beyond any float, or too deep
        return None


def difference(got: Any, accepted: list[Any], rtol: float, atol: float) -> Difference | None:
    """None if every element of `got` agrees with that element of an accepted value."""
    expected = accepted[0]
    if isinstance(expected, dict | Table):
        return _named_difference(got, accepted, rtol, atol)
    if expected is None or isinstance(expected, str):
        return _text_difference(got, accepted)
    if isinstance(expected, tuple) or _is_mixed(expected):
        return _tuple_difference(got, accepted, rtol, atol)
    if isinstance(expected, int) and isinstance(got, int):  # exact, at any size
        return None if got in accepted else Difference("value", got, expected)
    if type(got) is float and type(expected) is float:  # the commonest kind, and numpy is slow
        is_right = any(close(got, target, rtol, atol) for target in accepted)
        return None if is_right else Difference("value", got, expected)
    with np.errstate(all="ignore"):
        return _array_difference(got, accepted, rtol, atol)


def _array_difference(got: Any, accepted: list[Any], rtol: float, atol: float) -> Difference | None:
    expected = accepted[0]
    numbers, targets = as_numbers(got), [as_numbers(value) for value in accepted]
    if numbers is None:
        return Difference("type", got, expected)
    if numbers.shape != np.shape(expected):
        return Difference("shape", numbers, expected if targets[0] is None else targets[0])
    if isinstance(expected, int):
        number = np.asarray(got).item()
        return None if number in accepted else Difference("value", number, expected)
    right = np.zeros(numbers.shape, bool)
    for target in targets:
        if target is not None:
            right |= close(numbers, target, rtol, atol)
    return None if right.all() else Difference("value", numbers, targets[0], ~right)


def close(got: Any, target: Any, rtol: float, atol: float) -> Any:
    """As np.isclose, whose overhead would be most of the cost of comparing.

    NaN matches NaN, but only a known mistake's output holds one, never the reference's.
    """
    error = abs(got - target)
    close = (error <= atol + rtol * abs(target)) & (error < np.inf)
    return close | (got == target) | ((got != got) & (target != target))


def _tuple_difference(got: Any, accepted: list[Any], rtol: float, atol: float) -> Difference | None:
    is_sequence = isinstance(got, tuple | list) or (isinstance(got, np.ndarray) and got.ndim > 0)
    if not is_sequence or len(got) != len(accepted[0]):
        return Difference("type", got, accepted[0])
    for item, member in enumerate(got):
        if found := difference(member, [value[item] for value in accepted], rtol, atol):
            return replace(found, item=item)
    return None


def _is_mixed(value: Any) -> bool:
    """Whether it is a sequence of more than numbers, to be compared member by member."""
    if isinstance(value, np.ndarray):
        return value.dtype.kind == "U" and value.ndim > 0
    return isinstance(value, list) and as_numbers(value) is None


def _text_difference(got: Any, accepted: list[Any]) -> Difference | None:
    expected = accepted[0]
    if isinstance(got, np.ndarray) and got.shape == ():  # as np.where gives
        got = got.item()
    if (got is None or isinstance(got, str)) and got in accepted:
        return None
    if not (isinstance(got, str) and isinstance(expected, str)):
        return Difference("type", got, expected)
    detail = f"returned {str(got)[:80]!r}, expected {str(expected)[:80]!r}"
    return Difference("type", got, expected, detail=detail, hint=TEXT)


def _named_difference(got: Any, accepted: list[Any], rtol: float, atol: float) -> Difference | None:
    """Keys and columns may come in any order. Row labels count if the reference sets any."""
    expected = accepted[0]
    if type(got) is not type(expected):
        return Difference("type", got, expected)
    noun, mine, right = "key", got, accepted
    if isinstance(expected, Table):
        noun, mine, right = "column", got.columns, [table.columns for table in accepted]
        if expected.rows and difference(got.rows or [], [expected.rows], rtol, atol):
            return _other_names("row", got.rows or [0, 1, "..."], expected.rows)
    if mine.keys() != right[0].keys():
        return _other_names(noun, [*mine], [*right[0]])
    for key in right[0]:
        if found := difference(mine[key], [value[key] for value in right], rtol, atol):
            return replace(found, item=repr(key))
    return None


def _other_names(noun: str, got: list[Any], expected: list[Any]) -> Difference:
    detail = f"returned the {noun}s {str(got)[:200]}, expected {str(expected)[:200]}"
    return Difference("type", got, expected, detail=detail, hint=NAMES.format(noun))
