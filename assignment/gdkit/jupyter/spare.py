"""Keeps a second Python ready, so that a master's check can look for its line without waiting for libraries to load."""

import contextlib
import sys
from functools import partial

from gdkit.jupyter.history import History
from gdkit.jupyter.second_python import SecondPython
from gdkit.passes.lines import Failing, add_lines
from gdkit.running.client import Worker
from gdkit.running.clock import Clock
from gdkit.running.environment import Environment
from gdkit.running.libraries import modules_in, with_their_needs
from gdkit.running.run import Program

MOST_DOTS = 1  # in the name of a module to load, as the rest come with those


class Spare:
    def __init__(self) -> None:
        self.worker: Worker | None = None

    def get_ready(self, environment: Environment) -> None:
        if not self.worker:
            with contextlib.suppress(OSError):  # no process can be started
                self.worker = start(environment)

    def take(self, environment: Environment) -> Worker:
        worker, self.worker = self.worker, None
        return worker or start(environment)


def start(environment: Environment) -> Worker:
    """Start one with those parts of the course's libraries that this kernel has loaded."""
    libraries = modules_in(with_their_needs([*environment.library_names, "seaborn"]))
    public = [name for name in list(sys.modules) if name.count(".") <= MOST_DOTS and "._" not in name]
    return SecondPython(environment, [name for name in public if name.partition(".")[0] in libraries])


SPARE = Spare()


def add_its_line(failing: Failing, history: History) -> None:
    environment = failing.question.facts.environment
    sources = {run.place: run.source for run in history.runs}
    with contextlib.suppress(OSError):
        add_lines(
            [failing], Program(failing.above, sources, partial(SPARE.take, environment), Clock(environment.limits))
        )
    if history.runs:
        SPARE.get_ready(environment)
