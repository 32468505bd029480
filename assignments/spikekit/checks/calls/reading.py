"""Reads the code of a student's function, on their side of a call. It only guides feedback."""

import inspect
import types
from typing import Any

from spikekit.checks.calls.codec import Json
from spikekit.saved.statements import globals_read


def read(function: Any, namespace: dict[str, Any]) -> Json:
    return {"uses": sorted(_names_used(function, set()))}


def _names_used(function: Any, found: set[str]) -> set[str]:
    """The global names that it mentions, and that the student's functions among them do."""
    function = inspect.unwrap(function) if isinstance(function, types.FunctionType) else None
    if isinstance(function, types.FunctionType):
        for name in globals_read(function.__code__) - found:
            found.add(name)
            other = function.__globals__.get(name)
            if getattr(other, "__globals__", None) is function.__globals__:
                _names_used(other, found)
    return found
