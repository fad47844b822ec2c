"""# grid search

This function is handed *another function* as an argument. It receives `loss`, and calls it as `loss([w0, w1])` with
no need to know what data lie behind it.
"""

from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from gdkit.authoring import Case, Draw, Formula, Wrong, as_array, counts, drawn, examples, listed, lists, show
from gdkit.lesson import Vector
from gdkit.lesson.laws import bowl, tolerance_for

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
EXACTLY_THE_COLUMNS = f"exactly the columns {COLUMNS}"
ROUNDING_NEAR_ZERO = 1e-22
ROUNDING_TO_TWO_PLACES = 0.005


def are_the_columns(names: Any) -> bool:
    """Say whether these are the three names that are due, in any order."""
    return sorted(map(str, names)) == sorted(COLUMNS)


def in_column_order(rows: np.ndarray, names: list[Any]) -> np.ndarray:
    """Return the columns w0, w1 and loss, in that order, of rows whose columns have these names."""
    positions = [names.index(name) for name in COLUMNS]
    return rows[:, positions]


def rows_of(value: Any) -> np.ndarray:
    """Return the result as rows of w0, w1 and loss. Raise Wrong if it is not such a table."""
    if not isinstance(value, pd.DataFrame):
        raise Wrong("a DataFrame", "not_a_dataframe")
    if not are_the_columns(value.columns):
        raise Wrong(EXACTLY_THE_COLUMNS, "wrong_columns")
    rows = as_array(value)
    if rows is None:
        raise Wrong("a number in every cell of every row")
    return in_column_order(rows, list(value.columns))


def starts_with_the_loss(case: Case, rows: np.ndarray) -> bool:
    """Say whether the values of w0 are in the second column, and not in the first."""
    w0_values = set(case.arguments["w0_values"])
    in_first = set(rows[:, 0]) <= w0_values
    in_second = set(rows[:, 1]) <= w0_values
    return in_second and not in_first


def mend_form(case: Case, value: Any) -> tuple[Any, Wrong] | None:
    """Make the right table of a list of rows, a table with a column too many, or one whose columns have other names."""
    rows = as_array(value)
    if rows is None or rows.ndim != 2:
        return None
    names = list(value.columns) if isinstance(value, pd.DataFrame) else []

    has_spare_columns = len(names) > len(COLUMNS) and all(name in names for name in COLUMNS)
    if has_spare_columns:
        rows = in_column_order(rows, names)
    elif rows.shape[1] != len(COLUMNS) or are_the_columns(names):
        return None
    elif starts_with_the_loss(case, rows):
        rows = in_column_order(rows, ["loss", "w0", "w1"])

    mended = pd.DataFrame(rows, columns=COLUMNS)
    if names:
        return mended, Wrong(EXACTLY_THE_COLUMNS, "wrong_columns")
    return mended, Wrong("a DataFrame", "not_a_dataframe")


def has_every_pair(case: Case, value: Any) -> None:
    """Require one row for each pair of a value of w0 and a value of w1."""
    rows = rows_of(value).tolist()
    w0_values = case.arguments["w0_values"]
    w1_values = case.arguments["w1_values"]
    grid = set(product(map(float, w0_values), map(float, w1_values)))
    pairs = {(w0, w1) for w0, w1, _ in rows}
    expected = f"{len(grid)} rows, one for each pair"

    if not pairs <= grid:
        swapped = {(w1, w0) for w0, w1 in pairs}
        raise Wrong(expected, "swapped_columns" if swapped <= grid else "altered_values")
    if len(pairs) < len(grid):
        zipped = set(zip(w0_values, w1_values))
        raise Wrong(expected, "zipped_values" if pairs == zipped else "missing_pairs")
    if len(rows) > len(grid):
        raise Wrong(expected, "repeated_pairs")


def labels_for_loss(yours: float, due: float) -> list[str]:
    """Return the labels that describe a wrong loss, the most exact first."""
    gap = abs(yours - due)
    labels = []
    if yours == int(due):
        labels.append("truncated")
    if gap <= abs(due) / 1000:
        labels.append("imprecise")
    if gap <= ROUNDING_TO_TWO_PLACES:
        labels.append("losses_off")
    if not labels:
        labels.append("mismatched_losses")
    return labels


def has_right_losses(case: Case, value: Any) -> None:
    """Require each row to hold the loss of its own pair."""
    loss = case.arguments["loss"].build()
    for w0, w1, yours in rows_of(value).tolist():
        due = float(loss((w0, w1)))
        is_close = abs(yours - due) <= tolerance_for(abs(due)) + ROUNDING_NEAR_ZERO
        if not is_close:
            expected = f"a loss of {show(due)}, not {show(yours)}, where w0 = {w0} and w1 = {w1}"
            raise Wrong(expected, *labels_for_loss(yours, due))


def is_sorted(case: Case, value: Any) -> None:
    """Require losses that never fall from one row to the next."""
    losses = rows_of(value)[:, COLUMNS.index("loss")]
    rises = np.diff(losses)
    if not (rises >= 0).all():
        label = "highest_first" if (rises <= 0).all() else "not_sorted"
        raise Wrong("the lowest loss first, then upwards", label)


def is_complete(case: Case, value: Any) -> None:
    """Require the right rows, in any order."""
    has_every_pair(case, value)
    has_right_losses(case, value)


def judge(case: Case, value: Any) -> None:
    """Require the right rows, with the lowest loss first."""
    is_complete(case, value)
    is_sorted(case, value)


def grid_on_a_bowl(draw: Draw) -> Case:
    """Draw a bowl, and the values to search, as two lists or as two arrays."""
    different_values = counts.flatmap(lambda size: lists(size, unique=True))
    w0_values = draw(different_values)
    w1_values = draw(different_values)
    container: Any = draw(st.sampled_from([list, np.array]))
    centre = draw(lists(2))
    return Case(dict(loss=bowl(centre), w0_values=container(w0_values), w1_values=container(w1_values)))


@drawn(judge=has_every_pair)
def every_pair(draw: Draw) -> Case:
    """Has one row for each pair"""
    return grid_on_a_bowl(draw)


@drawn(judge=is_complete)
def own_losses(draw: Draw) -> Case:
    """Gives each pair its own loss"""
    return grid_on_a_bowl(draw)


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
    w0_count, w1_count = shape
    w0_values = draw(lists(w0_count, decimals, unique=True))
    w1_values = draw(lists(w1_count, decimals, unique=True))
    rough = Formula("lambda w: 2 + np.sin(17 * w[0] + 29 * w[1])")
    return Case(dict(loss=rough, w0_values=w0_values, w1_values=w1_values))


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
    for loss, w0_values, w1_values in grids:
        yield Case(dict(loss=loss, w0_values=w0_values, w1_values=w1_values))
