"""A verdict is that of pandas or NumPy, apart from the differences that docs/reference.md states."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.course.literals import as_read_back
from gdkit.judging.cases import Case
from gdkit.judging.judges import Wrong, any_order, by_position, equal, in_order
from gdkit.values.comparing import Tolerance
from gdkit.values.packing import as_a_judge_gets_it

SEEDED = settings(max_examples=300, derandomize=True, deadline=None, database=None)
TIMES = pd.to_datetime(["2027-01-01", "2027-07-01", None])
# Each holds three different entries, from which columns and labels are taken.
KINDS = [
    pd.Index([1, 2, 2**60]),
    pd.Index([0.5, np.inf, np.nan]),
    pd.Index(np.float32([0.5, 1.5, np.nan])),
    pd.Index([1j, 1 + 1j, 2.5]),
    pd.Index([True, False, None], "boolean"),
    pd.Index([1, 2, None], "Int64"),
    pd.Index(["a", "1", None], "string"),
    pd.CategoricalIndex(["a", "b", None]),
    TIMES,
    TIMES.tz_localize("America/New_York"),
    pd.to_timedelta([1, 2, None], "D"),
    pd.period_range("2027-01", periods=3, freq="M"),
    pd.IntervalIndex.from_breaks([0, 1 / 3, 1, 2]),
    pd.CategoricalIndex(pd.cut([1, 30, np.nan], [0, 25, 50])),
]


def verdict(judge, yours, expected):
    try:
        judge(Case({}, expected, Tolerance(1e-6)), as_a_judge_gets_it(yours))
    except Wrong:
        return False
    return True


def is_equal_to(library_check, *pair, **options):
    try:
        library_check(*pair, **options)
    except AssertionError:
        return False
    return True


@st.composite
def near_twins(draw):
    """Two tables with one or two levels of labels, which differ in at most one entry or label."""
    size, levels = draw(st.integers(1, 4)), draw(st.integers(1, 2))
    kinds = draw(st.lists(st.sampled_from(KINDS), min_size=levels + 1, max_size=levels + 2))
    picks = np.array([draw(st.lists(st.integers(0, 2), min_size=size, max_size=size)) for _ in kinds])
    changed = picks.copy()
    changed[draw(st.integers(0, len(kinds) - 1)), draw(st.integers(0, size - 1))] = draw(st.integers(0, 2))

    def table(picks):
        columns = {f"c{k}": kind.take(picks[k]) for k, kind in enumerate(kinds)}
        return pd.DataFrame(columns).set_index(list(columns)[:levels])

    return table(changed), table(picks)


@SEEDED
@given(near_twins(), st.randoms(use_true_random=False))
def test_a_table_gets_the_verdict_of_pandas_in_any_order_of_rows_and_columns(twins, chance):
    yours, expected = twins
    due = is_equal_to(pd.testing.assert_frame_equal, yours.reset_index(), expected.reset_index(), check_exact=True)
    assert verdict(in_order, yours, expected) == due
    shuffled = yours.iloc[chance.sample(range(len(yours)), len(yours)), ::-1]
    assert verdict(equal, shuffled, expected) == due
    assert verdict(any_order, shuffled.reset_index(), expected.reset_index()) == due
    assert verdict(by_position, yours.reset_index().set_axis(yours.index), expected.reset_index()) == due


@settings(SEEDED, max_examples=60)
@given(near_twins())
def test_a_result_means_the_same_in_the_students_test_file(twins):
    expected = as_a_judge_gets_it(twins[1])
    assert verdict(in_order, twins[1], as_read_back(expected))


@SEEDED
@given(st.data(), st.sampled_from([1, 1j]), st.sampled_from([0, 1e-8, 1e-4, np.nan, np.inf, 1e-9j, 1e-3j]))
def test_an_array_gets_the_verdict_of_numpy(data, unit, error):
    entries = data.draw(st.lists(st.sampled_from([0, 0.5, -3, 1e9, np.nan]), min_size=1, max_size=4))
    expected = np.array(entries, float) * unit
    with np.errstate(all="ignore"):
        yours = expected * (1 + np.eye(len(entries))[0] * error)
        case = Case({}, expected)
        case.tolerance = Tolerance(1e-6).of(expected) if case.is_numeric else Tolerance(1e-6)
        due = is_equal_to(np.testing.assert_allclose, yours, expected, rtol=1e-6)
        try:
            equal(case, as_a_judge_gets_it(yours))
        except Wrong:
            assert not due
        else:
            assert due


def test_a_time_must_be_in_the_same_zone():
    here = pd.Series(TIMES.tz_localize("UTC"))
    there = here.dt.tz_convert("Asia/Kolkata")
    assert not verdict(equal, there, here) and not verdict(equal, here.dt.tz_localize(None), here)
    assert not verdict(equal, pd.Series(1, there), pd.Series(1, here))


@pytest.mark.parametrize(("judge", "index"), [(equal, ["x", "x"]), (any_order, [0, 1])])
def test_rows_that_may_come_in_any_order_stay_whole(judge, index):
    expected = pd.DataFrame(dict(a=[1, 2], b=[0.1, 0.2]), index)
    assert verdict(judge, expected[::-1].set_axis(index) * (1 + 1e-9), expected)
    assert not verdict(judge, expected.assign(a=[2, 1]), expected)
    assert not verdict(judge, pd.concat([expected, expected[:1]]), expected)
    assert not verdict(in_order, expected[::-1].set_axis(index), expected)
