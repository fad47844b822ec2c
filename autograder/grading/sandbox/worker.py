"""The confined end of the line: it reads pickled requests from the judge, and replies with plain data only."""

import importlib
import os
import pickle
import site
from typing import Any

import msgspec
import numpy as np
import pandas as pd

from gdkit.calls import Convention, Observer
from gdkit.formulas import Formula
from gdkit.worker import State

COMMON_IMPORTS = ("numpy.random", "numpy.typing", "numpy.linalg", "fractions", "statistics", "heapq", "tzdata")


def prepare() -> State:
    """Does once, before forking, what every worker would otherwise do."""
    for name in COMMON_IMPORTS:
        importlib.import_module(name)
    arguments = dict(f=Formula("lambda w: np.tanh(np.subtract(w, [1]) ** 2)"), w=np.ones(3), k=[1, 2.0])
    for _ in range(30):
        msgspec.msgpack.encode(Observer(warm_up, Convention(iterable=True)).call(pickle.dumps(arguments)))
    Observer(warm_up, Convention()).usage([pickle.dumps(arguments)], {})
    np.ones((300, 300)) @ np.ones((300, 300))  # BLAS takes its buffers now, outside the memory limit
    site.setquit()
    return State()


def warm_up(f: Any, w: np.ndarray, k: list[float]) -> Any:
    """Touches what answers commonly use: NumPy and pandas fill caches the first time."""
    v = np.array([np.mean(np.sin(k[0] * w + k[1]) * np.cos(w) - np.exp(f(w)) / 2), np.sum(w**2), np.zeros_like(w) @ w])
    table = pd.DataFrame([(1.0, 2)], columns=["a", "b"]).sort_values("a").reset_index(drop=True)
    return [table, np.vstack([v, -v])[np.random.permutation(2)], np.argmin(v)]


def work(state: State, channel: int) -> None:
    # Bound now, so that an answer which patches these by accident does not cut the line.
    requests, write, load, encode = open(channel, "rb"), os.write, pickle.load, msgspec.msgpack.encode  # noqa: SIM115

    def send(reply: Any) -> None:
        body = encode(reply)
        write(channel, len(body).to_bytes(4, "big") + body)

    send(True)
    while True:
        for reply in load(requests).serve(state):
            send(reply)
