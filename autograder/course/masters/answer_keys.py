"""Makes a test's case from what it came to on the solution, and says if that is no sound answer key."""

import ast
from dataclasses import replace
from typing import Any

from autograder.course.masters import Test
from gdkit.judging.cases import Case
from gdkit.judging.questions import TOLERANCE_OF_A_TEST
from gdkit.running.outcomes import Outcome
from gdkit.values.by_text import AN_ADDRESS
from gdkit.values.comparing import NUMBERS
from gdkit.values.packing import Text, parts_of, unpacked

GIVES_FALSE = (
    "this test gives False on the solution, so only a wrong answer would pass. Mend the solution or the test. "
    "If False is meant, write `not ...`, or run the cell and save the master."
)
IS_TINY = (
    f"every number that this test gives is below {TOLERANCE_OF_A_TEST.noise:g}. If that is rounding noise, round it. "
    "If it is meant, scale it up, as in `h * 1e34`."
)


def case_from(test: Test, outcome: Outcome, origins: dict[str, str]) -> Case:
    """A stray print is ignored where the solution prints nothing, and an assert or a value other than None decides."""
    value = unpacked(outcome.value)
    ignores_stray_prints = not outcome.printed and (value is not None or asserts(test.to_run.code))
    of_libraries = tuple((name, origin) for name, origin in origins.items() if origin)
    to_run = replace(test.to_run, ignores_stray_prints=ignores_stray_prints, origins=of_libraries)
    return Case(dict(test=to_run), value, is_solved=True, printed=outcome.printed)


def asserts(code: str) -> bool:
    """Say whether it holds an `assert`, or a call such as `np.testing.assert_allclose`."""
    for node in ast.walk(ast.parse(code)):
        match node:
            case ast.Assert():
                return True
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name)) if name.startswith("assert"):
                return True
    return False


def why_unsound(test: Test, outcome: Outcome) -> str:
    value = unpacked(outcome.value)
    parts = list(parts_of(value))
    if gives_false(value, outcome.printed, test.saved_output):
        return GIVES_FALSE
    for text in (*(part.text for part in parts if isinstance(part, Text)), *outcome.printed.splitlines()):
        if AN_ADDRESS in text:
            advice = "Test what it holds, as with `list(...)`, or assign it to `_`."
            return f"this test gives `{text[:80]}`, which says nothing of whether it is right. {advice}"
    sizes = [abs(part) for part in parts if type(part) in NUMBERS and part == part]
    return IS_TINY if 0 < max(sizes, default=0) < TOLERANCE_OF_A_TEST.noise else ""


def gives_false(value: Any, printed: str, saved_output: str) -> bool:
    """The saved output is the only witness that a False was meant."""
    if "False" in saved_output:
        return False
    has_a_false_part = any(part is False for part in parts_of(value))
    return value is False or "False" in printed.splitlines() or (has_a_false_part and "True" in saved_output)
