"""The requests that a worker obeys. Each yields its replies, which are plain data."""

import contextlib
import marshal
import pickle
import signal
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from types import CodeType, FunctionType
from typing import Any, BinaryIO, ClassVar, Generic, NoReturn, TypeVar

import numpy as np

from gdkit.feedback.mending.limits import COUNTER, MANY_PASSES, PassCounter, little_memory
from gdkit.running.calls import Convention, Error, Observer, Outcome, Usage
from gdkit.running.session import RECURSION_LIMIT, Session, Step
from gdkit.running.snapshots import seed_everything
from gdkit.running.tracing import interrupt

Reply = TypeVar("Reply")
Patch = list[bytes]  # compiled statements and bodies of functions, to put into the notebook for one try


class Request(Generic[Reply]):
    reply_type: ClassVar[type]
    can_be_interrupted: ClassVar[bool] = False

    def serve(self, session: Session) -> Iterator[Reply]:
        raise NotImplementedError


def serve(session: Session, requests: BinaryIO, replies: BinaryIO, encode: Callable[[Any], bytes]) -> NoReturn:
    load = pickle.load  # bound now, so that a notebook which patches it by accident does not cut the line
    while True:
        for reply in load(requests).serve(session):
            body = encode(reply)
            replies.write(len(body).to_bytes(4, "big") + body)
            replies.flush()


@dataclass
class Open(Request[bool]):
    reply_type: ClassVar[type] = bool
    questions: list[str]
    sources: dict[str, str]

    def serve(self, session: Session) -> Iterator[bool]:
        session.open(self.questions, self.sources)
        yield True


@dataclass
class Execute(Request[Step]):
    reply_type: ClassVar[type] = Step
    code: bytes
    sets: frozenset[str]
    may_only_add: bool
    lacked: str  # a second try waits for this name, and only fills in what is still missing

    def serve(self, session: Session) -> Iterator[Step]:
        session.undo.close()
        if self.lacked:
            is_held_back = self.lacked not in session.notebook or not any(map(session.is_missing, self.sets))
        else:
            is_held_back = self.may_only_add and session.may_replace(self.sets)
        yield Step(is_held_back=True) if is_held_back else session.run(self.code, self.sets, bool(self.lacked))


@dataclass
class Keep(Request[Step]):
    reply_type: ClassVar[type] = Step
    moment: int

    def serve(self, session: Session) -> Iterator[Step]:
        session.undo.close()
        session.kept[self.moment] = session.snapshot()
        yield Step(is_untidy=bool(session.to_put_back()))


@dataclass
class Select(Request[bool]):
    """Chooses the answer to call."""

    reply_type: ClassVar[type] = bool
    name: str
    convention: Convention
    tidy: bool = False  # hidden builtins and patched libraries are put back first
    moment: int | None = None  # one that was kept, to go back to for good

    def serve(self, session: Session) -> Iterator[bool]:
        session.undo.close()
        if self.moment in session.kept:
            session.kept[self.moment].put_back()
        session.select(self.name, self.convention)
        for owner, name, original in session.to_put_back() if self.tidy else []:
            setattr(owner, name, original)
        yield True


@dataclass
class Call(Request[Outcome]):
    """After a call that hangs, the rest are not made, and get the same reply."""

    reply_type: ClassVar[type] = Outcome
    can_be_interrupted: ClassVar[bool] = True
    cases: list[tuple[bytes, int]]

    def serve(self, session: Session) -> Iterator[Outcome]:
        outcome = Outcome()
        if hasattr(signal, "SIGALRM"):
            signal.signal(signal.SIGALRM, interrupt)
        for case in self.cases:
            if not outcome.is_fatal:
                outcome = session.observer.call(*case)
            yield outcome


@dataclass
class Inspect(Request[Usage]):
    reply_type: ClassVar[type] = Usage
    cases: list[bytes]

    def serve(self, session: Session) -> Iterator[Usage]:
        yield session.observer.usage(self.cases, session.notebook)


@dataclass
class TryPatches(Request[Outcome]):
    """Calls the answer as each patch leaves it, with a reply for each patch and case."""

    reply_type: ClassVar[type] = Outcome
    patches: list[Patch]
    cases: list[tuple[bytes, int]]
    passes: list[int]  # through loops, for each case
    is_frugal: bool

    def serve(self, session: Session) -> Iterator[Outcome]:
        before = dict(session.notebook, __np__=np)
        seed_everything()
        sys.setrecursionlimit(min(max(self.passes), RECURSION_LIMIT))  # recursion is a loop too
        session.undo.callback(sys.setrecursionlimit, RECURSION_LIMIT)
        with little_memory() if self.is_frugal else contextlib.nullcontext():
            for patch in self.patches:
                session.notebook.update(before)
                yield from self.outcomes(patch, session)
        session.notebook.update(before)

    def outcomes(self, patch: Patch, session: Session) -> Iterator[Outcome]:
        notebook = session.notebook
        notebook[COUNTER] = PassCounter(MANY_PASSES)
        try:
            for code in patch:
                apply(marshal.loads(code), session)
        except BaseException as error:
            yield from [Outcome(error=Error(type(error).__name__, ""))] * len(self.cases)
            return
        observer, outcome = Observer(notebook[session.selected], session.observer.convention), Outcome()
        for case, passes in zip(self.cases, self.passes):
            notebook[COUNTER] = PassCounter(passes)
            if not outcome.is_fatal:
                outcome = observer.call(*case)
            yield outcome


def apply(code: CodeType, session: Session) -> None:
    """Runs a statement, or gives a function a new body, unless its name now stands for something else."""
    if code.co_name == "<module>":
        exec(code, session.notebook)
        return
    function: Any = session.notebook.get(code.co_name)
    old = function.__code__ if isinstance(function, FunctionType) else None
    if old and old != code and (old.co_name, old.co_firstlineno) == (code.co_name, code.co_firstlineno):
        session.undo.callback(setattr, function, "__code__", old)
        function.__code__ = code
