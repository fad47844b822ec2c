"""Inputs that are bounded, easy to read, and shrink towards 1 and not 0, where many wrong answers are right."""

import tempfile
from typing import Any

import hypothesis
import numpy as np
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir

from gdkit.checks import Case, Check
from gdkit.formulas import Formula

Draw = st.DrawFn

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

numbers = st.sampled_from(SIMPLE)
positives = st.sampled_from([number for number in SIMPLE if number > 0])
rates = st.sampled_from([0.1, 0.25, 0.05, 0.3])
counts = st.integers(2, 5)


def strategies_of(check: Check) -> list[st.SearchStrategy[Case]]:
    if not check.draw:
        return []
    strategy = st.composite(check.draw)
    return [strategy(variant) for variant in check.variants] or [strategy()]


def lists(size: int, elements: st.SearchStrategy[Any] = numbers, unique: bool = False) -> Any:
    return st.lists(elements, min_size=size, max_size=size, unique=unique)


def arrays(size: int, elements: st.SearchStrategy[float] = numbers) -> st.SearchStrategy[np.ndarray]:
    return lists(size, elements).map(np.array)


def constant_rate(rate: float) -> Formula:
    return Formula(f"lambda t: {rate}")


def shrinking_rate(rate: float) -> Formula:
    return Formula(f"lambda t: {rate} / (t + 1)")


def bowl(centre: list[float]) -> Formula:
    """A loss that is lowest at `centre`."""
    return Formula("lambda w: " + " + ".join(f"(w[{k}] - {c})**2" for k, c in enumerate(centre)).replace("- -", "+ "))


def bowl_slope(steepness: float) -> Formula:
    """The slope of a bowl around the origin."""
    return Formula(f"lambda w: {steepness} * np.array(w)")


def weighted_sum(coefficients: list[float], term: str = "{}") -> Formula:
    """A function of separate arguments a, b, c, ..., such as `2.0 * a + 3.0 * b`."""
    names = "abcdefgh"[: len(coefficients)]
    terms = " + ".join(f"{k} * {term.format(name)}" for k, name in zip(coefficients, names))
    return Formula(f"lambda {', '.join(names)}: {terms}".replace("+ -", "- "))


def column(numbers: Any) -> np.ndarray:
    return np.reshape(numbers, (-1, 1))
