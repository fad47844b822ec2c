"""Runs a notebook a second time, in a new worker, to add the hidden cases."""

from functools import partial

from autograder.course import Course
from gdkit.judging.questions import Question, Trial
from gdkit.judging.verdicts import run_cases
from gdkit.passes import Pass, PublicPass
from gdkit.passes.attempt import Attempt
from gdkit.running.caller import Caller
from gdkit.running.clock import Timer


class HiddenPass(Pass):
    """The second pass stops only where the first found that answers count.

    It keeps a function's public trials from the first, and runs a question's public test cells again.
    """

    def __init__(self, public: PublicPass, course: Course) -> None:
        answered = {name: course.questions[name] for name, attempts in public.attempts.items() if attempts}
        super().__init__(public.program, answered, public.make_trial)
        self.public = public

    def go(self) -> None:
        """Run the notebook, and try each answer at each of its places until it passes."""
        for position, name in self.places_in_order():
            if not self.has_passed(name):
                self.run.advance_to(position)
                self.try_here(name)
        for name, attempts in self.attempts.items():
            if not attempts:  # this run did not define it, so it keeps only the checks that it has passed
                last = self.public.attempts[name][-1]
                attempts.append(Attempt(self.questions[name], last.position, last.trials, last.code, last.timer))

    def places_in_order(self) -> list[tuple[int, str]]:
        """Return each position at which an answer counts, with its name. Ties keep the order of the questions."""
        places = []
        for name in self.questions:
            places += [(position, name) for position in self.public.places[name]]
        return sorted(places, key=lambda place: place[0])

    def public_attempt_here(self, name: str) -> Attempt | None:
        """Return the attempt that the public pass made at this position, if it made one."""
        for attempt in self.public.attempts[name]:
            if attempt.position == self.run.position:
                return attempt
        return None

    def timer_for(self, name: str) -> Timer:
        """Go on with the public attempt's timer, so that both passes share the answer's time."""
        if earlier := self.public_attempt_here(name):
            return earlier.timer
        return super().timer_for(name)

    def trials_of(self, question: Question, caller: Caller) -> list[Trial]:
        """Return the public trials and then the hidden ones, unless the answer hung or crashed before those."""
        public_trials = self.public_trials_of(question, caller)
        if public_trials[-1].outcome.is_fatal:
            return public_trials
        hidden_trials = run_cases(question.queue(hidden=True), caller.outcomes, partial(self.make_trial, question))
        return public_trials + hidden_trials

    def public_trials_of(self, question: Question, caller: Caller) -> list[Trial]:
        """Return the trials that the public pass made here, or make them again if they will not do."""
        if earlier := self.public_attempt_here(question.name):
            # A public test that is a cell may change what a hidden one finds, as by fitting a model.
            must_run_again = question.convention.is_tested_by_cells and not earlier.stop
            if not must_run_again:
                return earlier.trials
        return super().trials_of(question, caller)
