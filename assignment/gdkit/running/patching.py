"""Has a worker try an answer as each of some patches leaves it."""

import contextlib
import marshal
import pickle
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from types import CodeType, FunctionType
from typing import Any, ClassVar

import numpy as np

from gdkit.running.calls import Observer
from gdkit.running.cell_tests import CellTest, names_read_by
from gdkit.running.endless_edits import COUNTER, MANY_ROUNDS, LoopCounter, little_memory
from gdkit.running.outcomes import Outcome, describe
from gdkit.running.quiet import close_figures
from gdkit.running.requests import Request
from gdkit.running.seeds import keeping_the_seeds, seed_everything
from gdkit.running.session import RECURSION_LIMIT, Session
from gdkit.running.statements import names_in
from gdkit.running.surroundings import copies_of

Patch = list[bytes]  # compiled statements and bodies of functions, to put into the notebook for one try


@dataclass
class TryPatches(Request[Outcome]):
    """There is a reply for each patch and case."""

    reply_type: ClassVar[type] = Outcome
    patches: list[Patch]
    cases: list[tuple[bytes, int]]
    loop_limits: list[int]  # how often its loops may go round, for each case
    is_frugal: bool

    def serve(self, session: Session) -> Iterator[Outcome]:
        before = dict(session.notebook, __np__=np)
        try_it = self.on_copies if session.observer.convention.sees_the_notebook else self.in_place
        if try_it == self.in_place:
            seed_everything()
        sys.setrecursionlimit(min(max(self.loop_limits), RECURSION_LIMIT))  # recursion is a loop too
        session.while_selected.callback(sys.setrecursionlimit, RECURSION_LIMIT)
        with little_memory() if self.is_frugal else contextlib.nullcontext():
            for patch in self.patches:
                session.notebook.update(before)
                yield from try_it(list(map(marshal.loads, patch)), session)
        session.notebook.update(before)

    def in_place(self, patch: list[CodeType], session: Session) -> Iterator[Outcome]:
        """Try a patch to a function that the worker has defined already."""
        session.notebook[COUNTER] = LoopCounter(MANY_ROUNDS)
        try:
            for code in patch:
                apply(code, session)
        except BaseException as error:
            yield from [Outcome(error=describe(error))] * len(self.cases)
            return
        yield from self.outcomes(session.notebook[session.selected], session)

    def on_copies(self, patch: list[CodeType], session: Session) -> Iterator[Outcome]:
        """Try a patch that is all of an answer's statements, and leave the notebook as it was above them."""
        notebook = session.notebook
        above = dict(notebook)
        tests = [pickle.loads(arguments).get("test") for arguments, _ in self.cases]
        names = set().union(
            *map(names_in, patch), *(names_read_by(test) for test in tests if isinstance(test, CellTest))
        )
        with keeping_the_seeds():
            try:
                notebook.update(copies_of(names, notebook), **{COUNTER: LoopCounter(max(self.loop_limits))})
                for position, code in enumerate(patch):
                    if not position or code.co_filename != patch[position - 1].co_filename:
                        session.seeding.start_a_cell(notebook)
                    exec(code, notebook)
                session.seeding.start_a_cell(notebook)
                outcomes = list(self.outcomes(notebook, session))
            except BaseException as error:
                outcomes = [Outcome(error=describe(error))] * len(self.cases)
        close_figures(but=[])
        notebook.clear()
        notebook.update(above)
        yield from outcomes

    def outcomes(self, answer: Any, session: Session) -> Iterator[Outcome]:
        observer = Observer(answer, session.observer.convention, reports_values=False)
        outcome = Outcome()
        for case, loop_limit in zip(self.cases, self.loop_limits):
            session.notebook[COUNTER] = LoopCounter(loop_limit)
            if not outcome.is_fatal:
                outcome = observer.call(*case)
            yield outcome


def apply(code: CodeType, session: Session) -> None:
    """Run a statement, or give a function a new body, unless its name now stands for something else."""
    if code.co_name == "<module>":
        exec(code, session.notebook)
        return
    function = session.notebook.get(code.co_name)
    if not isinstance(function, FunctionType):
        return
    old = function.__code__
    is_the_same_definition = (old.co_name, old.co_firstlineno) == (code.co_name, code.co_firstlineno)
    if is_the_same_definition and old != code:
        session.while_selected.callback(setattr, function, "__code__", old)
        function.__code__ = code
