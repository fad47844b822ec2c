"""Writes cases as Python, so that the handout and the grader hold the very same ones."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from gdkit.checks import Case
from gdkit.formulas import Formula

IMPORTS = "from numpy import array, inf, nan\nfrom gdkit.authoring import Case, Formula\n"


def as_module(cases: Mapping[str, list[Case]], mistakes: Mapping[str, Any]) -> str:
    lines = [IMPORTS, "CASES = {"]
    for check, theirs in cases.items():
        lines += [f"    {check!r}: [", *(f"        {as_source(case)}," for case in theirs), "    ],"]
    lines += [
        "}",
        "MISTAKES = {",
        *(f"    {label!r}: {as_source(each, True)}," for label, each in mistakes.items()),
        "}",
    ]
    return "\n".join(lines)


def as_read_back(value: Any) -> Any:
    names: dict[str, Any] = {}
    exec(f"{IMPORTS}value = {as_source(value)}", names)
    return names["value"]


def as_source(value: Any, as_lists: bool = False) -> str:
    """Floats lose their last digits, which differ between processors and would make the built files stale."""
    match value:
        case Case():
            is_usual = not value.is_numeric or np.array_equal(value.tolerance, Case({}, value.expected).tolerance)
            more = "" if is_usual else f", {as_source(value.tolerance)}"
            if value.repeat > 1:
                more += f", repeat={value.repeat}"
            return f"Case({as_source(value.arguments)}, {as_source(value.expected, True)}{more})"
        case np.ndarray() if not as_lists:
            source = f"array({as_source(value.tolist())}, {value.dtype.name!r})"
            return source if value.size else f"{source}.reshape{value.shape}"
        case np.ndarray() | np.generic():
            return as_source(value.tolist(), as_lists)
        case float():
            return repr(round(float(f"{value:.12g}"), 11) + 0 if as_lists else float(f"{value:.12g}"))
        case list() | tuple():
            items = ", ".join(as_source(item, as_lists) for item in value)
            if isinstance(value, list):
                return f"[{items}]"
            return f"({items},)" if len(value) == 1 else f"({items})"
        case dict():
            return "{" + ", ".join(f"{key!a}: {as_source(item)}" for key, item in value.items()) + "}"
        case Formula():
            return f"Formula({value.source!a})"
        case int() | str() | None:
            return ascii(value)
    advice = (
        'Write a function as Formula("lambda w: ...").' if callable(value) else "Use numbers, text, lists and arrays."
    )
    raise TypeError(f"an input holds a {type(value).__name__}, which cannot be sent to an answer. {advice}")
