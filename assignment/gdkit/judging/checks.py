"""What a case and a check are, and the judges that come ready made."""

import pickle
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from gdkit.values.comparing import Tolerance, are_close, difference, difference_in_any_order, key_of, kind_of
from gdkit.values.packing import Labelled, as_array, as_expected
from gdkit.values.showing import show


@dataclass(eq=False)
class Case:
    """One input. The build fills in the reference's result, and the question's tolerance, where they are left out."""

    arguments: dict[str, Any]
    expected: Any = None
    tolerance: Any = None  # how far a number may be off
    repeat: int = 1
    traits: tuple[str, ...] = ()  # labels of hints that apply if only such cases fail
    is_solved: bool = False  # so that None can be the right result
    is_one_of_many: bool = False  # `expected` is the reference's, and the file's judge takes others too

    def __post_init__(self) -> None:
        self.is_solved |= self.expected is not None
        self.expected = as_expected(self.expected)

    @property
    def is_numeric(self) -> bool:
        """The right result is known, and is one array of numbers."""
        return isinstance(self.expected, np.ndarray) and not self.is_one_of_many

    @cached_property
    def packed(self) -> bytes:
        return pickle.dumps(self.arguments)

    @property
    def call(self) -> tuple[bytes, int]:
        """As a worker takes it."""
        return self.packed, self.repeat

    def matches(self, yours: np.ndarray | None, target: Any = None) -> bool:
        """Whether these numbers are the expected ones, or else `target`, apart from rounding."""
        target = self.expected if target is None else target
        if yours is None or yours.shape != np.shape(target):
            return False
        return bool(are_close(yours, target, self.tolerance).all())

    def difference(self, yours: Any, target: Any) -> str:
        """Say where results of any kind differ, if they do."""
        return difference(yours, target, self.tolerance_anywhere)

    def difference_in_any_order(self, yours: Any) -> str:
        return difference_in_any_order(yours, self.expected, self.tolerance_anywhere)

    @property
    def tolerance_anywhere(self) -> Tolerance:
        """An array of tolerances holds for one position each, so here its least stands for all."""
        if isinstance(self.tolerance, Tolerance):
            return self.tolerance
        return Tolerance(0, np.min(self.tolerance, initial=np.inf))


def examples(*arguments: dict[str, Any] | Case) -> list[Case]:
    """Inputs small enough to work by hand. Their expected results are filled in when the question is loaded."""
    return [each if isinstance(each, Case) else Case(each) for each in arguments]


class Wrong(Exception):
    """`expected` is a value or a description. The labels name what is amiss, most exact first."""

    def __init__(self, expected: Any, label: str = "", *labels: str, where: str = "") -> None:
        self.expected, self.label, self.where = expected, label, where
        self.labels = list(filter(None, [label, *labels]))


Judge = Callable[[Case, Any], bool | None]  # it raises, asserts, or returns False


def equal(case: Case, value: Any) -> None:
    """The default: the expected result, with labelled values in any order."""
    if isinstance(case.expected, np.ndarray):
        if not case.matches(as_array(value, or_complex=True)):
            raise Wrong(case.expected)
    elif where := case.difference(value, case.expected):
        raise Wrong(case.expected, where=where)


def in_order(case: Case, value: Any) -> None:
    """As `equal`, and the labels of a Series, the rows of a DataFrame or the keys of a dict are in the same order."""
    equal(case, value)
    for yours, due in zip(labelled_in(value), labelled_in(case.expected)):
        my_labels, due_labels = (list(getattr(each, "index", each)) for each in (yours, due))
        if list(map(key_of, my_labels)) != list(map(key_of, due_labels)):
            where = f"the labels should come in the order {show(due_labels)}, not {show(my_labels)}"
            raise Wrong(case.expected, where=where)
        if isinstance(due, Labelled) and due.index.has_duplicates:
            require_the_same_rows(case, yours, due)


def labelled_in(value: Any) -> list[Any]:
    if isinstance(value, list):
        return [part for each in value for part in labelled_in(each)]
    return [value] if isinstance(value, Labelled | dict) else []


def any_order(case: Case, value: Any) -> None:
    """The same rows of a table, whatever its index, or the same entries of a list, may come in any order."""
    if where := case.difference_in_any_order(value):
        raise Wrong(case.expected, where=where)


def by_position(case: Case, value: Any) -> None:
    """The rows of a Series or a DataFrame are in the same order, whatever its index."""
    require_the_same_rows(case, value, case.expected)


def require_the_same_rows(case: Case, value: Any, due: Labelled) -> None:
    yours = value.reset_index(drop=True) if isinstance(value, Labelled) else value
    if where := case.difference(yours, due.reset_index(drop=True)):
        raise Wrong(case.expected, where=f"with the rows numbered from 0, {where}")


def is_of_kind(case: Case, value: Any) -> None:
    """All that the public check of a value can say without giving it away."""
    if kind_of(value) != case.expected and (case.expected, kind_of(value)) != (kind_of([]), "a Series"):
        raise Wrong(f"a value that is {case.expected}")


def shaped(case: Case, value: Any) -> np.ndarray:
    """The value as an array, which must be finite and have the expected shape."""
    yours = as_array(value)
    if yours is None or yours.shape != case.expected.shape or not np.isfinite(yours).all():
        raise Wrong(case.expected)
    return yours


def same_signs(case: Case, value: Any) -> None:
    """Right about positive, negative and zero, whatever the size."""

    def signs(numbers: np.ndarray) -> np.ndarray:
        return np.sign(numbers) * (abs(numbers) > case.tolerance)

    if not np.array_equal(signs(shaped(case, value)), signs(case.expected)):
        raise Wrong(case.expected)


def is_zero_only_when_due(case: Case, value: Any) -> None:
    if case.matches(shaped(case, value), 0 * case.expected) == case.expected.any():
        raise Wrong(case.expected)


def anything(case: Case, value: Any) -> None:
    """For a check that looks at the arguments afterwards, not at the result."""


def squeezed(case: Case, value: Any) -> tuple[Any, Wrong] | None:
    """The usual slip of form: an axis of length 1 too many or too few, as in a column for a vector."""
    yours = as_array(value) if case.is_numeric else None
    if yours is None or yours.shape == case.expected.shape or yours.squeeze().shape != case.expected.squeeze().shape:
        return None
    return yours.reshape(case.expected.shape).tolist(), Wrong(case.expected, "wrong_form")


@dataclass(frozen=True, eq=False)
class Check:
    name: str
    title: str
    judge: Judge | None = None  # the question's own judge unless given
    draw: Callable[..., Case] | None = None
    variants: Sequence[Any] = ()
    listed: Callable[[], Iterable[Case]] = tuple
    guards_arguments: bool = False
    hidden: bool = False
    advice: str = ""  # the author's, for when a test fails


Decorator = Callable[[Callable[..., Any]], Check]


def drawn(*variants: Any, judge: Judge | None = None, hidden: bool = False) -> Decorator:
    """Make a check from a function that draws one case. Its docstring is the line that students read.

    Each variant is passed in turn as a second argument, so that every run covers all of them.
    """
    return lambda function: Check(function.__name__, title_of(function), judge, function, variants, hidden=hidden)


def listed(judge: Judge | None = None, guards_arguments: bool = False, hidden: bool = False) -> Decorator:
    """Make a check from a function that lists its cases."""
    return lambda f: Check(f.__name__, title_of(f), judge, listed=f, guards_arguments=guards_arguments, hidden=hidden)


def title_of(function: Callable[..., Any]) -> str:
    if not function.__doc__:
        raise ValueError(f"`{function.__name__}` needs a docstring, which is what students read")
    return " ".join(function.__doc__.split())


EXAMPLES = Check("examples", "Is right on some small examples")
ARGUMENTS = Check("arguments", "Leaves its arguments as they were", anything, guards_arguments=True)
KIND = Check("examples", "Is the right kind of value (whether it is the right one is judged only later)", is_of_kind)
IN_FULL = Check("in_full", "")
