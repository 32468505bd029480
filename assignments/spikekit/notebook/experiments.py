"""Decorators that run a lesson's experiment on the spot, or say which blank it waits for."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from spikekit.assignment import REFERENCES_FILE, TESTS

Function = Callable[[], None]


@dataclass(frozen=True)
class Experiment:
    function: Function
    alt: str = ""  # describes the picture; empty for an experiment that only prints


def figure(*, alt: str) -> Callable[[Function], Function]:
    """Run the function below, which draws one figure."""

    def decorate(function: Function) -> Function:
        handler()(Experiment(function, alt))
        return function

    return decorate


def experiment(function: Function) -> Function:
    """Run the function below, which prints its result."""
    handler()(Experiment(function))
    return function


def skip(experiment: Experiment) -> None:
    """Experiments earn no points, so checking a saved file and grading leave them out."""


def show(experiment: Experiment) -> None:
    import matplotlib.pyplot as plt

    from spikekit.checks.calls.answering import describe
    from spikekit.plots import style

    noun = "figure" if experiment.alt else "experiment"
    with style():
        try:
            experiment.function()
        except Exception as error:  # an unfinished answer should not stop Run All
            plt.close("all")
            found = describe(error, experiment.function.__globals__)
            if isinstance(error, NotImplementedError):
                print(f"This {noun} waits for `{found['function']}`. Fill it in, then run this.")
            else:
                print(
                    f"This {noun} stopped in `{found['function']}` with {found['summary']}\n"
                    f"  at: {found['line']}\nDo the checks above it pass?",
                    file=sys.stderr,
                )
        else:
            if experiment.alt:
                plt.show()


Handler = Callable[[Experiment], None]
_HANDLER: ContextVar[Handler] = ContextVar("handler")


def handler() -> Handler:
    """With an autograder's tests beside it, the file is being graded by `otter run`."""
    return _HANDLER.get(None) or (skip if (TESTS / REFERENCES_FILE).exists() else show)


@contextmanager
def handled_by(chosen: Handler) -> Iterator[None]:
    """Hand each experiment that is defined in this block to `chosen`, in place of showing it."""
    token = _HANDLER.set(chosen)
    try:
        yield
    finally:
        _HANDLER.reset(token)
