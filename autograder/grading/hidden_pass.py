"""Runs a notebook a second time, in a new worker, to add the hidden cases."""

from autograder.course import Course
from gdkit.judging.questions import Question, Trial
from gdkit.passes import Pass, PublicPass
from gdkit.passes.attempt import Attempt
from gdkit.running.caller import Caller
from gdkit.running.clock import Timer
from gdkit.running.requests import Select
from gdkit.running.run import Program


class HiddenPass(Pass):
    """The second pass stops only where the first found that answers count, and goes no further than hidden checks need.

    It keeps a function's public trials from the first, and runs a question's public test cells again.
    """

    def __init__(self, program: Program, public: PublicPass, course: Course) -> None:
        answered = {name: course.questions[name] for name, attempts in public.attempts.items() if attempts}
        with_hidden_checks = {name: question for name, question in answered.items() if question.facts.has_hidden_checks}
        super().__init__(program, with_hidden_checks, public.make_trial)
        self.answered = answered
        self.public = public

    def go(self) -> None:
        """Run the notebook, and try each answer at each of its places until it passes."""
        passed_over: list[tuple[int, str]] = []  # public tests, which run only if a hidden one comes after them
        for position, name in self.places_in_order():
            if name not in self.questions:
                passed_over.append((position, name))
            elif not self.has_passed(name):
                while passed_over:
                    self.run_again(*passed_over.pop(0))
                self.run.advance_to(position)
                self.try_here(name)
        for name, attempts in self.attempts.items():
            if not attempts:  # this run did not define it, so it keeps only the checks that it has passed
                last = self.public.attempts[name][-1]
                attempts.append(Attempt(self.questions[name], last.position, last.trials, last.code, last.timer))

    def places_in_order(self) -> list[tuple[int, str]]:
        """Return each position at which an answer counts, with its name. Ties keep the order of the questions."""
        places = []
        for name in self.answered:
            places += [(position, name) for position in self.public.places[name]]
        return sorted(places, key=lambda place: place[0])

    def run_again(self, position: int, name: str) -> None:
        """Run public tests whose verdicts are known, for what they may leave to later ones."""
        self.run.advance_to(position)
        question = self.answered[name]
        earlier = self.public_attempt_here(name)
        if earlier and not earlier.stop:
            caller = Caller(self.run, Select(question.name, question.convention), earlier.timer)
            list(caller.outcomes([case.call for _, case in question.queue_as_written()]))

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
        earlier = self.public_attempt_here(question.name)
        if earlier and earlier.stop:
            return earlier.trials
        if question.convention.runs_tests:  # one may change what the next finds, as by fitting a model
            trials = self.try_cases(question.queue_as_written(), question, caller)
            return sorted(trials, key=lambda trial: trial.check.hidden)
        public_trials = earlier.trials if earlier else super().trials_of(question, caller)
        if public_trials[-1].outcome.is_fatal:
            return public_trials
        return public_trials + self.try_cases(question.queue(hidden=True), question, caller)
