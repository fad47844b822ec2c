"""Has Hypothesis draw the same inputs on every machine, with numbers that a person can read."""

import math
import random
from collections.abc import Callable, Sequence
from typing import Any, TypeVar
from unittest.mock import patch

import hypothesis
from hypothesis import strategies as st
from hypothesis.internal.conjecture import providers

from gdkit.judging.strategies import SEARCH

T = TypeVar("T")

SMALLEST = 1e-3  # the sizes of the floats that are drawn
LARGEST = 1e7
USUAL = 10
ZEROS_KEPT = 0.1  # as a share of those that Hypothesis draws


def search(
    strategy: st.SearchStrategy[T], seed: int, count: int, digits: int, favourites: Sequence[float] = ()
) -> list[T]:
    """Return what the strategy draws from this seed.

    `digits` is how many a float keeps. `favourites` are drawn often, wherever the strategy allows them.
    """
    found: list[T] = []

    @hypothesis.seed(seed)
    @hypothesis.settings(SEARCH, max_examples=count, phases=[hypothesis.Phase.generate])
    @hypothesis.given(strategy)
    def record(example: T) -> None:
        found.append(example)

    floats = moderated(providers.HypothesisProvider.draw_float, random.Random(seed), digits)
    integers = providers.HypothesisProvider.draw_integer
    whole = [int(number) for number in favourites if number % 1 == 0]
    # Hypothesis also draws constants from whatever local modules are imported, so a seed alone fixes nothing.
    with (
        patch.object(providers, "_get_local_constants", providers.Constants),
        patch.object(providers, "CONSTANTS_CACHE", {}),
        patch.object(providers.HypothesisProvider, "draw_float", favouring(list(map(float, favourites)), floats)),
        patch.object(providers.HypothesisProvider, "draw_integer", favouring(whole, integers)),
    ):
        record()
    return found


def favouring(favourites: Sequence[float], draw_any: Callable[..., float]) -> Callable[..., float]:
    """Wrap one of Hypothesis's ways to draw a number, so that half of the time it gives a favourite."""
    chance = random.Random(0)

    def draw(provider: Any, **bounds: Any) -> float:
        low, high = range_of(bounds)
        allowed = [number for number in favourites if low <= number <= high]
        if allowed and chance.random() < 0.5:
            return chance.choice(allowed)
        return draw_any(provider, **bounds)

    return draw


def range_of(bounds: dict[str, Any]) -> tuple[float, float]:
    low, high = bounds.get("min_value"), bounds.get("max_value")
    return -math.inf if low is None else low, math.inf if high is None else high


def moderated(draw_float: Callable[..., float], chance: random.Random, digits: int) -> Callable[..., float]:
    """Wrap Hypothesis's way to draw a float. It favours ones like 1e-165, on which right methods disagree."""

    def draw(provider: Any, **bounds: Any) -> float:
        value = draw_float(provider, **bounds)
        low, high = range_of(bounds)
        is_extreme = not math.isnan(value) and not SMALLEST <= abs(value) <= LARGEST
        share_kept = ZEROS_KEPT if value == 0 else 0
        if is_extreme and chance.random() > share_kept:
            start = low if low >= -LARGEST else min(high, 0) - USUAL
            end = high if high <= LARGEST else max(start, 0) + USUAL
            value = chance.uniform(start, end)
        return shortened(value, digits, low, high)

    return draw


def shortened(value: float, digits: int, low: float, high: float) -> float:
    """Round to so many digits, or to as few more as keep it within its bounds."""
    for count in range(digits, 18):
        shorter = float(f"{value:.{count}g}")
        if low <= shorter <= high:
            return shorter
    return value
