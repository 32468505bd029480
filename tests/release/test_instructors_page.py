"""Follows docs/instructors.md, with the page's own example files."""

import csv
import re

from tests.support import ROOT

PAGE = (ROOT / "docs/instructors.md").read_text()
EXERCISE = {
    "reference/rates.py": '''

def peak_count(counts: np.ndarray) -> int:
    """The largest count."""
    return int(max(counts))
''',
    "assignments/06_rates.py": "\n# %%\ndef peak_count():\n    raise NotImplementedError\n",
    "autograder/questions/rates.py": """
peak_count = Question(
    reference.peak_count,
    points=3,
    cases=[Case("a few", counts=[4, 17]), Case("more", counts=[31, 2, 5], hidden=True)],
)
""",
}


def test_an_instructor_adds_an_assignment_and_then_changes_it(course):
    (course.root / "assignments/01_rates.py").unlink()
    files = re.findall(r"^`([\w/]+\.(?:py|toml))` .*?```\w+\n(.*?)```", PAGE, re.M | re.S)
    assert len(files) == 4
    for name, text in files:
        (course.root / name).write_text(text)
    for command in ("sync", "audit", "build"):
        assert f"spikecourse {command} 6" in PAGE
        course.run(command, "6")

    def grade_the_solution():
        course.run("sync")
        course.run("grade", "6", "solutions/06_rates.py", "--out", "graded")
        with (course.root / "graded/grades.csv").open(encoding="utf-8-sig") as sheet:
            [row] = csv.DictReader(sheet)
        return row["status"], float(row["total"]), float(row["possible"])

    assert grade_the_solution() == ("ok", 2, 2)
    for name, text in EXERCISE.items():
        course.append(name, text)
    assert grade_the_solution() == ("ok", 5, 5)
    course.edit("autograder/questions/rates.py", "points=2", "points=0")
    assert grade_the_solution() == ("ok", 3, 3)
