"""Holds the lesson's model and data: 50 synthetic points from UC Berkeley's Data 100, Spring 2020, lecture 13."""

import itertools
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

Vector = list[float] | np.ndarray

_POINTS = np.loadtxt(Path(__file__).with_name("sine.csv"), delimiter=",", skiprows=1)


def load_data() -> tuple[np.ndarray, np.ndarray]:
    """Return the x and the y of the points, as copies that may be changed."""
    return _POINTS[:, 0].copy(), _POINTS[:, 1].copy()


def model(w: Vector | list[np.ndarray], x: np.ndarray) -> np.ndarray:
    """Return the predictions of the sine with frequency w[0] and phase w[1]."""
    return np.sin(w[0] * x + w[1])


def one_list_per_epoch(*plans: list[Any]) -> Callable[[], Iterator[np.ndarray]]:
    """Return a `batches` function: each call gives the next list of batches, starting over after the last."""
    upcoming = itertools.cycle(plans)
    return lambda: (np.array(batch, dtype=float) for batch in next(upcoming))
