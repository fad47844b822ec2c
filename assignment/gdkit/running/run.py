"""Takes a worker through every statement of a notebook, and pauses wherever an answer counts."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import TypeVar

from gdkit.running.budget import Allowance, Budget
from gdkit.running.calls import Error
from gdkit.running.cells import SCRIPT
from gdkit.running.client import TICK_SECONDS, Stopped, Worker
from gdkit.running.requests import Execute, Keep, Open, Request
from gdkit.running.session import Step
from gdkit.running.statements import Statement, note_setters

Reply = TypeVar("Reply")

SECONDS_TO_START = 60
MAX_TRIES = 4  # of a statement that came too early


@dataclass
class Program:
    """A notebook's code, the means to run it, and what its runs have found out."""

    statements: Sequence[Statement]
    sources: Mapping[str, str]  # by place
    questions: list[str]
    start_worker: Callable[[], Worker]
    budget: Budget
    stopped: dict[Statement, Error] = field(default_factory=dict)  # they hung or crashed, and are never run again
    seconds: dict[Statement, float] = field(default_factory=dict)  # that each took
    pauses: dict[int, set[str]] = field(default_factory=dict)  # by position, the answers that count there

    @cached_property
    def last_word(self) -> dict[str, int]:
        """For each question, the position of the last statement that is written to define it or to check it."""
        found = {}
        for position, each in enumerate(self.statements, 1):
            for name in self.questions:
                is_definition = name in each.sets and bool(each.code) and not each.is_stub
                if is_definition or each.is_a_check_of(name):
                    found[name] = position
        return found

    def allowance_for(self, statement: Statement) -> Allowance:
        return self.budget.for_statement(statement, statement in self.seconds)

    def reason_to_skip(self, statement: Statement) -> Error | None:
        if self.allowance_for(statement).seconds <= self.seconds.get(statement, 0):
            self.stopped.setdefault(statement, Error("Timeout", self.budget.ran_out))
        return self.stopped.get(statement)


class Run:
    """One pass from the top. A statement that fails is skipped. Close it afterwards.

    IPython ends a cell where it fails. In a `strict` run, what lies below that may only add new names.
    """

    def __init__(self, program: Program, strict: bool = False) -> None:
        self.program, self.strict = program, strict
        self.worker: Worker | None = None
        self.position = 0  # how many statements lie behind
        self.done: list[tuple[Statement, Execute]] = []  # which brings a new worker to the same state
        self.kept: dict[int, Step] = {}  # by the lengths of `done` at which the worker has kept its state
        self.errors = {each: Error("SyntaxError", each.syntax_error) for each in program.statements if not each.code}
        self.failed_places = {each.place for each in self.errors}
        self.too_early: dict[Statement, str] = {}  # with the name that each lacked
        self.definitions: dict[str, Statement] = {}  # of the answers
        self.setters: dict[str, list[Statement]] = {}
        self.tries: Counter[Statement] = Counter()
        self.would_differ_if_strict = False
        self.has_gone_back = False  # to a moment that it kept, so it no longer stands at its position

    @property
    def is_at_its_end(self) -> bool:
        return self.position == len(self.program.statements) and not self.has_gone_back

    def close(self) -> None:
        """Ends the worker. If the run goes on, a new one takes its place."""
        if self.worker:
            self.worker.end()
        self.worker = None

    def pauses(self) -> Iterator[list[str]]:
        """Gives the answers that count wherever there are any."""
        for due in self.following(self.program.pauses) if self.program.pauses else self.finding_pauses():
            if due:
                self.retry_early_statements()
                yield [name for name in self.program.questions if name in due and name in self.definitions]

    def retry_early_statements(self) -> None:
        """One may set a name that another was waiting for."""
        has_run = True
        while has_run:
            steps = [self.execute(early, lacked) for early, lacked in list(self.too_early.items())]
            has_run = any(not step.is_held_back and not step.error for step in steps)

    def following(self, pauses: dict[int, set[str]]) -> Iterator[set[str]]:
        for statement in self.program.statements:
            self.advance(statement)
            yield pauses.get(self.position, set())

    def finding_pauses(self) -> Iterator[set[str]]:
        """An answer counts at its checks, at the end, and after its last cell if no check follows that.

        Only the end tells which cell is the last, so this run also pauses where the text says that it is.
        """
        program, found = self.program, dict[int, set[str]]()
        unchecked: dict[str, int] = {}  # answers, each with the end of the cell that defined it
        for statement, end_of_cell in zip(program.statements, ends_of_cells(program.statements)):
            step = self.advance(statement)
            unchecked |= dict.fromkeys(step.defined, end_of_cell)
            unchecked = {name: end for name, end in unchecked.items() if name not in step.checked}
            checked = set(step.checked if self.position < len(program.statements) else program.questions)
            if checked:
                found[self.position] = checked
            just_defined = [name for name, end in unchecked.items() if end == self.position]
            yield checked | {name for name in just_defined if program.last_word.get(name, 0) <= self.position}
        for name, end in unchecked.items():
            found.setdefault(end, set()).add(name)
        program.pauses = found

    def advance(self, statement: Statement) -> Step:
        self.position += 1
        return self.execute(statement) if statement.code else Step()

    def execute(self, statement: Statement, lacked: str = "") -> Step:
        """A statement that came too early is given again with the name that it `lacked`."""
        is_below_failure = statement.place in self.failed_places and not lacked
        request = Execute(statement.code, statement.sets, self.strict and is_below_failure, lacked)
        step = Step(self.program.reason_to_skip(statement))
        if not step.error:
            step = self.perform(self.ready_worker(), statement, request)
        if step.is_held_back:
            return step
        if statement not in self.program.stopped:
            self.done.append((statement, request))
        self.would_differ_if_strict |= is_below_failure and step.may_replace
        self.errors.pop(statement, None)
        self.too_early.pop(statement, None)
        self.tries[statement] += 1
        if step.error:
            self.errors[statement] = step.error
            self.failed_places.add(statement.place)
        if step.error and statement.sets and (step.lacks or lacked) and self.tries[statement] < MAX_TRIES:
            self.too_early[statement] = step.lacks or lacked
        self.definitions |= dict.fromkeys(step.defined, statement)
        note_setters(self.setters, [statement], statement.sets.intersection(step.rebound), not step.error)
        return step

    def perform(self, worker: Worker, statement: Statement, request: Execute | Keep) -> Step:
        program, allowance = self.program, self.program.allowance_for(statement)
        try:
            [step] = worker.ask(request, 1, lambda: program.budget.per_statement, allowance)
            if step.error and step.error.is_fatal:
                raise Stopped("MemoryError", "it ran out of memory")
        except Stopped as stop:
            self.close()
            allowance.charge(2 * TICK_SECONDS)  # for starting the next, or endless crashes would cost no time
            program.stopped[statement] = stop.error
            return Step(stop.error)
        program.seconds.setdefault(statement, worker.busy_seconds)
        return step

    def ready_worker(self) -> Worker:
        """After a hang or a crash, a new one runs all that has been run so far."""
        while not self.worker:
            self.worker = worker = self.program.start_worker()
            request = Open(self.program.questions, dict(self.program.sources))
            try:
                list(worker.ask(request, 1, lambda: SECONDS_TO_START, self.program.budget.for_starting()))
            except Stopped as stop:  # before any of the student's code
                raise ChildProcessError(f"a worker failed to start: {stop.error.message}") from None
            for moment, (statement, again) in enumerate(self.done, 1):
                if self.worker and not self.program.reason_to_skip(statement):
                    self.perform(worker, statement, again)
                    if self.worker and moment in self.kept:
                        self.perform(worker, statement, Keep(moment))
        return self.worker

    def keep(self) -> int:
        """Has the worker remember the notebook as it stands. `Select` can go back to the moment that this gives."""
        moment = len(self.done)
        if moment not in self.kept:
            self.kept[moment] = self.perform(self.ready_worker(), self.done[-1][0], Keep(moment))
        return moment

    def ask(
        self, request: Request[Reply], count: int, limit: Callable[[], float], allowance: Allowance
    ) -> Iterator[Reply]:
        """As `Worker.ask`. After Stopped, the next request finds a new worker, with no answer selected."""
        if allowance.seconds <= 0:
            raise Stopped("Timeout", self.program.budget.ran_out)
        try:
            yield from self.ready_worker().ask(request, count, limit, allowance)
        except Stopped:
            self.close()
            raise


def ends_of_cells(statements: Sequence[Statement]) -> list[int]:
    """For each statement, the position of the last in its cell. In a script, each is a cell of its own."""
    ends: list[int] = []
    for _, cell in groupby(statements, lambda each: each if each.place == SCRIPT else each.place):
        count = len(list(cell))
        ends += [len(ends) + count] * count
    return ends
