"""Builds one assignment's release, unless the one on disk is still current."""

from importlib.metadata import version
from pathlib import Path

from autograder.release.packing import publish
from autograder.release.packing.zips import zipped
from autograder.release.reading import sources
from autograder.release.reading.kit import SPIKEKIT
from autograder.release.reading.settings import read_settings
from autograder.release.reading.sources import Files, folder_as


@sources.locating()
def build_release(out: Path, recording: Path | None, name: str) -> tuple[str, Files] | None:
    """The fingerprint and files of a release, or None if `out` already holds them."""
    from autograder.release.packing import autograder_zip
    from autograder.release.proving import execute, leaks
    from autograder.release.proving.freeze import freeze_unit
    from autograder.release.proving.solution import verify
    from autograder.release.reading.course import load_unit
    from autograder.release.reading.versions import solution_version

    unit = load_unit(name, recording)
    leaks.refuse_stray_files()
    leaks.refuse_leaking_lesson(unit)
    tests = freeze_unit(unit)
    autograder = autograder_zip.autograder_files(unit, tests)
    solution = {"solution": "\n".join([solution_version(unit).text, *unit.credits]).encode()}
    fingerprint = publish.digest(autograder | solution | _tools("autograder/release"))
    if publish.is_current(out / name, fingerprint):
        return None
    leaks.refuse_leaking_spikekit(unit, tests)
    verify(unit, tests)
    run = execute.run_solution(unit, ["png"])
    autograder |= autograder_zip.rubrics_file(unit, run)
    from autograder.release.packing import bundle, notebooks  # nbformat is slow to import

    targets = [picture for picture in run.pictures if not picture.is_model_answer]
    solved = notebooks.solution_files(unit, run) | unit.supplies.files
    return fingerprint, {
        **bundle.student_release(unit, tests, targets),
        **{f"solution/{file}": content for file, content in solved.items()},
        "autograder.zip": zipped(autograder),
    }


@sources.locating()
def autograder_for(assignment: str, store: Path) -> Path:
    """The current autograder.zip alone, for which only the model analyses are drawn."""
    [name] = sources.select((assignment,))
    everything = _tools("assignments", "autograder", "reference")
    settings = read_settings()
    everything["settings"] = repr(settings).encode()
    if settings.recording and settings.recording.is_file():
        everything["recording"] = str(settings.recording.stat().st_mtime_ns).encode()
    fingerprint = publish.digest(everything | folder_as(SPIKEKIT, "spikekit"))
    if not publish.is_current(store / name, fingerprint):
        from autograder.release.packing import autograder_zip
        from autograder.release.proving import execute
        from autograder.release.proving.freeze import freeze_unit
        from autograder.release.proving.solution import verify
        from autograder.release.reading.course import load_unit
        from autograder.release.reading.versions import MODEL_ANALYSIS

        unit = load_unit(name)
        tests = freeze_unit(unit)
        verify(unit, tests)
        run = execute.Run()
        if any(model.code for model in unit.model_answers.values()):
            run = execute.run_solution(unit, ["png"], only=MODEL_ANALYSIS)
        files = autograder_zip.autograder_files(unit, tests)
        content = zipped(files | autograder_zip.rubrics_file(unit, run))
        publish.publish(store, {name: (fingerprint, {"autograder.zip": content})})
    return store / name / "autograder.zip"


def _tools(*folders: str) -> Files:
    """These source folders, and the versions of the libraries that shape a build."""
    files = {library: version(library).encode() for library in ("numpy", "scipy", "matplotlib")}
    for folder in folders:
        files |= folder_as(sources.ROOT / folder, folder)
    return files
