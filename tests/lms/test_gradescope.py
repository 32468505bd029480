"""Gradescope imports nothing, so its students' scores go to another LMS's gradebook."""

from tests.classroom.desk import work
from tests.lms.importers import canvas_grades, feedback, finish
from tests.lms.test_canvas import ROSTER

METADATA = """\
submission_1:
  :submitters:
  - {":name": Jane Doe, ":email": jd@example.edu, ":sid": 00124}
  - {":name": Li Lei, ":email": li@example.edu, ":sid": 00125}
  :created_at: 2027-03-05 06:58:05.746365000 Z
"""


def test_each_member_of_a_group_is_matched_by_student_number(desk):
    finish(desk, {"submission_metadata.yml": METADATA, "submission_1/hw.ipynb": work(1)}, ROSTER)
    assert canvas_grades({}) == {(12, 8): "14", (101, 8): "14"}
    assert feedback().keys() == {"Jane Doe.html", "Li Lei.html"}


def test_damaged_metadata_is_refused(desk):
    desk.put({"submission_metadata.yml": "[", "submission_1/hw.ipynb": work(1)}, under="in")
    assert "export the submissions again" in desk.refusal()
