"""Holds what the benchmark measures with: time, memory, and the rate of stock `otter run`."""

import inspect
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat
import numpy as np
import psutil

import solutions

BIN = Path(sys.executable).parent
CORES = len(os.sched_getaffinity(0))
OTTER = BIN / "otter"
MOST_SECONDS_BETWEEN_SAMPLES = 2  # taking one costs time
FIRST_SAMPLE = 0.1
TESTS_FOR_EACH = 4
CORE_QUESTIONS = ("avg_sq_loss", "partial_derivative", "gradient", "minibatches")
DATA = "np.array([1.0, 2.0]), np.array([0.5, -1.0])"
FIXED_CALLS = {
    "avg_sq_loss": f"avg_sq_loss([{{k}}, 1], {DATA})",
    "gradient": f"gradient([{{k}}, 1], {DATA})",
    "partial_derivative": "partial_derivative(lambda a, b: a * b * b, [{k}, 2], 1, 0.1)",
    "minibatches": "[len(batch) for batch in minibatches(np.arange(9), {k})]",
}


def seconds_and_memory(folder: Path, *command: object) -> tuple[float, str]:
    """Run a command. Return the seconds that it took, and the memory of all its processes, in words."""
    start = time.perf_counter()
    arguments = [str(part) for part in command]
    process = psutil.Popen(arguments, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    samples = [memory_of(process)]
    while True:
        seconds_so_far = time.perf_counter() - start
        try:
            status = process.wait(timeout=min(FIRST_SAMPLE + seconds_so_far, MOST_SECONDS_BETWEEN_SAMPLES))
            break
        except psutil.TimeoutExpired:
            family = [process, *process.children(recursive=True)]
            samples.append(sum(memory_of(member) for member in family))
    if status:
        raise SystemExit(f"Failed: {command}")
    return time.perf_counter() - start, f"peak {max(samples) / 2**20:.0f} MB"


def seconds_for(folder: Path, *command: object) -> float:
    """Run a command, and return the seconds that it took."""
    start = time.perf_counter()
    subprocess.run([str(part) for part in command], cwd=folder, capture_output=True, check=True)
    return time.perf_counter() - start


def memory_of(process: psutil.Process) -> int:
    """Return a process's bytes of memory, so counted that a sum has each shared page once."""
    try:
        return process.memory_full_info().pss
    except psutil.Error:
        return 0


def stock_otter_rate(folder: Path, count: int) -> float:
    """Return Otter's rate in its kindest case: a notebook with four answers, and no lesson, checks or pictures."""
    (folder / "tests").mkdir(parents=True)
    for question in FIXED_CALLS:
        (folder / "tests" / f"{question}.py").write_text(fixed_value_tests(question))
    nbformat.write(bare_notebook(), folder / "hw.ipynb")
    seconds_and_memory(folder, OTTER, "generate")
    seconds_and_memory(folder, OTTER, "run", "hw.ipynb")  # once untimed, to warm the disk cache
    assert (folder / "results.json").read_text().count('"score": 1.0') == len(CORE_QUESTIONS)
    return otter_rate(folder, [folder / "hw.ipynb"] * count)


def fixed_value_tests(question: str) -> str:
    """Return an Otter test file that compares a few calls with what the reference gives."""
    lines = ["import numpy as np", "from otter.test_files import test_case", "OK_FORMAT = False"]
    lines.append(f"name = {question!r}")
    for number in range(1, TESTS_FOR_EACH + 1):
        call = FIXED_CALLS[question].format(k=number)
        result = eval(call, vars(solutions) | {"np": np})
        expected = np.asarray(result).tolist()
        lines += ["@test_case()", f"def test_{number}({question}):", f"    assert np.allclose({call}, {expected})"]
    return "\n".join(lines)


def bare_notebook() -> nbformat.NotebookNode:
    """Return a notebook that holds only the reference's answers to the core questions."""
    sources = ["from collections.abc import *\nimport numpy as np\nimport pandas as pd\nVector = list"]
    for name in ("model", *CORE_QUESTIONS):
        sources.append(inspect.getsource(getattr(solutions, name)))
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    return nbformat.v4.new_notebook(cells=cells)


def otter_rate(folder: Path, notebooks: list[Path]) -> float:
    """Return how many of these notebooks `otter run` grades in a second, on all the cores."""
    start = time.perf_counter()
    with ThreadPoolExecutor(CORES) as pool:
        runs = [pool.submit(seconds_for, folder, OTTER, "run", path) for path in notebooks]
        for run in runs:
            run.result()  # which raises if it failed
    return len(notebooks) / (time.perf_counter() - start)


def stock_otter_rate_on_the_class(folder: Path, notebooks: list[Path]) -> float:
    """Return Otter's rate with the same tests, on the class's own notebooks.

    It draws their pictures, but is spared our checks.
    """
    for path in notebooks:
        document = nbformat.read(path, 4)
        document.cells = [cell for cell in document.cells if not cell.source.startswith(("grader.check", "hand_in"))]
        nbformat.write(document, folder / path.name)
    rate = otter_rate(folder, [folder / path.name for path in notebooks])
    assert '"score": 1.0' in (folder / "results.json").read_text()
    return rate
