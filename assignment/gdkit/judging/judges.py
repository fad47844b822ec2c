"""A judge takes a case and what an answer returned, and raises Wrong unless that is right. These come ready made."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from gdkit.judging.cases import Case
from gdkit.values.comparing import key_of, kind_of
from gdkit.values.packing import Labelled, as_array
from gdkit.values.showing import show

Judge = Callable[[Case, Any], bool | None]  # an instructor's may also assert, or return False


class Wrong(Exception):
    """A judge raises this. `expected` is a value or a description, and the labels name hints, the most exact first.

    Example: `raise Wrong("the rows in order of mass", "unsorted")`
    """

    def __init__(self, expected: Any, label: str = "", *labels: str, where: str = "") -> None:
        self.expected = expected
        self.label = label
        self.labels = [each for each in (label, *labels) if each]
        self.where = where


def equal(case: Case, value: Any) -> None:
    """Accept the expected result, with labelled values in any order. This is the default judge.

    Example, in a judge of your own: `equal(case, sorted(value))`
    """
    if isinstance(case.expected, np.ndarray):
        if not case.matches(as_array(value, or_complex=True)):
            raise Wrong(case.expected)
    elif where := case.difference(value, case.expected):
        raise Wrong(case.expected, where=where)


def in_order(case: Case, value: Any) -> None:
    """Accept the expected result only if its labels, rows or keys come in the same order.

    Example: `judge = in_order`
    """
    equal(case, value)
    for yours, due in zip(labelled_in(value), labelled_in(case.expected)):
        my_labels, due_labels = labels_of(yours), labels_of(due)
        if list(map(key_of, my_labels)) != list(map(key_of, due_labels)):
            where = f"the labels should come in the order {show(due_labels)}, not {show(my_labels)}"
            raise Wrong(case.expected, where=where)
        if isinstance(due, Labelled) and due.index.has_duplicates:
            require_the_same_rows(case, yours, due)


def as_on_the_solution(case: Case, value: Any) -> None:
    """Judge the value of a master's test. As in a doctest, a lone True or False may stand for 1 or 0."""
    is_an_integer_due = case.is_numeric and case.expected.dtype.kind == "i" and not case.printed
    in_order(case, int(value) if isinstance(value, bool) and is_an_integer_due else value)


def labelled_in(value: Any) -> list[Any]:
    """Return the tables and dicts that a result is, or lists."""
    if isinstance(value, list):
        return [part for item in value for part in labelled_in(item)]
    return [value] if isinstance(value, Labelled | dict) else []


def labels_of(value: Any) -> list[Any]:
    return list(value.index if isinstance(value, Labelled) else value)


def any_order(case: Case, value: Any) -> None:
    """Accept the rows of a table, whatever its index, or the entries of a list, in any order.

    Example: `judge = any_order`
    """
    if where := case.difference_in_any_order(value):
        raise Wrong(case.expected, where=where)


def by_position(case: Case, value: Any) -> None:
    """Accept the rows of a Series or a DataFrame in the same order, whatever its index.

    Example: `judge = by_position`
    """
    require_the_same_rows(case, value, case.expected)


def require_the_same_rows(case: Case, value: Any, due: Labelled) -> None:
    yours = value.reset_index(drop=True) if isinstance(value, Labelled) else value
    if where := case.difference(yours, due.reset_index(drop=True)):
        raise Wrong(case.expected, where=f"with the rows numbered from 0, {where}")


def is_of_kind(case: Case, value: Any) -> None:
    """Accept any value of the expected kind, which is all that a public check can say without giving it away."""
    is_a_series_for_a_list = isinstance(value, pd.Series) and case.expected == kind_of([])
    if kind_of(value) != case.expected and not is_a_series_for_a_list:
        raise Wrong(f"a value that is {case.expected}")


def shaped(case: Case, value: Any) -> np.ndarray:
    """Return the value as an array. Raises Wrong unless it is finite and has the expected shape.

    Example: `assert shaped(case, value).sum() <= 1, "shares that come to 1 at most"`
    """
    yours = as_array(value)
    if yours is None or yours.shape != case.expected.shape or not np.isfinite(yours).all():
        raise Wrong(case.expected)
    return yours


def same_signs(case: Case, value: Any) -> None:
    """Accept numbers that are positive, negative and zero where the expected ones are, whatever their size.

    Example: `@drawn(judge=same_signs)`
    """

    def signs(numbers: np.ndarray) -> np.ndarray:
        return np.where(abs(numbers) > case.tolerance, np.sign(numbers), 0)

    if not np.array_equal(signs(shaped(case, value)), signs(case.expected)):
        raise Wrong(case.expected)


def is_zero_only_when_due(case: Case, value: Any) -> None:
    """Accept a result that is all zeros exactly when the expected one is.

    Example: `@drawn(judge=is_zero_only_when_due)`
    """
    is_zero = case.matches(shaped(case, value), 0 * case.expected)
    should_be_zero = not case.expected.any()
    if is_zero != should_be_zero:
        raise Wrong(case.expected)


def anything(case: Case, value: Any) -> None:
    """Accept any result, for a check that looks only at the arguments afterwards."""


def squeezed(case: Case, value: Any) -> tuple[Any, Wrong] | None:
    """Mend the usual slip of form, which is an axis of length 1 too many or too few, as in a column for a vector."""
    yours = as_array(value) if case.is_numeric else None
    if yours is None or yours.shape == case.expected.shape:
        return None
    if yours.squeeze().shape != case.expected.squeeze().shape:
        return None
    return yours.reshape(case.expected.shape).tolist(), Wrong(case.expected, "wrong_form")
