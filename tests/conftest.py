import gc
import shutil

import pytest

from autograder.audit import Answer, grade_answer
from autograder.course import load_master
from autograder.course.settings import Limits
from autograder.grading.sandbox.client import Sandbox
from autograder.grading.scoring import grade as grade_files
from autograder.grading.upload.files import file_holding
from autograder.process import tune_this_process
from support import COURSE, course_with, gdlab
from support.masters import write_master
from support.term import Term

# Nearly every test in these starts a kernel, builds a course or grades a class.
THOROUGH_FILES = {
    "test_authoring.py",
    "test_classroom.py",
    "test_course.py",
    "test_cutting.py",
    "test_diabetes.py",
    "test_failing_closed.py",
    "test_given.py",
    "test_marks.py",
    "test_masters.py",
    "test_routes.py",
    "test_single_file.py",
    "test_stored.py",
    "test_styles.py",
}
OTHER_SUITES = ("browser", "docker", "install")


@pytest.hookimpl(tryfirst=True)  # before -m selects
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.name in THOROUGH_FILES and not any(map(item.get_closest_marker, OTHER_SUITES)):
            item.add_marker("thorough")


def pytest_collection_finish():
    """As `gdlab` does, so that the collector does not keep going through every module."""
    tune_this_process()
    gc.freeze()


@pytest.fixture(scope="session")
def course():
    return COURSE


@pytest.fixture(scope="session")
def sandbox():
    with Sandbox(Limits(), allow_unconfined=True) as opened:
        yield opened


@pytest.fixture(scope="session")
def impatient_sandbox():
    with Sandbox(Limits(seconds_per_answer=1.5, seconds_per_statement=0.6), allow_unconfined=True) as opened:
        yield opened


@pytest.fixture(scope="session")
def grade(course, sandbox, impatient_sandbox):
    """Grades an upload: one file's contents, or a dict of them by name."""

    def run(upload, course=course, patiently=False):
        files = upload if isinstance(upload, dict) else {"hw.ipynb": upload}
        held = [file_holding(name, data.encode() if isinstance(data, str) else data) for name, data in files.items()]
        return grade_files(held, course, sandbox if patiently else impatient_sandbox)

    return run


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """A folder in which `gdlab build` has run."""
    folder = tmp_path_factory.mktemp("course")
    assert gdlab("build", cwd=folder).returncode == 0
    return folder


@pytest.fixture
def no_search(monkeypatch):
    """The search for a line is slow, and changes no verdict or hint."""
    monkeypatch.setattr("gdkit.feedback.mending.search.likeliest_mend", lambda draft, tester: None)


@pytest.fixture
def page():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--enable-unsafe-swiftshader"])
        context = browser.new_context(viewport={"width": 1400, "height": 1000})
        outside = []
        context.route(
            lambda url: not url.startswith(("http://127.0.0.1", "file:", "blob:")),
            lambda route: (outside.append(route.request.url), route.abort()),
        )
        yield context.new_page()
        assert outside == []


@pytest.fixture
def master(tmp_path):
    return lambda *cells, config="": load_master(write_master(tmp_path, *cells, config=config))


@pytest.fixture
def term(tmp_path):
    return Term(tmp_path)


@pytest.fixture
def answer_to(sandbox, tmp_path):
    """Grades one answer to the question file that has this text."""

    def result(text, source, name="f"):
        course = course_with(tmp_path, {f"{name}.py": text}, questions=[f"{name}.py"])
        return grade_answer(Answer(name, False, "", None, source), course, sandbox)

    return result
