"""The part of a question that says how answers go wrong, and what they are then told."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

Function = Callable[..., Any]
F = TypeVar("F", bound=Function)


@dataclass
class Mistakes:
    mistakes: list[tuple[str, Function]] = field(default_factory=list, init=False)

    def mistake(self, hint: str) -> Callable[[F], F]:
        """Declare a wrong answer. Any answer that behaves like it gets this hint."""

        def register(function: F) -> F:
            self.mistakes.append((hint, function))
            return function

        return register
