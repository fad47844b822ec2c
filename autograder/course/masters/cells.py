"""Reads one cell of a master: a test, or a cell that has a form for students and one for the solution."""

import ast
import re
from typing import Any

import nbformat
from otter.assign import solutions
from otter.assign.tests_manager import AssignmentTestsManager

from autograder.course.markdown import LOOKS_LIKE_ONE, SOLUTION, for_the_solution
from autograder.course.masters import CellTest
from gdkit.running.cells import statements_in

OTTERS_OWN_LINE = re.compile(r"import otter\s*$|grader *= *otter\.Notebook\(.*\)\s*$|grader\.export\(.*\)\s*$")
LEFT_MARKER = re.compile(
    r"#\s*(BEGIN |END )?SOLUTION\b|BEGIN (HIDDEN TESTS|MARK SCHEME)"
    r"|(?<=[^\s#]) +#\s*(?i:solution) *$",
    re.M,
)
MARKED_LINE = re.compile(r"# ?SOLUTION")


def forms_of_code(source: str, students_seed: tuple[str, int] | None) -> tuple[str, str]:
    """Return a code cell as students get it, and as the solution has it."""
    lines = solutions.remove_ignored_lines(source.splitlines())
    lines = [line for line in lines if not OTTERS_OWN_LINE.match(line) and not line.rstrip().endswith("# SEED")]
    stub = stub_of(lines)
    if students_seed:
        one_cell = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(stub)])
        stub = solutions.overwrite_seed_vars(one_cell, *students_seed).cells[0].source
    require_no(LEFT_MARKER, stub)
    return stub, "\n".join(lines)


def forms_of_text(source: str, is_a_solution: bool) -> tuple[str | None, str]:
    """Return a text cell as students get it, if they do, and as the solution has it."""
    text = "\n".join(solutions.remove_ignored_lines(source.splitlines()))
    if is_a_solution:
        return None, for_the_solution(text)
    for_students = SOLUTION.sub("\n", text)
    require_no(LOOKS_LIKE_ONE, for_students)
    return for_students, for_the_solution(text)


def require_no(marker: re.Pattern[str], for_students: str) -> None:
    if left := marker.search(for_students):
        raise ValueError(f"`{left[0].strip()}` looks like the mark of a solution, but students would receive it.")


def stub_of(lines: list[str]) -> str:
    """Hide the solution. Otter hides only a marked line, so where that leaves half of a statement, all of it goes."""
    stub = "\n".join(solutions.replace_solutions(lines, "python"))
    if not any(statement.syntax_error for statement in statements_in([("", stub)])):
        return stub
    lines = list(lines)
    for node in sorted(simple_statements_in("\n".join(lines)), key=lambda node: -node.lineno):
        span = slice(node.lineno - 1, node.end_lineno)
        if len(lines[span]) > 1 and any(MARKED_LINE.search(line) for line in lines[span]):
            first_line = lines[span][0].partition("#")[0]
            lines[span] = [f"{first_line} # SOLUTION"]
    return "\n".join(solutions.replace_solutions(lines, "python"))


def simple_statements_in(source: str) -> list[ast.stmt]:
    """Return the statements at any depth that hold no others."""
    nodes = [node for statement in statements_in([("", source)]) for node in statement.walk()]
    return [node for node in nodes if isinstance(node, ast.stmt) and not hasattr(node, "body")]


def read_test(number: int, source: str, is_called_by_otter: bool) -> tuple[CellTest, dict[str, Any]]:
    """Return the test, and those of its settings that gdlab has no use for.

    Without its OK format, Otter calls a test function itself, whatever call the cell holds.
    """
    lines = source.splitlines()
    is_hidden = bool(re.match(r"(?i)\s*#.*\bhidden\b", lines[0]))
    config, last_of_config = AssignmentTestsManager._parse_test_config(None, lines)
    if last_of_config is not None:
        lines = lines[last_of_config + 1 :]
    elif is_hidden:
        lines = lines[1:]
    code = re.sub(r"(?m) *# IGNORE *$", "", "\n".join(lines)).strip()
    is_a_function = False
    match ast.parse(code, "the test").body:
        case [ast.FunctionDef() as function, *call] if function.name.startswith("test"):
            is_a_function = True
            if is_called_by_otter or not call:
                code = f"{ast.get_source_segment(code, function)}\n\n{call_of(function)}"
    test = CellTest(
        number,
        code,
        is_hidden=bool(config.pop("hidden", is_hidden)),
        points=config.pop("points", None),
        advice=str(config.pop("failure_message", None) or ""),
        is_a_function=is_a_function,
        title=str(config.pop("name", None) or ""),
    )
    return test, config


def call_of(test: ast.FunctionDef) -> str:
    """Return a call as Otter makes it: with the notebook's names for the parameters, and all of them for `env`."""
    arguments = ["globals()" if parameter.arg == "env" else parameter.arg for parameter in test.args.args]
    return f"{test.name}({', '.join(arguments)})"
