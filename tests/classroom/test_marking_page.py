"""The marking page in Chromium."""

import re
import shutil

import pytest

from autograder.classroom.marking.server import serving
from tests.classroom.desk import work

pytestmark = pytest.mark.browser
sync_api = pytest.importorskip("playwright.sync_api")
expect = sync_api.expect

DOT = "data:image/gif;base64,R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7"
MARKUP = "<script>document.title = 'ran'</script> <img src=a.png> ![b](b.png) <b onclick=c()>"
ROSTER = "Student,ID,SIS Login ID,Section,Information (7)\n" + "".join(
    f"{name.title()} Doe,{number},{name},A,\n"
    for number, name in enumerate(["ana", "bo", "cy", "dee", "eve"], 1)
)


@pytest.fixture(scope="module")
def browser():
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def open_tab(desk, browser):
    files = {
        "ana.ipynb": work(4, "Bias of $x^2$ ![plot](picture:1)", pictures={"picture:1": DOT}),
        "bo.ipynb": work(1, MARKUP, status="review"),
        "cy.ipynb": work(4, ""),
        "dee.ipynb": work(4, ""),
    }
    desk.put(files, under="in")
    desk.put({"roster.csv": ROSTER})
    desk.grade("in", "--roster", "roster.csv")
    errors = []
    with serving(desk.root / "out") as address, browser.new_context() as context:
        context.on("weberror", lambda error: errors.append(error.error))
        context.on("request", lambda r: r.url.startswith(address) or errors.append(r.url))

        def open_tab():
            page = context.new_page()
            page.goto(address)
            page.wait_for_selector("#work p")
            return page

        yield open_tab
    assert not errors


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def go_to(page, name):
    press(page, "/")
    page.keyboard.type(f"{name} doe")
    press(page, "Escape")


def saved(page, desk, column="written_1"):
    expect(page.locator("#saved")).to_have_text("Saved")
    desk.rerun()
    return desk.column(column)


def test_a_class_is_marked_with_the_keyboard_alone(desk, open_tab):
    page = open_tab()
    expect(page.locator("#who")).to_contain_text("2 students")
    expect(page.locator("#model math")).to_be_visible()
    press(page, "0", "Enter", "1", "c")
    page.keyboard.type("Say why, 1 or 2 lines.")
    press(page, "Enter", "1", "q", "Enter")
    expect(page.locator("#finished")).to_contain_text("Nothing is left")
    assert saved(page, desk) == {"ana": "1", "bo": "1", "cy": "0", "dee": "0"}
    assert [row["comment"] for row in desk.rows("marks.csv")].count("Say why, 1 or 2 lines.") == 2

    press(page, "i")
    page.keyboard.type("1.5")
    press(page, "Enter")
    expect(page.locator("#points")).to_have_value("1.5")
    press(page, "]")
    for left in ("1 to do", "✓"):
        expect(page.locator("#panel [data-points]")).to_be_visible()
        press(page, "1")
        expect(page.locator("#tabs button").last).to_contain_text(left)
        press(page, "Enter")
    finals = {"ana": "9.5", "bo": "6.5", "cy": "8", "dee": "8", "Eve Doe (5)": "0"}
    assert saved(page, desk, "final") == finals
    assert desk.rows("upload.csv")[-1]["Information (7)"] == "0"


def test_answers_are_typeset_and_stay_text_and_names_are_hidden(open_tab):
    page = open_tab()
    go_to(page, "ana")
    expect(page.locator("#work msup")).to_be_visible()
    expect(page.locator("#work img")).to_have_js_property("naturalWidth", 1)
    go_to(page, "bo")
    expect(page.locator("#work")).to_contain_text("<script>")
    assert page.title() != "ran"
    press(page, "s")
    expect(page.locator("#work")).to_contain_text("def entropy")
    assert not re.search(r"\bbo\b", page.inner_text("main"), re.I)
    press(page, "n")
    expect(page.locator("#who")).to_contain_text("Bo Doe")
    with page.expect_download() as download:
        page.get_by_text("Open submitted file").press("Enter")
    assert download.value.suggested_filename == "bo.ipynb"


def test_undo_goes_back_one_answer_at_a_time(desk, open_tab):
    page = open_tab()
    press(page, "0", "Enter", "1", "2", "ArrowLeft", "f", "u")
    expect(page.locator("#points")).to_have_value("0")
    assert sorted(saved(page, desk).values()) == ["0", "0", "2", "pending"]
    press(page, "u", "u")
    expect(page.locator("#tabs")).to_contain_text("4 to do")
    assert set(saved(page, desk).values()) == {"pending"}


def test_two_tabs_follow_each_other_and_neither_overwrites(desk, open_tab):
    first, second = open_tab(), open_tab()
    press(first, "1")
    expect(second.locator("#points")).to_have_value("1")
    press(second, "p")  # a tab holds still while something is typed in it
    press(first, "2")
    assert saved(first, desk)["cy"] == "2"
    press(second, "0", "Escape")
    expect(second.locator("#error")).to_contain_text("changed elsewhere")
    expect(second.locator("#points")).to_have_value("2")
    assert saved(first, desk)["cy"] == "2"


def test_impossible_points_bring_the_answer_back(desk, open_tab):
    page = open_tab()
    press(page, "p", "7", "Enter")
    expect(page.locator("#error")).to_contain_text("0 to 2")
    expect(page.locator("#who")).to_contain_text("2 students")
    press(page, "Escape", "p", "1", "Enter")
    assert saved(page, desk)["cy"] == "1"


def test_a_changed_answer_comes_back_to_be_confirmed(desk, open_tab):
    page = open_tab()
    go_to(page, "ana")
    press(page, "f")
    assert saved(page, desk, "final")["ana"] == "10"
    desk.put({"in/ana.ipynb": work(4, "Another answer.")})
    desk.grade()
    expect(page.locator("#warning")).to_contain_text("has changed")
    expect(page.locator("#work")).to_have_text("Another answer.")
    press(page, "a")
    assert saved(page, desk, "final")["ana"] == "10"


def test_the_mouse_marks_too_and_loses_no_typing(desk, open_tab):
    page = open_tab()
    page.locator("#comment").click()
    page.keyboard.type("Typed just now.")
    page.get_by_role("button", name="says why").click()
    page.get_by_role("button", name="Next to do").click()
    expect(page.locator("#comment")).to_have_value("")
    page.locator("#comment").click()
    page.keyboard.type("just")
    page.get_by_role("button", name="Typed just now.").click()
    page.get_by_role("button", name="Students").click()
    assert saved(page, desk)["cy"] == "1"
    assert [row["comment"] for row in desk.rows("marks.csv")].count("Typed just now.") == 3


def test_an_override_needs_its_reason(desk, open_tab):
    page = open_tab()
    go_to(page, "ana")
    press(page, "s")
    expect(page.locator("#overrides")).to_be_attached()
    press(page, "o", "3", "Enter")
    expect(page.locator("#error")).to_contain_text("reason")
    page.keyboard.type("Agreed.")
    press(page, "Enter")
    expect(page.locator("#work")).to_contain_text("Agreed.")
    assert saved(page, desk, "total")["ana"] == "3"


def test_a_page_that_has_lost_its_server_says_so_and_takes_no_marks(open_tab):
    page = open_tab()
    page.context.set_offline(True)
    expect(page.locator("#problem")).to_contain_text("nothing more is being saved")
    press(page, "1")
    expect(page.locator("#points")).to_have_value("")


def test_undo_takes_back_an_edit_of_the_rubric_and_keeps_the_mark_before_it(desk, open_tab):
    page = open_tab()
    press(page, "1", "i", "2", "Enter")
    expect(page.locator("#points")).to_have_value("2")
    press(page, "u")
    expect(page.locator("#points")).to_have_value("1")
    assert saved(page, desk)["cy"] == "1"
    assert "1 point: names the bias" in desk.text("marks.csv")
    press(page, "u")
    expect(page.locator("#points")).to_have_value("")


def test_a_penalty_with_no_time_is_given_by_the_day(desk, open_tab):
    desk.rerun("--due", "2027-03-05 23:59Z", "--late-penalty", "10", "--late-cap", "25")
    page = open_tab()
    go_to(page, "ana")
    press(page, "s")
    expect(page.locator("#panel")).to_contain_text("3 days late: −2.5")  # noqa: RUF001
    press(page, "3")
    expect(page.locator("#work")).to_contain_text("Handed in 2 days late.")
    assert saved(page, desk, "penalty")["ana"] == "2"
