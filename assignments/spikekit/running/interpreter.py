"""Carries out a session's orders, in the process where student code runs."""

import base64
import io
import math
import os
import sys
from collections.abc import Iterator
from types import CodeType
from typing import Any, NamedTuple

import numpy as np
import scipy

from spikekit.checks.calls.answering import CallBack, answer, describe
from spikekit.checks.calls.codec import Json
from spikekit.saved.shell import new_namespace
from spikekit.saved.statements import execute

MOST_FIGURES = 6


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
        lent = {name: theirs[name] for name in order.lent}
        for code, text, line in order.statements:
            namespace.update(lent)
            try:
                execute(code, text, line, namespace)
            except BaseException as error:
                yield describe(error, namespace)
            else:
                yield None
        namespace.update(lent)
        for module in self._own_modules() if lent else []:
            module.update({name: lent[name] for name in lent if name in module})

    def answer(self, name: str, request: Json, call_back: CallBack) -> Json:
        if "figures" in request:
            return _open_figures()
        return answer(self._namespace, name, request, call_back)

    def _own_modules(self) -> list[dict[str, Any]]:
        names = [name.removesuffix(".py") for name in os.listdir(self._folder)]  # noqa: PTH208
        return [vars(sys.modules[name]) for name in names if name in sys.modules]


def _open_figures() -> list[str]:
    import matplotlib.pyplot as plt

    pictures = []
    for number in plt.get_fignums()[:MOST_FIGURES]:
        plt.figure(number).savefig(file := io.BytesIO(), format="png", dpi=100)
        pictures.append(base64.b64encode(file.getvalue()).decode())
    return pictures
