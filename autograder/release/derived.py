"""Derives further wrong answers from a question's own: combinations, and misused arguments."""

import inspect
import types
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, combinations, islice, product
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from autograder.questions import Question
from autograder.questions.model import Function
from spikekit.checks.frozen import FrozenCall

MOST_COMBINATIONS = 700
SLIPS = {
    "The sign is opposite.": -1,
    "Your values are twice too large.": 2,
    "Your values are half their size.": 0.5,
}
Changes = dict[str, Callable[[Any], Any]]
OF_A_FLOAT: Changes = {
    "doubled": lambda x: 2 * x,
    "halved": lambda x: x / 2,
    "squared": np.square,
    "replaced by its square root": np.sqrt,
    "replaced by one over it": np.reciprocal,
    "replaced by one minus it": lambda x: 1 - x,
    "negated": np.negative,
}
OF_AN_INTEGER: Changes = {"raised by 1": lambda x: x + 1, "lowered by 1": lambda x: x - 1}
OF_AN_ARRAY: Changes = {
    "reversed": np.flip,
    "transposed": np.transpose,
    "negated": np.negative,
    "sorted": np.sort,
    "squared": np.square,
    "stripped of its signs": np.abs,
    "replaced by its logarithm": np.log,
    "centred on its mean": lambda x: x - x.mean(axis=0),
    "scaled to sum to 1": lambda x: x / x.sum(),
}


class Suspect(NamedTuple):
    hints: tuple[str, ...]
    function: Function


def combined(question: Question, mistakes: list[Suspect]) -> Iterator[Suspect]:
    """Pairs, then triples: of a family's faults, and of mistakes that call the reference.

    Such a mistake is combined with another by making it call that one instead.
    """
    outers = [m for m in mistakes if _calling(m.function, question.reference, print)]

    def within_families(count: int) -> list[Suspect]:
        return [
            Suspect(tuple(family.hints[fault] for fault in faults), family.making(*faults))
            for family in question.families
            for faults in combinations(family.hints, count)
        ]

    def wrapped(inners: list[Suspect], count: int) -> Iterator[Suspect]:
        for layers, (hints, function) in product(combinations(outers, count), inners):
            for layer in layers:
                hints += layer.hints
                function = _calling(layer.function, question.reference, function) or function
            yield Suspect(hints, function)

    def slipped() -> Iterator[Suspect]:
        for (hints, function), (slip, factor) in product(mistakes, SLIPS.items()):
            yield Suspect((*hints, slip), partial(_scaled, function, factor))

    pairs = within_families(2)
    suspects = chain(
        pairs,
        wrapped(mistakes, 1),
        slipped(),
        wrapped(pairs, 1),
        within_families(3),
        wrapped(mistakes, 2),
    )
    return islice((s for s in suspects if len({*s.hints}) == len(s.hints)), MOST_COMBINATIONS)


def _scaled(function: Function, factor: float, *arguments: Any) -> Any:
    result = function(*arguments)
    return tuple(factor * item for item in result) if type(result) is tuple else factor * result


def _calling(function: Function, old: Function, new: Function) -> Function | None:
    """A copy of `function` that calls `new` where it called `old`, or None if it never did."""
    if not isinstance(function, types.FunctionType):
        return None
    names, swapped = function.__code__.co_names, dict[str, Any]()
    for name in names:
        value = function.__globals__.get(name)
        if value is old:
            swapped[name] = new
        elif (
            isinstance(value, types.ModuleType)
            and vars(value).get(old.__name__) is old
            and old.__name__ in names
        ):
            swapped[name] = types.SimpleNamespace(**vars(value) | {old.__name__: new})
    scope, defaults = function.__globals__ | swapped, function.__defaults__
    return (
        types.FunctionType(function.__code__, scope, None, defaults, function.__closure__)
        if swapped
        else None
    )


def substituted(question: Question, calls: list[FrozenCall]) -> Iterator[Suspect]:
    """The reference, given one argument that is changed or two that are swapped."""
    arguments = calls[0].arguments if calls else []
    names = [f"`{name}`" for name in inspect.signature(question.reference).parameters]

    def given(edits: dict[int, Callable[..., Any]], words: str) -> Suspect:
        def function(*values: Any) -> Any:
            return question.reference(
                *(edits[i](values) if i in edits else v for i, v in enumerate(values))
            )

        return Suspect(
            (
                f"Your result would be right if {words}. Check how you use {'them' if len(edits) > 1 else 'it'}.",
            ),
            function,
        )

    for one, other in combinations(range(len(arguments)), 2):
        if type(arguments[one]) is type(arguments[other]):
            yield given(
                {one: itemgetter(other), other: itemgetter(one)},
                f"{names[one]} and {names[other]} changed places",
            )
    for place, value in enumerate(arguments):
        changes = {float: OF_A_FLOAT, int: OF_AN_INTEGER, np.ndarray: OF_AN_ARRAY}.get(
            type(value), {}
        )
        for words, change in changes.items():
            yield given(
                {place: lambda values, f=change, i=place: f(values[i])},
                f"{names[place]} were {words}",
            )
