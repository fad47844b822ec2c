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
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from sample_class import sample_notebooks
from timing import (
    BIN,
    CORES,
    OTTER,
    otter_rate,
    seconds_and_memory,
    seconds_for,
    stock_otter_rate,
    stock_otter_rate_on_the_class,
)

from autograder.audit import read_answers
from autograder.building import handout
from autograder.classroom.marks.to_mark import WrittenAnswer, marking_page
from autograder.course import Course, load_course, load_master

EXAMPLE = Path(__file__).parent.parent / "examples/classification/otter_config.json"
MASTER = Path(__file__).parent.parent / "examples/bike_hires/bike_hires.ipynb"
EXPERIMENT = "total = 0\nfor k in range(30_000_000):\n    total += k % 7"  # a few seconds
GDLAB = BIN / "gdlab"
FEW = 4 * CORES  # notebooks, for what is too slow to do to a whole class
WRONG_SHARE = 0.2  # of the answers in a master's class
SLIPS = [(r"\b\d+\b(?!\.)", lambda number: str(int(number[0]) + 1)), (r" [-+] ", " * "), (r" [*/] ", " + ")]
ANSWERS_MARKED = 200


def write_class(folder: Path, notebooks: Iterable[str]) -> list[Path]:
    """Write the notebooks into a new folder, and return their paths."""
    folder.mkdir()
    for number, text in enumerate(notebooks):
        (folder / f"sample_{number}.ipynb").write_text(text)
    return sorted(folder.iterdir())


def print_against_otter(what: str, otters_rate: float, our_rate: float) -> None:
    print(f"    otter run on {what}: {otters_rate:.2f} a second, so {our_rate / otters_rate:.1f} times as fast")


def time_class(folder: Path, answer_files: list[Path], size: int) -> None:
    """Time `gdlab grade` on a class, between two timings of Otter, since a machine's speed drifts."""
    course = load_course()
    answers = list(read_answers(answer_files, course))
    files = write_class(folder / f"class_{size}", sample_notebooks(course, answers, size))
    grade = [GDLAB, "grade", f"class_{size}", "--out", f"out_{size}"]

    rate_before = stock_otter_rate(folder / f"stock_{size}", FEW)
    seconds, memory = seconds_and_memory(folder, *grade)
    rate_after = stock_otter_rate(folder / f"stock_again_{size}", FEW)
    print(f"{size} submissions: {seconds:.0f} s; {memory}")
    rate_on_the_class = stock_otter_rate_on_the_class(folder / f"stock_{size}", files[:FEW])
    print_against_otter("a bare notebook", (rate_before + rate_after) / 2, size / seconds)
    print_against_otter("the same notebooks", rate_on_the_class, size / seconds)

    (folder / "adjust.csv").write_text("student,question,score,reason\nsample_0.ipynb,,50,A sample")
    again = seconds_for(folder, *grade)
    adjusted = seconds_for(folder, *grade, "--adjust", "adjust.csv")
    print(f"    again: {again:.1f} s; with --adjust: {adjusted:.1f} s")


def time_experiments(folder: Path, size: int) -> None:
    """Time the class's first notebooks, each with one slow cell in its middle."""
    notebooks = []
    for path in sorted((folder / f"class_{size}").iterdir())[:FEW]:
        document = nbformat.read(path, 4)
        document.cells.insert(len(document.cells) // 2, nbformat.v4.new_code_cell(EXPERIMENT))
        notebooks.append(nbformat.writes(document))
    files = write_class(folder / "slow", notebooks)
    alone = seconds_for(folder, sys.executable, "-c", EXPERIMENT)
    ours = seconds_for(folder, GDLAB, "grade", "slow", "--out", "out_slow") * CORES / len(files)
    stock = CORES / stock_otter_rate_on_the_class(folder / f"stock_{size}", files)
    print(f"With an experiment of {alone:.1f} s: {ours:.1f} s of a core for each; otter run {stock:.1f} s")


def time_example(folder: Path, size: int) -> None:
    """Time a class that answers the example on classification."""
    course = load_course(EXAMPLE)
    answers = list(read_answers([], course))
    write_class(folder / "example", sample_notebooks(course, answers, size))
    seconds, memory = seconds_and_memory(folder, GDLAB, "grade", "example", "--out", "out_example", "--config", EXAMPLE)
    print(f"{size} submissions to the example with SciPy and a data file: {seconds:.0f} s; {memory}")


def time_master(folder: Path, master: Path, size: int) -> None:
    """Time a class that answers a master notebook. Stock Otter gets the same notebooks."""
    course = load_master(master)
    home = shutil.copytree(master.parent, folder / "master")
    seconds_for(home, GDLAB, "build", master.name)
    assign_with_stock_otter(home / master.name)
    files = write_class(home / "class", partly_wrong_notebooks(course, size))
    seconds, memory = seconds_and_memory(home, GDLAB, "grade", "class", "--out", "out", "-a", "dist/autograder.zip")

    stock_zip = next(home.glob("stock/autograder/*.zip"))
    stock_zip.rename(home / "autograder.zip")
    stock = otter_rate(home, files[:FEW])
    print(f"{size} submissions to {master.name}: {seconds:.0f} s; {memory}")
    print_against_otter("the same notebooks", stock, size / seconds)


def assign_with_stock_otter(master: Path) -> None:
    """Run a master in place, and let `otter assign` make its zip in stock/ beside it."""
    document = nbformat.read(master, 4)
    if "generate:" not in document.cells[0].source:
        document.cells[0].source += "\ngenerate: true\nrun_tests: false"
    NotebookClient(document, resources={"metadata": {"path": master.parent}}).execute()
    nbformat.write(document, master)
    seconds_for(master.parent, OTTER, "assign", master.name, "stock", "--no-pdfs", "--no-run-tests")


def partly_wrong_notebooks(course: Course, count: int) -> Iterator[str]:
    """Yield copies of the solution, each with a slip in some of its answers."""
    blank = nbformat.reads(handout.notebook(course, {}), 4)
    worked = nbformat.reads(handout.solution_notebook(course), 4)
    for cell in worked.cells + blank.cells:  # stock Otter has no gdkit
        cell.source = re.sub(r"(?m)^.*hand_in.*$", "", cell.source)
    stubs = {cell.id: cell for cell in blank.cells}
    chance = random.Random(0)
    for _ in range(count):
        cells = []
        for cell in worked.cells:
            if chance.random() < WRONG_SHARE:
                cells.append(with_a_slip(cell, stubs.get(cell.id, cell), chance))
            else:
                cells.append(cell)
        yield nbformat.writes(nbformat.v4.new_notebook(cells=cells, metadata=worked.metadata))


def with_a_slip(
    cell: nbformat.NotebookNode, stub: nbformat.NotebookNode, chance: random.Random
) -> nbformat.NotebookNode:
    """Change a number or an operator in a line that the stub lacks. An answer that has neither is left blank."""
    lines = cell.source.split("\n")
    slips = []
    for number, line in enumerate(lines):
        if line not in stub.source and not line.lstrip().startswith("#"):
            changed = [re.sub(pattern, replacement, line, count=1) for pattern, replacement in SLIPS]
            slips += [(number, text) for text in changed if text != line]
    if not slips:
        return stub
    number, text = chance.choice(slips)
    lines[number] = text
    return nbformat.from_dict(cell | dict(source="\n".join(lines)))


def sample_written_answer(number: int) -> WrittenAnswer:
    text = "Tag a bird if $p > \\frac{c}{1 + c}$, **not** at one half. " * 8
    return WrittenAnswer(
        student=str(number),
        question="threshold",
        text=f"{text} {number}",
        who=f"Sample {number}",
        ids=[],
        known_as=[f"{number}.ipynb"],
        old_version="",
        pictures=[],
        figures={},
        marks=[],
    )


def time_marking(folder: Path, size: int = 2000) -> None:
    """Time writing the marking page, opening it, and pressing its keys."""
    from playwright.sync_api import sync_playwright

    answers = [sample_written_answer(number) for number in range(size)]
    course = load_course(EXAMPLE)
    start = time.perf_counter()
    (folder / "marking.html").write_text(marking_page(answers, {}, course, "gdlab grade", course.stamp))
    print(f"The marking page with {size} answers: written in {time.perf_counter() - start:.1f} s")
    chromium = shutil.which("chromium")
    if not chromium:
        print("    There is no chromium to open it in.")
        return

    keys = "1\n" * ANSWERS_MARKED
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        start = time.perf_counter()
        page.goto((folder / "marking.html").as_uri())
        page.keyboard.type("Sample marker\n")
        opened = time.perf_counter()
        page.keyboard.type(keys)
        assert page.inner_text("#progress").startswith(f"{ANSWERS_MARKED} marked")
        milliseconds = 1000 * (time.perf_counter() - opened) / len(keys)
        print(f"    opened in {opened - start:.1f} s; {milliseconds:.0f} ms a key")


def time_one_file(folder: Path, size: int) -> None:
    """Time each way to grade a single file, as the median of five."""
    files = [f"class_{size}/sample_{number}.ipynb" for number in range(5)]
    ours = [seconds_for(folder, GDLAB, "grade", file, "--out", f"one_{number}") for number, file in enumerate(files)]
    stock = [seconds_for(folder / f"stock_{size}", OTTER, "run", "hw.ipynb") for _ in files]
    plugin = [seconds_for(folder, OTTER, "run", "-a", "dist/autograder.zip", file) for file in files]
    for name, times in (("gdlab grade", ours), ("stock otter run", stock), ("otter run with gdlab", plugin)):
        print(f"One file, {name}: {statistics.median(times):.1f} s")


def seconds_of(cell: nbformat.NotebookNode) -> float:
    """Return how long a cell kept the kernel busy."""
    began = datetime.fromisoformat(cell.metadata.execution["iopub.status.busy"])
    ended = datetime.fromisoformat(cell.metadata.execution["iopub.status.idle"])
    return (ended - began).total_seconds()


def time_set_up(folder: Path) -> None:
    """Time the handout's first cell."""
    document = nbformat.read(folder / "dist/gradient_descent.ipynb", 4)
    del document.cells[1:]
    NotebookClient(document).execute(env=os.environ | dict(HOME=str(folder)))
    print(f"The set-up cell, with nothing to install: {seconds_of(document.cells[0]):.1f} s")


def time_notebook(folder: Path, path: Path) -> None:
    """Time Run All on a notebook, and its slowest checks."""
    document = nbformat.read(path, 4)
    start = time.perf_counter()
    nbformat.write(document, folder / "timed.ipynb")
    NotebookClient(document, allow_errors=True, resources={"metadata": {"path": folder}}).execute()
    checks: dict[str, list[float]] = {"passing": [], "failing": []}
    for cell in document.cells:
        if cell.source.startswith("grader.check"):
            outcome = "failing" if "✗" in str(cell.outputs) else "passing"
            checks[outcome].append(seconds_of(cell))
    slowest = [f"slowest {outcome} check {max(times):.1f} s" for outcome, times in checks.items() if times]
    print(f"Run All on {path.name}: {time.perf_counter() - start:.0f} s; {'; '.join(slowest)}")


def main(folder: Path, answer_files: list[Path], sizes: list[int]) -> None:
    """Time everything. Later steps use the build and the first class that earlier ones leave in the folder."""
    os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
    first = seconds_for(folder, GDLAB, "build")
    again = seconds_for(folder, GDLAB, "build")
    print(f"{CORES} cores. Build: {first:.1f} s at first, then {again:.1f} s")
    for size in sizes:
        time_class(folder, answer_files, size)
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
