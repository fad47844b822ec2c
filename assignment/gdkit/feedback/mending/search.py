"""Tries edits on the smallest failure, simplest first, and those that mend it on every other case."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from gdkit.feedback.mending.edits import Edit
from gdkit.feedback.mending.loops import FEW_PASSES, MANY_PASSES, MOST_PASSES
from gdkit.feedback.mending.patches import Draft
from gdkit.feedback.mending.trees import SHAPE, SIDE_EFFECT
from gdkit.judging.checks import Case, Check
from gdkit.judging.questions import Question, Trial
from gdkit.running.caller import Caller
from gdkit.running.calls import Outcome
from gdkit.running.requests import Patch
from gdkit.running.statements import Statement

# Counts, and not seconds, so that every machine finds the same line.
FIRST_TRIES, SECOND_TRIES = 400, 300
SMALL_CASE = 700
BATCH = 16
CHUNK_ENDS = (2, 5, 12, 30)  # cases are sent a few at a time, as most patches fail soon


@dataclass
class Mend:
    edits: list[Edit]  # one or two
    patch: Patch  # which passes every case, or is empty

    @property
    def is_one_edit(self) -> bool:
        return len(self.edits) == 1 and bool(self.patch)


class Search:
    def __init__(self, question: Question, trials: Sequence[Trial], code: list[Statement], caller: Caller) -> None:
        self.question, self.draft, self.caller = question, Draft(code), caller
        self.failed = sorted((trial for trial in trials if trial.is_flawed), key=lambda trial: size(trial.case))
        queue = [(trial.check, trial.case) for trial in self.failed] + question.queue(hidden=False)
        if any(trial.check.hidden for trial in trials):
            queue += question.queue(hidden=True)
        self.queue = sorted(dict.fromkeys(queue), key=lambda pair: is_costly(pair[1]))

    def shows_the_fault(self) -> bool:
        """If the answer passes in this worker as it is, no experiment here proves anything."""
        return bool(self.failed) and not self.passes_all(self.draft.as_it_stands())

    def find(self) -> Mend | None:
        mend, hopeful = self.try_edits(self.failed[0], FIRST_TRIES)
        return self.find_second_edit(hopeful) if hopeful else mend

    def find_second_edit(self, hopeful: list[Edit]) -> Mend | None:
        """Goes on from the edit that mends most. Alone, that is worth telling if it mends half of what failed."""
        before, _ = self.score(self.draft.as_it_stands())
        scores = {edit: self.score(self.draft.with_edit(edit)) for edit in hopeful}
        best = max(hopeful, key=lambda edit: (scores[edit][0], closeness(scores[edit][1])))
        after, failure = scores[best]
        if not failure or after < before:
            return None
        self.draft.keep(best)
        self.queue.insert(0, (failure.check, failure.case))
        mend, _ = self.try_edits(failure, SECOND_TRIES)
        return mend or (Mend([best], []) if after - before >= (len(self.queue) - before) / 2 else None)

    def try_edits(self, probe: Trial, tries: int) -> tuple[Mend | None, list[Edit]]:
        """An edit that passes, or else a few that bring the failure closer."""
        edits = sorted(self.draft.edits(), key=urgency(probe))[: tries // 3 if is_costly(probe.case) else tries]
        # Twice, where the fault is in what one call does to the one before it.
        cases = [probe.case, probe.case] if probe.outcome.overwrote else [probe.case]
        closer, bar, failures = {}, closeness(probe), [probe.outcome]
        for start in range(0, len(edits), BATCH):
            patches = {edit: patch for edit in edits[start : start + BATCH] if (patch := self.draft.with_edit(edit))}
            results = self.outcomes(list(patches.values()), cases, passes_to_probe)
            for edit, outcomes in zip(patches, results):
                if len(outcomes) < len(cases) or outcomes[-1].error or outcomes[-1] in failures:
                    continue
                trial = self.question.trial(probe.check, probe.case, outcomes[-1])
                if trial.is_flawed:
                    failures.append(trial.outcome)
                count = 0 if trial.is_flawed else self.count_until_failure(patches[edit])
                if count == len(self.queue):
                    return Mend([*self.draft.kept, edit], patches[edit]), []
                if closeness(trial) > bar:
                    closer[edit] = count, closeness(trial)
        return None, sorted(closer, key=closer.__getitem__, reverse=True)[:3]

    def outcomes(
        self, patches: list[Patch], cases: list[Case], passes_for: Callable[[Case], int]
    ) -> list[list[Outcome]]:
        return self.caller.try_patches(patches, [case.call for case in cases], list(map(passes_for, cases)))

    def trials(self, patch: Patch, queue: list[tuple[Check, Case]]) -> list[Trial]:
        [outcomes] = self.outcomes([patch], [case for _, case in queue], passes_to_confirm)
        return [self.question.trial(*pair, outcome) for pair, outcome in zip(queue, outcomes)]

    def passes_all(self, patch: Patch) -> bool:
        return self.count_until_failure(patch) == len(self.queue)

    def count_until_failure(self, patch: Patch) -> int:
        """How many cases pass before one fails. That one is then tried sooner."""
        done = 0
        for end in (*CHUNK_ENDS, len(self.queue)):
            for trial in self.trials(patch, self.queue[done:end]):
                if trial.is_flawed:
                    self.queue.insert(min(done, 1), self.queue.pop(done))
                    return done
                done += 1
            if done < end or done == len(self.queue):
                break
        return done

    def score(self, patch: Patch) -> tuple[int, Trial | None]:
        """How many cases pass, and the smallest that does not."""
        trials = self.trials(patch, self.queue)
        failed = [trial for trial in trials if trial.is_flawed]
        return len(trials) - len(failed), min(failed, key=lambda trial: size(trial.case), default=None)


def size(case: Case) -> int:
    """Roughly how much work a call is."""
    return len(case.packed) + 10 * np.size(case.expected if case.is_numeric else 0) + 20 * case.repeat


def is_costly(case: Case) -> bool:
    return case.repeat > 1 or size(case) > SMALL_CASE


def passes_to_probe(case: Case) -> int:
    """Many edits loop for ever, so they are stopped soon."""
    return FEW_PASSES * case.repeat if size(case) <= SMALL_CASE else MANY_PASSES


def passes_to_confirm(case: Case) -> int:
    """Costly cases come last, and a right answer may take quadratic time on them."""
    return MOST_PASSES if is_costly(case) else MANY_PASSES


def closeness(trial: Trial | None) -> tuple[bool, ...]:
    if not trial or trial.outcome.error:
        return (False,)
    return True, not trial.is_flawed, not trial.has_side_effect, trial.has_shape, trial.value is not None


def urgency(probe: Trial) -> Callable[[Edit], int]:
    """Lower is sooner: simple edits, those that fit the symptom, and those on the line that raised."""
    is_misshapen = probe.slip or probe.case.is_numeric and not probe.has_shape

    def rank(edit: Edit) -> int:
        if error := probe.outcome.error:
            if edit.line == error.number:
                return edit.rank - 4
            return edit.rank + 2 if edit.line > error.number > 0 else edit.rank
        if probe.has_side_effect:
            return edit.rank - 5 if edit.kind == SIDE_EFFECT else edit.rank
        return edit.rank - 2 if is_misshapen and edit.kind == SHAPE else edit.rank

    return rank
