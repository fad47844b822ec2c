"""Runs a test that is a cell, among a notebook's names, and gives what it comes to."""

import ast
import contextlib
import io
import re
from typing import Any

import numpy as np
import pandas as pd

from gdkit.values.packing import MAX_CHARACTERS, Labelled, Other, as_a_judge_gets_it, parts_of

# What a test is judged by. The build asks for both, and keeps the first that the solution has.
VALUE = "value"
PRINTED = "printed"
NO_ERROR = "no error"
BOTH = "both"


def run_test(notebook: dict[str, Any], test: str, judged_by: str) -> Any:
    """Run a test, and return what it is judged by. It has a copy of the names, so that it can rebind them."""
    printed = io.StringIO()
    with contextlib.redirect_stdout(printed):
        value = value_of_cell(test, dict(notebook))
    if judged_by == NO_ERROR:
        return None
    if judged_by == VALUE:
        return comparable(value)
    lines = printed.getvalue()[:MAX_CHARACTERS].strip().split("\n")
    text = "\n".join(line.rstrip() for line in lines)
    return text if judged_by == PRINTED else [comparable(value), text]


def value_of_cell(source: str, names: dict[str, Any]) -> Any:
    """Run a cell, and return the value of its last line if that is an expression."""
    match ast.parse(source).body:
        case [*statements, ast.Expr(last)]:
            exec(compile(ast.Module(statements, []), "<test>", "exec"), names)
            value = eval(compile(ast.Expression(last), "<test>", "eval"), names)
            require_an_answer(value)
            return value
        case statements:
            exec(compile(ast.Module(statements, []), "<test>", "exec"), names)
            return None


def require_an_answer(value: Any) -> None:
    if value is ...:
        raise ValueError("at this check, a `...` is still in the place of an answer")


def comparable(value: Any) -> Any:
    """Return the value, with text in the place of each part that cannot be compared, such as a type or a dtype."""
    others = [part for part in parts_of(as_a_judge_gets_it(value)) if isinstance(part, Other)]
    if not others or any(each.is_too_large for each in others):
        return value
    require_an_answer(value)
    if isinstance(value, Labelled):
        return value.map(comparable)
    if isinstance(value, np.dtype | pd.api.extensions.ExtensionDtype):
        return str(value)
    return re.sub(r" at 0x\w+", "", repr(value))
