"""Checks for blanks with no single right output, such as those that draw random numbers.

A check is a function `check(call, **parameters)` in a module here. `call` stands for the
student's function. The check raises `Broken` at the first thing that does not hold.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from spikekit.checks import wording
from spikekit.checks.compare import as_numbers
from spikekit.checks.hints import slips
from spikekit.checks.results import Broken as Broken

Call = Callable[..., Any]


def require(holds: Any, hint: str, detail: str = "") -> None:
    if not holds:
        raise Broken(hint, detail)


def numbers(value: Any, shape: tuple[int, ...]) -> np.ndarray:
    """What the student returned, as finite floats of this shape."""
    array = as_numbers(value)
    if array is not None and array.shape == shape and np.isfinite(array).all():
        return array
    wanted = wording.kind_of(np.empty(shape))
    if array is None or (
        array.shape != shape and (type(value) is tuple or not shape or not array.ndim)
    ):
        hint = slips.kind_hint(value, slips.outline(np.empty(shape)))
        raise Broken(hint, f"got {wording.kind_of(value)}, expected {wanted}")
    hint = slips.TRANSPOSED if array.shape == shape[::-1] else slips.SHAPE
    require(array.shape == shape, hint, f"got {wording.kind_of(array)}, expected {wanted}")
    require(not np.isnan(array).any(), slips.NAN)
    raise Broken(slips.INFINITE)


def members(value: Any, count: int) -> list[Any]:
    """What the student returned, as a tuple or list of `count` things."""
    if not (isinstance(value, tuple | list) and len(value) == count):
        hint = slips.kind_hint(value, f"a tuple of {count}")
        raise Broken(hint, f"got {wording.kind_of(value)}, expected a tuple of {count}")
    return list(value)
