"""Decorators that run a lesson's experiment on the spot. Grading imports this, so it is light."""

import time
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, TypeVar

from spikekit.assignment import REFERENCES_FILE, TESTS

T = TypeVar("T")
Function = Callable[..., None]
PATIENCE_SECONDS = 1.0  # between reports of progress, and before the first


@dataclass(frozen=True)
class Slider:
    """Moves one argument of a figure through these values, which are numbers or words."""

    label: str
    values: Collection[Any]


@dataclass(frozen=True)
class Experiment:
    function: Function
    alt: str = ""  # describes the picture; empty for an experiment that only prints
    sliders: Mapping[str, Slider] = field(default_factory=dict)  # by argument


def figure(*, alt: str, **sliders: Slider) -> Callable[[Function], Function]:
    """Run the function below, which draws one figure. Each slider moves one of its arguments."""

    def decorate(function: Function) -> Function:
        arguments = function.__code__.co_varnames[: function.__code__.co_argcount]
        if unknown := sliders.keys() - arguments:
            raise TypeError(f"`{function.__name__}` has no argument `{min(unknown)}` to slide")
        handler()(Experiment(function, alt, sliders))
        return function

    return decorate


def experiment(function: Function) -> Function:
    """Run the function below, which prints its result."""
    handler()(Experiment(function))
    return function


def with_progress(items: Collection[T], label: str) -> Iterator[T]:
    """The same items. A loop over them that takes a while says how far it has got."""
    told_at, line = time.monotonic(), ""
    try:
        for done, item in enumerate(items):
            if time.monotonic() - told_at > PATIENCE_SECONDS and is_watched():
                told_at, line = time.monotonic(), f"{label}: {done} of {len(items)}"
                print(f"\r{line}", end="", flush=True)
            yield item
    finally:
        if line:
            print(f"\r{' ' * len(line)}\r", end="", flush=True)


def skip(experiment: Experiment) -> None:
    """Experiments earn no points, so checking a saved file and grading leave them out."""


def show(experiment: Experiment) -> None:
    from spikekit.notebook import showing

    showing.show(experiment)


Handler = Callable[[Experiment], None]
_HANDLER: ContextVar[Handler] = ContextVar("handler")


def handler() -> Handler:
    """With an autograder's tests beside it, the file is being graded by `otter run`."""
    return _HANDLER.get(None) or (skip if (TESTS / REFERENCES_FILE).exists() else show)


def is_watched() -> bool:
    """Whether a student is running the lesson, as opposed to the build or grading."""
    return handler() is show


@contextmanager
def handled_by(chosen: Handler) -> Iterator[None]:
    """Hand each experiment that is defined in this block to `chosen`, in place of showing it."""
    token = _HANDLER.set(chosen)
    try:
        yield
    finally:
        _HANDLER.reset(token)
