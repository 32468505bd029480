"""Zips the saved file that matches the running code, and says what is in the zip."""

import inspect
import sys
import textwrap
import time
import types
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from spikekit.assignment import Assignment
from spikekit.saved.cells import Unreadable
from spikekit.saved.statements import globals_read, meaning
from spikekit.saved.work import Work
from spikekit.saved.written import read_answers

SAVE_SECONDS = 3
FROM_JUPYTER = {"get_ipython", "display", "open", "exit", "quit", "__name__"}
ON_COLAB = "On Colab, choose File > Download > Download .ipynb, and hand in that notebook."


def saved_work(folder: Path, assignment: Assignment) -> dict[Path, Work]:
    """The files here that hold this lesson, newest first."""
    found = {}
    paths = [path for path in folder.iterdir() if path.suffix in (".ipynb", ".py")]
    for path in sorted(paths, key=lambda path: -path.lstat().st_mtime):
        with suppress(Unreadable, OSError):
            work = Work.read(path.name, path.read_bytes())
            if work.bindings.keys() & assignment.points:
                found[path] = work
    return found


def export_running(assignment: Assignment, folder: Path, namespace: dict[str, Any]) -> str:
    if "google.colab" in sys.modules:
        return ON_COLAB
    in_notebook = "ipykernel" in sys.modules and "__file__" not in namespace
    if in_notebook:
        _ask_jupyter_to_save(folder)
    saved = saved_work(folder, assignment)
    # The newest file of the kind being run comes first.
    paths = sorted(saved, key=lambda path: (path.suffix == ".ipynb") != in_notebook)
    reasons = [_mismatch(saved[path], assignment, namespace) for path in paths]
    if not paths:
        return f"Not exported: save this file in {folder}, next to spikekit, and run this again."
    if all(reasons):
        return f"Not exported: {reasons[0]}"
    path = paths[reasons.index("")]
    return write_zip(assignment, path, saved[path])


def write_zip(assignment: Assignment, path: Path, work: Work) -> str:
    folder = path.resolve().parent
    names = [path.name, *_helper_modules(folder, path)]
    target = folder / f"{assignment.name}_submission.zip"
    partial = target.with_suffix(".partial")
    with zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name in names:
            archive.write(folder / name, name)
    partial.replace(target)

    attempted = work.attempted(assignment.points)
    missing = [name for name in assignment.points if name not in attempted]
    for number, text in read_answers(work, assignment, {}).texts.items():
        if not text:
            missing.append(f"written question {number}" + " (its heading is gone)" * (text is None))
    saved_at = time.strftime("%H:%M on %d %b", time.localtime(path.stat().st_mtime))
    return "\n".join(
        [
            f"Hand in {target}",
            f"It holds {', '.join(names)}, as saved at {saved_at}.",
            f"Not attempted: {', '.join(missing)}." if missing else "Everything is attempted.",
        ]
    )


def _ask_jupyter_to_save(folder: Path) -> None:
    """JupyterLab obliges through ipylab, which comes with otter. Other editors ignore it."""
    import ipylab

    def stamps() -> set[tuple[Path, float, int]]:
        stats = {path: path.lstat() for path in folder.glob("[!.]*.ipynb")}
        return {(path, stat.st_mtime, stat.st_size) for path, stat in stats.items()}

    before, deadline = stamps(), time.monotonic() + SAVE_SECONDS
    ipylab.JupyterFrontEnd().commands.execute("docmanager:save")
    while time.monotonic() < deadline and stamps() == before:
        time.sleep(0.05)
    time.sleep(0.2)  # for the write to finish


def _mismatch(work: Work, assignment: Assignment, namespace: dict[str, Any]) -> str:
    """Why grading the saved file could differ from what the checks just saw, or ""."""
    pending, seen = list(assignment.points), set()
    while pending:
        name = pending.pop(0)
        if name in seen:
            continue
        seen.add(name)
        bindings = work.bindings.get(name, [])
        if name not in namespace:
            if name in work.attempted(assignment.points) and bindings[-1].code:
                return f"`{name}` is in {work.name} but has not been run. Run all cells first."
            continue
        if not bindings and "*" not in work.bindings:
            return f"no cell saved in {work.name} defines `{name}`. Add one, and save."
        running = inspect.unwrap(namespace[name])
        if not (isinstance(running, types.FunctionType) and running.__globals__ is namespace):
            if bindings and bindings[-1].is_stub and "*" not in work.bindings:
                return f"`{name}` is still blank in {work.name}. Save, and run this again."
            continue
        if bindings and not _is_saved(running, name, work):
            return (
                f"the `{name}` that is running is not the last `{name}` saved in {work.name}. "
                "Save, run all cells from the top, and try again."
            )
        pending += sorted(globals_read(running.__code__) - FROM_JUPYTER)
    return ""


def _is_saved(function: types.FunctionType, name: str, work: Work) -> bool:
    runnable = [statement for statement in work.bindings[name] if statement.code]
    if not runnable:
        return False
    last = runnable[-1]
    if function.__qualname__ != name or not last.text.startswith(("def ", "@")):
        return not last.is_stub  # an alias, a lambda or a conditional definition
    try:
        return meaning(textwrap.dedent(inspect.getsource(function))) == last.meaning
    except OSError:  # defined under a magic that keeps no source
        return not last.is_stub


def _helper_modules(folder: Path, work: Path) -> list[str]:
    """The student's own modules that have been imported."""
    names = set()
    for name, module in list(sys.modules.items()):
        if type(module) is not types.ModuleType:  # asking a lazy module would import it
            continue
        file = Path(vars(module).get("__file__") or "")
        if file.suffix == ".py" and file.resolve().is_relative_to(folder) and name != "__main__":
            relative = file.resolve().relative_to(folder)
            # A package in a virtual environment here is not imported by its path from here.
            if Path(relative.parts[0]).stem == name.partition(".")[0] != "spikekit":
                names.add(relative.as_posix())
    return sorted(names - {work.name})
