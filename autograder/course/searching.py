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

SMALLEST, LARGEST, USUAL = 1e-3, 1e7, 10


def search(
    strategy: st.SearchStrategy[T], seed: int, count: int, digits: int, favourites: Sequence[float] = ()
) -> list[T]:
    """`digits` is how many a float keeps. `favourites` are drawn often, wherever the strategy allows them."""
    found: list[T] = []

    @hypothesis.seed(seed)
    @hypothesis.settings(SEARCH, max_examples=count, phases=[hypothesis.Phase.generate])
    @hypothesis.given(strategy)
    def record(example: T) -> None:
        found.append(example)

    floats = moderated(providers.HypothesisProvider.draw_float, random.Random(seed), digits)
    integers, whole = providers.HypothesisProvider.draw_integer, [int(each) for each in favourites if each % 1 == 0]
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
    chance = random.Random(0)

    def draw(provider: Any, **bounds: Any) -> float:
        low, high = bounds.get("min_value"), bounds.get("max_value")
        allowed = [each for each in favourites if (low is None or low <= each) and (high is None or each <= high)]
        return chance.choice(allowed) if allowed and chance.random() < 0.5 else draw_any(provider, **bounds)

    return draw


def moderated(draw_float: Callable[..., float], chance: random.Random, digits: int) -> Callable[..., float]:
    """Hypothesis favours floats like 1e-165, on which right methods disagree. These keep to the same bounds."""

    def draw(provider: Any, **bounds: Any) -> float:
        value = draw_float(provider, **bounds)
        low, high = bounds.get("min_value", -math.inf), bounds.get("max_value", math.inf)
        if not math.isnan(value) and not SMALLEST <= abs(value) <= LARGEST and chance.random() > 0.1 * (value == 0):
            start = low if low >= -LARGEST else min(high, 0) - USUAL
            value = chance.uniform(start, high if high <= LARGEST else max(start, 0) + USUAL)
        shorter = (float(f"{value:.{count}g}") for count in range(digits, 18))
        return next((each for each in shorter if low <= each <= high), value)

    return draw
