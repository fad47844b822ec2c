# The public checks for grid_search. This file is built; editing it changes no grade.
from itertools import product
from typing import Any
import numpy as np
import pandas as pd
from hypothesis import strategies as st
from gdkit.authoring import Case
from gdkit.authoring import Draw
from gdkit.authoring import Formula
from gdkit.authoring import Wrong
from gdkit.authoring import as_array
from gdkit.authoring import counts
from gdkit.authoring import drawn
from gdkit.authoring import examples
from gdkit.authoring import lists
from gdkit.authoring import show
from gdkit.lesson.laws import bowl
from gdkit.lesson.laws import tolerance_for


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


def gdkit_stored():
    """The inputs that are always tried, and what classic mistakes give on the examples."""
    import datetime
    import pandas
    from numpy import array, inf, nan
    from numpy.random import default_rng
    from gdkit.authoring import Case, Formula
    from gdkit.running.cell_tests import CellTest
    from gdkit.values.packing import Text

    CASES = {
        'examples': [
            Case({'loss': Formula('lambda w: w[0] - w[1]'), 'w0_values': [1, 2], 'w1_values': [0, 5]}, pandas.DataFrame({0: pandas.Series([1, 2, 1, 2], dtype='int64', name='w0', index=pandas.RangeIndex(0, 4, 1)), 1: pandas.Series([5, 5, 0, 0], dtype='int64', name='w1', index=pandas.RangeIndex(0, 4, 1)), 2: pandas.Series([-4, -3, 1, 2], dtype='int64', name='loss', index=pandas.RangeIndex(0, 4, 1))}, range(4)).set_axis(pandas.Index([1, 3, 0, 2], dtype='int64', name=None)).set_axis(pandas.Index(['w0', 'w1', 'loss'], dtype='object', name=None), axis=1), is_one_of_many=True),
            Case({'loss': Formula('lambda w: (w[0] - 1)**2 + (w[1] - 0)**2'), 'w0_values': [0.0, 1.0, 2.0], 'w1_values': [-1.0, 0.5]}, pandas.DataFrame({0: pandas.Series([1.0, 1.0, 0.0, 2.0, 0.0, 2.0], dtype='float64', name='w0', index=pandas.RangeIndex(0, 6, 1)), 1: pandas.Series([0.5, -1.0, 0.5, 0.5, -1.0, -1.0], dtype='float64', name='w1', index=pandas.RangeIndex(0, 6, 1)), 2: pandas.Series([0.25, 1.0, 1.25, 1.25, 2.0, 2.0], dtype='float64', name='loss', index=pandas.RangeIndex(0, 6, 1))}, range(6)).set_axis(pandas.Index([3, 2, 1, 5, 0, 4], dtype='int64', name=None)).set_axis(pandas.Index(['w0', 'w1', 'loss'], dtype='object', name=None), axis=1), is_one_of_many=True),
            Case({'loss': Formula('lambda w: (w[0] - 0.3)**2 + (w[1] - 2)**2'), 'w0_values': array([1.5, 0.5], 'float64'), 'w1_values': array([1.5, 0.5], 'float64')}, pandas.DataFrame({0: pandas.Series([0.5, 1.5, 0.5, 1.5], dtype='float64', name='w0', index=pandas.RangeIndex(0, 4, 1)), 1: pandas.Series([1.5, 1.5, 0.5, 0.5], dtype='float64', name='w1', index=pandas.RangeIndex(0, 4, 1)), 2: pandas.Series([0.29, 1.69, 2.29, 3.69], dtype='float64', name='loss', index=pandas.RangeIndex(0, 4, 1))}, range(4)).set_axis(pandas.Index([2, 0, 3, 1], dtype='int64', name=None)).set_axis(pandas.Index(['w0', 'w1', 'loss'], dtype='object', name=None), axis=1), is_one_of_many=True),
        ],
        'every_pair': [
            Case({'loss': Formula('lambda w: (w[0] - 1.0)**2 + (w[1] - 1.0)**2'), 'w0_values': [1.0, 2.0], 'w1_values': [1.0, 2.0]}, pandas.DataFrame({0: pandas.Series([1.0, 1.0, 2.0, 2.0], dtype='float64', name='w0', index=pandas.RangeIndex(0, 4, 1)), 1: pandas.Series([1.0, 2.0, 1.0, 2.0], dtype='float64', name='w1', index=pandas.RangeIndex(0, 4, 1)), 2: pandas.Series([0.0, 1.0, 1.0, 2.0], dtype='float64', name='loss', index=pandas.RangeIndex(0, 4, 1))}, range(4)).set_axis(pandas.Index([0, 1, 2, 3], dtype='int64', name=None)).set_axis(pandas.Index(['w0', 'w1', 'loss'], dtype='object', name=None), axis=1), is_one_of_many=True),
            Case({'loss': Formula('lambda w: (w[0] + 1.0)**2 + (w[1] + 1.0)**2'), 'w0_values': [-3.0, -0.5], 'w1_values': [1.0, 1.5, 3.0, 2.6]}, pandas.DataFrame({0: pandas.Series([-0.5, -0.5, -3.0, -3.0, -0.5, -0.5, -3.0, -3.0], dtype='float64', name='w0', index=pandas.RangeIndex(0, 8, 1)), 1: pandas.Series([1.0, 1.5, 1.0, 1.5, 2.6, 3.0, 2.6, 3.0], dtype='float64', name='w1', index=pandas.RangeIndex(0, 8, 1)), 2: pandas.Series([4.25, 6.5, 8.0, 10.25, 13.21, 16.25, 16.96, 20.0], dtype='float64', name='loss', index=pandas.RangeIndex(0, 8, 1))}, range(8)).set_axis(pandas.Index([4, 5, 0, 1, 7, 6, 3, 2], dtype='int64', name=None)).set_axis(pandas.Index(['w0', 'w1', 'loss'], dtype='object', name=None), axis=1), is_one_of_many=True),
            Case({'loss': Formula('lambda w: (w[0] - 1.5)**2 + (w[1] + 1.0)**2'), 'w0_values': [-2.0, -1.0, -3.0, 2.0, 1.0], 'w1_values': [3.0, -1.7, 2.0, 2.6, 1.5]}, pandas.DataFrame({0: pandas.Series([1.0, 2.0, 1.0, 2.0, -1.0, 1.0, 2.0, -1.0, -2.0, 1.0, 2.0, -1.0, 2.0, 1.0, -2.0, -1.0, -3.0, -2.0, -1.0, -2.0, -3.0, -2.0, -3.0, -3.0, -3.0], dtype='float64', name='w0', index=pandas.RangeIndex(0, 25, 1)), 1: pandas.Series([-1.7, -1.7, 1.5, 1.5, -1.7, 2.0, 2.0, 1.5, -1.7, 2.6, 2.6, 2.0, 3.0, 3.0, 1.5, 2.6, -1.7, 2.0, 3.0, 2.6, 1.5, 3.0, 2.0, 2.6, 3.0], dtype='float64', name='w1', index=pandas.RangeIndex(0, 25, 1)), 2: pandas.Series([0.74, 0.74, 6.5, 6.5, 6.74, 9.25, 9.25, 12.5, 12.74, 13.21, 13.21, 15.25, 16.25, 16.25, 18.5, 19.21, 20.74, 21.25, 22.25, 25.21, 26.5, 28.25, 29.25, 33.21, 36.25], dtype='float64', name='loss', index=pandas.RangeIndex(0, 25, 1))}, range(25)).set_axis(pandas.Index([21, 16, 24, 19, 6, 22, 17, 9, 1, 23, 18, 7, 15, 20, 4, 8, 11, 2, 5, 3, 14, 0, 12, 13, 10], dtype='int64', name=None)).set_axis(pandas.Index(['w0', 'w1', 'loss'], dtype='object', name=None), axis=1), is_one_of_many=True),
            Case({'loss': Formula('lambda w: (w[0] - 0.5)**2 + (w[1] - 2.6)**2'), 'w0_values': array([-0.5, 0.5, -1.0], 'float64'), 'w1_values': array([3.0, 0.5], 'float64')}, pandas.DataFrame({0: pandas.Series([0.5, -0.5, -1.0, 0.5, -0.5, -1.0], dtype='float64', name='w0', index=pandas.RangeIndex(0, 6, 1)), 1: pandas.Series([3.0, 3.0, 3.0, 0.5, 0.5, 0.5], dtype='float64', name='w1', index=pandas.RangeIndex(0, 6, 1)), 2: pandas.Series([0.16, 1.16, 2.41, 4.41, 5.41, 6.66], dtype='float64', name='loss', index=pandas.RangeIndex(0, 6, 1))}, range(6)).set_axis(pandas.Index([2, 0, 4, 3, 1, 5], dtype='int64', name=None)).set_axis(pandas.Index(['w0', 'w1', 'loss'], dtype='object', name=None), axis=1), is_one_of_many=True),
            Case({'loss': Formula('lambda w: (w[0] - 0.5)**2 + (w[1] + 0.5)**2'), 'w0_values': [3.0, -3.0, 2.0, 0.5], 'w1_values': [-0.5, 3.0, -2.0]}, pandas.DataFrame({0: pandas.Series([0.5, 2.0, 0.5, 2.0, 3.0, 3.0, 0.5, -3.0, -3.0, 2.0, 3.0, -3.0], dtype='float64', name='w0', index=pandas.RangeIndex(0, 12, 1)), 1: pandas.Series([-0.5, -0.5, -2.0, -2.0, -0.5, -2.0, 3.0, -0.5, -2.0, 3.0, 3.0, 3.0], dtype='float64', name='w1', index=pandas.RangeIndex(0, 12, 1)), 2: pandas.Series([0.0, 2.25, 2.25, 4.5, 6.25, 8.5, 12.25, 12.25, 14.5, 14.5, 18.5, 24.5], dtype='float64', name='loss', index=pandas.RangeIndex(0, 12, 1))}, range(12)).set_axis(pandas.Index([9, 6, 11, 8, 0, 2, 10, 3, 5, 7, 1, 4], dtype='int64', name=None)).set_axis(pandas.Index(['w0', 'w1', 'loss'], dtype='object', name=None), axis=1), is_one_of_many=True),
        ],
        'own_losses': [
            Case({'loss': Formula('lambda w: (w[0] - 1.0)**2 + (w[1] - 1.0)**2'), 'w0_values': [1.0, 2.0], 'w1_values': [1.0, 2.0]}, pandas.DataFrame({0: pandas.Series([1.0, 1.0, 2.0, 2.0], dtype='float64', name='w0', index=pandas.RangeIndex(0, 4, 1)), 1: pandas.Series([1.0, 2.0, 1.0, 2.0], dtype='float64', name='w1', index=pandas.RangeIndex(0, 4, 1)), 2: pandas.Series([0.0, 1.0, 1.0, 2.0], dtype='float64', name='loss', index=pandas.RangeIndex(0, 4, 1))}, range(4)).set_axis(pandas.Index([0, 1, 2, 3], dtype='int64', name=None)).set_axis(pandas.Index(['w0', 'w1', 'loss'], dtype='object', name=None), axis=1), is_one_of_many=True),
            Case({'loss': Formula('lambda w: (w[0] + 1.0)**2 + (w[1] + 1.0)**2'), 'w0_values': [-3.0, -0.5], 'w1_values': [1.0, 1.5, 3.0, 2.6]}, pandas.DataFrame({0: pandas.Series([-0.5, -0.5, -3.0, -3.0, -0.5, -0.5, -3.0, -3.0], dtype='float64', name='w0', index=pandas.RangeIndex(0, 8, 1)), 1: pandas.Series([1.0, 1.5, 1.0, 1.5, 2.6, 3.0, 2.6, 3.0], dtype='float64', name='w1', index=pandas.RangeIndex(0, 8, 1)), 2: pandas.Series([4.25, 6.5, 8.0, 10.25, 13.21, 16.25, 16.96, 20.0], dtype='float64', name='loss', index=pandas.RangeIndex(0, 8, 1))}, range(8)).set_axis(pandas.Index([4, 5, 0, 1, 7, 6, 3, 2], dtype='int64', name=None)).set_axis(pandas.Index(['w0', 'w1', 'loss'], dtype='object', name=None), axis=1), is_one_of_many=True),
            Case({'loss': Formula('lambda w: (w[0] - 1.5)**2 + (w[1] + 1.0)**2'), 'w0_values': [-2.0, -1.0, -3.0, 2.0, 1.0], 'w1_values': [3.0, -1.7, 2.0, 2.6, 1.5]}, pandas.DataFrame({0: pandas.Series([1.0, 2.0, 1.0, 2.0, -1.0, 1.0, 2.0, -1.0, -2.0, 1.0, 2.0, -1.0, 2.0, 1.0, -2.0, -1.0, -3.0, -2.0, -1.0, -2.0, -3.0, -2.0, -3.0, -3.0, -3.0], dtype='float64', name='w0', index=pandas.RangeIndex(0, 25, 1)), 1: pandas.Series([-1.7, -1.7, 1.5, 1.5, -1.7, 2.0, 2.0, 1.5, -1.7, 2.6, 2.6, 2.0, 3.0, 3.0, 1.5, 2.6, -1.7, 2.0, 3.0, 2.6, 1.5, 3.0, 2.0, 2.6, 3.0], dtype='float64', name='w1', index=pandas.RangeIndex(0, 25, 1)), 2: pandas.Series([0.74, 0.74, 6.5, 6.5, 6.74, 9.25, 9.25, 12.5, 12.74, 13.21, 13.21, 15.25, 16.25, 16.25, 18.5, 19.21, 20.74, 21.25, 22.25, 25.21, 26.5, 28.25, 29.25, 33.21, 36.25], dtype='float64', name='loss', index=pandas.RangeIndex(0, 25, 1))}, range(25)).set_axis(pandas.Index([21, 16, 24, 19, 6, 22, 17, 9, 1, 23, 18, 7, 15, 20, 4, 8, 11, 2, 5, 3, 14, 0, 12, 13, 10], dtype='int64', name=None)).set_axis(pandas.Index(['w0', 'w1', 'loss'], dtype='object', name=None), axis=1), is_one_of_many=True),
            Case({'loss': Formula('lambda w: (w[0] - 0.5)**2 + (w[1] - 2.6)**2'), 'w0_values': array([-0.5, 0.5, -1.0], 'float64'), 'w1_values': array([3.0, 0.5], 'float64')}, pandas.DataFrame({0: pandas.Series([0.5, -0.5, -1.0, 0.5, -0.5, -1.0], dtype='float64', name='w0', index=pandas.RangeIndex(0, 6, 1)), 1: pandas.Series([3.0, 3.0, 3.0, 0.5, 0.5, 0.5], dtype='float64', name='w1', index=pandas.RangeIndex(0, 6, 1)), 2: pandas.Series([0.16, 1.16, 2.41, 4.41, 5.41, 6.66], dtype='float64', name='loss', index=pandas.RangeIndex(0, 6, 1))}, range(6)).set_axis(pandas.Index([2, 0, 4, 3, 1, 5], dtype='int64', name=None)).set_axis(pandas.Index(['w0', 'w1', 'loss'], dtype='object', name=None), axis=1), is_one_of_many=True),
            Case({'loss': Formula('lambda w: (w[0] - 0.5)**2 + (w[1] + 0.5)**2'), 'w0_values': [3.0, -3.0, 2.0, 0.5], 'w1_values': [-0.5, 3.0, -2.0]}, pandas.DataFrame({0: pandas.Series([0.5, 2.0, 0.5, 2.0, 3.0, 3.0, 0.5, -3.0, -3.0, 2.0, 3.0, -3.0], dtype='float64', name='w0', index=pandas.RangeIndex(0, 12, 1)), 1: pandas.Series([-0.5, -0.5, -2.0, -2.0, -0.5, -2.0, 3.0, -0.5, -2.0, 3.0, 3.0, 3.0], dtype='float64', name='w1', index=pandas.RangeIndex(0, 12, 1)), 2: pandas.Series([0.0, 2.25, 2.25, 4.5, 6.25, 8.5, 12.25, 12.25, 14.5, 14.5, 18.5, 24.5], dtype='float64', name='loss', index=pandas.RangeIndex(0, 12, 1))}, range(12)).set_axis(pandas.Index([9, 6, 11, 8, 0, 2, 10, 3, 5, 7, 1, 4], dtype='int64', name=None)).set_axis(pandas.Index(['w0', 'w1', 'loss'], dtype='object', name=None), axis=1), is_one_of_many=True),
        ],
    }
    MISTAKES = {
    }

    from gdkit.judging.questions import Convention, Environment, Facts
    from gdkit.running.environment import RunLimits

    return Facts(position=2, number=2, convention=Convention(iterable=False, by_name=(), runs_tests=False, value='', use='', shown=''), is_in_a_master=False, is_a_value=False, environment=Environment(given='import numpy as np\nimport pandas as pd\nfrom collections.abc import Callable, Iterable\nfrom gdkit.lesson import Vector, load_data, model\n\nx, y = load_data()\n', libraries=(('numpy', '2.3.5'), ('pandas', '2.3.3')), files=(), limits=RunLimits(seconds_per_statement=60, seconds_per_answer=20, seconds_per_submission=250, memory_mb=400)), handout_names=('Callable', 'Iterable', 'Vector', 'load_data', 'model', 'np', 'pd', 'x', 'y'), may_change_arguments=False, typical_size=1.4, has_labels=True, order_counts=False, answer_names=('grid_search',), changed_names=(), builds_on=(), handed_out=(), has_hidden_checks=True, all_or_nothing=False, laws_a_constant_passes=(), laws_needing_the_reference=()), CASES, MISTAKES


from gdkit.notebook import otter_tests

globals().update(otter_tests("grid_search", globals()))
