import dataclasses
import json
import shlex
import shutil
import zipfile

import pytest
from click.testing import CliRunner

from autograder.building import handout, pins
from autograder.building.cutting import QuestionCode
from autograder.cli import main
from autograder.course import load_course, read_course
from autograder.course.settings import PLUGIN, Limits
from autograder.problems import Problem
from support import HALVED_GRADIENT, ROOT, course_with, gdlab, notebook, table, write, zipped
from support.masters import question, write_master

CONFIG = (ROOT / "tests/stored/settings_format_1.json").read_text()


def test_the_points_come_to_100_with_60_on_the_core_four(course):
    assert course.possible == 100
    assert sum(map(course.worth, ("avg_sq_loss", "partial_derivative", "gradient", "minibatches"))) == 60


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ('"show_hidden": true', '"show_hidden": "yes"', "show_hidden"),
        ('"show_hidden"', '"pdf"', "`pdf` is refused, because the grader makes no PDF"),
        ('"show_hidden"', '"title"', "`title` belongs in the plugin's entry"),
        ('"plugins": [', '"plugins": ["otter.plugins.builtin.RateLimiting", ', "RateLimiting` is refused, because"),
        ('"seconds_per_call": 5', '"seconds_per_call": -1', "limits.seconds_per_call"),
        ('"memory_mb"', '"memory"', "memory"),
        ('"gradient":', '"gradients":', "points.gradients"),
        ('"mixes": 2', '"mixes": -2', "points.minibatches.mixes"),
        ('"mixes": 2', '"mixes": NaN', "points.minibatches.mixes"),
        ('"mixes": 2', '"mixes": "2"', "points.minibatches.mixes"),
        ('"mixes": 2', '"mixed": 2', "points.minibatches.mixed"),
        ('"mixes": 2,', '"mixes": 2, "mixes": 3,', "mixes"),
        ('"seed": 0,', '"seed": 0', "line 7"),
        ('"seed": 0,', '"questions": ["gradeint"],', "gradeint"),
        ('"seed": 0,', '"questions": ["challenge_gradient"],', "edition"),
    ],
)
def test_a_bad_setting_is_named(old, new, named, tmp_path):
    with pytest.raises(Problem, match=named):
        load_course(write(tmp_path, {"config.json": CONFIG.replace(old, new)}) / "config.json")


def test_the_released_settings_keep_their_meaning_even_from_notepad(course, tmp_path):
    write(tmp_path, {"config.json": CONFIG.replace("\n", "\r\n").encode("utf-8-sig")})
    released = load_course(tmp_path / "config.json")
    assert released.points == course.points == json.loads(CONFIG)["plugins"][0][PLUGIN]["points"]
    assert released.limits == Limits(seconds_per_call=5, seconds_per_submission=200, memory_mb=400, file_mb=100)
    assert released.stamp == course.stamp


def test_another_zip_is_refused(tmp_path):
    with pytest.raises(Problem, match="not an autograder.zip of gdlab"):
        read_course(write(tmp_path, {"a.zip": zipped({"otter_config.json": "{}"})}) / "a.zip")


@pytest.mark.thorough
def test_sync_notices_a_test_file_that_is_left_over(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "assignment", tmp_path / "assignment")
    monkeypatch.chdir(write(tmp_path, {"assignment/tests/old.py": ""}))
    assert "old.py" in CliRunner().invoke(main, ["sync", "--check"]).output
    CliRunner().invoke(main, ["sync"])
    assert CliRunner().invoke(main, ["sync", "--check"]).exit_code == 0


def test_changed_settings_apply_without_a_rebuild(tmp_path):
    config = json.loads(CONFIG) | {"show_hidden": False}
    config["plugins"][0][PLUGIN]["points"]["gradient"]["reference"] = 13
    write(tmp_path, {"config.json": json.dumps(config), "hw.ipynb": notebook(gradient=HALVED_GRADIENT)})
    gdlab(
        "grade",
        tmp_path / "hw.ipynb",
        "--out",
        tmp_path / "out",
        "--config",
        tmp_path / "config.json",
        "--allow-unconfined",
    )
    assert [row["total_points_earned"] for row in table(tmp_path / "out/final_grades.csv")] == ["110.0", "98.5"]
    tests = json.loads((tmp_path / "out/results/hw.json").read_text())["tests"]
    assert [test["visibility"] for test in tests] == ["visible"] + ["after_published"] * 10
    assert not any("Agrees with the reference" in test["output"] for test in tests)
    assert "finite differences" not in (tmp_path / "out/feedback/hw.html").read_text()


@pytest.mark.parametrize(
    ("owner", "function", "replacement", "message"),
    [
        (handout, "solution_notebook", lambda course: notebook(gradient=HALVED_GRADIENT), "scores 93.5 of 100"),
        (QuestionCode, "stub", QuestionCode.solution, "blank notebook answers `avg_sq_loss`"),
    ],
)
@pytest.mark.thorough
def test_a_build_whose_scores_are_off_leaves_no_zip(owner, function, replacement, message, tmp_path, monkeypatch):
    monkeypatch.setattr(owner, function, replacement)
    write(tmp_path, {"autograder.zip": "from an earlier build"})
    result = CliRunner().invoke(main, ["build", "--out", str(tmp_path)])
    assert result.exit_code == 2
    assert message in result.output
    assert list(tmp_path.iterdir()) == []


def test_the_zip_meets_gradescopes_contract(built):
    archive = zipfile.ZipFile(built / "dist/autograder.zip")
    for script in ("setup.sh", "run_autograder"):
        assert archive.read(script).startswith(b"#!")
        assert b"\r" not in archive.read(script)
        assert archive.getinfo(script).external_attr >> 16 & 0o111
    assert all("==" in line for line in archive.read("requirements.txt").decode().splitlines())
    assert not any(word in archive.read("setup.sh") for word in (b"wget", b"curl", b"http", b"tex", b"chromium"))


def test_the_build_spares_a_solution_notebook_that_is_not_its_own(tmp_path):
    done = gdlab("build", "--out", write(tmp_path, {"solution.ipynb": "mine"}))
    assert (done.returncode, (tmp_path / "solution.ipynb").read_text()) == (2, "mine")


def pins_in(text):
    return dict(line.split("==") for line in text.splitlines())


def test_the_image_holds_the_version_that_the_build_checked(tmp_path, monkeypatch):
    """Pillow is among gdlab's own pins, at another version."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    course = course_with(tmp_path, questions=["gradient"], libraries=["pillow"])
    course.libraries = [dataclasses.replace(course.libraries[0], version="12.0.0")]
    monkeypatch.setattr(pins, "with_their_needs", lambda names: course.libraries)
    found = pins_in(pins.image_requirements(course))
    assert found["pillow"] == "12.0.0" and found["numpy"] == "2.3.5"
    assert "pyseccomp" in found and "appnope" not in found


def test_a_library_brings_what_it_needs_on_linux_alone():
    """Wherever it was built. Keyring needs SecretStorage on Linux, and another package on Windows."""
    found = pins_in(pins.resolved(["keyring==25.6.0"], [], ""))
    assert "secretstorage" in found and "pywin32-ctypes" not in found


def test_a_version_that_the_image_cannot_have_stops_the_build():
    with pytest.raises(Problem, match="(?s)Python 3.14 on Linux.*scipy"):
        pins.resolved(["scipy==1.11.4"], [], "")


@pytest.mark.parametrize("name", ["hw.ipynb", "week 2.md"])
def test_the_lesson_is_not_built_in_the_place_of_a_master(name, tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, {"notes.md": "Each one starts at `# BEGIN QUESTION`.", "old.ipynb": notebook()}))
    assert load_course().master is None
    if name.endswith(".md"):
        write(tmp_path, {name: "```otter\n# BEGIN QUESTION\nname: q1\n```"})
    else:
        write_master(tmp_path, *question("q1", "x = 1 # SOLUTION", "x"))
    for files in ({}, {"otter_config.json": '{"points_possible": 20}'}):
        write(tmp_path, files)
        result = CliRunner().invoke(main, ["build"])
        assert result.exit_code == 2 and f"`gdlab build {shlex.quote(name)}`" in result.output
    assert not (tmp_path / "dist").exists()
    assert load_course(tmp_path / "otter_config.json").possible == 20
