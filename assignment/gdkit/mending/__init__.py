"""Finds the faulty line: tries small edits to the student's own code, and sees whether one makes the checks pass."""

import ast
import marshal
import pickle
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from gdkit.calls import Outcome
from gdkit.cells import NOT_PYTHON, Statement, code_behind, compile_node
from gdkit.checks import Case, Check, Question, Trial
from gdkit.data import provided
from gdkit.mending.edits import Edit, edits_of
from gdkit.mending.trees import SHAPE, SIDE_EFFECT

# Counts, and not seconds, so that every machine finds the same line.
FIRST_TRIES, SECOND_TRIES = 400, 300
SMALL_CASE = 700
LINES_FOR_A_SMALL_CASE, LINES_FOR_ANY_CASE = 1_000, 100_000
MAX_BYTES_OF_CODE = 20_000
BATCH = 16

Patch = list[bytes]  # compiled statements, to run in the notebook for one try
# Runs each patch on all the cases, with a limit on lines. A patch that crashes gives fewer outcomes.
Bench = Callable[[list[Patch], list[Case], int], list[list[Outcome]]]


@dataclass
class Mend:
    places: list[tuple[Statement, int]]  # one or two, each with a line number
    patch: Patch  # which passes every case, or is empty

    @property
    def is_one_edit(self) -> bool:
        return len(self.places) == 1 and bool(self.patch)


def editable_code(name: str, setters: Mapping[str, Sequence[Statement]]) -> list[Statement]:
    """The answer, and the student's own helpers and constants."""
    own = {each: statements for each, statements in setters.items() if each not in provided()}
    kinds = ast.FunctionDef | ast.ClassDef | ast.Assign
    return [statement for statement in code_behind(name, own) if isinstance(statement.node, kinds)]


class Search:
    def __init__(self, question: Question, trials: Sequence[Trial], code: list[Statement], bench: Bench) -> None:
        self.question, self.bench = question, bench
        self.nodes = {each: stripped(each.node) for each in code if each.node and len(each.code) < MAX_BYTES_OF_CODE}
        failed = sorted((trial for trial in trials if trial.is_flawed), key=lambda trial: size(trial.case))
        everything = question.queue(False) + question.queue(True) * any(trial.check.hidden for trial in trials)
        queue = dict.fromkeys([*((trial.check, trial.case) for trial in failed), *everything])
        self.queue = sorted(queue, key=lambda pair: pair[1].repeat > 1 or size(pair[1]) > SMALL_CASE)
        self.failed = failed
        self.made: list[tuple[Statement, Edit]] = []

    def find(self) -> Mend | None:
        if not self.failed or not self.nodes or self.passes_all([]):  # a fault must show here to be looked for
            return None
        mend, hopeful = self.round(self.failed[0], FIRST_TRIES)
        if mend or not hopeful:
            return mend
        # Go on from the edit that mends most.
        before = self.passes(self.patch(None))
        scored = [(self.passes(self.patch(each)), each) for each in hopeful]
        (count, failure), best = max(scored, key=lambda each: (each[0][0], closeness(each[0][1])))
        if not failure or count < before[0]:
            return None
        first = Mend([(best[0], best[1].line)], [])
        best[1].swap()
        self.made.append(best)
        self.queue.insert(0, (failure.check, failure.case))
        mend, _ = self.round(failure, SECOND_TRIES)
        return mend or (first if 2 * (count - before[0]) >= len(self.queue) - before[0] else None)

    def round(self, probe: Trial, tries: int) -> tuple[Mend | None, list[tuple[Statement, Edit]]]:
        """An edit that passes, or else a few that bring the smallest failure closer."""
        edits = [(statement, edit) for statement, node in self.nodes.items() for edit in edits_of(node)]
        edits.sort(key=urgency(probe))
        del edits[tries // (3 if probe.case.repeat > 1 or size(probe.case) > SMALL_CASE else 1) :]
        lines = LINES_FOR_A_SMALL_CASE * probe.case.repeat if size(probe.case) <= SMALL_CASE else LINES_FOR_ANY_CASE
        # Twice, where the fault is in what one call does to the one before it.
        cases = [probe.case] * (1 + probe.outcome.overwrote)
        closer, bar, failures = [], closeness(probe), [probe.outcome]
        for start in range(0, len(edits), BATCH):
            patches = {each: patch for each in edits[start : start + BATCH] if (patch := self.patch(each))}
            for (each, patch), outcomes in zip(patches.items(), self.bench(list(patches.values()), cases, lines)):
                if len(outcomes) < len(cases) or outcomes[-1].error or outcomes[-1] in failures:
                    continue
                trial = self.question.trial(probe.check, probe.case, outcomes[-1])
                if trial.is_flawed:
                    failures.append(trial.outcome)
                depth = 0 if trial.is_flawed else self.depth(patch)
                if depth == len(self.queue):
                    return Mend([(statement, edit.line) for statement, edit in [*self.made, each]], patch), []
                if closeness(trial) > bar:
                    closer.append(((depth, closeness(trial)), each))
        return None, [each for _, each in sorted(closer, key=lambda each: each[0], reverse=True)[:3]]

    def patch(self, change: tuple[Statement, Edit] | None) -> Patch:
        """The edited statements, and then those that wrap or rename them. Empty if the edit does not compile."""
        edited = {statement for statement, _ in [*self.made, *filter(None, [change])]}
        names: set[str] = set()
        patch = []
        try:
            if change:
                change[1].swap()
            for statement, node in reversed(self.nodes.items()):
                if statement in edited:
                    patch.append(marshal.dumps(compile_node(statement.place, node)))
                elif not isinstance(node, ast.FunctionDef) and statement.reads & names:
                    patch.append(statement.code)
                else:
                    continue
                names |= statement.sets
        except NOT_PYTHON:
            return []
        finally:
            if change:
                change[1].swap()
        return patch

    def trials(self, patch: Patch, queue: list[tuple[Check, Case]]) -> list[Trial]:
        [outcomes] = self.bench([patch], [case for _, case in queue], LINES_FOR_ANY_CASE)
        return [self.question.trial(*pair, outcome) for pair, outcome in zip(queue, outcomes)]

    def passes_all(self, patch: Patch) -> bool:
        return self.depth(patch) == len(self.queue)

    def depth(self, patch: Patch) -> int:
        """How many cases pass before one fails. That one is then tried sooner."""
        done = 0
        for end in sorted({min(count, len(self.queue)) for count in (2, 5, 12, 30, sys.maxsize)}):
            for trial in self.trials(patch, self.queue[done:end]):
                if trial.is_flawed:
                    self.queue.insert(min(done, 1), self.queue.pop(done))
                    return done
                done += 1
            if done < end:
                break
        return done

    def passes(self, patch: Patch) -> tuple[int, Trial | None]:
        """How many cases pass, and the smallest that does not."""
        trials = self.trials(patch, self.queue)
        failed = [trial for trial in trials if trial.is_flawed]
        return len(trials) - len(failed), min(failed, key=lambda trial: size(trial.case), default=None)


def size(case: Case) -> int:
    """Roughly how much work a call is."""
    return len(case.packed) + 10 * np.size(case.expected if case.is_numeric else 0) + 20 * case.repeat


def closeness(trial: Trial | None) -> tuple[bool, ...]:
    if not trial or trial.outcome.error:
        return (False,)
    has_shape = trial.case.is_numeric and trial.yours is not None and trial.yours.shape == trial.case.expected.shape
    return True, not trial.is_flawed, not trial.has_side_effect, has_shape, trial.value is not None


def urgency(probe: Trial) -> Callable[[tuple[Statement, Edit]], int]:
    """Lower is sooner: simple edits, those that fit the symptom, and those on the line that raised."""
    if error := probe.outcome.error:
        return lambda each: each[1].rank - 4 * (each[1].line == error.number) + 2 * (each[1].line > error.number > 0)
    is_misshapen = probe.slip or probe.case.is_numeric and not closeness(probe)[3]
    fitting, bonus = (SIDE_EFFECT, 5) if probe.has_side_effect else (SHAPE, 2 * bool(is_misshapen))
    return lambda each: each[1].rank - bonus * (each[1].kind == fitting)


def stripped(node: ast.stmt) -> ast.stmt:
    """A copy to edit, without the type hints that would only slow compiling."""
    twin = pickle.loads(pickle.dumps(node))
    for part in ast.walk(twin):
        if isinstance(part, ast.FunctionDef):
            part.returns = None
        elif isinstance(part, ast.arg):
            part.annotation = None
    return twin
