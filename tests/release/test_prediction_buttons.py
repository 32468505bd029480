"""A student makes a prediction in JupyterLab."""

import shutil

import pytest

from tests.student.test_jupyterlab import SCREENSHOTS, address, student  # noqa: F401
from tests.support import ROOT

pytestmark = pytest.mark.browser


@pytest.fixture
def folder(course):
    shutil.copytree(ROOT / "tests/release/lif", course.root, dirs_exist_ok=True)
    course.run("build", "6")
    return course.root / "build/06_lif/student"


def test_a_click_explains_every_option(address, student):  # noqa: F811
    student.open(address("lab/tree/06_lif.ipynb"))
    student.run("Grader(")
    output = student.run("grader.predict(1").first
    student.expect(output).to_contain_text("Click your prediction")
    student.expect(output).not_to_contain_text("no lowest rate")
    for letter, verdict in (("A", "That is right"), ("B", "The answer is A")):
        output.get_by_role("button", name=letter, exact=True).click()
        student.expect(output).to_contain_text(f"You chose {letter}. {verdict}")
    student.expect(output).to_contain_text("no lowest rate")
    student.expect(output).not_to_contain_text("You chose A")
    student.page.screenshot(path=SCREENSHOTS / "prediction.png")
