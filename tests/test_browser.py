"""A student's walk through JupyterLab, and the instructor's report, in Chromium.

Set SCREENSHOTS to a folder to keep a picture of every figure and page.
"""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from support import HALVED_GRADIENT, RIGHT, ROOT, gdlab, run, scores_in, write

pytestmark = pytest.mark.browser
expect.set_options(timeout=90_000)

# Draw every cell, not only those on screen, and offer no news.
LAB_SETTINGS = {
    "@jupyterlab/notebook-extension/tracker.jupyterlab-settings": '{"windowingMode": "none"}',
    "@jupyterlab/apputils-extension/notification.jupyterlab-settings": '{"fetchNews": "false"}',
}


@pytest.fixture
def page():
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--enable-unsafe-swiftshader"])
        context = browser.new_context(viewport={"width": 1400, "height": 1000})
        outside = []
        context.route(
            lambda url: not url.startswith(("http://127.0.0.1", "file:")),
            lambda route: (outside.append(route.request.url), route.abort()),
        )
        yield context.new_page()
        assert outside == []


@pytest.fixture(scope="module")
def students_python(built, tmp_path_factory):
    """A new environment with the handout's requirements and nothing else."""
    folder = tmp_path_factory.mktemp("student")
    zipfile.ZipFile(built / "dist/handout.zip").extract("requirements.txt", folder)
    run(sys.executable, "-m", "venv", folder / "venv", check=True)
    run(folder / "venv/bin/pip", "install", "-r", folder / "requirements.txt", check=True)
    return folder / "venv/bin"


@pytest.fixture
def lab(built, students_python, tmp_path, page):
    """Opens a notebook of the unzipped handout."""
    folder, token = tmp_path / "handout", secrets.token_hex()
    zipfile.ZipFile(built / "dist/handout.zip").extractall(folder)
    shutil.copy(built / "dist/solution.ipynb", folder)
    write(folder, {"alone/gradient_descent.ipynb": (built / "dist/gradient_descent.ipynb").read_bytes()})
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    home = write(tmp_path / "home", {f".jupyter/lab/user-settings/{name}": text for name, text in LAB_SETTINGS.items()})
    options = [f"--port={port}", "--ip=127.0.0.1", "--no-browser", "--allow-root", f"--IdentityProvider.token={token}"]
    options += [
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    environment = dict(HOME=str(home), PATH=f"{students_python}:/usr/bin:/bin")
    server = subprocess.Popen(
        [students_python / "jupyter-lab", *options], cwd=folder, env=environment, stderr=subprocess.DEVNULL
    )

    def open_notebook(name):
        while server.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.2)
        page.goto(f"http://127.0.0.1:{port}/lab/tree/{name}?token={token}")
        expect(page.get_by_text("| Idle")).to_be_visible()
        return folder

    yield open_notebook
    server.terminate()
    server.wait()


def keep(element, name, **options):
    if folder := os.environ.get("SCREENSHOTS"):
        element.screenshot(path=Path(folder, f"{name}.png"), **options)


def run_cell(page, text, new_source=None):
    cell = page.locator(".jp-CodeCell").filter(has=page.locator(".cm-content", has_text=text)).first
    cell.locator(".cm-content").click()
    if new_source:
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.insert_text(new_source)
    page.keyboard.press("ControlOrMeta+Enter")
    return cell


def test_fill_fail_mend_export_and_grade(lab, page, tmp_path):
    folder = lab("gradient_descent.ipynb")
    keep(page, "notebook")
    for text in ("import otter", "x, y = load_data()", "def model("):
        run_cell(page, text)
    expect(run_cell(page, 'check("gradient")')).to_contain_text("not answered yet")
    run_cell(page, "def gradient(", HALVED_GRADIENT)
    expect(run_cell(page, 'check("gradient")')).to_contain_text("Look at gradient, line")
    keep(page, "failure")
    run_cell(page, "def gradient(", RIGHT["gradient"])
    expect(run_cell(page, 'check("gradient")')).to_contain_text("Hidden checks")
    blank = (folder / "gradient_descent.ipynb").read_bytes()
    choose(page, "File", "Rename Notebook…")
    page.locator(".jp-Dialog input").fill("mine.ipynb")
    page.keyboard.press("Enter")
    expect(page.locator(".lm-TabBar-tabLabel", has_text="mine.ipynb")).to_be_visible()
    (folder / "gradient_descent.ipynb").write_bytes(blank)
    expect(run_cell(page, "hand_in(grader)")).to_contain_text("holds mine.ipynb, which answers 1 of 10")
    keep(page, "export")
    assert earned_by_the_zip(folder, tmp_path) == {"gradient": 18}


def earned_by_the_zip(folder, tmp_path):
    [upload] = folder.glob("*.zip")
    gdlab("grade", upload, "--out", tmp_path / "out", "--allow-unconfined")
    return {name: score for name, score in scores_in(tmp_path / f"out/results/{upload.stem}.json").items() if score}


def choose(page, menu, item):
    page.get_by_role("menuitem", name=menu, exact=True).click()
    page.locator(".lm-Menu").get_by_text(item, exact=True).click()


def test_run_all_with_unsaved_edits_and_another_tab_in_front(lab, page, tmp_path):
    folder = lab("gradient_descent.ipynb")
    run_cell(page, "def line_search(", RIGHT["line_search"] + "\nimport time; time.sleep(3)")
    choose(page, "Run", "Run All Cells")
    choose(page, "File", "New Launcher")
    expect(page.get_by_text("has been exported")).to_be_attached()
    assert earned_by_the_zip(folder, tmp_path) == {"line_search": 6}


def test_the_single_file_in_jupyterlab(lab, page):
    lab("alone/gradient_descent.ipynb")
    choose(page, "Run", "Run All Cells")
    expect(page.get_by_text("No zip was made")).to_be_attached()
    expect(page.locator(".js-plotly-plot")).to_have_count(1)
    page.get_by_text("Ready.", exact=True).scroll_into_view_if_needed()
    keep(page, "single_file")


def test_every_picture_renders_offline(lab, page):
    folder = lab("solution.ipynb")
    choose(page, "Run", "Run All Cells")
    expect(page.get_by_text("has been exported")).to_be_attached()
    figures = page.locator(".js-plotly-plot")
    expect(figures).to_have_count(22)
    for number, figure in enumerate(figures.all()):
        figure.scroll_into_view_if_needed()
        expect(figure.locator(".gtitle")).to_be_visible()
        keep(figure, f"figure_{number:02}")
    expect(page.locator("mjx-merror, .no-webgl")).to_have_count(0)
    secant = figures.filter(has_text="A secant closes in")
    secant.locator(".slider-rail-touch-rect").click(force=True)
    expect(secant).to_contain_text("slope 2.1")
    assert zipfile.ZipFile(next(folder.glob("*.zip"))).getinfo("solution.ipynb").file_size < 3e6


def test_the_class_report(page, tmp_path):
    run(sys.executable, ROOT / "scripts/sample_class.py", tmp_path, 40, check=True)
    write(tmp_path / "submissions", {"<img src=x onerror=alert(1)>.pdf": "%PDF"})
    options = ["--canvas", "gradebook.csv", "--adjust", "marks.csv", "--allow-unconfined"]
    gdlab("grade", "submissions", "--out", "out", *options, cwd=tmp_path)
    page.goto((tmp_path / "out/report.html").as_uri())
    expect(page.get_by_role("link", name="<img src=x onerror=alert(1)>.pdf").first).to_be_visible()
    keep(page, "report", full_page=True)
    rows = page.locator("#roster tbody tr:visible")
    for _ in range(2):
        page.get_by_role("button", name="Total").click()
    totals = [float(text.rstrip("*")) for text in rows.locator("td:nth-child(3)").all_inner_texts()]
    assert len(totals) == 41 and totals == sorted(totals, reverse=True)
    page.get_by_label("Search the students").fill("SAMPLE01")
    expect(rows).to_have_count(1)
    rows.get_by_role("link").click()
    expect(page.get_by_text("a sample of a score changed by hand")).to_be_visible()
    keep(page, "feedback", full_page=True)
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    keep(page, "phone", full_page=True)
