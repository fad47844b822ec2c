"""The second run of a notebook, in a new worker, which adds the hidden cases."""

import hashlib
from functools import lru_cache, partial

from msgspec.msgpack import encode

from autograder.course import Course
from gdkit.judging.cases import Case
from gdkit.judging.checks import Check
from gdkit.judging.questions import Question, Trial
from gdkit.judging.verdicts import run_cases
from gdkit.passes import Pass, PublicPass
from gdkit.passes.attempt import Attempt
from gdkit.running.caller import Caller
from gdkit.running.clock import Timer
from gdkit.running.outcomes import Outcome

PASSES_REMEMBERED = 40  # for each case


class HiddenPass(Pass):
    """It stops where the public pass found that answers count, and repeats no public case that was tried there."""

    def __init__(self, public: PublicPass, course: Course) -> None:
        answered = {name: course.questions[name] for name, attempts in public.attempts.items() if attempts}
        super().__init__(public.program, answered, judge)
        self.public = public

    def go(self) -> None:
        places = [(position, name) for name in self.questions for position in self.public.places[name]]
        for position, name in sorted(places, key=lambda place: place[0]):
            if not self.has_passed(name):
                self.run.advance_to(position)
                self.try_here(name)
        for name, attempts in self.attempts.items():
            if not attempts:  # this run did not define it, so it keeps only the checks that it has passed
                last = self.public.attempts[name][-1]
                attempts.append(Attempt(self.questions[name], last.position, last.trials, last.code, last.timer))

    def public_attempt_here(self, name: str) -> Attempt | None:
        return next((each for each in self.public.attempts[name] if each.position == self.run.position), None)

    def timer_for(self, name: str) -> Timer:
        earlier = self.public_attempt_here(name)
        return earlier.timer if earlier else super().timer_for(name)

    def trials_of(self, question: Question, caller: Caller) -> list[Trial]:
        earlier = self.public_attempt_here(question.name)
        # A public test that is a cell may change what a hidden one finds, as by fitting a model.
        if earlier and (earlier.stop or not question.convention.is_tested_by_cells):
            trials = earlier.trials
        else:
            trials = super().trials_of(question, caller)
        if trials[-1].outcome.is_fatal:
            return trials
        return trials + run_cases(question.queue(hidden=True), caller.outcomes, partial(judge, question))


@lru_cache(maxsize=5000)
def known_passes(check: Check, case: Case) -> set[bytes]:
    return set()


def judge(question: Question, check: Check, case: Case, outcome: Outcome) -> Trial:
    """Judge an outcome, unless the very same has passed before. Most right answers agree to the last bit."""
    key, passes = hashlib.blake2b(encode(outcome), digest_size=16).digest(), known_passes(check, case)
    if key in passes:
        return Trial(check, case, outcome, question)
    trial = question.trial(check, case, outcome)
    if not trial.is_flawed and len(passes) < PASSES_REMEMBERED:
        passes.add(key)
    return trial
