import json
import zipfile

import pytest
from autograder.settings import PLUGIN, load_settings
from click.testing import CliRunner

from autograder import handout
from autograder.cli import main
from autograder.problems import Problem
from support import HALVED_GRADIENT, RIGHT, ROOT, gdlab, notebook, table, write

CONFIG = (ROOT / "otter_config.json").read_text()


def test_the_points_come_to_100_with_60_on_the_core_four(exam):
    core = ("avg_sq_loss", "partial_derivative", "gradient", "minibatches")
    assert exam.settings.possible == 100
    assert sum(sum(exam.settings.points[name].values()) for name in core) == 60


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ('"show_hidden": true', '"show_hidden": "yes"', "show_hidden"),
        ('"show_hidden"', '"points_possible"', "points_possible"),
        ('"seconds_per_call": 5', '"seconds_per_call": -1', "limits.seconds_per_call"),
        ('"memory_mb"', '"memory"', "memory"),
        ('"gradient":', '"gradients":', "points.gradients"),
        ('"mixes": 2', '"mixes": -2', "points.minibatches.mixes"),
        ('"mixes": 2', '"mixes": NaN', "points.minibatches.mixes"),
        ('"mixes": 2', '"mixes": "2"', "points.minibatches.mixes"),
        ('"mixes": 2,', "", "points.minibatches.mixes"),
        ('"mixes": 2,', '"mixes": 2, "mixes": 3,', "mixes"),
        ('"seed": 0,', '"seed": 0', "line 7"),
    ],
)
def test_a_bad_setting_is_named(old, new, named, tmp_path):
    with pytest.raises(Problem, match=named):
        load_settings(write(tmp_path, {"config.json": CONFIG.replace(old, new)}) / "config.json")


def test_settings_saved_by_notepad(tmp_path):
    write(tmp_path, {"config.json": CONFIG.replace("\n", "\r\n").encode("utf-8-sig")})
    assert load_settings(tmp_path / "config.json") == load_settings()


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
    assert [row["total_points_earned"] for row in table(tmp_path / "out/final_grades.csv")] == ["110.0", "87.0"]
    tests = json.loads((tmp_path / "out/results/hw.json").read_text())["tests"]
    assert [test["visibility"] for test in tests] == ["visible"] + ["hidden"] * 10
    assert "finite differences" not in (tmp_path / "out/feedback/hw.html").read_text()


@pytest.mark.parametrize(
    ("function", "replacement", "message"),
    [
        ("solution_notebook", lambda: notebook(gradient=HALVED_GRADIENT), "scores 87 of 100"),
        ("stub", RIGHT.get, "It scores 100"),
    ],
)
def test_a_build_whose_scores_are_off_leaves_no_zip(function, replacement, message, tmp_path, monkeypatch):
    monkeypatch.setattr(handout, function, replacement)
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
