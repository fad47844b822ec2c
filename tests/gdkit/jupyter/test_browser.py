"""A student's walk through JupyterLab, in Chromium.

Set SCREENSHOTS to a folder to keep a picture of every figure and page.
"""

import json
import secrets
import shutil
import socket
import subprocess
import sys
import time
import zipfile

import pytest
from playwright.sync_api import expect

from autograder.building import build, handout
from autograder.building.cutting import QuestionCode
from autograder.course import load_course, load_master
from support import COURSE, HALVED_GRADIENT, RIGHT, ROOT, course_with, gdlab, keep, run, scores_in, table, write

pytestmark = pytest.mark.browser
expect.set_options(timeout=90_000)

NO_NEWS = {"@jupyterlab/apputils-extension/notification.jupyterlab-settings": '{"fetchNews": "false"}'}
DRAW_EVERY_CELL = {"@jupyterlab/notebook-extension/tracker.jupyterlab-settings": '{"windowingMode": "none"}'}


def environment(folder, *requirements):
    run(sys.executable, "-m", "venv", folder / "venv", check=True)
    run(folder / "venv/bin/pip", "install", *requirements, check=True)
    return folder / "venv/bin"


@pytest.fixture(scope="session")
def students_python(built, tmp_path_factory):
    """A new environment with the handout's requirements and nothing else."""
    folder = tmp_path_factory.mktemp("student")
    return environment(folder, "-r", zipfile.ZipFile(built / "dist/handout.zip").extract("requirements.txt", folder))


@pytest.fixture(scope="session")
def bare_server(tmp_path_factory):
    return environment(tmp_path_factory.mktemp("server"), "jupyterlab")


@pytest.fixture
def lab(students_python, tmp_path, page, request):
    """Opens a notebook in JupyterLab. A single file gets a bare server, whose kernel has the libraries."""
    token, servers = secrets.token_hex(), []
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = [f"--port={port}", "--ip=127.0.0.1", "--no-browser", "--allow-root", f"--IdentityProvider.token={token}"]
    options += [
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    options.append("--expose-app-in-browser")
    start_kernel = [str(students_python / "python"), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    kernel = json.dumps(dict(argv=start_kernel, display_name="Python 3", language="python"))

    def open_notebook(path, settings=DRAW_EVERY_CELL):
        bin = students_python if path.with_name("gdkit").exists() else request.getfixturevalue("bare_server")
        home = {f".jupyter/lab/user-settings/{name}": text for name, text in (NO_NEWS | settings).items()}
        write(tmp_path / "home", home | {"jupyter/kernels/python3/kernel.json": kernel})
        variables = dict(HOME=str(tmp_path / "home"), JUPYTER_PATH=str(tmp_path / "home/jupyter"), PATH="/usr/bin:/bin")
        servers.append(
            subprocess.Popen([bin / "jupyter-lab", *options], cwd=path.parent, env=variables, stderr=subprocess.DEVNULL)
        )
        while servers[0].poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.2)
        page.goto(f"http://127.0.0.1:{port}/lab/tree/{path.name}?token={token}")
        expect(page.get_by_text("| Idle")).to_be_visible()
        return path.parent

    yield open_notebook
    for server in servers:
        server.terminate()
        server.wait()


@pytest.fixture
def unzipped(built, tmp_path):
    zipfile.ZipFile(built / "dist/handout.zip").extractall(tmp_path / "handout")
    shutil.copy(built / "dist/solution.ipynb", tmp_path / "handout")
    return tmp_path / "handout"


@pytest.fixture(params=["handout", "single file"])
def short_lab(request, tmp_path):
    """The path of a lab with two coding questions and a written one."""
    written = {"why.md": "Why divide by n?"}
    course = course_with(tmp_path / "course", written, questions=["avg_sq_loss", "gradient", "why.md"])
    files = handout.handout_files(course)
    if request.param == "single file":
        files = {COURSE.outline.notebook: handout.single_file(course, files, {})}
    return write(tmp_path / "lab", files) / COURSE.outline.notebook


def edit_cell(page, text, new_source=None):
    cell = page.locator(".jp-CodeCell").filter(has=page.locator(".cm-content", has_text=text)).last
    cell.locator(".cm-content").click()
    if new_source:
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.insert_text(new_source)


def run_cell(page, text, new_source=None):
    edit_cell(page, text, new_source)
    page.keyboard.press("ControlOrMeta+Enter")
    return page.locator(".jp-CodeCell").filter(has=page.locator(".cm-content", has_text=text)).last


def choose(page, menu, item):
    page.get_by_role("menuitem", name=menu, exact=True).click()
    page.locator(".lm-Menu").get_by_text(item, exact=True).click()


def last_output(page):
    return page.locator(".jp-CodeCell").last.locator(".jp-OutputArea")


def save_when_asked(page):
    expect(last_output(page)).to_contain_text("Press Ctrl+S now")
    page.keyboard.press("ControlOrMeta+s")
    expect(last_output(page)).to_contain_text("Download the zip")
    return last_output(page).inner_text()


def require_the_screen_in(archive, page):
    """Every cell, as its editor holds it."""
    [name] = zipfile.ZipFile(archive).namelist()
    saved = ["".join(cell["source"]) for cell in json.loads(zipfile.ZipFile(archive).read(name))["cells"]]
    shown = page.evaluate(
        "jupyterapp.shell.currentWidget.content.widgets.map((cell) => cell.editor.state.doc.toString())"
    )
    assert saved == shown
    return "\n".join(saved)


def graded(archive, tmp_path, *options):
    gdlab("grade", archive, "--out", tmp_path / "out", "--allow-unconfined", *options)
    return {name: score for name, score in scores_in(tmp_path / f"out/results/{archive.stem}.json").items() if score}


def test_fill_fail_mend_rename_and_hand_in(lab, unzipped, page, tmp_path):
    lab(unzipped / "gradient_descent.ipynb")
    keep(page, "notebook")
    for text in ("import otter", "x, y = load_data()", "def model("):
        run_cell(page, text)
    expect(run_cell(page, 'check("gradient")')).to_contain_text("not answered yet")
    run_cell(page, "def gradient(", HALVED_GRADIENT)
    expect(run_cell(page, 'check("gradient")')).to_contain_text("Look at this line of")
    keep(page, "failure")
    run_cell(page, "def gradient(", RIGHT["gradient"])
    expect(run_cell(page, 'check("gradient")')).to_contain_text("Hidden checks")
    run_cell(page, "hand_in(grader)")
    assert "1 of the 10 questions" in save_when_asked(page)
    assert graded(unzipped / "gradient_descent_handin.zip", tmp_path) == {"gradient": 18}


def test_an_unsaved_written_answer_after_restart_and_run_all(lab, short_lab, page, tmp_path):
    folder = lab(short_lab)
    edit_cell(page, "def gradient(", RIGHT["gradient"])
    page.get_by_text("Double-click here").last.dblclick()
    page.locator(".jp-MarkdownCell .cm-content", has_text="Double-click here").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text("So that the size of the data does not matter.")
    choose(page, "Kernel", "Restart Kernel and Run All Cells…")
    page.get_by_role("button", name="Confirm Kernel Restart").click()
    expect(last_output(page)).to_contain_text("Press Ctrl+S now")
    expect(last_output(page)).to_be_in_viewport()
    keep(page, "asked_to_save")
    said = save_when_asked(page)
    keep(page, "handed_in")
    expect(page.get_by_text("There are 3 questions").last).to_be_attached()
    assert "2 of the 3 questions" in said and "for a person to mark (1): why" in said
    require_the_screen_in(archive := folder / "gradient_descent_handin.zip", page)
    assert graded(archive, tmp_path, "--config", tmp_path / "course/otter_config.json") == {"gradient": 18}
    assert table(tmp_path / "out/written_answers.csv")[0]["answer"] == "So that the size of the data does not matter."


def test_a_backup_an_edit_that_was_not_run_and_a_rename(lab, short_lab, page):
    folder = lab(short_lab)
    write(folder, {"other_lab_handin.zip": "another lab's"})
    edit_cell(page, "def gradient(", RIGHT["gradient"])
    choose(page, "Run", "Run All Cells")
    assert "Passing the public checks (1): gradient" in save_when_asked(page)
    edit_cell(page, "def gradient(", HALVED_GRADIENT)
    shutil.copy(short_lab, folder / "gradient_descent-Copy1.ipynb")
    run_cell(page, "hand_in(grader)")
    assert "Not passing yet (1): gradient" in save_when_asked(page)
    assert HALVED_GRADIENT in require_the_screen_in(folder / "gradient_descent_handin.zip", page)
    choose(page, "File", "Rename Notebook…")
    page.locator(".jp-Dialog input").fill("mine.ipynb")
    page.keyboard.press("Enter")
    expect(page.locator(".lm-TabBar-tabLabel", has_text="mine.ipynb")).to_be_visible()
    shutil.copy(folder / "gradient_descent-Copy1.ipynb", short_lab)
    run_cell(page, "def avg_sq_loss(", RIGHT["avg_sq_loss"])
    run_cell(page, "hand_in(grader)")
    assert "Upload mine_handin.zip" in save_when_asked(page)
    assert RIGHT["avg_sq_loss"] in require_the_screen_in(folder / "mine_handin.zip", page)
    assert {path.stem for path in folder.glob("*.zip")} == {
        "mine_handin",
        "gradient_descent_handin",
        "other_lab_handin",
    }


def test_another_tab_in_front_and_a_student_who_never_saves(lab, short_lab, page):
    folder = lab(short_lab)
    edit_cell(page, "def gradient(", RIGHT["gradient"])
    choose(page, "Run", "Run All Cells")
    choose(page, "File", "New Launcher")
    expect(last_output(page)).to_contain_text("Press Ctrl+S now")
    page.keyboard.press("ControlOrMeta+s")
    page.wait_for_timeout(1500)
    page.locator(".lm-TabBar-tabLabel", has_text=short_lab.name).click()
    choose(page, "Kernel", "Interrupt Kernel")
    expect(last_output(page)).to_contain_text("No zip was made")
    keep(page, "never_saved")
    assert "KeyboardInterrupt" not in last_output(page).inner_text() and not list(folder.glob("*.zip"))
    run_cell(page, "hand_in(grader)")
    save_when_asked(page)
    assert RIGHT["gradient"] in require_the_screen_in(folder / "gradient_descent_handin.zip", page)


@pytest.mark.parametrize("short_lab", ["single file"], indirect=True)
def test_the_single_files_pictures_outlast_a_second_run_and_a_reload(lab, short_lab, page):
    lab(short_lab, settings={})
    page.locator(".jp-Cell-Placeholder, .jp-CodeCell").first.locator(
        ".jp-InputPrompt, .jp-Placeholder-prompt"
    ).first.click()
    page.keyboard.press("ControlOrMeta+Enter")
    for text in ("import Checker, hand_in", "plots.data()", "plots.data()"):
        run_cell(page, text)
        expect(page.get_by_text("[*]:")).to_have_count(0)
    points = page.locator(".js-plotly-plot .scatterlayer .point")
    expect(points).to_have_count(50)
    page.keyboard.press("ControlOrMeta+s")
    expect(page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)
    page.reload()
    page.get_by_text("Here are fifty measurements").last.evaluate("(text) => text.scrollIntoView()")
    expect(points).to_have_count(50)
    keep(page, "after_a_reload")
    before = page.locator(".js-plotly-plot").get_attribute("id")
    run_cell(page, "plots.data()")
    expect(page.locator(".js-plotly-plot")).not_to_have_id(before)
    expect(points).to_have_count(50)


@pytest.mark.parametrize("kind", ["handout", "single file"])
def test_every_picture_renders_offline(kind, lab, unzipped, page, tmp_path):
    alone = write(
        tmp_path / "alone", {"solution.ipynb": handout.single_file(COURSE, handout.handout_files(COURSE), RIGHT)}
    )
    folder = lab((unzipped if kind == "handout" else alone) / "solution.ipynb")
    choose(page, "Run", "Run All Cells")
    assert "Passing the public checks (10)" in save_when_asked(page)
    if kind == "single file":
        page.reload()
    figures = page.locator(".js-plotly-plot")
    expect(figures).to_have_count(22)
    for number, figure in enumerate(figures.all()):
        figure.scroll_into_view_if_needed()
        expect(figure.locator(".gtitle")).to_be_visible()
        keep(figure, f"{kind}_figure_{number:02}")
    expect(page.locator("mjx-merror, .no-webgl")).to_have_count(0)
    secant = figures.filter(has_text="A secant closes in")
    secant.locator(".slider-rail-touch-rect").click(force=True)
    expect(secant).to_contain_text("slope 2.1")
    assert zipfile.ZipFile(next(folder.glob("*.zip"))).getinfo("solution.ipynb").file_size < 4e6


def test_the_example_on_another_subject_installs_its_library_and_brings_its_data(lab, page, tmp_path):
    course = load_course(ROOT / "examples/classification/otter_config.json")
    build(course, tmp_path / "dist")
    answers = {name: QuestionCode(question).solution() for name, question in course.questions.items()}
    answers["log_loss"] = answers["log_loss"].replace("np.mean", "np.sum")
    text = handout.single_file(course, handout.handout_files(course), answers)
    lab(write(tmp_path / "alone", {"classification.ipynb": text}) / "classification.ipynb")
    choose(page, "Run", "Run All Cells")
    assert "Passing the public checks (2): migrant_share, Classifier" in save_when_asked(page)
    expect(page.locator(".js-plotly-plot .scatterlayer .point")).to_have_count(60)
    expect(page.get_by_text("Look at this line of").first).to_be_attached()
    page.set_viewport_size({"width": 1300, "height": 4600})
    page.get_by_text("You will predict").last.evaluate("(text) => text.scrollIntoView({block: 'end'})")
    keep(page, "example")


@pytest.mark.parametrize("form", ["handout", "single file"])
def test_a_lab_that_is_one_notebook_goes_from_its_first_cell_to_the_marker(form, lab, page, tmp_path):
    course = load_master(ROOT / "examples/bike_hires/bike_hires.ipynb")
    files, name = handout.handout_files(course), course.outline.notebook
    if form == "single file":
        files = {name: handout.single_file(course, files, {})}
    folder = lab(write(tmp_path / "lab", files) / name)
    choose(page, "Run", "Run All Cells")
    save_when_asked(page)
    expect(page.get_by_text("share: not answered yet")).to_be_attached()
    run_cell(page, "share = ...", "share = 100 * hires.member.mean()")
    expect(run_cell(page, 'check("share")')).to_contain_text("A share is not a percentage.")
    run_cell(page, "shortest = ...", "shortest, longest = min(hires.km), max(hires.km)")
    expect(run_cell(page, 'check("extremes")')).to_contain_text("1 of 1 public checks passed")
    page.locator(".jp-CodeCell").nth(-2).locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text("plt.scatter(hires.km, hires.minutes);")
    page.keyboard.press("ControlOrMeta+Enter")
    expect(page.locator(".jp-RenderedImage img")).to_be_attached()
    run_cell(page, "hand_in(grader)")
    assert "Passing the public checks (1): extremes" in save_when_asked(page)
    page.set_viewport_size({"width": 1200, "height": 4200})
    page.get_by_text("Bike hires").last.evaluate("(text) => text.scrollIntoView()")
    keep(page, f"one_notebook_{form}")
    master = ROOT / "examples/bike_hires/bike_hires.ipynb"
    gdlab("grade", next(folder.glob("*.zip")), "--config", master, "--out", "out", "--allow-unconfined", cwd=tmp_path)
    assert table(tmp_path / "out/students.csv")[0]["automatic"] == "2.0"
    page.goto((tmp_path / "out/marking.html").as_uri())
    expect(page.locator("#answer")).to_contain_text("plt.scatter")
    expect(page.locator("#answer img")).not_to_have_js_property("naturalWidth", 0)


def test_the_second_lab_runs_from_the_top_as_one_file(lab, page, tmp_path):
    course = load_master(ROOT / "examples/diabetes/diabetes.ipynb")
    document = json.loads(handout.solution_notebook(course))
    alone = json.loads(handout.single_file(course, handout.handout_files(course), {}))
    start = next(k for k, cell in enumerate(document["cells"]) if "## 1. The data" in "".join(cell["source"]))
    document["cells"][:start] = [cell | dict(id=f"first-{k}") for k, cell in enumerate(alone["cells"][: start + 1])]
    lab(write(tmp_path / "alone", {"diabetes.ipynb": json.dumps(document)}) / "diabetes.ipynb")
    choose(page, "Run", "Run All Cells")
    assert "Passing the public checks (10)" in save_when_asked(page)
    expect(page.locator(".jp-RenderedImage img")).to_have_count(3)
    page.set_viewport_size({"width": 1200, "height": 9000})
    page.get_by_text("Descent on real data").last.evaluate("(text) => text.scrollIntoView()")
    keep(page, "diabetes")
