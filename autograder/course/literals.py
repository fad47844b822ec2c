"""Writes cases as Python, so that the handout and the grader hold the very same ones."""

import datetime
import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from gdkit.judging.checks import Case
from gdkit.values.comparing import Tolerance
from gdkit.values.formulas import Formula
from gdkit.values.showing import seed_of

IMPORTS = """import datetime
import pandas
from numpy import array, inf, nan
from numpy.random import default_rng
from gdkit.authoring import Case, Formula
"""


def as_module(
    cases: Mapping[str, list[Case]],
    mistakes: Mapping[str, tuple[str, list[Any]]],
    with_tolerance: Callable[[Case], Case],
) -> str:
    lines = [IMPORTS, "CASES = {"]
    for check, theirs in cases.items():
        lines += [f"    {check!r}: [", *(f"        {case_as_source(c, with_tolerance(c))}," for c in theirs), "    ],"]
    lines += ["}", "MISTAKES = {"]
    for label, (text, results) in mistakes.items():
        sources = [
            as_source(each, decimals_for(with_tolerance(case))) for each, case in zip(results, cases["examples"])
        ]
        lines.append(f"    {label!r}: ({text!a}, [{', '.join(sources)}]),")
    return "\n".join([*lines, "}"])


def case_as_source(case: Case, in_full: Case) -> str:
    parts = [as_source(case.arguments), as_source(case.expected, decimals_for(in_full))]
    more = dict(tolerance=case.tolerance is not None, repeat=case.repeat > 1, is_one_of_many=case.is_one_of_many)
    more["traits"] = bool(case.traits)
    more["is_solved"] = case.is_solved and case.expected is None
    return f"Case({', '.join(parts + [f'{name}={as_source(getattr(case, name))}' for name in more if more[name]])})"


def decimals_for(case: Case) -> int:
    """Of a result. Those far below its tolerance differ between processors, and would make the built files stale."""
    tolerance = case.tolerance.absolute if isinstance(case.tolerance, Tolerance) else case.tolerance
    least = 1 if tolerance is None else np.min(tolerance, initial=1)
    return max(11, 3 - math.floor(math.log10(least))) if least > 0 else 330


def as_read_back(value: Any) -> Any:
    names: dict[str, Any] = {}
    exec(f"{IMPORTS}value = {as_source(value)}", names)
    return names["value"]


def as_source(value: Any, decimals: int | None = None) -> str:
    """With `decimals` it is a result, whose arrays are lists. Every float loses its last digits."""

    def each(items: Any) -> str:
        return ", ".join(as_source(item, decimals) for item in items)

    match value:
        case np.ndarray() if decimals is None:
            source = f"array({as_source(value.tolist())}, {str(value.dtype)!r})"
            return source if value.size else f"{source}.reshape{value.shape}"
        case np.ndarray() | np.generic():
            return as_source(value.tolist(), decimals)
        case float():
            short = float(f"{value:.12g}")
            return repr(short if decimals is None else round(short, decimals) + 0)
        case complex():
            return f"complex({each([value.real, value.imag])})"
        case pd.Interval():  # whose ends are labels, and so keep all their digits
            ends = (repr(float(end)) if isinstance(end, float) else each([end]) for end in (value.left, value.right))
            return f"pandas.Interval({', '.join(ends)}, {value.closed!r})"
        case pd.Period():
            return f"pandas.Period(ordinal={value.ordinal}, freq={value.freqstr!r})"
        case list():
            return f"[{each(value)}]"
        case tuple():
            return f"({each(value)}{',' * (len(value) == 1)})"
        case set():
            return f"set([{each(sorted(value, key=repr))}])"
        case dict():
            return "{" + ", ".join(f"{each([key])}: {each([item])}" for key, item in value.items()) + "}"
        case pd.Series() | pd.DataFrame() | pd.Index():
            return pandas_as_source(value, each)
        case np.random.Generator() if is_as_seeded(value):
            return f"default_rng({seed_of(value)})"
        case Formula():
            return f"Formula({each([value.source, value.given][: 1 + bool(value.given)])})"
        case _ if value is pd.NA or value is pd.NaT:
            return "pandas.NA" if value is pd.NA else "pandas.NaT"
        case pd.Timestamp():
            return f"pandas.Timestamp({value.isoformat()!r})"
        case pd.Timedelta():
            return f"pandas.Timedelta({value.value})"
        case int() | str() | None | datetime.date() | datetime.timedelta():
            return ascii(value)
    advice = "Use numbers, text, lists, dicts, arrays, Series, DataFrames, or a new np.random.default_rng(seed)."
    advice = 'Write a function as Formula("lambda w: ...").' if callable(value) else advice
    raise TypeError(f"an input holds a {type(value).__name__}, which cannot be sent to an answer. {advice}")


def pandas_as_source(value: Any, each: Callable[[Any], str]) -> str:
    if isinstance(value, pd.RangeIndex):
        return f"pandas.RangeIndex({value.start}, {value.stop}, {value.step})"
    if isinstance(value, pd.MultiIndex):
        return f"pandas.MultiIndex.from_tuples([{each(value)}], names=[{each(value.names)}])"
    if isinstance(value, pd.DataFrame):
        columns = ", ".join(f"{k}: {each([c.reset_index(drop=True)])}" for k, (_, c) in enumerate(value.items()))
        table = f"pandas.DataFrame({{{columns}}}, range({len(value)}))"
        return f"{table}.set_axis({each([value.index])}).set_axis({each([value.columns])}, axis=1)"
    kind = repr(str(value.dtype))
    if isinstance(value.dtype, pd.CategoricalDtype):
        kind = f"pandas.CategoricalDtype([{each(value.dtype.categories)}], {value.dtype.ordered})"
    details = f"[{each(value.tolist())}], dtype={kind}, name={each([value.name])}"
    return (
        f"pandas.Index({details})"
        if isinstance(value, pd.Index)
        else f"pandas.Series({details}, index={each([value.index])})"
    )


def is_as_seeded(generator: np.random.Generator) -> bool:
    seed = seed_of(generator)
    return isinstance(seed, int) and generator.bit_generator.state == np.random.default_rng(seed).bit_generator.state
