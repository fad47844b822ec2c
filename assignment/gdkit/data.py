"""The lesson's model and data: 50 synthetic points from UC Berkeley's Data 100, Spring 2020, lecture 13."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

__all__ = ["Vector", "load_data", "model"]

Vector = list[float] | np.ndarray

_POINTS = np.loadtxt(Path(__file__).with_name("sine.csv"), delimiter=",", skiprows=1)


def load_data() -> tuple[np.ndarray, np.ndarray]:
    return _POINTS[:, 0].copy(), _POINTS[:, 1].copy()


def model(w: Vector | list[np.ndarray], x: np.ndarray) -> np.ndarray:
    return np.sin(w[0] * x + w[1])


def provided() -> dict[str, Any]:
    """What the lesson's first cells define. The grader has these even if those cells were deleted."""
    x, y = load_data()
    return dict(np=np, pd=pd, model=model, x=x, y=y)
