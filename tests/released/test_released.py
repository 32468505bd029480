"""What users stored with a release opens with the same scores, marks and comments."""

import csv
import shutil
import zipfile
from pathlib import Path

import pytest

from tests.support import spikecourse

HERE = Path(__file__).parent
MADE_IN = "/tmp/released"  # a folder of format 1 remembers its files by absolute path


@pytest.fixture
def stored(tmp_path):
    with zipfile.ZipFile(HERE / "classes_1.zip") as archive:
        archive.extractall(tmp_path)
    shutil.copy(HERE / "autograder_1.zip", tmp_path / "autograder.zip")
    for state in tmp_path.glob("*/.spikecourse/state.json"):
        state.write_text(state.read_text("utf-8").replace(MADE_IN, str(tmp_path)), "utf-8")
    return tmp_path


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def scores(folder):
    return [row | {"file": ""} for row in rows(folder / "grades.csv")]


def typed(folder):
    cells = ("student", "question", "points", "comment")
    return {tuple(r[c] for c in cells) for r in rows(folder / "marks.csv") if r["points"]}


@pytest.mark.parametrize(("name", "count"), [("canvas", 16), ("moodle", 10)])
def test_a_grading_folder_keeps_its_scores_marks_and_comments(stored, name, count):
    before = scores(stored / name), typed(stored / name)
    assert len(before[1]) == count
    for _ in range(2):
        spikecourse("grade", 3, f"{name}.zip", "--out", name, cwd=stored)
        assert (scores(stored / name), typed(stored / name)) == before


def test_a_marks_sheet_alone_carries_its_marks_to_a_new_folder(stored):
    (stored / "new").mkdir()
    shutil.copy(stored / "canvas/marks.csv", stored / "new")
    spikecourse(
        "grade", 3, "canvas.zip", "--out", "new", "--autograder", "autograder.zip", cwd=stored
    )
    assert typed(stored / "new") == typed(stored / "canvas")
    finals = {row["student"]: row["final"] for row in scores(stored / "new")}
    assert [finals[f"student{letter}"] for letter in "acf"] == ["31", "24", "12"]


def test_an_autograder_zip_gives_the_scores_it_gave(stored):
    spikecourse(
        "grade", 3, "canvas.zip", "--out", "new", "--autograder", "autograder.zip", cwd=stored
    )
    assert [row["total"] for row in scores(stored / "new")] == ["25", "22", "21", "18", "0", ""]
