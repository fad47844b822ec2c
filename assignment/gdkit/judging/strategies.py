"""Draws inputs that are bounded and easy to read. They shrink towards 1, because at 0 many wrong answers are right."""

import tempfile
from typing import Any

import hypothesis
import numpy as np
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir

from gdkit.judging.cases import Case
from gdkit.judging.checks import Check

Draw = st.DrawFn  # for type hints, as in `def law(draw: Draw) -> Case`

# The default deadline and health checks would fail an answer for being slow.
SEARCH = hypothesis.settings(
    max_examples=30,
    database=None,
    deadline=None,
    report_multiple_bugs=False,
    suppress_health_check=list(hypothesis.HealthCheck),
    phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
    verbosity=hypothesis.Verbosity.quiet,
)
_HOME = tempfile.TemporaryDirectory(prefix="gdkit-")  # or Hypothesis litters the working folder
set_hypothesis_home_dir(_HOME.name)

SIMPLE = [1.0, 2.0, -1.0, 0.5, 3.0, -2.0, -0.5, 1.5, -3.0, 0.3, -1.7, 2.6]

numbers = st.sampled_from(SIMPLE)  # as in `x = draw(numbers)`
positives = st.sampled_from([number for number in SIMPLE if number > 0])  # as in `rate = draw(positives)`
counts = st.integers(2, 5)  # as in `size = draw(counts)`


def strategies_of(check: Check) -> list[st.SearchStrategy[Case]]:
    """Return a strategy for each of the check's variants, or none if its cases are listed."""
    if not check.draw:
        return []
    strategy = st.composite(check.draw)
    if not check.variants:
        return [strategy()]
    return [strategy(variant) for variant in check.variants]


def lists(size: int, elements: st.SearchStrategy[Any] = numbers, unique: bool = False) -> Any:
    """Return a strategy for lists of this size.

    Example: `weights = draw(lists(2))`
    """
    return st.lists(elements, min_size=size, max_size=size, unique=unique)


def arrays(size: int, elements: st.SearchStrategy[float] = numbers) -> st.SearchStrategy[np.ndarray]:
    """Return a strategy for arrays of this size.

    Example: `x = draw(arrays(draw(counts), positives))`
    """
    return lists(size, elements).map(np.array)
