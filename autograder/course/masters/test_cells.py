"""Reads one cell in a master's block of tests."""

import ast
import re
from typing import Any

from otter.assign.tests_manager import BEGIN_TEST_CONFIG_REGEX, AssignmentTestsManager

from autograder.course.masters import Config, Test
from autograder.course.masters.cells import HIDDEN
from autograder.course.masters.keys import OF_A_TEST
from gdkit.running.cell_tests import CellTest

OTTERS_HIDDEN = re.compile(r"(?i)\s*#.*\bhidden\b")  # which it looks for on the first line alone
NEVER_CALLED = (
    "this test defines a function and never calls it, so every answer would pass. Call it on the last line, or set "
    "`tests: {ok_format: false}` in the assignment's config."
)


def read_test(number: int, cell: Any, config: Config) -> tuple[Test, list[str], list[str]]:
    """Return the test, its keys that have no effect, and what is wrong with it. `# HIDDEN` counts on any line."""
    lines = cell.source.strip("\n").splitlines()
    is_marked_hidden = bool(OTTERS_HIDDEN.match(lines[0]) or HIDDEN.search(cell.source))
    if OTTERS_HIDDEN.match(lines[0]):
        lines = lines[1:]
    keys, lines = without_its_config(lines)
    values, without_effect, faults = OF_A_TEST.sort(keys)
    if is_marked_hidden and values.get("hidden") is False:
        faults.append("this test is marked `# HIDDEN`, but sets `hidden: false`. Delete one of the two.")
    code = HIDDEN.sub("", re.sub(r"(?m) *# IGNORE *$", "", "\n".join(lines))).strip()
    to_run = CellTest(code)
    match ast.parse(code, "the test").body:
        case [ast.FunctionDef() as function, *call] if len(call) <= 1 and (config.tests_are_functions or not call):
            to_run = CellTest(str(ast.get_source_segment(code, function)), is_a_function=True)
            if not config.tests_are_functions:
                faults.append(NEVER_CALLED)
    test = Test(
        number,
        to_run,
        is_hidden=values.get("hidden", is_marked_hidden),
        points=values.get("points"),
        advice=str(values.get("failure_message", "")),
        title=str(values.get("name", "")),
        saved_output="".join(map(text_of, cell.get("outputs", []))),
    )
    return test, without_effect, faults


def without_its_config(lines: list[str]) -> tuple[dict[str, Any], list[str]]:
    """Return the keys between the lines that begin and end a test's config, and the other lines."""
    for first, line in enumerate(lines):
        if re.match(BEGIN_TEST_CONFIG_REGEX, line, re.IGNORECASE):
            keys, last = AssignmentTestsManager._parse_test_config(None, lines[first:])
            if "end" not in lines[first + (last or 0)].lower().partition("#")[2]:
                raise ValueError('end this test\'s config with the line `""" # END TEST CONFIG`.')
            return keys, lines[:first] + lines[first + (last or 0) + 1 :]
        if re.search(r"(?i)#\s*begin\s*test\s*config", line):
            raise ValueError('begin this test\'s config with the line `""" # BEGIN TEST CONFIG`.')
    return {}, lines


def text_of(output: Any) -> str:
    return output.get("text", "") or output.get("data", {}).get("text/plain", "")
