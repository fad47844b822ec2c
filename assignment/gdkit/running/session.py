"""The notebook inside a worker: runs its statements, and keeps track of its answers."""

import builtins
import contextlib
import dis
import linecache
import marshal
import os
import sys
import tempfile
import warnings
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any

import numpy as np

from gdkit.judging.formulas import names_from
from gdkit.running.calls import Convention, Error, Observer, describe, is_stub
from gdkit.running.cells import MAGICS_THAT_RUN_CODE, lines_of
from gdkit.running.environment import Environment
from gdkit.running.libraries import COMPUTING, keep_to_one_process, showing_nothing
from gdkit.running.snapshots import Snapshot, hides_code, library_contents, replaced_in, seed_everything
from gdkit.running.stand_ins import NOTHING, Nothing, Package

RECURSION_LIMIT = 4000
ABSENT = object()


@dataclass
class Step:
    """What running one statement did."""

    error: Error | None = None
    lacks: str = ""  # the name that was not defined, if that is the error
    defined: list[str] = field(default_factory=list)  # questions, as are those checked
    checked: list[str] = field(default_factory=list)
    rebound: list[str] = field(default_factory=list)  # any names that it gave a new value
    may_replace: bool = False  # it does more than add new names
    is_held_back: bool = False  # it was not run
    is_untidy: bool = False  # there is something `to_put_back`; only `Keep` looks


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


class Session:
    """Takes over this process, whose `__main__` becomes the notebook."""

    observer: Observer  # of the selected answer

    def __init__(self, environment: Environment) -> None:
        self.values = environment.values
        given = names_from(environment.given)
        self.provided = {name: value for name, value in given.items() if not name.startswith("__")}
        sys.modules["__main__"] = self.module = ModuleType("__main__")
        self.notebook = vars(self.module)
        self.grader = Grader(self)
        self.notebook.update(self.provided, grader=self.grader, get_ipython=Shell)
        keep_to_one_process()
        self.stand_ins = showing_nothing(self.notebook, {*COMPUTING, *environment.libraries}, Package(self.provided))
        self.stand_ins.__enter__()
        self.libraries = library_contents()
        self.questions: list[str] = []
        self.answers: dict[str, Any] = {}
        self.hidden_by_star: dict[str, tuple[Any, Any]] = {}  # each name's earlier value, and the import's
        self.kept: dict[int, Snapshot] = {}
        self.selected = ""
        self.undo = contextlib.ExitStack()  # all that trying the selected answer does to the notebook
        self.step = Step()

    def open(self, questions: list[str], sources: dict[str, str]) -> None:
        self.questions = questions
        tempfile.tempdir = self.folder = os.getcwd()
        for place, source in sources.items():
            linecache.cache[place] = (len(source), None, lines_of(source), place)
        seed_everything()

    def may_replace(self, sets: frozenset[str]) -> bool:
        return not sets or any(name in self.notebook and not is_stub(self.notebook[name]) for name in sets)

    def is_missing(self, name: str) -> bool:
        return name not in self.notebook or (name in self.questions and name not in self.answers)

    def run(self, code: bytes, sets: frozenset[str], only_fills_in: bool) -> Step:
        to_keep = {name: self.notebook[name] for name in sets if only_fills_in and not self.is_missing(name)}
        self.step = step = Step(may_replace=self.may_replace(sets))
        before = dict(self.notebook) if "*" in sets else {name: self.notebook.get(name, ABSENT) for name in sets}
        try:
            exec(marshal.loads(code), self.notebook)
        except BaseException as error:
            step.error = describe(error)
            step.lacks = str(error.name or "") if type(error) is NameError else ""
            if step.lacks and not sets and had_only_looked_names_up(error):
                step.may_replace = False
        sys.setrecursionlimit(RECURSION_LIMIT)
        self.notebook.update(to_keep)
        if "*" in sets:
            self.note_star_import(before)
        step.rebound = [name for name in sets if self.notebook.get(name, ABSENT) is not before.get(name, ABSENT)]
        self.note_answers()
        return step

    def note_star_import(self, before: dict[str, Any]) -> None:
        for name, value in list(self.notebook.items()):
            earlier = before.get(name, vars(builtins).get(name, value))
            if name in self.questions:  # `from numpy import *` answers none, though it may have a function of that name
                del self.notebook[name]
                if name in before:
                    self.notebook[name] = before[name]
            elif earlier is not value:
                first, imported = self.hidden_by_star.get(name, (earlier, earlier))
                self.hidden_by_star[name] = first if imported is earlier else earlier, value

    def note_answers(self) -> None:
        """Neither a stub nor a stored result takes an answer away."""
        if self.notebook.get("grader", NOTHING) is NOTHING:
            self.notebook["grader"] = self.grader
        for name in self.questions:
            value = self.notebook.get(name, ...)
            is_new = value is not self.answers.get(name, ...) and (callable(value) or name in self.values)
            if is_new and not isinstance(value, Nothing) and not is_stub(value):
                self.answers[name] = value
                self.step.defined.append(name)

    def snapshot(self) -> Snapshot:
        return Snapshot(self.answers, self.notebook)

    def select(self, name: str, convention: Convention) -> None:
        """Readies an answer to be called, with the settings that every answer starts from."""
        self.undo.callback(self.snapshot().put_back)
        self.undo.enter_context(np.errstate(all="ignore"))
        self.undo.enter_context(warnings.catch_warnings())
        warnings.simplefilter("ignore")
        os.chdir(self.folder)
        seed_everything()
        self.notebook.update(self.answers)
        self.selected, self.observer = name, Observer(self.answers.get(name, NOTHING), convention)

    def to_put_back(self) -> list[tuple[Any, str, Any]]:
        """The owner, name and value of what a variable or a star import hides, and what was replaced in a library."""
        found = replaced_in(self.libraries)
        for name, original in (vars(builtins) | self.provided).items():
            if hides_code(name, original, self.notebook.get(name, original)):
                found.append((self.module, name, original))
        for name, (earlier, imported) in self.hidden_by_star.items():
            if self.notebook.get(name) is imported:
                found.append((self.module, name, earlier))
        return found


def had_only_looked_names_up(error: Any) -> bool:
    """As `print(path)` has, where the line that sets `path` failed. `error` was caught in `Session.run`."""
    failed = error.__traceback__.tb_next
    done = [step.opname for step in dis.get_instructions(failed.tb_frame.f_code) if step.offset <= failed.tb_lasti]
    return all(name.startswith(("LOAD", "PUSH_NULL", "RESUME", "NOP", "EXTENDED_ARG")) for name in done)
