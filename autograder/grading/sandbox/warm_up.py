"""Does once, before the server forks, what every worker would otherwise do."""

import importlib
import pickle
import site
from typing import Any

import msgspec
import numpy as np
import pandas as pd

from gdkit.judging.formulas import Formula
from gdkit.running.calls import Convention, Observer

COMMON_IMPORTS = ("numpy.random", "numpy.typing", "numpy.linalg", "fractions", "statistics", "heapq", "tzdata")


def warm_up() -> None:
    for name in COMMON_IMPORTS:
        importlib.import_module(name)
    arguments = dict(f=Formula("lambda w: np.tanh(np.subtract(w, [1]) ** 2)"), w=np.ones(3), k=[1, 2.0])
    for _ in range(30):
        msgspec.msgpack.encode(Observer(typical_answer, Convention(iterable=True)).call(pickle.dumps(arguments)))
    Observer(typical_answer, Convention()).usage([pickle.dumps(arguments)], {})
    np.ones((300, 300)) @ np.ones((300, 300))  # BLAS takes its buffers now, outside the memory limit
    site.setquit()


def typical_answer(f: Any, w: np.ndarray, k: list[float]) -> Any:
    """Touches what answers commonly use: NumPy and pandas fill caches the first time."""
    v = np.array([np.mean(np.sin(k[0] * w + k[1]) * np.cos(w) - np.exp(f(w)) / 2), np.sum(w**2), np.zeros_like(w) @ w])
    table = pd.DataFrame([(1.0, 2)], columns=["a", "b"]).sort_values("a").reset_index(drop=True)
    return [table, np.vstack([v, -v])[np.random.permutation(2)], np.argmin(v)]
