"""Gives a master's cell its two forms, for students and for the solution, and finds markers that were missed."""

import ast
import re

import nbformat
from otter.assign import solutions

from autograder.course.markdown import LOOKS_LIKE_ONE, SOLUTION, for_the_solution
from autograder.course.masters import Cell, Config
from autograder.course.masters.otters_own import without_otters_own
from gdkit.running.cells import statements_in

MARKED_LINE = re.compile(r"# ?SOLUTION")
LEFT_IN_CODE = re.compile(
    r"#\s*(BEGIN |END )?SOLUTION\b|BEGIN (HIDDEN TESTS|MARK SCHEME)"
    r"|(?<=[^\s#]) +#\s*(?i:solution( no prompt)?) *$",
    re.M,
)
NEARLY_A_MARKER = re.compile(
    r"(?im)^[ \t]*(#+[ \t]*((begin|end)[ _-]*(question|solution|tests?|prompt)( no prompt)?|assignment config)[ #]*$"
    r"""|("{2,3}|'{3}) *# *begin test config)"""
)
HIDDEN = re.compile(r"(?im)#+[ \t]*(begin )?hidden( tests?)?[ #]*$")
PLUGIN = re.compile(r"(?m)# BEGIN PLUGIN( EXPORT)? *$")


def forms_of_code(source: str, is_a_solution: bool, config: Config) -> tuple[str, str]:
    """Return a code cell as students get it, and as the solution has it.

    The solution has the students' seeds, so that it comes to what a right answer in their copy does.
    """
    lines = solutions.remove_ignored_lines(source.splitlines())
    lines = without_otters_own("\n".join(lines)).split("\n")
    if is_a_solution or config.strips_every_cell:
        lines = [line for line in lines if not line.rstrip().endswith("# SEED")]
    else:  # or hiding a marked line would take these too
        lines = [re.sub(r"\s*# SEED\s*$", "", line) for line in lines]
    return with_the_students_seed(stub_of(lines), config), with_the_students_seed("\n".join(lines), config)


def with_the_students_seed(source: str, config: Config) -> str:
    if not config.students_seed:
        return source
    one_cell = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
    return solutions.overwrite_seed_vars(one_cell, *config.students_seed).cells[0].source


def forms_of_text(source: str, is_kept_back: bool) -> tuple[str | None, str]:
    """Return a text cell as students get it, if they do, and as the solution has it."""
    text = "\n".join(solutions.remove_ignored_lines(source.splitlines()))
    return None if is_kept_back else SOLUTION.sub("\n", text), for_the_solution(text)


def what_would_leak(cell: Cell, is_in_a_question: bool, config: Config) -> str:
    """Say what students would receive in this cell that looks meant to be kept from them, if anything."""
    text = cell.for_students or ""
    if found := NEARLY_A_MARKER.search(text):
        return (
            f"`{found[0].strip()}` is not read as a marker, so students would receive it. A block's marker is the "
            "first line of a raw cell, with one `#` and a space. A marker among code is written in capitals."
        )
    if found := (LEFT_IN_CODE if cell.kind == "code" else LOOKS_LIKE_ONE).search(text):
        return (
            f"`{found[0].strip()}` looks like the mark of a solution, but students would receive it. Write "
            "`# SOLUTION` after a line of code, and put words in a solution block."
        )
    if is_in_a_question and cell.kind == "code" and HIDDEN.search(text):
        return "this looks like a hidden test, but students would receive it. Put it in the block of tests."
    if PLUGIN.search(text):
        return "`# BEGIN PLUGIN` is refused, because gdlab runs no plugin. Delete those lines."
    if gives_the_seed(text, config):
        return "students would receive the grader's seed. Give them another, with `seed: {student_value: ...}`."
    return ""


def gives_the_seed(text: str, config: Config) -> bool:
    """Say whether it sets the variable to the grader's seed, though the master does not give students that one."""
    variable, seed = config.seeding.variable, config.seeding.each_cell
    if not variable or seed is None or config.students_seed == (variable, seed):
        return False
    return bool(re.search(rf"\b{variable}\s*(:\s*int\s*)?=\s*{seed}\b", text))


def hides_nothing(cells: list[Cell]) -> bool:
    """Say whether students would get all of a solution block that holds some work."""
    if any(cell.kind != "code" and cell.for_students is None and cell.worked for cell in cells):
        return False
    code = [cell for cell in cells if cell.kind == "code"]
    given = {each.meaning for each in statements_in(("", cell.for_students or "") for cell in code)}
    worked = statements_in(("", cell.worked or "") for cell in code)
    is_all_given = all(each.meaning in given for each in worked)
    is_left_to_do = any(each.is_stub or each.holds_dots for each in worked)
    return is_all_given and not is_left_to_do and not all(each.is_import for each in worked)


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
