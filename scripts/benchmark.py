"""Times `gdlab grade` against stock `otter run` with 16 fixed-value tests, on the same cores, in one run."""

import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat
import numpy as np
import psutil
from autograder.handout import reference
from sample_class import write_class

import solutions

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
    """Seconds taken, and the memory of all its processes each second, with shared pages counted once."""
    start, samples = time.perf_counter(), []
    process = psutil.Popen(list(map(str, command)), cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while True:
        try:
            if process.wait(timeout=1):
                raise SystemExit(f"Failed: {command}")
            median, peak = np.percentile(samples or [0], [50, 100]) / 2**20
            return time.perf_counter() - start, f"median {median:.0f} MB, peak {peak:.0f} MB"
        except psutil.TimeoutExpired:
            samples.append(sum(map(memory_of, [process, *process.children(recursive=True)])))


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
    sources = [setup, reference("model"), *map(reference, CORE_QUESTIONS)]
    nbformat.write(nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources))), folder / "hw.ipynb")
    run(folder, BIN / "otter", "generate")
    run(folder, BIN / "otter", "run", "hw.ipynb")  # once untimed, to warm the disk cache
    assert (folder / "results.json").read_text().count('"score": 1.0') == len(CORE_QUESTIONS)
    start = time.perf_counter()
    with ThreadPoolExecutor(CORES) as pool:
        list(pool.map(lambda _: run(folder, BIN / "otter", "run", "hw.ipynb"), range(count)))
    return count / (time.perf_counter() - start)


def padded(folder: Path, source: Path, times: int) -> Path:
    """A notebook with `times` the cells, and 5 MB of saved output for each time."""
    notebook = nbformat.read(source, 4)
    picture = nbformat.v4.new_output("display_data", {"image/png": "A" * 5 * 2**20})
    notebook.cells = [*notebook.cells, nbformat.v4.new_code_cell("", outputs=[picture])] * times
    (folder / f"padded_{times}.ipynb").write_text(nbformat.v4.writes_json(notebook))
    return folder / f"padded_{times}.ipynb"


def main(folder: Path, sizes: list[int]) -> None:
    print(f"{CORES} cores")
    for size in sizes:
        paths = write_class(folder / f"class_{size}", size)
        stock = stock_otter_rate(folder / f"stock_{size}", 6 * CORES)
        seconds, memory = run(folder, BIN / "gdlab", "grade", f"class_{size}", "--out", f"out_{size}")
        rate = size / seconds
        print(f"{size} submissions: {seconds:.0f} s, {rate:.1f} a second; {memory}")
        print(f"    otter run: {stock:.2f} a second, so {rate / stock:.1f} times as fast")
    for times in (1, 10):
        copies = [padded(folder, paths[0], times).rename(folder / f"x{times}_{k}.ipynb") for k in range(20)]
        seconds, memory = run(folder, BIN / "gdlab", "grade", *copies, "--jobs", 1, "--out", f"padded_{times}")
        print(f"20 notebooks of {times} times the usual size, one job: {seconds:.1f} s; {memory}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), [int(size) for size in sys.argv[1:]] or [200, 2000])
