"""Times each interface, and `gdlab grade` against stock `otter run` on the same cores, in one run."""

import argparse
import inspect
import os
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from pathlib import Path

import nbformat
import numpy as np
import psutil
from nbclient import NotebookClient
from sample_class import sample_notebooks

import solutions
from autograder.audit import read_answers
from autograder.course import load_course

BIN = Path(sys.executable).parent
CORES = len(os.sched_getaffinity(0))
CORE_QUESTIONS = ("avg_sq_loss", "partial_derivative", "gradient", "minibatches")
DATA = "np.array([1.0, 2.0]), np.array([0.5, -1.0])"
FIXED_CALLS = {
    "avg_sq_loss": f"avg_sq_loss([{{k}}, 1], {DATA})",
    "gradient": f"gradient([{{k}}, 1], {DATA})",
    "partial_derivative": "partial_derivative(lambda a, b: a * b * b, [{k}, 2], 1, 0.1)",
    "minibatches": "[len(batch) for batch in minibatches(np.arange(9), {k})]",
}


def run(folder: Path, *command: object) -> tuple[float, str]:
    """Seconds taken, and the memory of all its processes every two seconds, with shared pages counted once."""
    start, samples = time.perf_counter(), []
    process = psutil.Popen(list(map(str, command)), cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while True:
        try:
            if process.wait(timeout=2):
                raise SystemExit(f"Failed: {command}")
            median, peak = np.percentile(samples or [0], [50, 100]) / 2**20
            return time.perf_counter() - start, f"median {median:.0f} MB, peak {peak:.0f} MB"
        except psutil.TimeoutExpired:
            samples.append(sum(map(memory_of, [process, *process.children(recursive=True)])))


def seconds_for(folder: Path, *command: object) -> float:
    start = time.perf_counter()
    subprocess.run(list(map(str, command)), cwd=folder, capture_output=True, check=True)
    return time.perf_counter() - start


def memory_of(process: psutil.Process) -> int:
    try:
        return process.memory_full_info().pss
    except psutil.Error:
        return 0


def stock_otter_rate(folder: Path, count: int) -> float:
    """The kindest case for Otter: the notebook holds four answers, and no lesson, checks or pictures."""
    (folder / "tests").mkdir(parents=True)
    for name, template in FIXED_CALLS.items():
        lines = [
            "import numpy as np",
            "from otter.test_files import test_case",
            "OK_FORMAT = False",
            f"name = {name!r}",
        ]
        for k in range(1, 5):
            call = template.format(k=k)
            expected = np.asarray(eval(call, vars(solutions) | {"np": np})).tolist()
            lines += ["@test_case()", f"def test_{k}({name}):", f"    assert np.allclose({call}, {expected})"]
        (folder / "tests" / f"{name}.py").write_text("\n".join(lines))
    setup = "from collections.abc import *\nimport numpy as np\nimport pandas as pd\nVector = list"
    sources = [setup, *(inspect.getsource(getattr(solutions, name)) for name in ("model", *CORE_QUESTIONS))]
    nbformat.write(nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources))), folder / "hw.ipynb")
    run(folder, BIN / "otter", "generate")
    run(folder, BIN / "otter", "run", "hw.ipynb")  # once untimed, to warm the disk cache
    assert (folder / "results.json").read_text().count('"score": 1.0') == len(CORE_QUESTIONS)
    return otter_rate(folder, [folder / "hw.ipynb"] * count)


def otter_rate(folder: Path, notebooks: list[Path]) -> float:
    start = time.perf_counter()
    with ThreadPoolExecutor(CORES) as pool:
        list(pool.map(lambda path: seconds_for(folder, BIN / "otter", "run", path), notebooks))
    return len(notebooks) / (time.perf_counter() - start)


def stock_otter_rate_on_the_class(folder: Path, notebooks: list[Path]) -> float:
    """The same tests, on the class's own notebooks. Otter draws their pictures, but is spared our checks."""
    for path in notebooks:
        document = nbformat.read(path, 4)
        document.cells = [cell for cell in document.cells if not cell.source.startswith(("grader.check", "hand_in"))]
        nbformat.write(document, folder / path.name)
    rate = otter_rate(folder, [folder / path.name for path in notebooks])
    assert '"score": 1.0' in (folder / "results.json").read_text()
    return rate


def time_class(folder: Path, answers: list[Path], size: int) -> None:
    course, gdlab = load_course(), [BIN / "gdlab", "grade", f"class_{size}", "--out", f"out_{size}"]
    (folder / f"class_{size}").mkdir()
    for number, text in enumerate(sample_notebooks(course, list(read_answers(answers, course)), size)):
        (folder / f"class_{size}/sample_{number}.ipynb").write_text(text)
    before = stock_otter_rate(folder / f"stock_{size}", 4 * CORES)
    seconds, memory = run(folder, *gdlab)
    stock = (before + stock_otter_rate(folder / f"stock_again_{size}", 4 * CORES)) / 2
    print(f"{size} submissions: {seconds:.0f} s; {memory}")
    some = sorted((folder / f"class_{size}").iterdir())[: 4 * CORES]
    on_the_class = stock_otter_rate_on_the_class(folder / f"stock_{size}", some)
    for name, rate in (("a bare notebook", stock), ("the same notebooks", on_the_class)):
        print(f"    otter run on {name}: {rate:.2f} a second, so {size / seconds / rate:.1f} times as fast")
    (folder / "adjust.csv").write_text("student,question,score,reason\nsample_0.ipynb,,50,A sample")
    again, adjusted = seconds_for(folder, *gdlab), seconds_for(folder, *gdlab, "--adjust", "adjust.csv")
    print(f"    again: {again:.1f} s; with --adjust: {adjusted:.1f} s")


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
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), options.answers, options.sizes)
