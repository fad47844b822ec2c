"""Holds one notebook. It obeys pickled requests from the judge, and replies with plain data only."""

import importlib
import os
import pickle
import site
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol, TypeVar

import msgspec
import numpy as np
import pandas as pd

from gdkit.calls import Convention, Footprint, Observer, Outcome
from gdkit.formulas import Formula
from gdkit.libraries import showing_nothing
from gdkit.session import Session, Step, library_contents

Reply = TypeVar("Reply")

COMMON_IMPORTS = ("numpy.random", "numpy.typing", "numpy.linalg", "fractions", "statistics", "heapq", "tzdata")


class State:
    session: Session
    observer: Observer

    def __init__(self) -> None:
        """Does once, before forking, what every worker would otherwise do."""
        for name in COMMON_IMPORTS:
            importlib.import_module(name)
        arguments = dict(f=Formula("lambda w: np.tanh(np.subtract(w, [1]) ** 2)"), w=np.ones(3), k=[1, 2.0])
        for _ in range(30):
            msgspec.msgpack.encode(Observer(warm_up, Convention(iterable=True)).call(pickle.dumps(arguments)))
        np.ones((300, 300)) @ np.ones((300, 300))  # BLAS takes its buffers now, outside the memory limit
        site.setquit()
        tempfile.tempdir = self.folder = os.getcwd()
        self.stand_ins = showing_nothing({})
        self.stand_ins.__enter__()
        self.libraries = library_contents()


def warm_up(f: Any, w: np.ndarray, k: list[float]) -> Any:
    """Touches what answers commonly use: NumPy and pandas fill caches the first time."""
    v = np.array([np.mean(np.sin(k[0] * w + k[1]) * np.cos(w) - np.exp(f(w)) / 2), np.sum(w**2), np.zeros_like(w) @ w])
    table = pd.DataFrame([(1.0, 2)], columns=["a", "b"]).sort_values("a").reset_index(drop=True)
    return [table, np.vstack([v, -v])[np.random.permutation(2)], np.argmin(v)]


class Request(Protocol[Reply]):  # type: ignore[misc]
    reply_type: ClassVar[type]

    def serve(self, state: State) -> Iterator[Reply]: ...


@dataclass
class Load:
    """Runs statements, with a reply for each."""

    reply_type: ClassVar[type] = Step
    questions: list[str]
    sources: dict[str, str]
    statements: list[tuple[str, bytes, frozenset[str]]]
    broken_places: set[str]  # cells with a syntax error, none of which IPython would run
    strict: bool
    tidy: bool

    def serve(self, state: State) -> Iterator[Step]:
        state.session = Session(self.questions, self.strict, self.tidy)
        state.session.failed_places |= self.broken_places
        for place, source in self.sources.items():
            state.session.remember_source(place, source)
        for statement in self.statements:
            yield state.session.run(*statement)


@dataclass
class RunAgain:
    """Gives statements that came too early a second try, with a reply for each."""

    reply_type: ClassVar[type] = Step
    statements: list[tuple[str, bytes, frozenset[str]]]

    def serve(self, state: State) -> Iterator[Step]:
        for statement in self.statements:
            yield state.session.run_again(*statement)


@dataclass
class Select:
    """Chooses the answer to call, and says whether there is one."""

    reply_type: ClassVar[type] = bool
    name: str
    convention: Convention

    def serve(self, state: State) -> Iterator[bool]:
        os.chdir(state.folder)
        function = state.session.answer(self.name, state.libraries)
        if function is not None:
            state.observer = Observer(function, self.convention)
        yield function is not None


@dataclass
class Call:
    reply_type: ClassVar[type] = Outcome
    cases: list[tuple[bytes, int]]

    def serve(self, state: State) -> Iterator[Outcome]:
        for case in self.cases:
            yield state.observer.call(*case)


@dataclass
class Inspect:
    reply_type: ClassVar[type] = Footprint
    cases: list[bytes]

    def serve(self, state: State) -> Iterator[Footprint]:
        yield state.observer.footprint(self.cases, state.session.notebook)


@dataclass
class IsUntidy:
    reply_type: ClassVar[type] = bool

    def serve(self, state: State) -> Iterator[bool]:
        yield state.session.has_star_import or bool(state.session.overwritten(state.libraries))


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
