"""Carries out a session's orders, in the process where student code runs."""

import base64
import io
import math
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from types import CodeType
from typing import Any, NamedTuple

import numpy as np
import scipy

from spikekit.checks.calls.answering import CallBack, answer, describe
from spikekit.checks.calls.codec import Json
from spikekit.running import experiments
from spikekit.running.stand_in import StandIn
from spikekit.saved.shell import new_namespace
from spikekit.saved.statements import execute

MOST_FIGURES = 6
_UNTIL_THE_END = ExitStack()  # of this process


class Order(NamedTuple):
    """A program to run in a new namespace."""

    statements: list[tuple[CodeType, str, int]]
    setting: list[str]  # the code that the lent blanks need
    lent: list[str]  # blanks whose right answer, defined in `setting`, stands in for the student's


class Interpreter:
    def __init__(self) -> None:
        self._namespace: dict[str, Any] = {}
        self._folder = os.getcwd()  # noqa: PTH109

    def run(self, order: Order) -> Iterator[Json]:
        """For each statement, None or what it raised."""
        self._namespace = namespace = new_namespace()
        theirs: dict[str, Any] = {"math": math, "np": np, "scipy": scipy}
        for source in order.setting:
            exec(source, theirs)
        lent = {name: StandIn(theirs[name]) for name in order.lent}
        for name, stand_in in lent.items():
            stand_in.replace_in(namespace, name)
        for code, text, line in order.statements:
            outcome = None
            try:
                execute(code, text, line, namespace)
            except BaseException as error:
                outcome = describe(error, namespace)
            for scope in [namespace, *self._own_modules()] if lent else []:
                for name in lent if scope is namespace else lent.keys() & scope:
                    lent[name].replace_in(scope, name)
            yield outcome

    def answer(self, name: str, request: Json, call_back: CallBack) -> Json:
        if "figures" in request:
            return _open_figures()
        return answer(self._namespace, name, request, call_back)

    def _own_modules(self) -> list[dict[str, Any]]:
        names = [name.removesuffix(".py") for name in os.listdir(self._folder)]  # noqa: PTH208
        return [vars(sys.modules[name]) for name in names if name in sys.modules]


def keep_figures() -> None:
    """From here on, figures are drawn, and stay open for `_open_figures` to save."""
    import matplotlib.pyplot as plt

    plt.close("all")
    # In a notebook, what is plotted after either of these goes to a new figure.
    vars(plt)["show"] = vars(plt)["close"] = lambda *_, **__: plt.figure()
    _UNTIL_THE_END.enter_context(experiments.handled_by(lambda found: found.function()))


def _open_figures() -> list[str]:
    import matplotlib.pyplot as plt

    figures = [figure for figure in map(plt.figure, plt.get_fignums()) if figure.axes]
    pictures = []
    for figure in figures[:MOST_FIGURES]:
        figure.savefig(file := io.BytesIO(), format="png", dpi=100)
        pictures.append(base64.b64encode(file.getvalue()).decode())
    return pictures
