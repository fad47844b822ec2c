# The public checks for grid_search. This file is built; editing it changes no grade.
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from hypothesis import strategies as st

from gdkit.checks import Case, Wrong, drawn, examples
from gdkit.formulas import Formula
from gdkit.strategies import Draw, bowl, counts, lists
from gdkit.values import as_array, show

COLUMNS = ["w0", "w1", "loss"]


def table(value: Any) -> np.ndarray:
    if not isinstance(value, dict):
        raise Wrong("a DataFrame", "not_a_dataframe")
    names, rows = value.get("columns"), as_array(value)
    if not isinstance(names, list) or sorted(map(str, names)) != sorted(COLUMNS):
        raise Wrong(f"exactly the columns {show(COLUMNS)}", "wrong_columns")
    if rows is None or rows.shape[1:] != (3,):
        raise Wrong("a number in every cell of every row")
    return rows[:, [names.index(name) for name in COLUMNS]]


def mend_form(case: Case, value: Any) -> tuple[Any, Wrong] | None:
    """A list of rows, a table with a column too many, or one whose columns have other names."""
    rows = as_array(value)
    if rows is None or rows.ndim != 2:
        return None
    names = value.get("columns") if isinstance(value, dict) else None
    if isinstance(names, list) and len(names) == rows.shape[1] > 3 and all(name in names for name in COLUMNS):
        rows = rows[:, [names.index(name) for name in COLUMNS]]
    elif rows.shape[1] != 3 or isinstance(names, list) and sorted(map(str, names)) == sorted(COLUMNS):
        return None
    slip = (
        Wrong(f"exactly the columns {show(COLUMNS)}", "wrong_columns")
        if names
        else Wrong("a DataFrame", "not_a_dataframe")
    )
    return dict(columns=COLUMNS, rows=rows.tolist()), slip


def has_every_pair(case: Case, value: Any) -> None:
    rows = table(value).tolist()
    firsts, seconds = (set(map(float, case.arguments[name])) for name in ("w0_values", "w1_values"))
    pairs, due = {(a, b) for a, b, _ in rows}, len(firsts) * len(seconds)
    expected = f"{due} rows, one for each pair"
    if not all(a in firsts and b in seconds for a, b in pairs):
        swapped = all(b in firsts and a in seconds for a, b in pairs)
        raise Wrong(expected, "swapped_columns" if swapped else "altered_values")
    if len(pairs) < due:
        in_step = set(zip(case.arguments["w0_values"], case.arguments["w1_values"]))
        raise Wrong(expected, "zipped_values" if pairs == in_step else "missing_pairs")
    if len(rows) > due:
        raise Wrong(expected, "repeated_pairs")


@lru_cache(maxsize=100)
def remembering(loss: Formula) -> Callable[[tuple[float, float]], float]:
    return lru_cache(maxsize=2000)(loss.build())


def has_right_losses(case: Case, value: Any) -> None:
    loss = remembering(case.arguments["loss"])
    for a, b, yours in table(value).tolist():
        due = loss((a, b))
        if not abs(yours - due) <= 2e-9 * abs(due) + 1e-22:
            label = "imprecise" if abs(yours - due) < 0.005 else "mismatched_losses"
            raise Wrong(f"a loss of {show(due)}, not {show(yours)}, where w0 = {a} and w1 = {b}", label)


def is_sorted(case: Case, value: Any) -> None:
    rises = np.diff(table(value)[:, 2])
    if not (rises >= 0).all():
        raise Wrong("the lowest loss first, then upwards", "highest_first" if (rises <= 0).all() else "not_sorted")


def is_complete(case: Case, value: Any) -> None:
    has_every_pair(case, value)
    has_right_losses(case, value)


def judge(case: Case, value: Any) -> None:
    is_complete(case, value)
    is_sorted(case, value)


def grid(draw: Draw) -> Case:
    firsts, seconds = (draw(counts.flatmap(lambda n: lists(n, unique=True))) for _ in range(2))
    container: Any = draw(st.sampled_from([list, np.array]))
    return Case(dict(loss=bowl(draw(lists(2))), w0_values=container(firsts), w1_values=container(seconds)))


@drawn(judge=has_every_pair)
def every_pair(draw: Draw) -> Case:
    """Has one row for each pair"""
    return grid(draw)


@drawn(judge=is_complete)
def own_losses(draw: Draw) -> Case:
    """Gives each pair its own loss"""
    return grid(draw)


EXAMPLES = examples(
    dict(loss=Formula("lambda w: w[0] - w[1]"), w0_values=[1, 2], w1_values=[0, 5]),
    dict(loss=bowl([1, 0]), w0_values=[0.0, 1.0, 2.0], w1_values=[-1.0, 0.5]),
    dict(loss=bowl([0.3, 2]), w0_values=np.array([1.5, 0.5]), w1_values=np.array([1.5, 0.5])),
)
HINTS = {
    "not_a_dataframe": "The result should be the whole table, as a DataFrame.",
    "wrong_columns": 'The columns should be "w0", "w1" and "loss", and no others. An old index may have become one.',
    "swapped_columns": "The values of w0 and w1 are in each other's columns.",
    "altered_values": "Some values are not the ones that you were given. Are they rounded, cast, or from elsewhere?",
    "missing_pairs": "Some pairs are missing. Each value of w0 should meet each value of w1, even when losses tie.",
    "zipped_values": "It pairs the two lists position by position. A grid has every combination.",
    "repeated_pairs": "Some pairs appear more than once.",
    "mismatched_losses": "A row holds a loss that is not its own. Do the three columns run in the same order, and "
    "is the loss given w0 first?",
    "not_sorted": "The rows are not in order of loss. Sorting a DataFrame returns a new one: is that what you return?",
    "highest_first": "The highest loss comes first. The best fit is the lowest.",
}


# The inputs that are always tried, and what classic mistakes give on the examples.
from numpy import array, inf, nan
from gdkit.authoring import Case, Formula

CASES = {
    'examples': [
        Case({'loss': Formula('lambda w: w[0] - w[1]'), 'w0_values': [1, 2], 'w1_values': [0, 5]}, None),
        Case({'loss': Formula('lambda w: (w[0] - 1)**2 + (w[1] - 0)**2'), 'w0_values': [0.0, 1.0, 2.0], 'w1_values': [-1.0, 0.5]}, None),
        Case({'loss': Formula('lambda w: (w[0] - 0.3)**2 + (w[1] - 2)**2'), 'w0_values': array([1.5, 0.5], 'float64'), 'w1_values': array([1.5, 0.5], 'float64')}, None),
    ],
    'every_pair': [
        Case({'loss': Formula('lambda w: (w[0] - 1.0)**2 + (w[1] - 1.0)**2'), 'w0_values': [1.0, 2.0], 'w1_values': [1.0, 2.0]}, None),
        Case({'loss': Formula('lambda w: (w[0] + 1.0)**2 + (w[1] + 1.0)**2'), 'w0_values': [-3.0, -0.5], 'w1_values': [1.0, 1.5, 3.0, 2.6]}, None),
        Case({'loss': Formula('lambda w: (w[0] - 1.5)**2 + (w[1] + 1.0)**2'), 'w0_values': [-2.0, -1.0, -3.0, 2.0, 1.0], 'w1_values': [3.0, -1.7, 2.0, 2.6, 1.5]}, None),
        Case({'loss': Formula('lambda w: (w[0] - 0.5)**2 + (w[1] - 2.6)**2'), 'w0_values': array([-0.5, 0.5, -1.0], 'float64'), 'w1_values': array([3.0, 0.5], 'float64')}, None),
        Case({'loss': Formula('lambda w: (w[0] - 0.5)**2 + (w[1] + 0.5)**2'), 'w0_values': [3.0, -3.0, 2.0, 0.5], 'w1_values': [-0.5, 3.0, -2.0]}, None),
    ],
    'own_losses': [
        Case({'loss': Formula('lambda w: (w[0] - 1.0)**2 + (w[1] - 1.0)**2'), 'w0_values': [1.0, 2.0], 'w1_values': [1.0, 2.0]}, None),
        Case({'loss': Formula('lambda w: (w[0] + 1.0)**2 + (w[1] + 1.0)**2'), 'w0_values': [-3.0, -0.5], 'w1_values': [1.0, 1.5, 3.0, 2.6]}, None),
        Case({'loss': Formula('lambda w: (w[0] - 1.5)**2 + (w[1] + 1.0)**2'), 'w0_values': [-2.0, -1.0, -3.0, 2.0, 1.0], 'w1_values': [3.0, -1.7, 2.0, 2.6, 1.5]}, None),
        Case({'loss': Formula('lambda w: (w[0] - 0.5)**2 + (w[1] - 2.6)**2'), 'w0_values': array([-0.5, 0.5, -1.0], 'float64'), 'w1_values': array([3.0, 0.5], 'float64')}, None),
        Case({'loss': Formula('lambda w: (w[0] - 0.5)**2 + (w[1] + 0.5)**2'), 'w0_values': [3.0, -3.0, 2.0, 0.5], 'w1_values': [-0.5, 3.0, -2.0]}, None),
    ],
}
MISTAKES = {
}

from gdkit.notebook import otter_tests

globals().update(otter_tests("grid_search", globals()))
