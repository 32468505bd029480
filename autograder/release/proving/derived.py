"""Derives further wrong answers from a question's own: combinations, and misused arguments."""

import inspect
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, combinations, islice, product
from types import FunctionType, SimpleNamespace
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
CHANGES: dict[type, dict[str, Callable[[Any], Any]]] = {
    float: {
        "doubled": lambda x: 2 * x,
        "halved": lambda x: x / 2,
        "squared": np.square,
        "replaced by its square root": np.sqrt,
        "replaced by one over it": np.reciprocal,
        "replaced by one minus it": lambda x: 1 - x,
        "negated": np.negative,
    },
    int: {"raised by 1": lambda x: x + 1, "lowered by 1": lambda x: x - 1},
    np.ndarray: {
        "reversed": np.flip,
        "transposed": np.transpose,
        "negated": np.negative,
        "sorted": np.sort,
        "squared": np.square,
        "stripped of its signs": np.abs,
        "replaced by its logarithm": np.log,
        "centred on its mean": lambda x: x - x.mean(axis=0),
        "scaled to sum to 1": lambda x: x / x.sum(),
    },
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


def _scaled(function: Function, factor: float, /, *arguments: Any, **keywords: Any) -> Any:
    result = function(*arguments, **keywords)
    return tuple(factor * item for item in result) if type(result) is tuple else factor * result


def _calling(function: Any, old: Function, new: Function) -> Function | None:
    """A copy of `function` that calls `new` where it called `old`, or None if it never did."""
    names = function.__code__.co_names if inspect.isfunction(function) else ()
    swapped: dict[str, Any] = {}
    for name in names if old.__name__ in names else ():
        value = function.__globals__.get(name)
        if value is old:
            swapped[name] = new
        elif inspect.ismodule(value) and vars(value).get(old.__name__) is old:
            swapped[name] = SimpleNamespace(**vars(value) | {old.__name__: new})
    if not swapped:
        return None
    scope = function.__globals__ | swapped
    copy = FunctionType(function.__code__, scope, None, function.__defaults__, function.__closure__)
    copy.__kwdefaults__ = function.__kwdefaults__
    return copy


def substituted(question: Question, calls: list[FrozenCall]) -> Iterator[Suspect]:
    """The reference, given two arguments that are swapped or one that is changed."""
    signature = inspect.signature(question.reference)
    first = dict(zip(signature.parameters, calls[0].arguments if calls else [], strict=False))

    def suspect(words: str, sources: dict[str, str], change: Callable[[Any], Any]) -> Suspect:
        def function(*arguments: Any, **keywords: Any) -> Any:
            given = signature.bind(*arguments, **keywords).arguments
            changed = {name: change(given[source]) for name, source in sources.items()}
            return question.reference(**given | changed)

        return Suspect((f"Your result is what the right answer gives with {words}.",), function)

    for one, other in combinations(first, 2):
        if type(first[one]) is type(first[other]):
            yield suspect(f"`{one}` and `{other}` swapped", {one: other, other: one}, lambda x: x)
    for name, value in first.items():
        for words, change in CHANGES.get(type(value), {}).items():
            yield suspect(f"`{name}` {words}", {name: name}, change)
