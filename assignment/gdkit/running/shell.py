"""Starts a real IPython shell for the worker, in which only gdlab's own checks and pictures are left out."""

import contextlib
import os
import shutil
import site
import sys
from types import ModuleType, SimpleNamespace
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from IPython.core.magic_arguments import parse_argstring
from IPython.utils.capture import capture_output
from traitlets.config import Config

from gdkit.running.quiet import close_figures, do_nothing, open_figures

NO_SHELL = "the grader has no shell"


class Unseen:
    """This takes the place of a check's result, a picture of the lesson's or a timing, which only a person reads."""

    def __getattr__(self, name: str) -> "Unseen":
        if name.startswith("_"):
            raise AttributeError(name)
        return self

    def __call__(self, /, *arguments: Any, **options: Any) -> "Unseen":
        return self


UNSEEN = Unseen()


class Grader(Unseen):
    """This is the notebook's `grader`. A check only marks its place, and the judge then tries the answer."""

    def __init__(self) -> None:
        self.checked: list[str] = []  # "*" stands for every question

    def check(self, question: str, global_env: Any = None) -> Unseen:
        self.checked.append(str(question))
        return UNSEEN

    def check_all(self) -> Unseen:
        return self.check("*")


class Shell(InteractiveShell):
    """This shell has no screen and no other programs."""

    has_skipped_a_command = False
    has_shown_a_figure = False

    def number_the_cells(self, sources: dict[str, str]) -> None:
        """Number them as Run All does, for `In` and `Out`."""
        self.inputs = {place: source for place, source in sources.items() if source.strip()}
        self.numbers = {place: number for number, place in enumerate(self.inputs, 1)}
        self.until_the_next_cell = contextlib.ExitStack()

    def start_a_cell(self, place: str) -> None:
        self.until_the_next_cell.close()
        number = self.numbers.get(place, 0)
        self.execution_count += number - self.displayhook.prompt_count
        assert self.history_manager
        self.history_manager.input_hist_parsed[1:] = list(self.inputs.values())[:number]

    def capture(self, line: str, cell: str) -> None:
        """This is `%%capture`, for a cell whose code follows it statement by statement."""
        options = parse_argstring(self.magics_manager.registry["ExecutionMagics"].capture, line)
        capturing = capture_output(not options.no_stdout, not options.no_stderr, display=False)
        captured = self.until_the_next_cell.enter_context(capturing)
        if options.output:
            self.user_ns[options.output] = captured

    def show_a_figure(self, *arguments: Any, **options: Any) -> None:
        self.has_shown_a_figure = True

    def show_the_open_figures(self) -> None:
        self.has_shown_a_figure |= bool(open_figures())
        close_figures(but=[])  # as in Jupyter

    def system(self, command: str) -> None:
        self.has_skipped_a_command = True  # and raise nothing, as a command that fails does not in Jupyter

    def getoutput(self, *arguments: Any, **options: Any) -> Any:
        raise PermissionError(NO_SHELL)

    def init_virtualenv(self) -> None:
        pass  # it could put other libraries on the path

    def enable_gui(self, gui: Any = None) -> None:
        pass

    def enable_matplotlib(self, gui: Any = None) -> tuple[Any, str]:
        return None, "agg"

    def ask_exit(self) -> None:
        raise SystemExit

    def remember_result(self, value: Any) -> None:
        """Keep the value of a cell's last expression as `_` and in `Out`, without showing it."""
        self.has_shown_a_figure |= hasattr(type(value), "to_plotly_json")
        if value is not None and value is not UNSEEN:
            self.displayhook.update_user_ns(value)


def start_shell(notebook: ModuleType, home: str) -> Shell:
    """Start IPython with this module as the notebook. `home` is a private folder for its profile."""
    config = Config(HistoryManager=Config(enabled=False))
    shell = Shell.instance(config=config, user_module=notebook, ipython_dir=home)
    shell.builtin_trap.activate()
    sys.displayhook = shell.remember_result
    shell.register_magic_function(UNSEEN.__call__, "line_cell", "timeit")
    shell.find_cell_magic("capture")  # which loads IPython's own, whose options ours reads
    shell.register_magic_function(shell.capture, "cell", "capture")
    for installer in ("conda", "mamba"):
        shell.register_magic_function(lambda line: shell.system(line), "line", installer)
    site.sethelper()
    return shell


def do_without_the_machine(shell: Shell) -> None:
    """Replace the few functions that need a screen, another program or the right to change a file's mode."""
    vars(os)["system"] = shell.system
    vars(shutil).update(copymode=do_nothing, copystat=do_nothing)
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        # A plain function, because pyplot sets its signature.
        vars(pyplot)["show"] = lambda *arguments, **options: shell.show_the_open_figures()
        vars(pyplot.matplotlib)["use"] = do_nothing
        pyplot.Figure.draw = do_nothing  # so a saved picture is blank


def leave_out_checks_and_pictures(grader: Grader) -> None:
    """Make the imports in the handout's set-up cell give things that do nothing."""
    checks = SimpleNamespace(Checker=grader, hand_in=UNSEEN, draw=UNSEEN, this_notebook=UNSEEN)
    modules: dict[str, Any] = {"otter": grader, "gdkit.notebook": checks, "gdkit.lesson.plots": UNSEEN}
    for name, module in modules.items():
        sys.modules[name] = module
        package, _, own_name = name.rpartition(".")
        if package in sys.modules:
            setattr(sys.modules[package], own_name, module)
