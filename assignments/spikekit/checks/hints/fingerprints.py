"""Reduces the outcome of a call to two numbers, so that hundreds can be compared at once."""

import math
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from spikekit.checks.calls.asking import Outcome
from spikekit.checks.calls.codec import Table
from spikekit.checks.compare import as_numbers
from spikekit.checks.frozen import FrozenQuestion
from spikekit.checks.hints.exceptions import cause_of

Fingerprint = tuple[float, float]
FORM, LEVEL = range(2)
RIGHT = (0.0, 0.0)
# Uneven, so that the same values in another order have another level.
WEIGHTS = 1 + np.sin(np.arange(1.0, 5000) ** 2) / 2
NAN_LEVEL, INFINITE_LEVEL = 1234.5, 2000.0  # beyond the level of any float


def fingerprint(outcome: Outcome, question: FrozenQuestion) -> Fingerprint:
    """Its form, which is a code for its shape or its exception, and the level of its values.

    The level is a weighted mean, on a scale where values within tolerance differ by `rtol`.
    """
    if error := outcome.error:
        return _code(error.kind, cause_of(error.summary)), 0.0
    leaves = [*_leaves(outcome.value)]
    numbers = [leaf for leaf in leaves if isinstance(leaf, np.ndarray)]
    values = np.concatenate([[], *numbers], axis=None)[: len(WEIGHTS)]
    levels = np.arcsinh(values / max(question.atol / (question.rtol or 1), 1e-100))
    weights = WEIGHTS[: len(values)]
    if not math.isfinite(level := weights @ levels):
        level = weights @ np.nan_to_num(levels, True, NAN_LEVEL, INFINITE_LEVEL, -INFINITE_LEVEL)
    form = [getattr(leaf, "shape", leaf) for leaf in leaves]
    return _code(outcome.stopped, outcome.changed, form), float(level) / (len(values) or 1)


def _leaves(value: Any) -> Iterator[np.ndarray | str]:
    """Its numbers as arrays, and its keys and anything else as text."""
    value = value.columns if isinstance(value, Table) else value
    if isinstance(value, dict):
        value = sorted(value.items(), key=lambda item: item[0] if type(item[0]) is str else "")
    if (numbers := as_numbers(value)) is not None:
        yield numbers
    elif isinstance(value, tuple | list) or (isinstance(value, np.ndarray) and value.ndim):
        for member in value[: len(WEIGHTS)]:
            yield from _leaves(member)
    else:
        yield str(value) if isinstance(value, str) else type(value).__name__


def _code(*parts: Any) -> float:
    return 1.0 + zlib.crc32(ascii(parts).encode())
