"""From Blackboard's download and Grade Center to what its importer makes of upload.csv."""

import pytest

from tests.classroom.desk import work
from tests.lms.importers import blackboard_grades, finish

ROSTER = """\
"Last Name","First Name","Username","Student ID","Last Access","Availability",\
"Total [Total Pts: up to 105 Score] |900","Quiz [Total Pts: 5 Score] |901",\
"HW_3 [Total Pts: 100 Score] |902"
"Doe","Jane","j_doe","007","2027-03-02 09:00:00","Yes","4.00","4.00","Needs Grading"
"Doe","Jane","jdoe2","008","2027-03-02 09:00:00","Yes","4.00","4.00","Needs Grading"
"Lei","Li","lei","009","","Yes","65.00","5.00","60.00"
"""
FILES = {
    "HW_3_j_doe_attempt_2027-03-02-09-00-00_hw.ipynb": work(1),
    "HW_3_j_doe_attempt_2027-03-02-09-00-00.txt": "Name: Jane Doe (j_doe)\n",
    "HW_3_jdoe2_attempt_2027-03-01-10-00-00_hw.ipynb": work(2, status="review"),
}


@pytest.mark.parametrize(
    "roster",
    [ROSTER.encode("utf-8-sig"), ROSTER.replace('","', '"\t"').encode("utf-16")],
    ids=["comma", "tab"],
)
def test_final_scores_go_to_the_assignments_own_column(desk, roster):
    output = finish(desk, FILES, roster, "--column", "HW 3")
    assert blackboard_grades() == {("j_doe", 902): 70}
    assert "Blackboard gradebook" in output
    assert "Did not submit: 1\n  Li Lei" in output


def test_a_calculated_total_is_not_offered_as_a_column(desk):
    desk.put(FILES, under="in")
    desk.put({"roster.csv": ROSTER})
    assert "--column: 'Quiz [" in desk.refusal("in", "--roster", "roster.csv")
