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
VALUE, PRINTED, NO_ERROR, BOTH = "value", "printed", "no error", "both"


def run_test(notebook: dict[str, Any], test: str, judged_by: str) -> Any:
    """The test has a copy of the names, so that it can rebind them."""
    names, tree, printed = dict(notebook), ast.parse(test), io.StringIO()
    last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    with contextlib.redirect_stdout(printed):
        exec(compile(tree, "<test>", "exec"), names)
        value = (
            eval(compile(ast.Expression(last.value), "<test>", "eval"), names) if isinstance(last, ast.Expr) else None
        )
    if judged_by == NO_ERROR:
        return None
    text = "\n".join(line.rstrip() for line in printed.getvalue()[:MAX_CHARACTERS].strip().split("\n"))
    if judged_by == PRINTED:
        return text
    return comparable(value) if judged_by == VALUE else [comparable(value), text]


def comparable(value: Any) -> Any:
    """Return the value, with text in the place of each part that cannot be compared, such as a type or a dtype."""
    others = [part for part in parts_of(as_a_judge_gets_it(value)) if isinstance(part, Other)]
    if not others or any(each.is_too_large for each in others):
        return value
    if value is ...:
        raise ValueError("at this check, a `...` is still in the place of an answer")
    if isinstance(value, Labelled):
        return value.map(comparable)
    if isinstance(value, np.dtype | pd.api.extensions.ExtensionDtype):
        return str(value)
    return re.sub(r" at 0x\w+", "", repr(value))
