"""One answer, as one reading of the notebook leaves it, put through its checks."""

from dataclasses import dataclass, field

from autograder.exam import Exam
from autograder.grading.loading import Loaded
from autograder.grading.sandbox.client import Allowance, Stopped, Worker
from autograder.grading.sandbox.worker import Call, Inspect, IsUntidy, Select
from autograder.hidden import hidden
from gdkit.calls import Error, Footprint, Outcome
from gdkit.cells import Statement, needed_by
from gdkit.checks import Check, Trial
from gdkit.feedback import Verdict, verdicts
from gdkit.questions import question

INSPECTED_CASES = 4


@dataclass
class Stage:
    """What is known after the public checks, or after all of them."""

    runs: list[tuple[Check, list[Trial]]]
    verdicts: list[Verdict]
    footprint: Footprint = field(default_factory=Footprint)
    is_untidy: bool = False

    @property
    def passed(self) -> bool:
        return all(verdict.passed for verdict in self.verdicts)

    @property
    def trials(self) -> list[Trial]:
        return [trial for _, trials in self.runs for trial in trials]


class Attempt:
    def __init__(self, name: str, exam: Exam, loaded: Loaded) -> None:
        self.question, self.exam, self.loaded = question(name), exam, loaded
        self.definitions = [each for each, step in loaded.steps.items() if name in step.defined]
        self.stages: list[Stage] = []  # the public one, and then the final one
        self.finished_seconds = 0.0

    @property
    def worker(self) -> Worker | None:
        worker = self.loaded.worker
        return worker if worker and worker.status is None and self.definitions else None

    def run_next_stage(self, allowance: Allowance) -> Stage:
        """A call that hangs or crashes ends the worker. Checks that finished before it keep their points."""
        checks = hidden(self.question.name).checks if self.stages else self.question.checks
        runs: list[tuple[Check, list[Trial]]] = [(check, []) for check in checks]
        if worker := self.worker:
            self.call(worker, runs, allowance)
            self.finished_seconds = worker.finished_seconds
        found = verdicts(self.question, runs)
        for public in self.stages:
            runs, found = public.runs + runs, public.verdicts + found
        self.stages.append(Stage(runs, found))
        return self.stages[-1]

    def call(self, worker: Worker, runs: list[tuple[Check, list[Trial]]], allowance: Allowance) -> None:
        name = self.question.name
        queue = [(check, trials, case) for check, trials in runs for case in self.exam.cases[name, check.name]]
        worker.begin_question(self.finished_seconds)
        request = Call([(case.packed, case.repeat) for _, _, case in queue])
        replies = worker.ask(request, worker.call_limits(len(queue)), allowance)
        for position, (check, trials, case) in enumerate(queue):
            try:
                if position == 0:
                    worker.ask_once(Select(name, self.question.convention))
                outcome = next(replies)
            except Stopped as stop:
                outcome = Outcome(error=Error(stop.kind, stop.message, f"def {name}", str(self.definitions[-1])))
            trials.append(self.question.trial(check, case, outcome))
            if outcome.error and outcome.error.is_fatal:
                worker.end()
                return

    def inspect(self, stage: Stage) -> None:
        if not (worker := self.worker):
            return
        cases = [trial.case.packed for trial in stage.trials if trial.wrong or stage.passed]
        try:
            stage.is_untidy = not stage.passed and worker.ask_once(IsUntidy())
            stage.footprint = worker.ask_once(Inspect(sorted(cases, key=len)[:INSPECTED_CASES]))
        except Stopped:
            worker.end()

    def missed(self, stage: Stage) -> list[Statement]:
        """The skipped statements that this answer may have needed."""
        names = [self.question.name, *stage.footprint.names]
        return needed_by(names, stage.footprint.variables, self.loaded.skipped)

    def slow_needs(self, position: int) -> frozenset[Statement]:
        """The statements that were put aside for being slow, and might change this stage."""
        stage = self.stages[position]
        needs = self.loaded.put_aside.intersection(self.missed(stage))
        lacks_a_name = any(t.outcome.error and t.outcome.error.kind == "NameError" for t in stage.trials)
        if not needs and not stage.passed and (stage.footprint.variables or lacks_a_name):
            return self.loaded.put_aside  # any of them might set or fill a variable, through a helper
        return needs
