"""Runs a notebook's statements one by one, as the grader does, and keeps track of its answers."""

import builtins
import copy
import itertools
import linecache
import marshal
import math
import os
import random
import sys
import time
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd

from gdkit import data
from gdkit.calls import Error, describe, is_stub
from gdkit.cells import MAGICS_THAT_RUN_CODE, lines_of
from gdkit.libraries import NOTHING, Nothing
from gdkit.statements import Statement

RECURSION_LIMIT = 4000
HEAVY_SECONDS = 0.005  # a statement that takes longer is left out of later runs, unless an answer may need it
ABSENT = object()

PATCHABLE = (builtins, copy, itertools, math, random, np, np.linalg, np.random, pd, pd.DataFrame)


@dataclass
class Step:
    """What running one statement did."""

    error: Error | None = None
    defined: list[str] = field(default_factory=list)  # questions, as are those checked
    checked: list[str] = field(default_factory=list)
    rebound: list[str] = field(default_factory=list)  # any names that it gave a new value
    has_finished: bool = False
    is_heavy: bool = False  # it took long, or left a thread running
    is_below_failure: bool = False  # so IPython might not have reached it


class Shell(Nothing):
    """What `get_ipython()` gives. Magics do nothing, apart from those that `cells` turns into code."""

    def run_line_magic(self, magic: str, line: str = "") -> Any:
        if magic in ("run", "load", "store"):
            raise FileNotFoundError(f"%{magic} needs another file, and the grader has the notebook alone")
        if magic == "env" and "=" in line:
            os.environ.update([line.split("=", 1)])  # type: ignore[list-item]
        if magic.startswith("%"):
            raise SyntaxError(f"%{magic} works only on a cell's first line")
        return NOTHING

    def run_cell_magic(self, magic: str, line: str, cell: str) -> Any:
        return self.run_cell(cell) if magic in MAGICS_THAT_RUN_CODE else NOTHING

    def run_cell(self, cell: str, **options: Any) -> None:
        exec(cell, self.user_ns)

    @property
    def user_ns(self) -> dict[str, Any]:
        return vars(sys.modules["__main__"])


class Grader(Nothing):
    """What `grader` is. A check marks the place, and costs nothing."""

    def __init__(self, session: "Session") -> None:
        vars(self)["session"] = session

    def check(self, question: str, global_env: Any = None) -> Any:
        self.session.step.checked += [name for name in self.session.questions if name == question]
        return NOTHING

    def check_all(self) -> Any:
        self.session.step.checked += self.session.questions
        return NOTHING


def library_contents() -> list[tuple[Any, dict[str, Any]]]:
    return [(owner, dict(vars(owner))) for owner in PATCHABLE]


class Session:
    """A statement that fails is skipped. Two options give other fair runs of a notebook with accidents in it.

    strict  Below a failure in its cell, where IPython would have stopped, a statement may only add new names.
    tidy    Builtins and libraries that the notebook has overwritten are put back.
    """

    def __init__(self, questions: Sequence[str], strict: bool = False, tidy: bool = False) -> None:
        self.questions, self.strict, self.tidy = list(questions), strict, tidy
        sys.modules["__main__"] = module = ModuleType("__main__")
        self.notebook = vars(module)
        self.grader, self.provided = Grader(self), data.provided()
        self.notebook.update(self.provided, grader=self.grader, plots=NOTHING, get_ipython=Shell)
        self.answers: dict[str, Callable[..., Any]] = {}
        self.failed_places: set[str] = set()
        self.has_star_import = False
        self.step = Step()

    def remember_source(self, place: str, source: str) -> None:
        linecache.cache[place] = (len(source), None, lines_of(source), place)

    def run(self, place: str, code: bytes, sets: frozenset[str]) -> Step:
        self.step = step = Step(is_below_failure=place in self.failed_places)
        replaces = [name for name in sets if name in self.notebook and not is_stub(self.notebook[name])]
        if self.strict and step.is_below_failure and (replaces or not sets):
            return step
        before = dict(self.notebook)
        started = time.process_time()
        try:
            exec(marshal.loads(code), self.notebook)
            step.has_finished = True
        except BaseException as error:
            step.error = describe(error)
            self.failed_places.add(place)
        sys.setrecursionlimit(RECURSION_LIMIT)
        step.is_heavy = time.process_time() - started > HEAVY_SECONDS or len(sys._current_frames()) > 1
        if "*" in sets:
            self.after_star_import(before)
        step.rebound = [name for name in sets if self.notebook.get(name, ABSENT) is not before.get(name, ABSENT)]
        self.note_answers()
        return step

    def after_star_import(self, before: dict[str, Any]) -> None:
        self.has_star_import = True
        for name in list(self.notebook):
            # `from numpy import *` answers no question, though NumPy may have a function of that name.
            if name in self.questions or (self.tidy and (name in before or name in vars(builtins))):
                del self.notebook[name]
                if name in before:
                    self.notebook[name] = before[name]

    def note_answers(self) -> None:
        """Neither a stub nor a stored result takes an answer away."""
        if self.notebook.get("grader", NOTHING) is NOTHING:
            self.notebook["grader"] = self.grader
        for name in self.questions:
            value = self.notebook.get(name)
            is_new = value is not self.answers.get(name) and callable(value)
            if is_new and not isinstance(value, Nothing) and not is_stub(value):
                self.answers[name] = value  # type: ignore[assignment]
                self.step.defined.append(name)

    def run_again(self, place: str, code: bytes, sets: frozenset[str]) -> Step:
        """For cells that are out of order: a statement that lacked a name may now fill in those still missing."""
        unanswered = set(self.questions) - self.answers.keys()
        if sets <= self.notebook.keys() - unanswered:
            return Step(Error("NameError", ""))
        self.failed_places.discard(place)
        return self.run(place, code, sets)

    def overwritten(self, libraries: list[tuple[Any, dict[str, Any]]]) -> list[tuple[Any, str, Any]]:
        """Each builtin that a variable hides, and each part of a library that was replaced, with the original."""
        found = []
        for name, original in (vars(builtins) | self.provided).items():
            value = self.notebook.get(name, original)
            if is_code(original) and not is_code(value) and not name.startswith("_"):
                found.append((sys.modules["__main__"], name, original))
        for owner, contents in libraries:
            now = vars(owner)
            found += [(owner, name, original) for name, original in contents.items() if now.get(name) is not original]
        return found

    def answer(self, name: str, libraries: list[tuple[Any, dict[str, Any]]]) -> Callable[..., Any] | None:
        """The function, with the settings that every answer starts from."""
        if self.tidy:
            for owner, attribute, original in self.overwritten(libraries):
                setattr(owner, attribute, original)
        self.notebook.update(self.answers)
        random.seed(0)
        np.random.seed(0)
        np.seterr(all="ignore")
        warnings.simplefilter("ignore")
        return self.answers.get(name)


def is_code(value: Any) -> bool:
    return callable(value) or isinstance(value, ModuleType)


def runnable(statement: Statement) -> tuple[str, bytes, frozenset[str]]:
    """The arguments of `Session.run`."""
    return statement.place, statement.code, statement.sets
