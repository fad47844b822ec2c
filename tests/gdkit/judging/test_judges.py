"""Each ready-made judge, on results just inside and just outside what it accepts."""

import numpy as np
import pandas as pd
import pytest

from gdkit.judging import judges
from gdkit.judging.cases import Case
from gdkit.values.comparing import Tolerance


def accepts(judge, yours, expected, tolerance=0.5, **more):
    try:
        judge(Case({}, expected, tolerance, **more), yours)
    except judges.Wrong:
        return False
    return True


@pytest.mark.parametrize(
    ("judge", "expected", "right", "wrong"),
    [
        (judges.equal, [1.0, 2.0], [[1.5, 1.5], [1 + 0j, 2]], [[1.0], [[1.0, 2.0]], [1.0, 2.6], "12", None, 1.5]),
        (judges.equal, [1.0, 1.0], [[1, 1]], [[1.0], [1.0, 1.0, 1.0], 1.0]),
        (judges.equal, {"a": 9.0}, [{"a": 9.5}], [{"a": 9.6}, {"a": 8.4}]),
        (judges.in_order, dict(a=1, b=2), [dict(a=1, b=2)], [dict(b=2, a=1), dict(a=1, b=3)]),
        (judges.in_order, [dict(b=1, a=2)], [[dict(b=1, a=2)]], [[dict(a=2, b=1)]]),
        (judges.any_order, [1, 2], [[2, 1]], [[1, 1], [1]]),
        (judges.by_position, pd.Series([1, 2], ["a", "b"]), [pd.Series([1, 2], [5, 4])], [pd.Series([2, 1]), [1, 2]]),
        (judges.shaped, [1.0, 2.0], [[9, 9]], [[1.0], [1.0, 2.0, 3.0], [1.0, np.nan], "ab"]),
        (judges.same_signs, [3.0, -3.0, 0.0], [[9, -0.6, 0.5]], [[9, 1, 0], [0.5, -1, 0], [1, -1, 0.6], [1, -1, -1]]),
        (judges.is_zero_only_when_due, [0.0, 0.0], [[0.5, 0]], [[0, 1]]),
        (judges.is_zero_only_when_due, [3.0, 0.0], [[3, 0], [-3, 0], [0, 1]], [[0, 0.5]]),
        (judges.is_of_kind, "one number", [1, 2.5], ["1", [1], pd.Series([1]), True]),
        (judges.is_of_kind, "text", ["1"], [1, pd.Series(["1"])]),
        (judges.is_of_kind, "a Series", [pd.Series([1])], [[1]]),
        (judges.is_of_kind, "a DataFrame", [pd.DataFrame()], [pd.Series([1])]),
        (judges.is_of_kind, "a list or an array", [[], pd.Series([1])], [1, {}]),
        (judges.as_on_the_solution, 1, [1, True, 1.0], [False, 2, 1.9, "1"]),
        (judges.as_on_the_solution, 1.0, [1], [True]),
        (judges.as_on_the_solution, True, [True], [1, False]),
    ],
)
def test_a_judge_accepts_these_and_no_others(judge, expected, right, wrong):
    assert [yours for yours in right if not accepts(judge, yours, expected)] == []
    assert [yours for yours in wrong if accepts(judge, yours, expected)] == []


def test_true_stands_for_one_only_when_it_is_all_the_output():
    assert not accepts(judges.as_on_the_solution, True, 1, printed="done\n")


def test_a_result_that_is_not_numbers_takes_the_least_tolerance():
    assert Case({}, "a", np.array([0.5, 0.25])).tolerance_anywhere == Tolerance(0, 0.25)


@pytest.mark.parametrize(
    ("yours", "expected", "mended"),
    [
        ([[1], [2]], [1.0, 2.0], [1, 2]),
        ([1, 2], [[1.0], [2.0]], [[1], [2]]),
        ([7], 1.0, 7),
        ([1, 2], [1.0, 2.0], None),
        ([[1], [2], [3]], [1.0, 2.0], None),
        ([[1]], [1.0, 2.0], None),
        ("ab", [1.0, 2.0], None),
        ([1], "a", None),
    ],
)
def test_only_an_axis_of_length_one_is_a_slip_of_form(yours, expected, mended):
    found = judges.squeezed(Case({}, expected), yours)
    assert (found and found[0]) == mended
