"""One answer, as one run of the notebook leaves it, put through its checks."""

import ast
import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from msgspec.msgpack import encode

from autograder.course.questions import CodeQuestion
from autograder.grading.loading import Loaded
from autograder.grading.sandbox.client import Allowance, Stopped, Worker
from gdkit.calls import Error, Outcome, Usage
from gdkit.checks import Case, Check, Trial
from gdkit.feedback import Verdict
from gdkit.mending.patches import editable_code
from gdkit.statements import Statement, code_behind, needed_by
from gdkit.verdicts import cases_to_call, cases_to_inspect, run_cases, verdicts_of
from gdkit.worker import Call, Inspect, IsUntidy, Select

PUBLIC, FINAL = 0, 1
PASSES_REMEMBERED = 40  # for each case


@lru_cache(maxsize=5000)
def known_passes(check: Check, case: Case) -> set[bytes]:
    return set()


@dataclass
class Stage:
    """What is known after the public checks, or after all of them."""

    trials: list[Trial]
    verdicts: list[Verdict]
    usage: Usage = field(default_factory=Usage)
    is_untidy: bool = False

    @property
    def passed(self) -> bool:
        return all(verdict.passed for verdict in self.verdicts)

    @property
    def lacks_a_name(self) -> bool:
        return any(trial.outcome.error and trial.outcome.error.kind == "NameError" for trial in self.trials)


class Attempt:
    def __init__(self, question: CodeQuestion, points: Mapping[str, float], loaded: Loaded) -> None:
        self.question, self.points, self.loaded = question, points, loaded
        self.definitions = [each for each, step in loaded.steps.items() if question.name in step.defined]
        self.stages: list[Stage] = []
        self.finished_seconds = 0.0
        self.runs_alone = False

    @property
    def worker(self) -> Worker | None:
        worker = self.loaded.worker
        return worker if worker and worker.status is None and self.definitions else None

    @cached_property
    def code(self) -> list[Statement]:
        return editable_code(self.question.name, self.loaded.setters | {self.question.name: self.definitions[-1:]})

    def run_next_stage(self, allowance: Allowance, like: "Attempt | None" = None) -> Stage:
        """If it fails each check as `like` did, it cannot earn more, and need not be run in full."""
        stage_index = len(self.stages)
        is_final, self.runs_alone = stage_index == FINAL, bool(like)
        trials = list(self.stages[PUBLIC].trials) if is_final else []
        if worker := self.worker:
            known = like.stages[stage_index].trials[len(trials) :] if like and self.is_like(like) else []
            if self.fails_as(known, worker, allowance):
                trials += known
            elif self.worker:
                trials += self.run(self.question.queue(hidden=is_final), worker, allowance)
        verdicts = verdicts_of([check for check in self.question.checks if is_final or not check.hidden], trials)
        for verdict in verdicts:
            verdict.points = self.points[verdict.name]
        self.stages.append(Stage(trials, verdicts))
        return self.stages[-1]

    def is_like(self, other: "Attempt") -> bool:
        has_same_trials = all(mine.trials == theirs.trials for mine, theirs in zip(self.stages, other.stages))
        return self.definitions == other.definitions and has_same_trials

    def fails_as(self, known: list[Trial], worker: Worker, allowance: Allowance) -> bool:
        first_failures = {trial.check: trial for trial in reversed(known) if trial.is_flawed}
        if not first_failures or any(trial.outcome.is_fatal for trial in known):
            return False
        outcomes = self.outcomes(worker, [trial.case for trial in first_failures.values()], allowance)
        return list(outcomes) == [trial.outcome for trial in first_failures.values()]

    def run(self, queue: list[tuple[Check, Case]], worker: Worker, allowance: Allowance) -> list[Trial]:
        trials = run_cases(queue, self.outcomes(worker, cases_to_call(queue), allowance), self.judge)
        self.finished_seconds = worker.finished_seconds
        if trials[-1].outcome.is_fatal:
            worker.end()
        return trials

    def judge(self, check: Check, case: Case, outcome: Outcome) -> Trial:
        """Most right answers agree to the last bit, so a result that has passed before is not judged again."""
        key, passes = hashlib.blake2b(encode(outcome), digest_size=16).digest(), known_passes(check, case)
        if key in passes:
            return Trial(check, case, outcome, outcome.value)
        trial = self.question.trial(check, case, outcome)
        if not trial.is_flawed and len(passes) < PASSES_REMEMBERED:
            passes.add(key)
        return trial

    def outcomes(self, worker: Worker, cases: list[Case], allowance: Allowance) -> Iterator[Outcome]:
        try:
            worker.begin_question(self.finished_seconds)
            worker.ask_once(Select(self.question.name, self.question.convention))
            request = Call([(case.packed, case.repeat) for case in cases])
            yield from worker.ask(request, worker.call_limits(len(cases)), allowance)
        except Stopped as stop:
            worker.end()
            yield Outcome(error=Error(stop.kind, stop.message, f"def {self.question.name}", str(self.definitions[-1])))

    def inspect(self, stage: Stage) -> None:
        if worker := self.worker:
            try:
                stage.is_untidy = not stage.passed and worker.ask_once(IsUntidy(self.loaded.may_patch_libraries))
                stage.usage = worker.ask_once(Inspect(cases_to_inspect(stage.trials)))
            except Stopped:
                worker.end()

    def missed(self, stage: Stage) -> list[Statement]:
        """The skipped statements that this answer may have needed."""
        names = [self.question.name, *stage.usage.names]
        return needed_by(names, stage.usage.variables, self.loaded.skipped)

    @cached_property
    def behind(self) -> list[Statement]:
        return code_behind(self.question.name, self.loaded.setters)

    def names_used(self, stage: Stage) -> set[str]:
        return {self.question.name, *stage.usage.names}.union(*(each.reads for each in self.behind))

    def is_independent_of(self, statements: list[Statement], stage_index: int) -> bool:
        """The answer was seen to use only functions and modules, and the statements set none of them."""
        stage = self.stages[stage_index]
        was_seen_to_run = stage.usage.names and not stage.lacks_a_name
        is_only_code = all(each.is_definition and not isinstance(each.node, ast.ClassDef) for each in self.behind)
        if not was_seen_to_run or not is_only_code or stage.usage.variables or stage.is_untidy:
            return False
        return self.names_used(stage).isdisjoint(name for each in statements for name in each.sets)

    def slow_needs(self, stage_index: int) -> frozenset[Statement]:
        """The statements that were put aside for being slow, and might change this stage."""
        stage, put_aside = self.stages[stage_index], self.loaded.put_aside
        needs = put_aside.intersection(self.missed(stage))
        if needs or not put_aside:
            return needs
        if (not stage.passed or self.runs_alone) and (stage.usage.variables or stage.lacks_a_name):
            return put_aside  # any of them might set or fill a variable, through a helper
        if stage.passed or not stage.usage.names:
            return frozenset()
        # If one never ends, the student's Python did not reach the rest of its cell.
        names = self.names_used(stage)
        classes = {each.node.name for each in self.behind if isinstance(each.node, ast.ClassDef)}
        last_line = {each.place: each.line for each in self.loaded.steps if each.sets & names or each.reads & classes}
        return frozenset(each for each in put_aside if each.line < last_line.get(each.place, 0))
