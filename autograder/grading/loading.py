"""Runs a notebook from the top in a new worker, and skips each statement that hangs or crashes."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from autograder.grading.sandbox.client import Allowance, Sandbox, Stopped, Worker
from autograder.grading.upload.notebooks import Notebook
from gdkit.calls import Error
from gdkit.cells import SCRIPT
from gdkit.session import Step, runnable
from gdkit.statements import Statement
from gdkit.worker import Load, RunAgain

# A statement that takes longer is put aside as an experiment, and gets its full time only if an answer may need it.
HURRIED_SECONDS = 0.05
MAX_RESTARTS = 100
SETS_AN_ATTRIBUTE = re.compile(r"\.\w+ *=[^=]|\b(?:setattr|delattr|del|vars|__dict__|patch)\b")
PUT_ASIDE = Error("Slow", "it takes long, and there was no time left for it")


@dataclass(frozen=True)
class Plan:
    """One way to run a notebook. `Session` explains `strict` and `tidy`."""

    stop: int  # how many of its statements
    awaited: frozenset[Statement] = frozenset()  # slow ones to run all the same
    strict: bool = False
    tidy: bool = False


@dataclass
class Loaded:
    worker: Worker | None = None
    steps: dict[Statement, Step] = field(default_factory=dict)
    skipped: dict[Statement, Error] = field(default_factory=dict)  # in the notebook's order, wherever they are
    put_aside: frozenset[Statement] = frozenset()  # for being slow
    requests: list[Load | RunAgain] = field(default_factory=list)  # that bring another worker to the same state
    may_patch_libraries: bool = False

    @cached_property
    def setters(self) -> dict[str, list[Statement]]:
        """By name, in the order that they ran."""
        found: dict[str, list[Statement]] = {}
        for statement, step in self.steps.items():
            names = statement.sets.intersection(step.rebound)
            for name in sorted(names | statement.assigns if step.has_finished else names):
                found.pop(name, None)
                found[name] = [statement]
        return found


class Loader:
    def __init__(self, notebook: Notebook, questions: Sequence[str], sandbox: Sandbox) -> None:
        self.questions, self.sandbox = list(questions), sandbox
        self.sources = dict(notebook.cells)
        self.statements = notebook.statements
        self.slow: set[Statement] = set()
        self.unrunnable = {each: Error("SyntaxError", each.syntax_error) for each in self.statements if not each.code}
        self.sets_attributes = any(SETS_AN_ATTRIBUTE.search(source) for source in self.sources.values())
        self.restarts = 0
        self.whole_steps: dict[Statement, Step] = {}  # of the first run, which goes to the end

    def load(self, plan: Plan, allowance: Allowance) -> Loaded:
        """The caller ends the worker. There is none if the time ran out."""
        loaded = Loaded()
        while not loaded.worker and self.restarts < 2 * MAX_RESTARTS:
            if self.restarts > MAX_RESTARTS or allowance.seconds < 0:
                if plan.awaited:
                    break
                self.slow.update(each for each in self.statements if not each.is_definition)
                allowance.seconds = max(allowance.seconds, 0.5)
            loaded = self.try_once(plan, allowance)
        loaded.may_patch_libraries = self.sets_attributes
        reached = self.statements[: plan.stop]
        loaded.put_aside = frozenset(reached).difference(loaded.steps, self.unrunnable)
        errors = {each: step.error for each, step in (self.whole_steps | loaded.steps).items() if step.error}
        errors |= self.unrunnable | dict.fromkeys(loaded.put_aside, PUT_ASIDE)
        loaded.skipped = {each: errors[each] for each in self.statements if each in errors}
        self.whole_steps = self.whole_steps or loaded.steps
        return loaded

    def try_once(self, plan: Plan, allowance: Allowance) -> Loaded:
        left_out = self.unrunnable.keys() | (self.slow - plan.awaited)
        chosen = [each for each in self.statements[: plan.stop] if each not in left_out]
        sources = {each.place: self.sources[each.place] for each in chosen}
        statements = list(map(runnable, chosen))
        loaded = Loaded(Worker(self.sandbox))
        request = Load(self.questions, statements, sources, self.below_failures(chosen), plan.strict, plan.tidy)
        if not self.run(loaded, request, chosen, plan, allowance):
            return Loaded()
        errors = {each: step.error for each, step in loaded.steps.items() if step.error}
        early = [each for each, error in errors.items() if error.kind == "NameError" and each.sets]
        if early and not self.run(loaded, RunAgain(list(map(runnable, early))), early, plan, allowance):
            return Loaded()
        return loaded

    def below_failures(self, chosen: list[Statement]) -> set[int]:
        """Which of them IPython would not reach: all in a cell with a syntax error, and those below a hang or crash."""
        last_line: dict[str, int] = {}
        for each in self.unrunnable:
            last_line[each.place] = min(each.line if each.code else 0, last_line.get(each.place, each.line))
        return {position for position, each in enumerate(chosen) if each.line > last_line.get(each.place, math.inf)}

    def run(
        self, loaded: Loaded, request: Load | RunAgain, chosen: list[Statement], plan: Plan, allowance: Allowance
    ) -> bool:
        assert loaded.worker
        loaded.requests.append(request)
        patient = {each for each in chosen if each.is_definition or each in plan.awaited}
        limits = [self.sandbox.limits.seconds_per_call if each in patient else HURRIED_SECONDS for each in chosen]
        replies = loaded.worker.ask(request, limits, allowance)
        for statement in chosen:
            try:
                step = next(replies)
                if step.error and step.error.is_fatal:
                    raise Stopped(step.error.kind, "it ran out of memory")
            except Stopped as stop:
                if stop.kind == "Timeout" and (statement not in patient or allowance.seconds < 0):
                    self.slow.add(statement)
                else:
                    self.unrunnable[statement] = Error(stop.kind, stop.message)
                self.restarts += 1
                loaded.worker.end()
                return False
            if not (step.error and statement in loaded.steps):
                loaded.steps.pop(statement, None)  # a second try takes its place at the end
                loaded.steps[statement] = step
            if step.is_heavy and not statement.is_definition:
                self.slow.add(statement)
        return True

    def stops(self, name: str) -> list[int]:
        """Where the answer counts, apart from the end: after each of its checks, the latest first.

        If no check follows its last definition, the end of that cell stands for one.
        """
        steps = self.whole_steps
        ran = [(position, steps[each]) for position, each in enumerate(self.statements, 1) if each in steps]
        defined = [position for position, step in ran if name in step.defined]
        stops = [position for position, step in ran if name in step.checked and position >= min(defined, default=0)]
        if defined and defined[-1] > max(stops, default=0):
            place = self.statements[defined[-1] - 1].place
            in_cell = [position for position, each in enumerate(self.statements, 1) if each.place == place]
            stops.append(defined[-1] if place == SCRIPT else in_cell[-1])
        return stops[::-1]
