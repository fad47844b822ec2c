"""Each rule of comparing, on the smallest pair that shows it, with the words that a student reads."""

import numpy as np
import pandas as pd
import pytest

from gdkit.values.comparing import Tolerance, are_close, difference, difference_in_any_order
from gdkit.values.packing import Other, Text

NAN, INF = float("nan"), float("inf")
A_HUNDREDTH = Tolerance(0.01)
HUGE = 2**52


def microseconds(count):
    return pd.Timedelta(microseconds=count)


def frame(*rows, columns="ab", index=None):
    return pd.DataFrame(list(rows), index, list(columns))


@pytest.mark.parametrize(
    ("tolerance", "expected", "allowed"),
    [
        (Tolerance(), [-3.0, 0.0, 0.5, 3], [0, 0, 0, 0]),
        (Tolerance(0.25, 3), [-8.0, 0.0, INF, NAN], [5, 3, 3, 3]),
        (Tolerance(0.25, for_integers=1), [2, 40], [0.5, 1]),
        (Tolerance(0.25, for_integers=1), [2.0, 40.0], [0.5, 10]),
        (Tolerance(0.25, for_integers=1), np.uint8([40]), [10]),
        (Tolerance(noise=5), [0.0, -3.0, 5.0, 6.0], [5, 8, 0, 0]),
    ],
)
def test_how_far_a_number_may_be_off(tolerance, expected, allowed):
    assert tolerance.of(expected).tolist() == allowed


def test_each_entry_may_be_close_or_equal_or_missing_in_both():
    yours, expected = np.array([[1.5, INF, NAN, 2, NAN, 1, INF], [1, INF, NAN, 1, 1, NAN, -INF]])
    with np.errstate(all="ignore"):
        assert are_close(yours, expected, 0.5).tolist() == [True] * 3 + [False] * 4


SAME = [
    (101, 100.0),
    (-99.5, -100.0),
    ([101.0, 1.0], [100.0, 1.0]),
    ([INF, NAN, 101.0], [INF, NAN, 100.0]),
    (NAN, NAN),
    ([None, pd.NaT], [NAN, None]),
    (np.array([2.0]), [2]),
    (pd.Series([1, 2], ["b", "a"]), [1, 2]),
    ({"b": 1, "a": 2}, {"a": 2, "b": 1}),
    ({0.1 + 0.2: 1}, {0.3: 1}),
    ({(0.1 + 0.2, NAN)}, {(0.3, None)}),
    ({1.000_000_000_004: 1}, {1.000_000_000_001: 1}),
    (microseconds(103), microseconds(100)),
    (microseconds(99), microseconds(100)),
    (microseconds(-10_102), microseconds(-10_000)),
    (HUGE - 2, HUGE - 1),
    (HUGE + 1, float(HUGE)),
    (float(HUGE + 2), float(HUGE)),
    (Text("Table"), Text("Table")),
    (frame([2, 1], [4, 3], columns="ba", index=[1, 0]), frame([3, 4], [1, 2])),
    (frame([3, 4], [1, 2], [5, 6], index=[7, 7, 8]), frame([1, 2], [3, 4], [5, 6], index=[7, 7, 8])),
    (frame([1, 2, 3], columns="aba"), frame([1, 3, 2], columns="aab")),
    (pd.Series(range(300), range(300))[::-1], pd.Series(range(300))),
    (list(range(300)), list(range(300))),
]


@pytest.mark.parametrize(("yours", "expected"), SAME)
def test_these_are_the_same(yours, expected):
    assert difference(yours, expected, A_HUNDREDTH) == ""


UNLIKE = [
    (101.5, 100.0, "the result should be 100.0, not 101.5"),
    (98, 100, "should be 100, not 98"),
    ("b", "a", "should be 'a', not 'b'"),
    ("a", "b", "should be 'b', not 'a'"),
    (1, True, "should be True or False, not one number"),
    (True, 1, "should be one number, not True or False"),
    (False, True, "should be True, not False"),
    (None, NAN, "should be one number, not None"),
    (NAN, 1.0, "should be 1.0, not nan"),
    (1.0, NAN, "should be nan, not 1.0"),
    ([NAN], [1.0], "at [0] should be 1.0"),
    ([1.0], [NAN], "at [0] should be nan"),
    ([INF], [-INF], "at [0] should be -inf"),
    ([-INF], [INF], "at [0] should be inf"),
    ([True, 1.0], [1.0, 1.0], "at [0] should be one number"),
    ([1.0, 1.0], [True, 1.0], "at [0] should be True or False"),
    ([1], [1, 2], "should have 2 entries, not 1"),
    ([1, 2], [1], "should have 1 entries, not 2"),
    ([1, {"k": 2}], [1, {"k": 3}], "the value at [1]['k'] should be 3, not 2"),
    ({"a": 1}, {"a": 1, "b": 2}, "lacks the key 'b'"),
    ({"a": 1, "b": 2}, {"a": 1}, "should not have the key 'b'"),
    ({1.000_000_000_04: 1}, {1.000_000_000_01: 1}, "lacks the key"),
    ({1e15 + 2: 1}, {1e15: 1}, "lacks the key"),
    ({1}, {1, 2}, "should be"),
    ({1, 2}, {1}, "should be"),
    ([1], pd.Series([1]), "should be a Series, not a list or an array"),
    (pd.Series([1]), 1, "should be one number, not a Series"),
    (Other("generator"), Other("generator"), "should be"),
    (Text("Table"), Text("Chair"), "should be Chair, not Table"),
    (microseconds(200), microseconds(100), "should be"),
    (np.array(2.0), "a", "should be text, not one number"),
    (microseconds(104), microseconds(100), "should be"),
    (microseconds(9_897), microseconds(10_000), "should be"),
    (pd.Timestamp("2027-01-01"), pd.Timestamp("2027-01-02"), "should be"),
    (pd.Timestamp("2027-01-02"), pd.Timestamp("2027-01-01"), "should be"),
    (HUGE - 1, HUGE, "should be"),
    (HUGE, HUGE - 1, "should be"),
    (HUGE + 1, HUGE + 2, "should be"),
    (10**400, 1.0, "should be 1.0"),
    (frame([1, 2]), frame([1], columns="a"), "should not have the column 'b'"),
    (frame([1, 1], columns="aa"), frame([1], columns="a"), "has 2 columns named 'a', not 1"),
    (frame([1], columns="a"), frame([1, 1], columns="aa"), "has 1 columns named 'a', not 2"),
    (frame([1, 5], index=["x"]), frame([1, 2], index=["x"]), "the value at ['b']['x'] should be 2, not 5"),
    (pd.Series([1], ["x"]), pd.Series([1], ["y"]), "lacks the row labelled 'y'"),
    (pd.Series([1, 2], ["x", "x"]), pd.Series([1], ["x"]), "under the label 'x', the result has an extra 2"),
    (pd.Series([1], ["x"]), pd.Series([1, 2], ["x", "x"]), "under the label 'x', the result lacks 2"),
    (pd.Series([1, 2, 9], list("xxy")), pd.Series([1, 2, 3], list("xxy")), "under the label 'y'"),
]


@pytest.mark.parametrize(("yours", "expected", "said"), UNLIKE, ids=range(len(UNLIKE)))
def test_these_differ(yours, expected, said):
    assert said in difference(yours, expected, A_HUNDREDTH)


@pytest.mark.parametrize(
    ("yours", "expected", "said"),
    [
        ([3.01, 1, NAN], [None, 1, 3.0], ""),
        (pd.Series([2, 1]), np.array([1, 2]), ""),
        (frame([4, 3], [2, 1], columns="ba", index=[8, 9]), frame([1, 2], [3, 4]), ""),
        (pd.Series([2, 1], [8, 9]), pd.Series([1, 2]), ""),
        (3, 3, ""),
        # Each must be paired with its equal, though the other is near enough to be taken first.
        ([100.9, 100.0], [100.0, 101.5], ""),
        ([1, 1, 2], [1, 2, 2], "the result lacks 2"),
        ([1, 2, 2], [1, 2], "the result has an extra 2"),
        (frame([1], columns="a"), frame([1, 2]), "the result lacks the column 'b'"),
        (pd.Series([3]), frame([3], columns="a"), "the result should be a DataFrame, not a Series"),
        (frame([3], columns="a"), pd.Series([3]), "the result should be a Series, not a DataFrame"),
        (3, [3], "the result should be a list or an array, not one number"),
        ([3], pd.Series([3]), "the result should be a Series, not a list or an array"),
        ("ab", "ba", "the result should be 'ba', not 'ab'"),
    ],
)
def test_in_any_order(yours, expected, said):
    assert difference_in_any_order(yours, expected, A_HUNDREDTH) == said
