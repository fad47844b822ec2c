"""Takes a worker through a notebook from the top, as Restart and Run All does, except that an error ends only its cell.

A statement that fails only for something that the grader lacks is skipped alone, with those that needed it.
"""

import contextlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from gdkit.running.client import TICK_SECONDS, Stopped, Worker
from gdkit.running.clock import Clock, Timer
from gdkit.running.dependencies import note_setters
from gdkit.running.environment import RunLimits
from gdkit.running.outcomes import Error
from gdkit.running.requests import Execute, GiveUpOn, KeepNames, Open
from gdkit.running.seeds import Seeding
from gdkit.running.session import Step
from gdkit.running.statements import Statement

SECONDS_TO_START = 60


@dataclass
class Program:
    """A program is a notebook's code, with the means to run it and what its runs have found out."""

    statements: Sequence[Statement]
    sources: Mapping[str, str]  # by place
    start_worker: Callable[[], Worker]
    clock: Clock
    seeding: Seeding = Seeding()
    stopped: dict[Statement, Error] = field(default_factory=dict)  # they met a limit or crashed, and are not run again
    hung_on: dict[Statement, set[str]] = field(default_factory=dict)  # the endless answers that such a one called


@dataclass
class Miss:
    """A miss says why a statement did not run to its end."""

    cause: Statement  # itself, or the one above it that ended its cell
    error: Error
    is_skipped: bool  # for something that the grader lacks
    needed: str = ""  # a name that a skipped statement would have set


class Run:
    """A run takes a worker through a program. Close it afterwards.

    After a hang or a crash, a new worker comes the same way without that statement.
    """

    def __init__(self, program: Program) -> None:
        self.program = program
        self.worker: Worker | None = None
        self.position = 0  # how many statements lie behind
        self.kept: set[int] = set()  # the positions at which the worker keeps the notebook's names
        self.ever_checked: set[str] = set()
        self.start_over()

    def start_over(self) -> None:
        """Forget all that the last worker did."""
        self.statements_run = 0  # by this worker, which may have to catch up with `position`
        self.misses: dict[Statement, Miss] = {}
        self.ended_cells: dict[str, Miss] = {}  # by place
        self.lost: set[str] = set()  # names that a skipped statement would have set
        self.setters: dict[str, list[Statement]] = {}
        self.checked: list[str] = []  # by the latest statement
        self.drawing: set[str] = set()  # the places of the cells that drew a figure

    @property
    def is_at_its_end(self) -> bool:
        return self.position == len(self.program.statements)

    @property
    def statements_above(self) -> Sequence[Statement]:
        return self.program.statements[: self.position]

    def close(self) -> None:
        if self.worker:
            self.worker.end()

    def advance_to(self, position: int) -> None:
        self.position = position
        self.ready_worker()

    def ready_worker(self) -> Worker:
        """Return a worker that has run all that lies behind."""
        while not self.worker or not self.worker.is_alive or self.statements_run < self.position:
            try:
                if self.worker and self.worker.is_alive:
                    self.take_the_next_statement(self.worker)
                else:
                    self.start_a_worker()
            except Stopped as stop:
                self.record_stop(self.program.statements[self.statements_run - 1], stop.error)
        return self.worker

    def start_a_worker(self) -> None:
        self.start_over()
        self.worker = self.program.start_worker()
        no_limit = Clock(RunLimits())  # starting is not the student's time
        try:
            opening = Open(dict(self.program.sources), self.program.seeding)
            self.worker.ask(opening, Timer(no_limit, "starting", SECONDS_TO_START))
        except Stopped as stop:  # before any of the student's code
            raise ChildProcessError(f"a worker failed to start: {stop.error.message}") from None

    def take_the_next_statement(self, worker: Worker) -> None:
        statement = self.program.statements[self.statements_run]
        self.statements_run += 1
        self.checked = []
        if statement.place in self.ended_cells:
            self.misses[statement] = self.ended_cells[statement.place]
        else:
            self.record_step(statement, self.step_of(statement, worker))
        if self.statements_run in self.kept:
            worker.ask(KeepNames(self.statements_run), self.timer_for(statement))

    def step_of(self, statement: Statement, worker: Worker) -> Step:
        """Run a statement, unless it is known not to compile or not to finish."""
        if statement.syntax_error:
            return Step(Error("SyntaxError", statement.syntax_error))
        if statement in self.program.stopped:
            worker.ask(GiveUpOn(self.program.hung_on.get(statement, set())), self.timer_for(statement))
            return Step(self.program.stopped[statement])
        step = worker.ask(Execute(statement.place, statement.code, statement.sets), self.timer_for(statement))
        if step.error and step.error.is_out_of_memory:  # and what it left behind may fill the memory still
            worker.end()
            raise Stopped("MemoryError", "it ran out of memory")
        return step

    def timer_for(self, what: Statement | str) -> Timer:
        clock = self.program.clock
        return Timer(clock, what, clock.limits.seconds_per_statement)

    def record_step(self, statement: Statement, step: Step) -> None:
        """Record what a statement set. If it failed, decide whether it is skipped alone or ends its cell."""
        self.checked = step.checked
        self.ever_checked.update(step.checked)
        if step.has_drawn:
            self.drawing.add(statement.place)
        note_setters(self.setters, [statement], statement.sets.intersection(step.rebound), not step.error)
        if not step.error:
            self.lost -= statement.sets - {"*"}
            return
        needed = min(self.lost.intersection(step.used), default="")
        may_need_a_lost_star = "*" in self.lost and step.error.kind == "NameError"
        is_skipped = step.error.is_a_lack or step.error.is_fatal or bool(needed) or may_need_a_lost_star
        self.misses[statement] = Miss(statement, step.error, is_skipped, needed)
        if is_skipped:
            self.lost |= statement.sets
        else:
            self.ended_cells[statement.place] = self.misses[statement]

    def record_stop(self, statement: Statement, error: Error) -> None:
        self.program.stopped[statement] = error
        self.program.clock.charge(statement, 2 * TICK_SECONDS)  # or endless crashes would cost no time

    def keep_names(self) -> None:
        """Have the worker remember what each name holds here, for the search that follows the run."""
        self.kept.add(self.position)
        with contextlib.suppress(Stopped):  # the next worker keeps them
            self.ready_worker().ask(KeepNames(self.position), self.timer_for("a check"))
