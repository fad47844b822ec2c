"""Runs notebooks in real kernels, by way of in_a_kernel.py."""

import json
import sys

import nbformat

from autograder.building import handout
from support import COURSE, ROOT, run

LESSON = [cell.source for cell in nbformat.reads(handout.notebook(COURSE, {}), 4).cells if cell.cell_type == "code"]
GIVEN = LESSON[:3]


def cells_of(style):
    return [*GIVEN, *style["cells"], f'grader.check("{style["question"]}")', *style.get("later", [])]


def in_kernels(*jobs):
    done = run(sys.executable, ROOT / "tests/support/in_a_kernel.py", input=json.dumps(jobs), check=True)
    return list(map(json.loads, done.stdout.splitlines()))


def checks_in_a_kernel(question, *notebooks):
    """What a check below each notebook's cells shows."""
    shown = in_kernels(*[(question, cells_of(dict(question=question, cells=each))) for each in notebooks])
    return [kernel["checks"][-1] for kernel in shown]
