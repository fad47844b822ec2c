"""Inputs that are bounded, easy to read, and shrink towards 1 and not 0, where many wrong answers are right."""

import tempfile
from typing import Any

import hypothesis
import numpy as np
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir

from gdkit.judging.checks import Case, Check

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
