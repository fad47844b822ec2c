"""The requests that a process holding a notebook obeys. Each yields its replies, which are plain data."""

import marshal
import os
import random
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from types import CodeType, FunctionType
from typing import Any, ClassVar, Protocol, TypeVar

import numpy as np

from gdkit.calls import Convention, Error, Observer, Outcome, Usage
from gdkit.libraries import showing_nothing
from gdkit.mending.loops import COUNTER, MANY_PASSES, PassCounter
from gdkit.session import RECURSION_LIMIT, Session, Step, library_contents

Reply = TypeVar("Reply")
Runnable = tuple[str, bytes, frozenset[str]]
Patch = list[bytes]  # compiled statements and bodies of functions, to put into the notebook for one try


class State:
    session: Session
    observer: Observer
    question: str

    def __init__(self) -> None:
        tempfile.tempdir = self.folder = os.getcwd()
        self.stand_ins = showing_nothing({})
        self.stand_ins.__enter__()
        self.libraries = library_contents()


class Request(Protocol[Reply]):  # type: ignore[misc]
    reply_type: ClassVar[type]

    def serve(self, state: State) -> Iterator[Reply]: ...


@dataclass
class Load:
    """Runs statements, with a reply for each."""

    reply_type: ClassVar[type] = Step
    questions: list[str]
    statements: list[Runnable]
    sources: dict[str, str]
    below_failures: set[int]  # the positions of those below a statement that could not be run at all
    strict: bool = False
    tidy: bool = False

    def serve(self, state: State) -> Iterator[Step]:
        state.session = Session(self.questions, self.strict, self.tidy)
        for place, source in self.sources.items():
            state.session.remember_source(place, source)
        for position, (place, code, sets) in enumerate(self.statements):
            if position in self.below_failures:
                state.session.failed_places.add(place)
            yield state.session.run(place, code, sets)


@dataclass
class RunAgain:
    """Gives statements that came too early a second try, with a reply for each."""

    reply_type: ClassVar[type] = Step
    statements: list[Runnable]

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
            state.question, state.observer = self.name, Observer(function, self.convention)
        yield function is not None


@dataclass
class Call:
    reply_type: ClassVar[type] = Outcome
    cases: list[tuple[bytes, int]]

    def serve(self, state: State) -> Iterator[Outcome]:
        for case in self.cases:
            yield state.observer.call(*case)


@dataclass
class TryPatches:
    """Calls the answer as each patch leaves it. The notebook's names are put back after each."""

    reply_type: ClassVar[type] = list[Outcome]
    patches: list[Patch]
    cases: list[tuple[bytes, int]]
    passes: list[int]  # through loops, for each case

    def serve(self, state: State) -> Iterator[list[Outcome]]:
        notebook = state.session.notebook
        before = dict(notebook, __np__=np)
        random.seed(0)
        np.random.seed(0)
        sys.setrecursionlimit(min(max(self.passes), RECURSION_LIMIT))  # recursion is a loop too
        for patch in self.patches:
            notebook.update(before)
            yield self.outcomes(patch, state)
        notebook.update(before)

    def outcomes(self, patch: Patch, state: State) -> list[Outcome]:
        notebook = state.session.notebook
        notebook[COUNTER] = PassCounter(MANY_PASSES)
        try:
            for code in patch:
                apply(marshal.loads(code), notebook)
        except BaseException as error:
            return [Outcome(error=Error(type(error).__name__, ""))]
        observer, found = Observer(notebook[state.question], state.observer.convention), []
        for case, passes in zip(self.cases, self.passes):
            notebook[COUNTER] = PassCounter(passes)
            found.append(outcome := observer.call(*case))
            if outcome.is_fatal:
                break
        return found


def apply(code: CodeType, notebook: dict[str, Any]) -> None:
    """Runs a statement, or gives a function a new body, unless its name now stands for something else."""
    if code.co_name == "<module>":
        exec(code, notebook)
        return
    function: Any = notebook.get(code.co_name)
    old = function.__code__ if isinstance(function, FunctionType) else None
    if old and (old.co_name, old.co_firstlineno) == (code.co_name, code.co_firstlineno):
        function.__code__ = code


@dataclass
class Inspect:
    reply_type: ClassVar[type] = Usage
    cases: list[bytes]

    def serve(self, state: State) -> Iterator[Usage]:
        yield state.observer.usage(self.cases, state.session.notebook)


@dataclass
class IsUntidy:
    reply_type: ClassVar[type] = bool
    look_in_libraries: bool  # which is slow

    def serve(self, state: State) -> Iterator[bool]:
        libraries = state.libraries if self.look_in_libraries else []
        yield state.session.has_star_import or bool(state.session.overwritten(libraries))
