"""Holds the notebook inside a worker."""

import contextlib
import inspect
import linecache
import marshal
import os
import sys
import tempfile
import threading
import traceback
from dataclasses import dataclass, field
from types import CodeType, ModuleType
from typing import Any, NoReturn

import pandas as pd
import plotly.io

from gdkit.running.calls import Convention, Observer
from gdkit.running.cells import lines_of
from gdkit.running.finder import NOT_FOUND
from gdkit.running.forgeries import remember_the_libraries
from gdkit.running.kernel_loop import KernelLoop
from gdkit.running.outcomes import Error, describe
from gdkit.running.quiet import close_figures, ignoring_warnings, open_figures, showing_nothing
from gdkit.running.seeds import Seeding, fixed_seeds, seed_everything
from gdkit.running.shell import (
    NO_SHELL,
    Grader,
    Unseen,
    do_without_the_machine,
    leave_out_checks_and_pictures,
    start_shell,
)
from gdkit.running.tracing import is_students
from gdkit.values.formulas import names_from

RECURSION_LIMIT = 4000
THREAD_STACK_MB = 2  # which counts against the memory limit even if it is never used
ABSENT = object()


@dataclass
class Step:
    """A step is what running one statement did."""

    error: Error | None = None
    used: list[str] = field(default_factory=list)  # the names in the notebook's code that the error passed through
    rebound: list[str] = field(default_factory=list)  # the names that it gave a new value
    checked: list[str] = field(default_factory=list)  # questions, or "*" for all
    has_drawn: bool = False


@dataclass
class GivenUp:
    """This takes the place of an answer that does not finish, so that experiments which call it fail at once."""

    name: str
    real: Any

    def __call__(self, /, *arguments: Any, **options: Any) -> NoReturn:
        raise TimeoutError(f"it needs `{self.name}`, which does not finish")


class Session:
    """A session takes over this process, whose `__main__` becomes the notebook."""

    observer: Observer  # of the selected answer

    def __init__(self, given: str, home: str) -> None:
        """Start a shell that has the names of the course's `given` code. `home` is a private folder."""
        provided = {name: value for name, value in names_from(given).items() if not name.startswith("__")}
        self.shell = start_shell(ModuleType("__main__"), home)
        self.grader = Grader()
        self.notebook: dict[str, Any] = self.shell.user_ns
        self.notebook.update(provided, grader=self.grader)
        leave_out_checks_and_pictures(self.grader)
        do_without_the_machine(self.shell)
        keep_to_one_process()
        pd.set_option("display.max_columns", 20)  # as in a kernel, where no terminal's width decides it
        sys.setrecursionlimit(RECURSION_LIMIT)
        self.for_good = contextlib.ExitStack()
        self.for_good.enter_context(showing_nothing(self.notebook))
        vars(plotly.io)["show"] = self.shell.show_a_figure
        remember_the_libraries()
        self.names_at: dict[int, dict[str, Any]] = {}  # by the position of a check that an answer failed
        self.place = ""  # of the latest statement
        self.selected = ""
        self.while_selected = contextlib.ExitStack()

    def open(self, sources: dict[str, str], seeding: Seeding) -> None:
        """Get ready to run these cells in the working folder."""
        self.seeding = seeding
        self.loop = KernelLoop()
        self.shell.number_the_cells(sources)
        tempfile.tempdir = os.getcwd()
        os.environ.update(HOME=os.getcwd(), PATH=os.defpath)
        sys.path.append(os.getcwd())  # for a module that the notebook writes
        for place, source in sources.items():
            linecache.cache[place] = (len(source), None, [f"{line}\n" for line in lines_of(source)], place)
        seed_everything(seeding.first)

    def run(self, place: str, compiled: bytes, sets: frozenset[str]) -> Step:
        """Run one statement, which is written to set these names."""
        self.while_selected.close()
        if place != self.place:
            self.start_a_cell(place)
        self.grader.checked = []
        self.shell.has_skipped_a_command = self.shell.has_shown_a_figure = False
        searches = len(NOT_FOUND)
        before = {name: self.notebook.get(name, ABSENT) for name in sets}
        code = marshal.loads(compiled)
        step = Step()
        try:
            result = eval(code, self.notebook)
            if code.co_flags & inspect.CO_COROUTINE:  # it holds `await`
                self.loop.finish(result)
        except BaseException as error:
            step = self.failure(error)
        step.error = step.error or self.silent_lack(code, NOT_FOUND[searches:])
        step.rebound = [name for name in sets if self.notebook.get(name, ABSENT) is not before[name]]
        step.checked = self.grader.checked
        step.has_drawn = self.shell.has_shown_a_figure or bool(open_figures())
        return step

    def start_a_cell(self, place: str) -> None:
        close_figures(but=[])  # as Jupyter does at the end of a cell
        self.shell.start_a_cell(place)
        self.loop.between_cells()
        self.seeding.start_a_cell(self.notebook)
        self.place = place

    def silent_lack(self, code: CodeType, not_found: list[str]) -> Error | None:
        """Return what a statement went on without: the shell, or a library that it names and looked for."""
        if self.shell.has_skipped_a_command:
            return Error("PermissionError", NO_SHELL, is_a_lack=True)
        if not not_found or "get_ipython" in code.co_names:  # `%load_ext` looks in more places than one
            return None
        named = {str(each).partition(".")[0] for each in code.co_names + code.co_consts}
        if missing := named.intersection(not_found):
            return Error("ModuleNotFoundError", f"No module named {min(missing)!r}", is_a_lack=True)
        return None

    def failure(self, raised: BaseException) -> Step:
        frames = [frame for frame, _ in traceback.walk_tb(raised.__traceback__) if is_students(frame)]
        used = sorted({name for frame in frames for name in frame.f_code.co_names})
        error = describe(raised)
        if Unseen.__name__ in error.message:
            error.message = "the grader has none of the lesson's pictures or timings"
            error.is_a_lack = True
        return Step(error, used)

    def select(self, name: str, convention: Convention) -> None:
        """Get ready to call an answer, until the next statement runs."""
        self.while_selected.close()
        if convention.runs_tests:
            self.seeding.start_a_cell(self.notebook)
        else:
            self.while_selected.enter_context(ignoring_warnings())
            self.while_selected.enter_context(fixed_seeds())
        answer = self.notebook if convention.sees_the_notebook else self.notebook.get(name, ...)
        if type(answer) is GivenUp:
            answer = answer.real
        self.selected = name
        self.observer = Observer(answer, convention)


def keep_to_one_process() -> None:
    """Let threads work, in `multiprocessing`'s pools too, and show two processors on every machine."""
    import multiprocessing.context
    import multiprocessing.synchronize

    def refuse(*arguments: Any, **options: Any) -> None:
        raise PermissionError("the grader does not allow more processes")

    if threadpoolctl := sys.modules.get("threadpoolctl"):  # scikit-learn's, which would read /proc to find one thread
        threadpoolctl.ThreadpoolController._load_libraries = lambda controller: None
    threading.stack_size(THREAD_STACK_MB * 2**20)
    vars(os).update(cpu_count=lambda: 2, process_cpu_count=lambda: 2)
    multiprocessing.context.BaseContext.Lock = lambda context: threading.Lock()  # type: ignore[method-assign, assignment, return-value]
    multiprocessing.synchronize.SemLock.__init__ = refuse  # type: ignore[method-assign]
