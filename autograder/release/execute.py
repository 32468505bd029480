"""Runs a version of a lesson in this process, with no Jupyter kernel."""

import io
import traceback
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from autograder.errors import UserError
from autograder.release.versions import Version
from spikekit.notebook import experiments
from spikekit.notebook.experiments import Experiment
from spikekit.saved.cells import Cell, script_cells

FILE_NAME = "<lesson>"
REMEDIES: dict[type, str] = {
    NotImplementedError: "Call blanks only in a @figure or @experiment function.",
    NameError: "Import or define that name in the lesson, above this point.",
}
# Dates and version stamps would make two builds differ.
PICTURE_METADATA: dict[str, Any] = {"png": {"Software": None}, "svg": {"Date": None}}


@dataclass(frozen=True)
class Picture:
    name: str
    alt: str
    line: int  # of its cell
    files: dict[str, bytes]  # by format


@dataclass
class Run:
    namespace: dict[str, Any] = field(default_factory=lambda: {"__name__": "__main__"})
    printed: dict[int, str] = field(default_factory=dict)  # by the line of the cell
    pictures: list[Picture] = field(default_factory=list)


def run_cells(version: Version, runner: Callable[[Cell, Experiment], None]) -> Run:
    run = Run()
    for cell in script_cells(version.text):
        if not cell.is_code:
            continue
        code = compile("\n" * (cell.line - 1) + cell.source, FILE_NAME, "exec")
        with (
            experiments.handled_by(partial(runner, cell)),
            redirect_stdout(io.StringIO()) as output,
        ):
            try:
                exec(code, run.namespace)
            except UserError:
                raise
            except (Exception, SystemExit) as error:
                raise _located(error, version) from None
        run.printed[cell.line] = output.getvalue()
    return run


def run_definitions(version: Version) -> dict[str, Any]:
    return run_cells(version, lambda cell, experiment: None).namespace


def run_with_pictures(version: Version, formats: list[str], recording: Path | None) -> Run:
    """Run everything. Call this in a fresh process, since it picks the backend and recording."""
    import matplotlib.pyplot as plt

    from spikekit.plots import style

    plt.switch_backend("agg")
    plt.rcParams["svg.hashsalt"] = "spikecourse"
    if recording:
        from spikekit.data import recording as recordings

        recordings.BUNDLED = recording
    pictures = []

    def draw(cell: Cell, experiment: Experiment) -> None:
        name = experiment.function.__name__
        with style():
            experiment.function()
            if len(plt.get_fignums()) != bool(experiment.alt):
                raise UserError(
                    f"{version.origins[cell.line - 1]}: `{name}` drew {len(plt.get_fignums())} "
                    'figures; use @figure(alt="...") for one and @experiment for none.'
                )
            if experiment.alt:
                files = {kind: _saved(plt.gcf(), kind) for kind in formats}
                pictures.append(Picture(name, experiment.alt, cell.line, files))
        plt.close("all")

    run = run_cells(version, draw)
    run.pictures = pictures
    return run


def _saved(figure: Any, kind: str) -> bytes:
    figure.savefig(file := io.BytesIO(), format=kind, dpi=100, metadata=PICTURE_METADATA[kind])
    return file.getvalue()


def _located(error: BaseException, version: Version) -> UserError:
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == FILE_NAME]
    is_blank = isinstance(error, NotImplementedError)
    origin = version.origins[(frames[0 if is_blank else -1].lineno or 1) - 1]
    remedy = REMEDIES.get(type(error), "")
    return UserError(f"{origin}: running the lesson raised {error!r}. {remedy}".rstrip())
