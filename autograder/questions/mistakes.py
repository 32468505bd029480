"""The part of a question that says how answers go wrong, and what they are then told."""

import ast
import inspect
import linecache
import re
import textwrap
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from types import SimpleNamespace
from typing import Any, TypeVar

Function = Callable[..., Any]
F = TypeVar("F", bound=Function)


@dataclass(frozen=True)
class Family:
    """An answer with faults that can be switched on, alone or together."""

    function: Function
    hints: dict[str, str]  # by switch

    def making(self, *faults: str) -> Function:
        has = SimpleNamespace(**{switch: switch in faults for switch in self.hints})
        return partial(self.function, has=has)

    @cached_property
    def _source(self) -> str:
        """Its definition, less the decorator and the argument `has`."""
        node: Any = ast.parse(textwrap.dedent(inspect.getsource(self.function))).body[0]
        node.decorator_list = []
        if node.args.kwonlyargs:
            del node.args.kwonlyargs[-1], node.args.kw_defaults[-1]
        else:
            del node.args.args[-1], node.args.defaults[-1:]
        return ast.unparse(node)

    def written_out(self, fault: str) -> Function:
        """The answer with one fault, as a function with source that a student could hand in."""
        source = re.sub(r"\bhas\.(\w+)", lambda switch: str(switch[1] == fault), self._source)
        source = source.replace(f"def {self.function.__name__}(", f"def {fault}(", 1)
        code = self.function.__code__
        source = "\n" * (code.co_firstlineno - 1) + source
        name, made = f"{code.co_filename} ({self.function.__name__}.{fault})", dict[str, Function]()
        linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
        exec(compile(source, name, "exec"), self.function.__globals__, made)
        return made[fault]


@dataclass
class Mistakes:
    mistakes: list[tuple[str, Function]] = field(default_factory=list, init=False)
    families: list[Family] = field(default_factory=list, init=False)

    def mistake(self, hint: str) -> Callable[[F], F]:
        """Declare a wrong answer. Any answer that behaves like it gets this hint."""

        def register(function: F) -> F:
            self.mistakes.append((hint, function))
            return function

        return register

    def faults(self, **hints: str) -> Callable[[F], F]:
        """Declare several mistakes in one answer, so that they are recognised together too.

        Its last argument is `has`. It makes the mistake `name` if `has.name` is true.
        """

        def register(function: F) -> F:
            self.families.append(family := Family(function, hints))
            self.mistakes += [(hint, family.written_out(name)) for name, hint in hints.items()]
            return function

        return register
