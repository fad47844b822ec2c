"""Writes cases as Python, so that the handout and the grader hold the very same ones."""

import datetime
import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from gdkit.judging.cases import Case
from gdkit.running.cell_tests import CellTest
from gdkit.values.comparing import DIGITS_OF_A_LABEL, Tolerance
from gdkit.values.formulas import Formula
from gdkit.values.packing import Text
from gdkit.values.showing import seed_of

IMPORTS = """import datetime
import pandas
from numpy import array, inf, nan
from numpy.random import default_rng
from gdkit.authoring import Case, Formula
from gdkit.running.cell_tests import CellTest
from gdkit.values.packing import Text
"""
FEWEST_DECIMALS = 11
ALL_DECIMALS = 330


def as_module(
    cases: Mapping[str, list[Case]],
    mistakes: Mapping[str, tuple[str, list[Any]]],
    with_tolerance: Callable[[Case], Case],
) -> str:
    """Return Python that sets CASES, by check, and MISTAKES, each with its hint and its results on the examples."""
    lines = [IMPORTS, "CASES = {"]
    for check, its_cases in cases.items():
        lines.append(f"    {check!r}: [")
        lines += [f"        {case_as_source(case, decimals_for(with_tolerance(case)))}," for case in its_cases]
        lines.append("    ],")
    lines += ["}", "MISTAKES = {"]
    for label, (text, results) in mistakes.items():
        decimals = [decimals_for(with_tolerance(case)) for case in cases["examples"]]
        lines.append(f"    {label!r}: ({text!a}, [{', '.join(map(as_source, results, decimals))}]),")
    return "\n".join([*lines, "}"])


def case_as_source(case: Case, decimals: int) -> str:
    parts = [as_source(case.arguments), as_source(case.expected, decimals)]
    is_unusual = dict(
        tolerance=case.tolerance is not None,
        repeat=case.repeat > 1,
        is_one_of_many=case.is_one_of_many,
        traits=bool(case.traits),
        printed=bool(case.printed),
        is_solved=case.is_solved and case.expected is None,
    )
    parts += [f"{name}={as_source(getattr(case, name))}" for name in is_unusual if is_unusual[name]]
    return f"Case({', '.join(parts)})"


def decimals_for(case: Case) -> int:
    """Return how many decimals of its result to keep.

    Those far below its tolerance differ between processors, and would make the built files stale.
    """
    tolerance = case.tolerance.absolute if isinstance(case.tolerance, Tolerance) else case.tolerance
    least = 1 if tolerance is None else np.min(tolerance, initial=1)
    if not least > 0:
        return ALL_DECIMALS
    return max(FEWEST_DECIMALS, 3 - math.floor(math.log10(least)))


def as_read_back(value: Any) -> Any:
    """Return the value as students will get it from their test file."""
    names: dict[str, Any] = {}
    exec(f"{IMPORTS}value = {as_source(value)}", names)
    return names["value"]


def as_source(value: Any, decimals: int | None = None) -> str:
    """Write a value as Python. Every float loses its last digits.

    With `decimals` it is a result, whose arrays are written as lists.
    """

    def each(items: Any) -> str:
        return ", ".join(as_source(item, decimals) for item in items)

    def as_labels(items: Any) -> str:
        return ", ".join(map(as_source, items))  # which keep as many digits as are compared

    match value:
        case np.ndarray() if decimals is None:
            source = f"array({as_source(value.tolist())}, {str(value.dtype)!r})"
            return source if value.size else f"{source}.reshape{value.shape}"
        case np.ndarray() | np.generic():
            return as_source(value.tolist(), decimals)
        case float():
            short = float(f"{value:.{DIGITS_OF_A_LABEL}g}")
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
            return f"({each(value)},)" if len(value) == 1 else f"({each(value)})"
        case set():
            return f"set([{as_labels(sorted(value, key=repr))}])"
        case dict():
            return "{" + ", ".join(f"{as_source(key)}: {each([item])}" for key, item in value.items()) + "}"
        case pd.Index():
            return pandas_as_source(value, as_labels)
        case pd.Series() | pd.DataFrame():
            return pandas_as_source(value, each)
        case np.random.Generator() if is_as_seeded(value):
            return f"default_rng({seed_of(value)})"
        case Text(text):
            return f"Text({text!a})"
        case CellTest():
            return ascii(value)
        case Formula(source, given):
            return f"Formula({source!a}, {given!a})" if given else f"Formula({source!a})"
        case _ if value is pd.NA or value is pd.NaT:
            return "pandas.NA" if value is pd.NA else "pandas.NaT"
        case pd.Timestamp():
            return f"pandas.Timestamp({value.isoformat()!r})"
        case pd.Timedelta():
            return f"pandas.Timedelta({value.value})"
        case int() | str() | None | datetime.date() | datetime.timedelta():
            return ascii(value)
    advice = "Use numbers, text, lists, dicts, arrays, Series, DataFrames, or a new np.random.default_rng(seed)."
    if callable(value):
        advice = 'Write a function as Formula("lambda w: ...").'
    raise TypeError(f"an input holds a {type(value).__name__}, which cannot be sent to an answer. {advice}")


def pandas_as_source(value: Any, each: Callable[[Any], str]) -> str:
    """Write a table, a Series or an index with its dtypes. `each` writes values, with commas between."""
    if isinstance(value, pd.RangeIndex):
        return f"pandas.RangeIndex({value.start}, {value.stop}, {value.step})"
    if isinstance(value, pd.MultiIndex):
        return f"pandas.MultiIndex.from_tuples([{each(value)}], names=[{each(value.names)}])"
    if isinstance(value, pd.DataFrame):
        columns = [column.reset_index(drop=True) for _, column in value.items()]  # whose labels may repeat
        table = f"pandas.DataFrame({each([dict(enumerate(columns))])}, range({len(value)}))"
        return f"{table}.set_axis({each([value.index])}).set_axis({each([value.columns])}, axis=1)"
    kind = repr(str(value.dtype))
    if isinstance(value.dtype, pd.CategoricalDtype):
        kind = f"pandas.CategoricalDtype([{each(value.dtype.categories)}], {value.dtype.ordered})"
    details = f"[{each(value.tolist())}], dtype={kind}, name={each([value.name])}"
    if isinstance(value, pd.Index):
        return f"pandas.Index({details})"
    return f"pandas.Series({details}, index={each([value.index])})"


def is_as_seeded(generator: np.random.Generator) -> bool:
    """Say whether nothing has been drawn from it since it was made from a seed."""
    seed = seed_of(generator)
    return isinstance(seed, int) and generator.bit_generator.state == np.random.default_rng(seed).bit_generator.state
