"""Proves a master: its solution must pass every check in a real kernel, and every test on the grader."""

import base64
import os
import pickle
import tempfile
from functools import partial
from pathlib import Path
from typing import NamedTuple

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import DeadKernelError
from nbformat.v4 import new_code_cell

from autograder.course import Course
from autograder.course.masters import Fault
from autograder.course.masters.questions import MastersQuestion
from autograder.course.storing import cached, code_digest, digest_of
from autograder.grading.report import Report
from autograder.grading.upload.files import file_holding
from autograder.grading.upload.notebooks import read_notebook
from autograder.grading.written import written_results
from autograder.output import write_whole
from autograder.problems import Problem
from gdkit.feedback.record import Feedback, example_text
from gdkit.running.cells import is_ignored

# Chance is fixed, so that a build always ends the same way, but differs from the grader's.
FIRST_CELL = "from gdkit.running.seeds import seed_everything; seed_everything(2); del seed_everything"
LAST_CELL = (
    "import pathlib, pickle, gdkit.jupyter.live as live; pathlib.Path({!r}).write_bytes(pickle.dumps(live.LATEST))"
)
VARIABLES = dict(PYTHONHASHSEED="2", PIP_NO_INDEX="1")  # a cell must not install anything beside gdlab
TIMES_THE_LIMIT = 3  # for a cell, which here also draws its pictures
FOR_STUDENTS = (
    "the solution fails this test as students run it: in a kernel, with no hidden test before it. Hide it, or test "
    "what does not depend on those, on chance or on a set's order."
)
ON_THE_GRADER = "the solution fails this test on the grader, which confines it. Test what does not need this machine."


class KernelRun(NamedTuple):
    checks: dict[str, Feedback]  # what each check cell showed
    notebook: bytes  # with its outputs


def solution_in_a_kernel(solution: str, handout: dict[str, bytes], course: Course) -> KernelRun:
    """Run the solution in the handout's folder."""
    seconds = TIMES_THE_LIMIT * course.limits.seconds_per_statement
    return cached(
        digest_of(code_digest(), solution, handout, seconds), partial(run_in_a_kernel, solution, handout, seconds)
    )


def run_in_a_kernel(solution: str, handout: dict[str, bytes], seconds: float) -> KernelRun:
    with tempfile.TemporaryDirectory(prefix="gdlab-kernel-") as parent:
        folder, results = Path(parent, "handout"), Path(parent, "results.pickle")
        for name, contents in handout.items():
            write_whole(folder / name, contents)
        document = nbformat.reads(solution, 4)
        cells = [cell for cell in document.cells if not is_ignored(cell.metadata)]
        document.cells = [new_code_cell(FIRST_CELL), *cells, new_code_cell(LAST_CELL.format(str(results)))]
        # With no folders of kernels to look in, the kernel is this very Python.
        manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
        manager.transport, manager.ip = "ipc", str(Path(parent, "kernel"))
        client = NotebookClient(document, manager, timeout=round(seconds), interrupt_on_timeout=True, allow_errors=True)
        try:
            with open(os.devnull, "w") as nowhere:
                client.execute(cwd=folder, env=os.environ | VARIABLES, stdout=nowhere, stderr=nowhere, cleanup_kc=True)
        except DeadKernelError:
            raise Problem("The kernel died while it ran the solution. Run the master in Jupyter to see why.") from None
        return KernelRun(pickle.loads(results.read_bytes()), nbformat.writes(document).encode())


def figures_in(run: KernelRun, course: Course) -> dict[str, list[str]]:
    """Return the figures that the solution drew for each written question, found as a student's are."""
    figures = {}
    for result in written_results([read_notebook(file_holding("solution.ipynb", run.notebook))], course):
        pictures = [data for name, data in result.pictures.items() if name.endswith(".png")]
        figures[result.name] = [base64.b64encode(data).decode() for data in pictures]
    return figures


def faults_in(course: Course, in_a_kernel: dict[str, Feedback], graded: Report) -> list[Fault]:
    """Return a fault for each test that the solution fails, unless one is known there already."""
    found: dict[int, Fault] = {}
    for result in graded.questions:
        question = course.questions.get(result.name)
        if isinstance(question, MastersQuestion):
            live = in_a_kernel.get(result.name) or Feedback(result.name, "its check did not run.")
            for feedback, advice in (
                (live, FOR_STUDENTS),
                (result.public, FOR_STUDENTS),
                (result.final, ON_THE_GRADER),
            ):
                for fault in failures_in(feedback, question, advice):
                    found.setdefault(fault.cell, fault)
    return [fault for fault in found.values() if not follows_from_a_known_fault(fault, course)]


def failures_in(feedback: Feedback, question: MastersQuestion, advice: str) -> list[Fault]:
    if not feedback.ran:
        first = min(test.number for test in question.tests.values())
        return [Fault(first, f"on the solution, the check of {question.name} says: {feedback.headline}")]
    failed = [verdict for verdict in feedback.verdicts if not verdict.passed and not verdict.note]
    examples = [
        "".join(f"\n    {line}" for line in example_text(each.example).split("\n")) for each in feedback.failures
    ]
    return [Fault(question.tests[verdict.name].number, advice + example) for verdict, example in zip(failed, examples)]


def follows_from_a_known_fault(fault: Fault, course: Course) -> bool:
    """Say whether its question has a fault already, in that test or outside its tests."""
    assert course.master
    known = {each.cell for each in course.faults}
    for block in course.master.own_questions:
        if fault.cell in (block.number, *(test.number for test in block.tests)):
            return not known.isdisjoint([fault.cell, *(cell.number for cell in block.cells)])
    return False
