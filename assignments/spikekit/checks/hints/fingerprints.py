"""Reduces the outcome of a call to two numbers, so that hundreds can be compared at once."""

import math
import zlib
from functools import lru_cache
from typing import Any

import numpy as np

from spikekit.checks.calls.asking import Outcome
from spikekit.checks.compare import as_numbers
from spikekit.checks.frozen import FrozenQuestion
from spikekit.checks.hints.exceptions import cause_of

Fingerprint = tuple[float, float]
FORM, LEVEL = range(2)
RIGHT = (0.0, 0.0)
NAN_LEVEL, INFINITE_LEVEL = 1234.5, 2000.0  # beyond the level of any float


def fingerprint(outcome: Outcome, question: FrozenQuestion) -> Fingerprint:
    """Its form, which is a code for its shape or its exception, and the level of its values.

    The level is a weighted mean, on a scale where values within tolerance differ by `rtol`.
    """
    if error := outcome.error:
        return _code(error.kind, cause_of(error.summary)), 0.0
    members = _members(outcome.value)
    if not members:
        return _code(outcome.stopped, outcome.value), 0.0
    values = members[0].ravel() if len(members) == 1 else np.concatenate(members, axis=None)
    weights = _weights(values.size)
    levels = np.arcsinh(values / max(question.atol / (question.rtol or 1), 1e-100))
    if not math.isfinite(level := weights @ levels):
        level = weights @ np.nan_to_num(levels, True, NAN_LEVEL, INFINITE_LEVEL, -INFINITE_LEVEL)
    return _code([member.shape for member in members], outcome.changed), level


def _members(value: Any) -> list[np.ndarray]:
    if (whole := as_numbers(value)) is not None:
        return [whole]
    members = [as_numbers(item) for item in value] if isinstance(value, tuple | list) else []
    return [member for member in members if member is not None]


def _code(*parts: Any) -> float:
    return 1.0 + zlib.crc32(ascii(parts).encode())


@lru_cache(256)
def _weights(size: int) -> np.ndarray:
    """Uneven, so that the same values in another order have another fingerprint."""
    weights = 1 + np.sin(np.arange(1.0, size + 1) ** 2) / 2
    return weights / weights.sum()
