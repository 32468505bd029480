"""Runs otter and nbgrader on the same submissions, one process on each core."""

import json
import statistics
import subprocess
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

from benchmarks.timing import BIN, CORES, ENVIRONMENT, timed

OTTER_LIMIT = 120
NBGRADER_PACKAGES = ["nbgrader==0.9.6", "numpy", "scipy", "matplotlib"]
NBGRADER_TEST = """\
from functools import partial
from spikekit.checks import grading
from spikekit.checks.frozen import FrozenQuestion
from spikekit.checks.calls import answering
tests = FrozenQuestion.from_test_file(open("tests/{name}.py").read())
assert grading.grade([tests], partial(answering.answer, globals()))[0].passed"""


def otter_run(autograder: Path, submission: Path, out: Path) -> tuple[float, dict[str, float]]:
    out.mkdir(parents=True)
    command = [BIN / "otter", "run", "-a", autograder, "-o", out, submission]
    seconds = timed(*command, limit=OTTER_LIMIT).seconds
    tests = json.loads((out / "results.json").read_text())["tests"]
    return seconds, {test["name"]: test["score"] for test in tests if "score" in test}


def otter_sample(
    autograder: Path, submissions: list[Path], out: Path
) -> tuple[float, dict[str, dict[str, float]]]:
    """Submissions a second on all cores, and the scores, for those that otter can finish."""
    finished = {}

    def run(submission: Path) -> None:
        with suppress(subprocess.TimeoutExpired, RuntimeError):
            finished[submission.stem] = otter_run(autograder, submission, out / submission.stem)

    with ThreadPoolExecutor(CORES) as pool:
        list(pool.map(run, submissions))
    rate = CORES / statistics.mean(seconds for seconds, _ in finished.values())
    return rate, {student: scores for student, (_, scores) in finished.items()}


def without_experiments(submission: Path, folder: Path) -> Path:
    notebook = json.loads(submission.read_bytes())
    cells = notebook["cells"]
    notebook["cells"] = [c for c in cells if not c["source"].startswith(("@figure", "@experiment"))]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / submission.name).write_text(json.dumps(notebook))
    return folder / submission.name


def nbgrader_rate(release: Path, submissions: list[Path], work: Path) -> float:
    """Submissions a second for `nbgrader autograde`, with the same cells and the same cases."""
    scripts = work / "venv/bin"
    timed(BIN / "uv", "venv", "--python", BIN / "python", scripts.parent)
    timed(
        BIN / "uv", "pip", "install", "--compile-bytecode", "-p", scripts.parent, *NBGRADER_PACKAGES
    )
    options = {"env": ENVIRONMENT | {"PATH": f"{scripts}:/usr/bin:/bin"}}
    courses = [work / f"course-{core}" for core in range(CORES)]
    for core, course in enumerate(courses):
        source = course / "source/hw"
        with zipfile.ZipFile(release / "autograder.zip") as archive:
            archive.extractall(source, [n for n in archive.namelist() if n.startswith("tests/")])
            archive.extractall(course)
        (course / "files/spikekit").rename(source / "spikekit")
        _write_for_nbgrader(release / "student" / f"{release.name}.ipynb", source)
        timed(scripts / "nbgrader", "generate_assignment", "hw", cwd=course, **options)
        for submission in submissions[core::CORES]:
            _write_for_nbgrader(submission, course / "submitted" / submission.stem / "hw")

    def autograde(course: Path) -> float:
        return timed(scripts / "nbgrader", "autograde", "hw", cwd=course, **options).seconds

    with ThreadPoolExecutor(CORES) as pool:
        return len(submissions) / statistics.mean(pool.map(autograde, courses))


def _write_for_nbgrader(path: Path, folder: Path) -> None:
    notebook = json.loads(path.read_bytes())
    cells: list[Any] = []
    for cell in notebook["cells"]:
        source = cell["source"] = "".join(cell["source"])
        if source.startswith("grader.check("):
            name = source.split('"')[1]
            flags = {"grade": True, "locked": True, "solution": False, "schema_version": 3}
            cell["metadata"] = {"nbgrader": flags | {"grade_id": name, "points": 1}}
            cell["source"] = NBGRADER_TEST.format(name=name)
        if "Grader(" not in source and not cell["source"].startswith("grader."):
            cells.append(cell)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "hw.ipynb").write_text(json.dumps(notebook | {"cells": cells}))
