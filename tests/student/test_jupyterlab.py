"""A student's whole round, in JupyterLab and Notebook 7. Screenshots go to build/screenshots."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import time

import pytest

from autograder.release.simulated import filled_in
from tests.student.kernels import NATS
from tests.support import BIN, ROOT, code_cell, question, saved

pytestmark = pytest.mark.browser
SCREENSHOTS = ROOT / "build/screenshots"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "apputils-extension/themes": {"adaptive-theme": True},
    "docmanager-extension/plugin": {
        "autosave": False,
        "defaultViewers": {"python": "Jupytext Notebook"},
    },
}
SLIDER = """from spikekit import Slider
@figure(alt="A bar.", heads=Slider("Chance of heads", [0.1, 0.3, 0.5]))
def sliding(heads=0.5):
    import matplotlib.pyplot as plt
    plt.bar(heads, entropy(np.array([heads, 1 - heads])))"""


@pytest.fixture
def address(folder, tmp_path):
    """Serves the bundle's folder, and gives the address of a path there."""
    for plugin, settings in SETTINGS.items():
        file = tmp_path / f".jupyter/lab/user-settings/@jupyterlab/{plugin}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(settings))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port, token = free.getsockname()[1], secrets.token_hex()
    server = subprocess.Popen(
        [BIN / "jupyter", "lab", "--no-browser", "--allow-root", "--ip=127.0.0.1"]
        + [f"--port={port}", "--LabApp.extension_manager=readonly"],
        cwd=folder,
        env={"PATH": f"{BIN}:{os.defpath}", "HOME": str(tmp_path), "JUPYTER_TOKEN": token},
    )
    try:
        while server.poll() is None and not list(tmp_path.glob(".local/**/jpserver-*.html")):
            time.sleep(0.2)
        yield lambda path: f"http://127.0.0.1:{port}/{path}?token={token}"
    finally:
        server.terminate()
        server.wait()


@pytest.fixture
def student():
    from playwright.sync_api import expect, sync_playwright

    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    assert chromium, "install Chromium, for example with `apt install chromium`"
    expect.set_options(timeout=90_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        page = browser.new_page(viewport={"width": 1200, "height": 1000})
        page.set_default_timeout(90_000)
        yield Student(page, expect)


class Student:
    def __init__(self, page, expect):
        self.page, self.expect = page, expect

    def open(self, address):
        self.page.goto(address)
        self.wait_for_the_kernel()

    def wait_for_the_kernel(self):
        self.page.wait_for_selector(
            ".jp-Notebook-ExecutionIndicator[data-status=idle]", state="attached"
        )

    def menu(self, name, item):
        self.page.get_by_role("menuitem", name=name, exact=True).click()
        self.page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()

    def restart(self):
        self.menu("Kernel", "Restart Kernel…")
        with self.page.expect_response("**/restart*"):
            self.page.locator(".jp-Dialog .jp-mod-accept").click()
        self.wait_for_the_kernel()

    def run(self, text, replacement=None, says=None):
        cells = self.page.locator(".jp-CodeCell")
        cell = cells.filter(has=self.page.locator(".cm-content", has_text=text)).first
        cell.scroll_into_view_if_needed()
        cell.locator(".cm-content").click()
        if replacement:
            self.page.keyboard.press("Control+a")
            self.page.keyboard.insert_text(replacement)
        self.page.keyboard.press("Control+Enter")
        if says:
            self.expect(cell.locator(".jp-OutputArea")).to_contain_text(says)
        return cell.locator(".jp-OutputArea")

    def answer(self, index, words):
        cell = self.page.locator(".jp-MarkdownCell", has_text="Write your answer here").nth(index)
        cell.locator(".jp-RenderedMarkdown").get_by_text("Write your answer here").dblclick()
        cell.locator(".cm-content").press("Control+End")
        self.page.keyboard.insert_text(f"\n{words}")
        self.expect(cell).to_contain_text(words)

    def photograph(self, name, output):
        output.scroll_into_view_if_needed()
        output.screenshot(path=SCREENSHOTS / f"{name}.png")


def graded(release, folder):
    submission = folder / f"{release.name}_submission.zip"
    return release.grade({0: {submission.name: submission.read_bytes()}})[0]


def test_a_student_errs_reads_the_hint_fixes_it_and_hands_in(release, folder, address, student):
    notebook, page = json.loads(release.untouched), student.page
    notebook["cells"].insert(3, code_cell(SLIDER) | {"id": "slider"})
    (folder / f"{release.name}.ipynb").write_bytes(saved(notebook))
    student.open(address(f"lab/tree/{release.name}.ipynb"))
    student.run("Grader(")
    student.run('check("entropy")', says="not run yet")
    student.run("import numpy")
    student.run("def entropy(", "def entropy(p):\n    while True: pass")
    student.run('check("entropy")', says="ran out of time")
    student.run("def entropy(", "def entropy(p):\n    print('begun')\n    while True: pass")
    output = student.run('check("entropy")', says="begun")
    student.menu("Kernel", "Interrupt Kernel")
    student.expect(output).to_contain_text("Interrupted in `entropy`")
    student.run("def entropy(", NATS)
    student.photograph("hint", output := student.run('check("entropy")', says="nats"))
    page.emulate_media(color_scheme="dark")
    page.wait_for_selector("body[data-jp-theme-light=false]", state="attached")
    page.wait_for_selector("#jupyterlab-splash", state="detached")
    student.photograph("hint_dark", output)

    student.run("def entropy(", NATS.replace("np.log", "np.log2"))
    student.run('check("entropy")', says="passed all")
    output = student.run("def sliding(", says="Chance of heads")
    before = output.locator("img").get_attribute("src")
    output.locator(".noUi-handle").press("ArrowLeft")
    student.expect(output.locator("img")).not_to_have_attribute("src", before)
    student.photograph("slider", output)

    student.answer(0, "Nobody saved this by hand.")
    student.photograph("progress", student.run("check_all()", says="Nobody saved this"))
    student.run("def sliding(", "def sliding(:")
    student.answer(1, "Nor this.")
    student.run("grader.export()", "import time; time.sleep(3); grader.export()")
    student.menu("File", "New Launcher")  # so another tab is in front when the export runs
    student.expect(page.get_by_text(f"Hand in {release.name}_submission.zip")).to_be_attached()
    page.get_by_role("tab", name=f"{release.name}.ipynb").click()
    output = page.locator(".jp-OutputArea", has_text="It holds")
    student.expect(output).to_contain_text("does not parse")
    page.set_viewport_size({"width": 720, "height": 1600})
    student.photograph("export_narrow", output)

    result = graded(release, folder)
    assert result.total == question(result, "entropy").score == release.points["entropy"]
    assert [*result.written.values()][:2] == ["Nobody saved this by hand.", "Nor this."]


@pytest.mark.parametrize("editor", ["lab/tree", "notebooks"])
def test_a_restart_and_a_backup_do_not_change_what_is_handed_in(
    release, folder, address, student, editor
):
    (folder / "hw.ipynb").write_bytes(saved(release.notebook()))
    (folder / "hw-Copy1.ipynb").write_bytes(saved(filled_in(release.untouched, release.right)))
    student.open(address(f"{editor}/hw.ipynb"))
    student.run("Grader(")
    student.run("grader.export()", says="It holds hw.ipynb")
    student.restart()
    student.run("def entropy(", NATS)
    student.run("Grader(")
    student.run("grader.export()", says="Your earlier zip had more")
    result = graded(release, folder)
    assert result.file.endswith("hw.ipynb") and 0 < result.total < release.full
    [earlier] = (folder / "earlier_submissions").iterdir()
    assert release.grade({0: {"a.zip": earlier.read_bytes()}})[0].total == release.full


def test_a_standalone_notebook_exports_after_it_is_renamed(release, folder, address, student):
    (alone := folder / "alone").mkdir()
    untouched = (release.folder / f"{release.name}_standalone.ipynb").read_bytes()
    (alone / "hw.ipynb").write_bytes(saved(filled_in(untouched, release.right)))
    student.open(address("lab/tree/alone/hw.ipynb"))
    page = student.page
    page.get_by_text("How to work.").last.click()
    for _ in range(2):
        student.menu("Run", "Run Selected Cell")
    student.expect(page.locator(".jp-CodeCell .jp-InputPlaceholder")).to_be_visible()
    student.expect(page.get_by_text("Ready.", exact=True)).to_be_visible()
    page.screenshot(path=SCREENSHOTS / "standalone.png")
    target = page.locator(".jp-RenderedMarkdown img").first
    student.expect(target).not_to_have_js_property("naturalWidth", 0)
    student.menu("File", "Rename Notebook…")
    page.locator(".jp-Dialog input").fill("mine.ipynb")
    page.locator(".jp-Dialog .jp-mod-accept").click()
    student.expect(page.get_by_role("tab", name="mine.ipynb")).to_be_visible()
    (alone / "hw.ipynb").write_bytes(untouched)  # the name that the kernel still goes by
    student.run("grader.export()", says="It holds mine.ipynb")
    assert graded(release, alone).total == release.full


def test_a_script_opened_as_a_notebook_is_saved_and_exported(release, folder, address, student):
    student.page.goto(address(f"lab/tree/{release.name}.py"))
    student.page.locator(".jp-Dialog .jp-mod-accept").click()  # a script names no kernel
    student.wait_for_the_kernel()
    student.run("Grader(")
    student.run("def entropy(", release.right["entropy"])
    student.run("grader.export()", says=f"It holds {release.name}.py")
    assert graded(release, folder).total == release.points["entropy"]
