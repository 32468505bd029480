"""The student bundle, used as a student uses it."""

import json
import os
import shutil
import sys
import zipfile

import nbformat
import pytest
from nbclient import NotebookClient

from autograder.release.sources import lesson_names
from tests.support import code_cell, run, saved

NATS = "def entropy(p):\n    return -sum(x * np.log(x) for x in p if x > 0)"


@pytest.fixture
def folder(release, tmp_path):
    return release.unzip("student.zip", tmp_path / "my wörk")


def run_all(notebook, folder, **options):
    """What each code cell printed."""
    node = nbformat.reads(json.dumps(notebook), as_version=4)
    NotebookClient(node, resources={"metadata": {"path": folder}}, **options).execute()
    outputs = [cell.outputs for cell in node.cells if cell.cell_type == "code"]
    return ["".join(o.get("text", o.get("evalue", "")) for o in cell) for cell in outputs]


def terminal(folder, *arguments, **options):
    return run(sys.executable, "-m", "spikekit", *arguments, cwd=folder, **options)


@pytest.mark.parametrize(
    "name",
    [pytest.param(n, marks=[pytest.mark.slow] * (n != "05_decoding")) for n in lesson_names()],
)
def test_an_untouched_notebook_runs_to_the_end(built, tmp_path, name):
    release = built(name)
    printed = run_all(json.loads(release.untouched), release.unzip("student.zip", tmp_path))
    text = "\n".join(printed)
    assert all(f"{blank}: not attempted" in text for blank in release.points)
    assert "This figure waits for `" in text and "stopped in" not in text
    assert f"Not attempted: {', '.join(release.points)}, written question 1" in printed[-1]


def test_a_renamed_notebook_checks_and_exports_only_a_current_save(release, folder):
    (folder / "tools.py").write_text("ONE = 1")
    ista = "def ista(d, s, p, n):\n    x = tools.ONE\n    return d[x, x, x]"
    notebook = release.notebook(first=["import tools"], entropy=NATS, ista=ista)
    (folder / "hw (1).ipynb").write_bytes(saved(notebook))
    (folder / f"{release.name}.ipynb").touch()  # the blank twin is the newest file
    export = code_cell("grader.export()")
    unsaved = code_cell(release.right["entropy"])
    colab = code_cell("import sys\nsys.modules['google.colab'] = sys\ngrader.export()")
    cells = [cell for cell in notebook["cells"] if not cell["source"].startswith("@")]
    *printed, exported, _, stale, on_colab = run_all(
        notebook | {"cells": [*cells, unsaved, export, colab], "nbformat_minor": 4}, folder
    )

    text = "\n".join(printed)
    assert "This is the entropy in nats" in text
    assert "IndexError" in text and "at your line: return d[x, x, x]" in text
    assert "soft_threshold: passed all" in text and "hidden cases remain" in text
    assert "It holds hw (1).ipynb, tools.py" in exported
    assert stale.startswith("Not exported: the `entropy` that is running")
    assert "Download .ipynb" in on_colab
    submission = folder / f"{release.name}_submission.zip"
    assert zipfile.ZipFile(submission).namelist() == ["hw (1).ipynb", "tools.py"]
    [result] = release.grade({0: {"a.zip": submission.read_bytes()}}).values()
    assert result.status == "ok" and 0 < result.total < release.full


@pytest.mark.parametrize("missing", ["spikekit", "tests"])
def test_the_first_cell_says_what_is_missing(release, folder, missing):
    shutil.rmtree(folder / missing)
    said = run(sys.executable, "-S", f"{release.name}.py", cwd=folder, succeeds=False)
    assert missing in said and "Unzip all of student.zip" in said and "Traceback" not in said


def test_an_editor_user_checks_and_exports_from_the_terminal(release, folder):
    script = folder / f"{release.name}.py"
    script.write_text(release.script(entropy=NATS) + "\n# %%\nx = = 1\n", "utf-8")
    said = terminal(folder, "check", succeeds=False)
    assert "This is the entropy in nats" in said and "SyntaxError" in said
    script.rename(folder / "mine.py").write_text(release.script(), "utf-8")
    assert "entropy: passed" in terminal(folder, "check", "entropy")
    assert "It holds mine.py" in terminal(folder, "export")
    submission = (folder / f"{release.name}_submission.zip").read_bytes()
    assert release.grade({0: {"a.zip": submission}})[0].total == release.full


@pytest.mark.slow
def test_the_bundle_needs_only_its_own_requirements(release, folder):
    run(sys.executable, "-m", "venv", folder / ".venv")
    scripts = folder / ".venv/bin"
    run(scripts / "pip", "install", "-r", "requirements.txt", cwd=folder)
    run(scripts / "python", "-c", "import reference", cwd=folder, succeeds=False)
    (folder / f"{release.name}.ipynb").write_bytes(saved(release.notebook()))
    env = {"PATH": str(scripts), "HOME": os.environ["HOME"]}  # no LaTeX, no pandoc
    execute = [scripts / "jupyter", "execute", "--output=ran", f"{release.name}.ipynb"]
    run(*execute, cwd=folder, env=env)
    ran = (folder / "ran.ipynb").read_text()
    assert ran.count("hidden cases remain") == len(release.points)
    assert ran.count("image/png") >= 5 and "Everything is attempted" in ran
    assert zipfile.ZipFile(folder / f"{release.name}_submission.zip").namelist() == [
        f"{release.name}.ipynb"
    ]
