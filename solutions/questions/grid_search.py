"""# grid search

This function is handed *another function* as an argument. It receives `loss`, and calls it as `loss([w0, w1])` with
no need to know what data lie behind it.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from gdkit.authoring import Case, Draw, Formula, Wrong, as_array, counts, drawn, examples, listed, lists, show
from gdkit.lesson import Vector
from gdkit.lesson.laws import bowl

from .hidden_inputs import decimals, scatter

MINUTES = 15
POINTS = dict(examples=1, every_pair=1, own_losses=1, arguments=0.5, lowest_first=1, edge_cases=1.5)


def grid_search(loss: Callable, w0_values: Vector, w1_values: Vector) -> pd.DataFrame:
    """Return a DataFrame with a row for every pair (w0, w1), lowest loss first.

    loss                  takes one argument, a pair of weights, and returns a float of any sign
    w0_values, w1_values  lists or arrays of one or more different numbers; their lengths may differ

    The columns are "w0", "w1" and "loss", and no others.
    Any index will do, and rows with equal losses may come in any order.
    """
    rows = [(w0, w1, loss([w0, w1])) for w0 in w0_values for w1 in w1_values]
    return pd.DataFrame(rows, columns=["w0", "w1", "loss"]).sort_values("loss")


# Public checks. Students receive these, so they never use the reference.


COLUMNS = ["w0", "w1", "loss"]


def table(value: Any) -> np.ndarray:
    if not isinstance(value, pd.DataFrame):
        raise Wrong("a DataFrame", "not_a_dataframe")
    if sorted(map(str, value.columns)) != sorted(COLUMNS):
        raise Wrong(f"exactly the columns {COLUMNS}", "wrong_columns")
    if (rows := as_array(value)) is None:
        raise Wrong("a number in every cell of every row")
    return rows[:, [list(value.columns).index(name) for name in COLUMNS]]


def mend_form(case: Case, value: Any) -> tuple[Any, Wrong] | None:
    """A list of rows, a table with a column too many, or one whose columns have other names."""
    rows = as_array(value)
    if rows is None or rows.ndim != 2:
        return None
    names = list(value.columns) if isinstance(value, pd.DataFrame) else []
    if len(names) > 3 and all(name in names for name in COLUMNS):
        rows = rows[:, [names.index(name) for name in COLUMNS]]
    elif rows.shape[1] != 3 or sorted(map(str, names)) == sorted(COLUMNS):
        return None
    elif set(rows[:, 1]) <= set(case.arguments["w0_values"]) and not set(rows[:, 0]) <= set(
        case.arguments["w0_values"]
    ):
        rows = rows[:, [1, 2, 0]]  # the loss came first
    wrong_columns = Wrong(f"exactly the columns {COLUMNS}", "wrong_columns")
    return pd.DataFrame(rows, columns=COLUMNS), wrong_columns if names else Wrong("a DataFrame", "not_a_dataframe")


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


def has_right_losses(case: Case, value: Any) -> None:
    loss = case.arguments["loss"].build()
    for a, b, yours in table(value).tolist():
        due = float(loss((a, b)))
        if not abs(yours - due) <= 2e-9 * abs(due) + 1e-22:
            labels = ["truncated"] * (yours == int(due)) + ["imprecise"] * (abs(yours - due) <= abs(due) / 1000)
            labels += ["losses_off"] * (abs(yours - due) <= 0.005)
            expected = f"a loss of {show(due)}, not {show(yours)}, where w0 = {a} and w1 = {b}"
            raise Wrong(expected, *labels or ["mismatched_losses"])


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
    "losses_off": "Each loss is within 0.005 of what `loss` gives for its row. It should be just what `loss` gives.",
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


# Hidden checks.


@drawn((3, 4), (4, 3), hidden=True)
def lowest_first(draw: Draw, shape: tuple[int, int]) -> Case:
    """Orders the whole grid by loss"""
    firsts, seconds = (draw(lists(size, decimals, unique=True)) for size in shape)
    return Case(dict(loss=Formula("lambda w: 2 + np.sin(17 * w[0] + 29 * w[1])"), w0_values=firsts, w1_values=seconds))


@listed(guards_arguments=True, hidden=True)
def edge_cases() -> Iterator[Case]:
    """Handles integers, arrays, ties, negative losses, and grids of any shape"""
    wavy = Formula("lambda w: np.sin(3 * w[0] + w[1] / 7)")
    grids: list[tuple[Formula, Any, Any]] = [
        (wavy, [2], [3]),
        (wavy, [3, 1, 2], [0.5]),
        (wavy, [0.5], [3, 0, -2]),
        (wavy, np.array([3, 1]), np.array([0.7, -0.1, 0.3])),
        (wavy, scatter(3), scatter(3, 1)),
        (wavy, scatter(11), scatter(10, 1)),
        (bowl([0, 0]), [1, -1, 0], [-1, 1]),
        (Formula("lambda w: 1.5"), [1.0, 2.0], [3.0, 4.0]),
        (Formula("lambda w: 1e-13 * (w[0] - w[1] / 3)"), [2.0, -1.0, 1.0], [1.0, 5.0]),
        (Formula("lambda w: 1 + 1e-11 * (w[0] - w[1] / 3)"), [2.0, -1.0, 1.0], [1.0, 5.0]),
        (bowl([1, 2]), [3e8, -20.0, 9.0], [1e5, 3.0]),
    ]
    return (Case(dict(loss=loss, w0_values=firsts, w1_values=seconds)) for loss, firsts, seconds in grids)
