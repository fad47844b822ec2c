"""Defines the requests that a worker obeys. Each yields its replies, which are plain data."""

import builtins
import contextlib
import hashlib
import pickle
import signal
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, BinaryIO, ClassVar, Generic, NoReturn, TypeVar

from gdkit.running.calls import Convention
from gdkit.running.forgeries import origin_of
from gdkit.running.outcomes import Outcome
from gdkit.running.seeds import Seeding
from gdkit.running.session import GivenUp, Session, Step
from gdkit.running.stubs import is_stub
from gdkit.running.surroundings import Surroundings, surroundings_in
from gdkit.running.tracing import interrupt
from gdkit.running.usage import Usage
from gdkit.values.glances import Glance, glance_at

Reply = TypeVar("Reply")


class Request(Generic[Reply]):
    """The judge pickles a request, and the worker calls its `serve`."""

    reply_type: ClassVar[type]
    can_be_interrupted: ClassVar[bool] = False
    most_mb: ClassVar[int] = 4  # of all its replies

    def serve(self, session: Session) -> Iterator[Reply]:
        raise NotImplementedError


def serve(session: Session, requests: BinaryIO, replies: BinaryIO, encode: Callable[[Any], bytes]) -> NoReturn:
    """Obey requests until the worker is killed."""
    load = pickle.load  # bound now, so that a notebook which patches it by accident does not cut the line
    while True:
        for reply in load(requests).serve(session):
            body = encode(reply)
            replies.write(len(body).to_bytes(4, "big") + body)
            replies.flush()


@dataclass
class Open(Request[bool]):
    reply_type: ClassVar[type] = bool
    sources: dict[str, str]
    seeding: Seeding

    def serve(self, session: Session) -> Iterator[bool]:
        session.open(self.sources, self.seeding)
        yield True


@dataclass
class Execute(Request[Step]):
    reply_type: ClassVar[type] = Step
    place: str
    code: bytes
    sets: frozenset[str]

    def serve(self, session: Session) -> Iterator[Step]:
        yield session.run(self.place, self.code, self.sets)


@dataclass
class GiveUpOn(Request[bool]):
    """This makes these answers fail at once, as they have been seen not to finish."""

    reply_type: ClassVar[type] = bool
    names: set[str]

    def serve(self, session: Session) -> Iterator[bool]:
        for name in self.names:
            session.notebook[name] = GivenUp(name, session.notebook.get(name))
        yield True


@dataclass
class KeepNames(Request[bool]):
    """This remembers what each name holds now, so that a later `Select` can come back here."""

    reply_type: ClassVar[type] = bool
    position: int

    def serve(self, session: Session) -> Iterator[bool]:
        session.names_at[self.position] = dict(session.notebook)
        yield True


@dataclass
class Digests(Request[list[str]]):
    """This gives a digest of what each name holds, by which the build sees that a test has changed it."""

    reply_type: ClassVar[type] = list
    names: list[str]

    def serve(self, session: Session) -> Iterator[list[str]]:
        yield [digest_of(session.notebook.get(name)) for name in self.names]


def digest_of(value: Any) -> str:
    try:
        return hashlib.sha256(pickle.dumps(value)).hexdigest()
    except Exception:  # any class may refuse in its own way
        return repr(value)


@dataclass
class Pickles(Request[bytes]):
    """This gives the build a copy of a solution's value, or nothing if it is too large or cannot be copied."""

    reply_type: ClassVar[type] = bytes
    most_mb: ClassVar[int] = 64
    name: str
    most_bytes: int

    def serve(self, session: Session) -> Iterator[bytes]:
        pickled = b""
        with contextlib.suppress(Exception):  # any class may refuse in its own way
            pickled = pickle.dumps(session.notebook[self.name], protocol=4)
        yield pickled if len(pickled) <= self.most_bytes else b""


@dataclass
class Origins(Request[list[str]]):
    """This says which library's function or module each name is, if any."""

    reply_type: ClassVar[type] = list
    names: list[str]

    def serve(self, session: Session) -> Iterator[list[str]]:
        known = vars(builtins) | session.notebook
        yield [origin_of(name, known.get(name)) for name in self.names]


@dataclass
class Glances(Request[list[Glance]]):
    reply_type: ClassVar[type] = list[Glance]
    names: list[str]

    def serve(self, session: Session) -> Iterator[list[Glance]]:
        yield [glance_at(name, session.notebook[name]) for name in self.names if name in session.notebook]


@dataclass
class LookAround(Request[Surroundings]):
    reply_type: ClassVar[type] = Surroundings
    read: set[str]

    def serve(self, session: Session) -> Iterator[Surroundings]:
        yield surroundings_in(session.notebook, self.read)


@dataclass
class Select(Request[bool]):
    """This chooses the answer to call. The reply says whether there is one."""

    reply_type: ClassVar[type] = bool
    name: str
    convention: Convention
    back_to: int | None = None  # a position whose names were kept, once the run is over

    def serve(self, session: Session) -> Iterator[bool]:
        if self.back_to in session.names_at:
            session.notebook.clear()
            session.notebook.update(session.names_at[self.back_to])
        session.select(self.name, self.convention)
        answer = session.observer.answer
        is_usable = self.convention.sees_the_notebook or callable(answer)
        yield is_usable and not is_stub(answer)


@dataclass
class Call(Request[Outcome]):
    """This calls the answer on each case. After a call that hangs, the rest are not made, and get the same reply."""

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
    """This finds what of the notebook the answer uses."""

    reply_type: ClassVar[type] = Usage
    cases: list[bytes]

    def serve(self, session: Session) -> Iterator[Usage]:
        yield session.observer.usage(self.cases, session.notebook)
