"""Builds one assignment's release, unless the one on disk is still current."""

import re
from importlib.metadata import version
from pathlib import Path

from autograder.release import packing, publish, sources
from autograder.release.packing import Files


@sources.locating()
def build_release(out: Path, recording: Path | None, name: str) -> tuple[str, Files] | None:
    """The fingerprint and files of a release, or None if `out` already holds them."""
    from autograder.release import autograder_zip, execute, leaks
    from autograder.release.course import load_unit
    from autograder.release.freeze import freeze_all
    from autograder.release.versions import solution_version

    unit = load_unit(name)
    leaks.refuse_leaking_lesson(unit)
    tests = freeze_all(unit.questions)
    autograder = autograder_zip.autograder_files(unit, tests)
    solution, data = solution_version(unit), _recording(unit.lesson.text, recording)
    fingerprint = publish.digest(
        autograder | data | _tools("autograder/release") | {"solution": solution.text.encode()}
    )
    if publish.is_current(out / name, fingerprint):
        return None
    autograder_zip.verify(unit, tests)
    run = execute.run_with_pictures(solution, ["png"], recording)
    from autograder.release import bundle, notebooks  # nbformat is slow to import

    student = bundle.student_bundle(unit, tests, run.pictures, data)
    return fingerprint, {
        **{f"student/{file}": content for file, content in student.items()},
        **{f"solution/{file}": c for file, c in notebooks.solution_files(unit, run).items()},
        "student.zip": packing.zipped(student),
        "autograder.zip": packing.zipped(autograder),
    }


@sources.locating()
def autograder_for(assignment: str, store: Path) -> Path:
    """The current autograder.zip alone, which needs no figure drawn."""
    [name] = sources.select((assignment,))
    everything = _tools("assignments", "autograder", "reference")
    fingerprint = publish.digest(everything | packing.folder_as(packing.SPIKEKIT, "spikekit"))
    if not publish.is_current(store / name, fingerprint):
        from autograder.release import autograder_zip
        from autograder.release.course import load_unit
        from autograder.release.freeze import freeze_all

        unit = load_unit(name)
        tests = freeze_all(unit.questions)
        autograder_zip.verify(unit, tests)
        content = packing.zipped(autograder_zip.autograder_files(unit, tests))
        publish.publish(store, {name: (fingerprint, {"autograder.zip": content})})
    return store / name / "autograder.zip"


def _recording(lesson: str, path: Path | None) -> Files:
    """The real recording, for a lesson that loads one."""
    if not path or not re.search(r"^(from|import) spikekit\b.*recording", lesson, re.M):
        return {}
    from spikekit.data import recording

    return {"spikekit/data/recording.npz": recording.pack(recording.read(path))}


def _tools(*folders: str) -> Files:
    """These source folders, and the versions of the libraries that shape a build."""
    files = {library: version(library).encode() for library in ("numpy", "scipy", "matplotlib")}
    for folder in folders:
        files |= packing.folder_as(sources.ROOT / folder, folder)
    return files
