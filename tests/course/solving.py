"""Runs a solved lesson, so that tests can read what its own code computed."""

import sys
from types import SimpleNamespace

import matplotlib.pyplot as plt

from autograder.release.course import load_unit
from autograder.release.execute import run_cells
from autograder.release.versions import solution_version


def run_solution(lesson, skip=()):
    """The globals, and by experiment its final locals, printed text and figure's heading."""
    plt.switch_backend("agg")
    frames, lines, headings = {}, {}, {}

    def run(cell, experiment):
        def keep_frame(frame, event, argument):
            sys.setprofile(None)
            frames[name] = frame

        if (name := experiment.function.__name__) in skip:
            return
        lines[name] = cell.line
        sys.setprofile(keep_frame)
        experiment.function()
        if experiment.alt:
            headings[name] = plt.gcf().get_suptitle()
        plt.close("all")

    result = run_cells(solution_version(load_unit(lesson)), run)
    return SimpleNamespace(
        globals=result.namespace,
        locals={name: dict(frame.f_locals) for name, frame in frames.items()},
        printed={name: result.printed[line] for name, line in lines.items()},
        headings=headings,
    )
