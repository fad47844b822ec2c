"""Times each interface, and `gdlab grade` against stock `otter run` on the same cores, in one run."""

import argparse
import os
import random
import re
import shutil
import statistics
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from sample_class import sample_notebooks
from timing import BIN, CORES, otter_rate, run, seconds_for, stock_otter_rate, stock_otter_rate_on_the_class

from autograder.audit import read_answers
from autograder.building import handout
from autograder.classroom.marks.to_mark import WrittenAnswer, marking_page
from autograder.course import load_course, load_master

EXAMPLE = Path(__file__).parent.parent / "examples/classification/otter_config.json"
MASTER = Path(__file__).parent.parent / "examples/bike_hires/bike_hires.ipynb"
EXPERIMENT = "total = 0\nfor k in range(30_000_000):\n    total += k % 7"  # a few seconds


def write_class(folder: Path, notebooks: Iterable[str]) -> list[Path]:
    folder.mkdir()
    for number, text in enumerate(notebooks):
        (folder / f"sample_{number}.ipynb").write_text(text)
    return sorted(folder.iterdir())


def time_class(folder: Path, answers: list[Path], size: int) -> None:
    course, gdlab = load_course(), [BIN / "gdlab", "grade", f"class_{size}", "--out", f"out_{size}"]
    files = write_class(folder / f"class_{size}", sample_notebooks(course, list(read_answers(answers, course)), size))
    before = stock_otter_rate(folder / f"stock_{size}", 4 * CORES)
    seconds, memory = run(folder, *gdlab)
    stock = (before + stock_otter_rate(folder / f"stock_again_{size}", 4 * CORES)) / 2
    print(f"{size} submissions: {seconds:.0f} s; {memory}")
    on_the_class = stock_otter_rate_on_the_class(folder / f"stock_{size}", files[: 4 * CORES])
    for name, rate in (("a bare notebook", stock), ("the same notebooks", on_the_class)):
        print(f"    otter run on {name}: {rate:.2f} a second, so {size / seconds / rate:.1f} times as fast")
    (folder / "adjust.csv").write_text("student,question,score,reason\nsample_0.ipynb,,50,A sample")
    again, adjusted = seconds_for(folder, *gdlab), seconds_for(folder, *gdlab, "--adjust", "adjust.csv")
    print(f"    again: {again:.1f} s; with --adjust: {adjusted:.1f} s")


def time_experiments(folder: Path, size: int) -> None:
    """The class's first notebooks, each with one slow cell in its middle."""
    documents = [nbformat.read(path, 4) for path in sorted((folder / f"class_{size}").iterdir())[: 4 * CORES]]
    for document in documents:
        document.cells.insert(len(document.cells) // 2, nbformat.v4.new_code_cell(EXPERIMENT))
    files = write_class(folder / "slow", map(nbformat.writes, documents))
    alone = seconds_for(folder, sys.executable, "-c", EXPERIMENT)
    each = seconds_for(folder, BIN / "gdlab", "grade", "slow", "--out", "out_slow") * CORES / len(files)
    stock = CORES / stock_otter_rate_on_the_class(folder / f"stock_{size}", files)
    print(f"With an experiment of {alone:.1f} s: {each:.1f} s of a core for each; otter run {stock:.1f} s")


def time_example(folder: Path, size: int) -> None:
    course = load_course(EXAMPLE)
    write_class(folder / "example", sample_notebooks(course, list(read_answers([], course)), size))
    seconds, memory = run(folder, BIN / "gdlab", "grade", "example", "--out", "out_example", "--config", EXAMPLE)
    print(f"{size} submissions to the example with SciPy and a data file: {seconds:.0f} s; {memory}")


def time_master(folder: Path, master: Path, size: int) -> None:
    """Stock Otter gets the same notebooks, and a zip that `otter assign` makes of the master as it has just run."""
    course, home = load_master(master), shutil.copytree(master.parent, folder / "master")
    document = nbformat.read(master, 4)
    if "generate:" not in document.cells[0].source:
        document.cells[0].source += "\ngenerate: true\nrun_tests: false"
    NotebookClient(document, resources=dict(metadata=dict(path=home))).execute()
    nbformat.write(document, home / master.name)
    seconds_for(home, BIN / "otter", "assign", master.name, "stock", "--no-pdfs", "--no-run-tests")
    blank, worked = (
        nbformat.reads(text, 4) for text in (handout.notebook(course, {}), handout.solution_notebook(course))
    )
    for cell in worked.cells + blank.cells:  # stock Otter has no gdkit
        cell.source = re.sub(r"(?m)^.*hand_in.*$", "", cell.source)
    chance, stubs = random.Random(0), {cell.id: cell for cell in blank.cells}

    def sample() -> str:
        cells = [stubs.get(cell.id, cell) if chance.random() < 0.2 else cell for cell in worked.cells]
        return nbformat.writes(nbformat.v4.new_notebook(cells=cells, metadata=worked.metadata))

    files = write_class(home / "class", (sample() for _ in range(size)))
    seconds, memory = run(home, BIN / "gdlab", "grade", "class", "--out", "out", "--config", master)
    next(home.glob("stock/autograder/*.zip")).rename(home / "autograder.zip")
    stock = otter_rate(home, files[: 4 * CORES])
    print(f"{size} submissions to {master.name}: {seconds:.0f} s; {memory}")
    print(f"    otter run on the same notebooks: {stock:.2f} a second, so {size / seconds / stock:.1f} times as fast")


def time_marking(folder: Path, size: int = 2000) -> None:
    from playwright.sync_api import sync_playwright

    text = "Tag a bird if $p > \\frac{c}{1 + c}$, **not** at one half. " * 8
    answers = [
        WrittenAnswer(str(k), "threshold", f"{text} {k}", f"Sample {k}", [], [f"{k}.ipynb"], "", [], {}, [])
        for k in range(size)
    ]
    course, times = load_course(EXAMPLE), [time.perf_counter()]
    (folder / "marking.html").write_text(marking_page(answers, course, "gdlab grade"))
    print(f"The marking page with {size} answers: written in {time.perf_counter() - times[0]:.1f} s")
    if not (chromium := shutil.which("chromium")):
        return print("    There is no chromium to open it in.")
    with sync_playwright() as playwright:
        page, times = playwright.chromium.launch(executable_path=chromium).new_page(), [time.perf_counter()]
        page.goto((folder / "marking.html").as_uri())
        times.append(time.perf_counter())
        page.keyboard.type("1\n" * 200)
        assert page.inner_text("#progress").startswith("200 marked")
        print(f"    opened in {times[1] - times[0]:.1f} s; {(time.perf_counter() - times[1]) / 0.4:.0f} ms a key")


def time_one_file(folder: Path, size: int) -> None:
    files = [f"class_{size}/sample_{number}.ipynb" for number in range(5)]
    ours = [seconds_for(folder, BIN / "gdlab", "grade", file, "--out", f"one_{k}") for k, file in enumerate(files)]
    stock = [seconds_for(folder / f"stock_{size}", BIN / "otter", "run", "hw.ipynb") for _ in files]
    plugin = [seconds_for(folder, BIN / "otter", "run", "-a", "dist/autograder.zip", file) for file in files]
    for name, times in (("gdlab grade", ours), ("stock otter run", stock), ("otter run with gdlab", plugin)):
        print(f"One file, {name}: {statistics.median(times):.1f} s")


def seconds_of(cell: nbformat.NotebookNode) -> float:
    began, ended = (datetime.fromisoformat(cell.metadata.execution[f"iopub.status.{k}"]) for k in ("busy", "idle"))
    return (ended - began).total_seconds()


def time_set_up(folder: Path) -> None:
    document = nbformat.read(folder / "dist/gradient_descent.ipynb", 4)
    del document.cells[1:]
    NotebookClient(document).execute(env=os.environ | dict(HOME=str(folder)))
    print(f"The set-up cell, with nothing to install: {seconds_of(document.cells[0]):.1f} s")


def time_notebook(folder: Path, path: Path) -> None:
    document, start = nbformat.read(path, 4), time.perf_counter()
    nbformat.write(document, folder / "timed.ipynb")
    NotebookClient(document, allow_errors=True, resources={"metadata": {"path": folder}}).execute()
    checks: dict[bool, list[float]] = {True: [], False: []}
    for cell in document.cells:
        if cell.source.startswith("grader.check"):
            checks["✗" not in str(cell.outputs)].append(seconds_of(cell))
    slowest = [
        f"slowest {'passing' if passed else 'failing'} check {max(times):.1f} s"
        for passed, times in checks.items()
        if times
    ]
    print(f"Run All on {path.name}: {time.perf_counter() - start:.0f} s; {'; '.join(slowest)}")


def main(folder: Path, answers: list[Path], sizes: list[int]) -> None:
    os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
    first, again = (seconds_for(folder, BIN / "gdlab", "build") for _ in range(2))
    print(f"{CORES} cores. Build: {first:.1f} s at first, then {again:.1f} s")
    for size in sizes:
        time_class(folder, answers, size)
    time_experiments(folder, sizes[0])
    time_example(folder, sizes[0])
    time_master(folder, MASTER, sizes[0])
    time_marking(folder)
    time_one_file(folder, sizes[0])
    time_set_up(folder)
    zipfile.ZipFile(folder / "dist/handout.zip").extractall(folder / "student")
    time_notebook(folder / "student", folder / "dist/solution.ipynb")
    for number in (0, 1):
        time_notebook(folder / "student", folder / f"class_{sizes[0]}/sample_{number}.ipynb")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="*", default=[100, 1000])
    parser.add_argument("--answers", type=Path, nargs="*", default=[], help="labelled answers, as for `gdlab audit`")
    parser.add_argument("--master", type=Path, help="time only a class that answers this master notebook")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if options.master:
            time_master(Path(scratch), options.master.resolve(), options.sizes[0])
        else:
            main(Path(scratch), options.answers, options.sizes)
