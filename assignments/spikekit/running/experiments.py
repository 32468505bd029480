"""Decides whether a lesson's experiments are shown, skipped or handed to the build."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from spikekit.assignment import REFERENCES_FILE, TESTS


@dataclass(frozen=True)
class Slider:
    """Moves one argument of a figure through these values, which are numbers or words."""

    label: str
    values: Collection[Any]


@dataclass(frozen=True)
class Experiment:
    function: Callable[..., None]
    alt: str = ""  # describes the picture; empty for an experiment that only prints
    sliders: Mapping[str, Slider] = field(default_factory=dict)  # by argument


Handler = Callable[[Experiment], None]
_HANDLER: ContextVar[Handler] = ContextVar("handler")


def skip(experiment: Experiment) -> None:
    """Experiments earn no points, so checking a saved file and grading leave them out."""


def handler() -> Handler | None:
    """None for a student. With an autograder's tests beside it, `otter run` is grading the file."""
    return _HANDLER.get(None) or (skip if (TESTS / REFERENCES_FILE).exists() else None)


def is_watched() -> bool:
    """Whether a student is running the lesson, as opposed to the build or grading."""
    return handler() is None


@contextmanager
def handled_by(chosen: Handler) -> Iterator[None]:
    """Hand each experiment that is defined in this block to `chosen`, in place of showing it."""
    token = _HANDLER.set(chosen)
    try:
        yield
    finally:
        _HANDLER.reset(token)
