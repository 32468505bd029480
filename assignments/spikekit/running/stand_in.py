"""A right answer that takes the place of a student's wrong one, and is called as theirs is."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np


class StandIn:
    def __init__(self, right: Callable[..., Any]) -> None:
        self._right = right
        self._names = list(inspect.signature(right).parameters)
        self._theirs: list[str] = []

    def replace_in(self, namespace: dict[str, Any], name: str) -> None:
        own, namespace[name] = namespace.get(name), self
        if inspect.isfunction(own):
            self._theirs = list(inspect.signature(own).parameters)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        """Students rename arguments, and pass lists where their own code takes them."""
        for theirs, ours in zip(self._theirs, self._names, strict=False):
            if theirs in keywords and theirs not in self._names:
                keywords[ours] = keywords.pop(theirs)
        arrays = {name: _as_array(value) for name, value in keywords.items()}
        return self._right(*map(_as_array, arguments), **arrays)


def _as_array(value: Any) -> Any:
    """Cases pass arrays, so the reference expects them."""
    with suppress(ValueError):  # a ragged list
        if isinstance(value, list | range) and (array := np.array(value)).dtype.kind in "biuf":
            return array
    return value
