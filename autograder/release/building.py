"""The steps of a build, in order: read, prove, pack."""

from pathlib import Path

from autograder.release.packing import autograder_zip, publish
from autograder.release.packing.zips import zipped
from autograder.release.proving import execute, leaks
from autograder.release.proving.freeze import freeze_unit
from autograder.release.proving.solution import verify
from autograder.release.reading import sources
from autograder.release.reading.course import load_unit
from autograder.release.reading.sources import Files
from autograder.release.reading.versions import MODEL_ANALYSIS, solution_version


@sources.locating()
def build_release(out: Path, recording: Path | None, name: str) -> tuple[str, Files] | None:
    """The fingerprint and files of a release, or None if `out` already holds them."""
    unit = load_unit(name, recording)
    leaks.refuse_stray_files()
    leaks.refuse_leaking_lesson(unit)
    tests = freeze_unit(unit)
    autograder = autograder_zip.autograder_files(unit, tests)
    solution = {"solution": "\n".join([solution_version(unit).text, *unit.credits]).encode()}
    fingerprint = publish.digest(autograder | solution | publish.tools("autograder/release"))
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


def build_autograder(name: str) -> bytes:
    """autograder.zip alone, for which only the model analyses are drawn."""
    unit = load_unit(name)
    tests = freeze_unit(unit)
    verify(unit, tests)
    run = execute.Run()
    if any(model.code for model in unit.model_answers.values()):
        run = execute.run_solution(unit, ["png"], only=MODEL_ANALYSIS)
    files = autograder_zip.autograder_files(unit, tests)
    return zipped(files | autograder_zip.rubrics_file(unit, run))
