"""Every route gives the same scores."""

import json
import math
import os
import pickle
import pickletools
import shutil
import sys
import zipfile
from pathlib import Path

import pytest
from otter.grade.utils import merge_scores_to_df

from autograder.building import handout
from support import (
    BIN,
    COURSE,
    HALVED_GRADIENT,
    IMAGE,
    NAMES,
    RIGHT,
    ROOT,
    gdlab,
    needs_linux,
    notebook,
    run,
    scores_in,
    stub,
    table,
    with_first_line,
    write,
    zipped,
)

pytestmark = needs_linux

PARTLY_WRONG = handout.notebook(COURSE, RIGHT | dict(gradient=HALVED_GRADIENT, line_search=stub("line_search")))
SUBMISSIONS = {
    "filled.ipynb": handout.notebook(COURSE, RIGHT),
    "blank.ipynb": handout.notebook(COURSE, {}),
    "partly.ipynb": PARTLY_WRONG,
}
TOTALS = {"filled": 100, "blank": 0, "partly": 87.5}


def otter_run(autograder, path, bin=BIN):
    done = run(bin / "otter", "run", "-a", autograder, path, "-o", path.parent, cwd=path.parent)
    assert done.returncode == 0, done.stderr
    return path.parent / "results.json"


def unpacked(built, root, files):
    """The folder that Gradescope makes."""
    zipfile.ZipFile(built / "dist/autograder.zip").extractall(root / "source")
    write(root / "submission", files)
    return root


@pytest.mark.parametrize("stem", ["partly", "filled", "blank"])
def test_otter_run_and_gdlab_grade_agree(stem, built, tmp_path):
    path = write(tmp_path, SUBMISSIONS) / f"{stem}.ipynb"
    assert gdlab("grade", path, "--out", tmp_path / "out", "-a", built / "dist/autograder.zip").returncode == 0
    ours = json.loads((tmp_path / f"out/results/{stem}.json").read_text())
    del ours["extra_data"]
    assert json.loads(otter_run(built / "dist/autograder.zip", path).read_text()) == ours
    assert ours["score"] == TOTALS[stem]
    assert [(test["name"], test["visibility"]) for test in ours["tests"]] == [
        ("Public Tests", "visible"),
        *((name, "after_published") for name in NAMES),
    ]


class Toucher:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_otter_run_loads_nothing_that_a_student_ships(built, tmp_path):
    touch = f"open({str(tmp_path / 'marker')!r}, 'w')"
    shipped = {
        name: touch
        for name in ("numpy.py", "otter/__init__.py", "tests/gradient.py", "gdlab_grader/autograder/__init__.py")
    }
    shipped |= {
        "hw.ipynb": notebook(touch, gradient=HALVED_GRADIENT),
        ".OTTER_LOG": pickle.dumps(Toucher(tmp_path / "marker")),
    }
    results = otter_run(built / "dist/autograder.zip", write(tmp_path, {"hw.zip": zipped(shipped)}) / "hw.zip")
    assert sum(scores_in(results).values()) == 93.5
    assert not (tmp_path / "marker").exists()


def test_otter_run_grades_a_script(built, tmp_path):
    path = write(tmp_path, {"answers.py": "\n".join(RIGHT.values()).encode("utf-16")}) / "answers.py"
    assert sum(scores_in(otter_run(built / "dist/autograder.zip", path)).values()) == 100


def test_the_zip_grades_with_its_own_code_and_pickles_only_otters_classes(built, tmp_path):
    root = unpacked(built, tmp_path, {"a/hw.IPYNB": PARTLY_WRONG.encode("utf-8-sig")})
    assert run(sys.executable, root / "source/run_otter.py").returncode == 0
    assert sum(scores_in(root / "results/results.json").values()) == 87.5
    data = (root / "results/results.pkl").read_bytes()
    assert pickle.loads(data).total == 87.5
    assert not [
        word for _, word, _ in pickletools.genops(data) if str(word).startswith(("autograder", "gdkit", "numpy"))
    ]


def test_a_fault_is_never_a_zero(built, tmp_path):
    root = unpacked(built, tmp_path, {"hw.ipynb": PARTLY_WRONG})
    (root / "source/files/gdlab_grader/autograder/grading/sandbox/server.py").unlink()
    run(sys.executable, root / "source/run_otter.py")
    results = (root / "results/results.json").read_text()
    assert "not your fault" in results
    assert json.loads(results)["score"] == 0  # without one, Gradescope would show nothing
    assert "placeholder" in results
    [row] = merge_scores_to_df([pickle.loads((root / "results/results.pkl").read_bytes())])[1:].to_dict("records")
    assert math.isnan(row["total_points_earned"])


@pytest.mark.docker
def test_otter_grade_agrees(built, tmp_path):
    spy = "import os\nassert os.getuid() and not os.access('/autograder/source', os.R_OK)"
    extra = {"spy.ipynb": notebook(gradient=with_first_line("gradient", spy)), "cut.ipynb": PARTLY_WRONG[:999]}
    folder = write(tmp_path / "class", SUBMISSIONS | extra)
    done = run(
        BIN / "otter", "grade", "-n", "gdlab-test", "-a", built / "dist/autograder.zip", *IMAGE, folder, cwd=tmp_path
    )
    assert done.returncode == 0, done.stderr
    gdlab("grade", folder, "--out", tmp_path / "ours")
    theirs, ours = table(tmp_path / "final_grades.csv"), table(tmp_path / "ours/final_grades.csv")
    assert list(theirs[0]) == list(ours[0])
    assert {row["file"]: float(row["total_points_earned"]) for row in theirs[1:]} == {
        f"{stem}.ipynb": total for stem, total in (TOTALS | dict(spy=100, cut=0)).items()
    }
    assert [[float(row[name]) for name in NAMES] for row in theirs[:-1]] == [
        [float(row[name]) for name in NAMES] for row in ours[:-1]
    ]


@pytest.mark.docker
def test_gdlab_grades_in_a_container_from_a_host_that_cannot_fork(tmp_path):
    spy = "import os\nassert os.getuid() and not os.access('/autograder/host', os.R_OK)"
    newer = with_first_line("gradient", "from itertools import batched")
    files = SUBMISSIONS | {
        "spy.ipynb": notebook(gradient=with_first_line("gradient", spy)),
        "newer.ipynb": notebook(gradient=newer),
    }
    write(tmp_path / "the, class", files)
    write(tmp_path, {"adjust.csv": "student,question,score\nblank.ipynb,,3", "out/mine.txt": ""})
    if os.geteuid() == 0:
        os.chown(tmp_path / "out", 1234, 1234)
    start = "import os, sys; del os.fork; sys.modules.update(resource=None, fcntl=None); "
    start += "from autograder.cli import main; main()"
    options = ["the, class", "--out", "out", "--adjust", "adjust.csv"]
    refused = run(sys.executable, "-c", start, "grade", *options, cwd=tmp_path)
    assert refused.returncode == 2 and "--docker" in refused.stderr
    done = run(sys.executable, "-c", start, "grade", *options, "--docker", *IMAGE, cwd=tmp_path)
    assert done.returncode == 0 and done.stdout.endswith("Open out/report.html\n"), done.stderr
    totals = {row["file"][:-6]: float(row["total_points_earned"]) for row in table(tmp_path / "out/students.csv")}
    assert totals == TOTALS | dict(spy=100, newer=100, blank=3)
    assert {path.stat().st_uid for path in tmp_path.glob("out/*/*")} == {(tmp_path / "out").stat().st_uid}
    write(tmp_path, {"late/last.ipynb": notebook()})
    for new in (["late"], []):
        assert gdlab("grade", *new, "--out", "out", "--docker", *IMAGE, cwd=tmp_path).returncode == 0
    again = {row["file"][:-6]: float(row["total_points_earned"]) for row in table(tmp_path / "out/students.csv")}
    assert again == totals | dict(last=100)


@pytest.mark.install
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_outside_the_checkout(source, tmp_path):
    run(sys.executable, "-m", "venv", tmp_path / "venv", check=True)
    bin, target = tmp_path / "venv/bin", f"git+file://{ROOT}"
    if source == "wheel":
        run(bin / "pip", "wheel", "--no-deps", ROOT, "-w", tmp_path, check=True)
        [target] = tmp_path.glob("*.whl")
    run(bin / "pip", "install", "--no-compile", target, check=True)
    [package] = tmp_path.glob("venv/lib/*/site-packages/solutions")
    spy = f"open({str(package / 'lesson.md')!r})"
    write(tmp_path / "class", SUBMISSIONS | {"spy.ipynb": notebook(gradient=with_first_line("gradient", spy))})
    run(bin / "gdlab", "build", cwd=tmp_path, check=True)
    run(bin / "gdlab", "grade", "class", "--out", "out", cwd=tmp_path, check=True)
    run(
        bin / "gdlab",
        "audit",
        write(tmp_path, {"gradient.txt": f"# %% right: ours\n{RIGHT['gradient']}"}) / "gradient.txt",
        cwd=tmp_path,
        check=True,
    )
    assert {path.stem: sum(scores_in(path).values()) for path in tmp_path.glob("out/results/*")} == TOTALS | dict(
        spy=91
    )
    assert (
        sum(scores_in(otter_run(tmp_path / "dist/autograder.zip", tmp_path / "class/partly.ipynb", bin)).values())
        == 87.5
    )
    shutil.rmtree(tmp_path / "venv")
