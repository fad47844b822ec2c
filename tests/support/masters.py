"""Writes small masters, and students' notebooks for them."""

import nbformat
from nbformat.v4 import new_code_cell, new_notebook, new_raw_cell

from autograder.building import handout
from support import write


def question(name, solution, *tests, config=""):
    """A test is its code or its cell."""
    begin = [new_raw_cell(f"# BEGIN QUESTION\nname: {name}\n{config}"), new_raw_cell("# BEGIN SOLUTION")]
    middle = [new_code_cell(solution), new_raw_cell("# END SOLUTION"), new_raw_cell("# BEGIN TESTS")]
    tests = [new_code_cell(test) if isinstance(test, str) else test for test in tests]
    return [*begin, *middle, *tests, new_raw_cell("# END TESTS"), new_raw_cell("# END QUESTION")]


def saved(code, text):
    output = nbformat.v4.new_output("execute_result", {"text/plain": text}, execution_count=1)
    return new_code_cell(code, outputs=[output])


def write_master(folder, *cells, config=""):
    document = new_notebook(cells=[new_raw_cell(f"# ASSIGNMENT CONFIG\n{config}"), *cells])
    return write(folder, {"hw.ipynb": nbformat.writes(document)}) / "hw.ipynb"


def worked(course, *changes):
    """The solution, with each pair of texts exchanged."""
    document = nbformat.reads(handout.solution_notebook(course), 4)
    for old, new in changes:
        [cell] = [cell for cell in document.cells if cell.cell_type == "code" and old in cell.source]
        cell.source = cell.source.replace(old, new)
    return nbformat.writes(document)
