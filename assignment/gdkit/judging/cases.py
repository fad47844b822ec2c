"""A case is one input to try an answer on, with the result that is due."""

import pickle
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from gdkit.values.comparing import Tolerance, are_close, difference, difference_in_any_order
from gdkit.values.packing import as_expected


@dataclass(eq=False)
class Case:
    """A case is one input. The build fills in the reference's result and the tolerance, where they are left out.

    Example: `Case(dict(v=[3.0, 4.0], limit=1.0))`
    """

    arguments: dict[str, Any]
    expected: Any = None
    tolerance: Any = None  # how far a number may be off
    repeat: int = 1
    traits: tuple[str, ...] = ()  # labels of hints that apply if only such cases fail
    is_solved: bool = False  # so that None can be the right result
    is_one_of_many: bool = False  # `expected` is the reference's, and the file's judge takes others too
    printed: str = ""  # what a master's test should print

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
        """This is the case as a worker takes it, without the result."""
        return self.packed, self.repeat

    def matches(self, yours: np.ndarray | None, target: Any = None) -> bool:
        """Say whether these numbers are the expected ones, or else `target`, apart from rounding.

        The tolerance suits the expected numbers. So to test for a factor, divide `yours` by it and give no target.
        """
        if target is None:
            target = self.expected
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
        """This holds for any position in the result. Of an array of tolerances, it is the least."""
        if isinstance(self.tolerance, Tolerance):
            return self.tolerance
        return Tolerance(0, np.min(np.asarray(self.tolerance, float), initial=np.inf))


def examples(*arguments: dict[str, Any] | Case) -> list[Case]:
    """Return cases for inputs that are small enough to work by hand. The build fills in their results.

    Example: `EXAMPLES = examples(dict(v=[3.0, 4.0]), dict(v=[0.5]))`
    """
    return [each if isinstance(each, Case) else Case(each) for each in arguments]
