"""What the benchmark measures with: time, memory, and the rate of stock `otter run`."""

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
