"""Grades one class on idle cores, on half a CPU and beside busy processes, and compares the scores. Needs Linux.

Each notebook has a search of its own length, from 30 passes to 20 seconds, and one of its answers depends on it.
"""

import argparse
import contextlib
import hashlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sample_class import sample_notebooks

from autograder.audit import read_answers
from autograder.course import load_course

PASSES_IN_20_SECONDS = 2_000_000
GDLAB = [sys.executable, "-c", "from autograder.cli import main; main()"]
SPIN = [sys.executable, "-c", "while True: pass"]
SEARCH = """def search(scale):
    global SCALE
    for _ in range({passes}):
        np.mean(np.sin(2 * x) ** 2)
    SCALE = scale

SCALE = 0
search({scale})

def linear_gradient(x, y, params):
    return SCALE * (params[0] * x + params[1] - y) * np.array([x, 1.0])"""


def write_class(folder: Path, answer_files: list[Path], size: int) -> None:
    """Write sample notebooks with ever longer searches. One in three finds the wrong scale."""
    course = load_course()
    answers = list(read_answers(answer_files, course))
    lengths = [*np.geomspace(30, PASSES_IN_20_SECONDS / 20, size - 1), PASSES_IN_20_SECONDS]
    for number, text in enumerate(sample_notebooks(course, answers, size)):
        scale = 1 if number % 3 == 1 else 2
        document = json.loads(text)
        for cell in document["cells"]:
            if "def linear_gradient" in "".join(cell["source"]):
                cell["source"] = SEARCH.format(passes=int(lengths[number]), scale=scale)
        (folder / f"sample_{number}.ipynb").write_text(json.dumps(document))


@contextlib.contextmanager
def sharing(cores: set[int], rivals: int) -> Iterator[None]:
    """Run on these cores alone, beside busy processes.

    Each rival has a session of its own, so that the scheduler weighs it like the grader's workers.
    """
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores)
    spinning = [subprocess.Popen(SPIN, start_new_session=True) for _ in range(rivals)]
    try:
        yield
    finally:
        for process in spinning:
            process.kill()
            process.wait()
        os.sched_setaffinity(0, before)


def main(folder: Path, answer_files: list[Path], size: int) -> None:
    """Grade the class under each condition, and fail if the scores differ."""
    (folder / "class").mkdir()
    write_class(folder / "class", answer_files, size)
    all_cores = os.sched_getaffinity(0)
    one_core = {min(all_cores)}
    conditions = [("idle", all_cores, 0), ("half a CPU", one_core, 1), ("busy", all_cores, 2 * len(all_cores))]

    digests = set()
    for name, cores, rivals in conditions:
        with sharing(cores, rivals):
            start = time.perf_counter()
            command = [*GDLAB, "grade", "class", "--out", name]
            summary = subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout
        scores = (folder / name / "final_grades.csv").read_bytes()
        digest = hashlib.sha256(scores).hexdigest()[:12]
        digests.add(digest)
        print(f"{name}: {time.perf_counter() - start:.0f} s, scores {digest}. {summary.splitlines()[0]}", flush=True)
    if len(digests) > 1:
        sys.exit("The scores differ.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", type=int, nargs="?", default=100)
    parser.add_argument("--answers", type=Path, nargs="*", default=[], help="labelled answers, as for `gdlab audit`")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), options.answers, options.size)
