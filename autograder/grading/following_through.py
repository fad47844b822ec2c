"""If an earlier answer fails, tries the later ones with the right one in its place.

This is the last run of a notebook, and its worker holds answers. Of all that happens there, only verdicts and the
number of a faulty line are kept.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from autograder.course import Course
from gdkit.feedback.mending.slices import DEFINITIONS
from gdkit.judging.questions import Question, Trial
from gdkit.passes import Pass, PublicPass
from gdkit.passes.attempt import Attempt
from gdkit.passes.scored import ScoredAttempt
from gdkit.running.caller import Caller
from gdkit.running.run import Program
from gdkit.running.stand_ins import StandIn, replacement_with


@dataclass
class SecondTry:
    attempt: Attempt
    replaced: list[Question]  # above it


class FollowThrough(Pass):
    """This pass takes each question once, in the order of the student's checks."""

    def __init__(
        self, program: Program, public: PublicPass, final: Mapping[str, ScoredAttempt], course: Course
    ) -> None:
        self.original = program.statements
        self.statements = list(program.statements)  # which grows by each replacement
        own = replace(program, statements=self.statements, stopped=dict(program.stopped), hung_on={})
        super().__init__(own, {name: course.questions[name] for name in public.questions}, public.make_trial)
        self.course = course
        self.final = final
        self.failing = {name for name in self.questions if name not in final or not final[name].attempt.passed}
        end = len(self.original)
        places = [(max((at for at in public.places[name] if at < end), default=end), name) for name in self.questions]
        self.places = sorted(places, key=lambda place: place[0])
        while self.places and not (self.places[-1][1] in self.failing and self.places[-1][1] in final):
            self.places.pop()  # nothing is to gain from there on
        self.replaced: list[Question] = []
        self.tries: dict[str, SecondTry] = {}

    @property
    def is_needed(self) -> bool:
        return any(self.stand_ins_for(index) for index, (_, name) in enumerate(self.places) if name in self.failing)

    def go(self) -> None:
        for index, (position, name) in enumerate(self.places):
            self.run.advance_to(position + len(self.replaced))
            passes = self.try_again(name)
            if name in self.failing and not passes and (stand_ins := self.stand_ins_for(index)):
                self.put_in(stand_ins)
                self.replaced.append(self.questions[name])

    def try_again(self, name: str) -> bool:
        """Say whether a failed answer now passes. Such a try counts only with no solution in place but earlier ones."""
        question = self.questions[name]
        has_only_earlier = all(each.facts.position < question.facts.position for each in self.replaced)
        may_gain = name in self.failing and name in self.final and bool(self.replaced) and has_only_earlier
        has_finished = name in self.final and not self.final[name].attempt.stop
        may_leave_something = question.convention.runs_tests and has_finished  # for a later test to find
        attempt = self.new_attempt(name) if may_gain or may_leave_something else None
        if not attempt or not may_gain:
            return False
        self.tries[name] = SecondTry(self.without_free_tests(attempt), list(self.replaced))
        return attempt.passed

    def trials_of(self, question: Question, caller: Caller) -> list[Trial]:
        if not question.convention.runs_tests:
            return self.try_cases(question.queue(hidden=False) + question.queue(hidden=True), question, caller)
        trials = self.try_cases(question.queue_as_written(), question, caller)
        return sorted(trials, key=lambda trial: trial.check.hidden)

    def without_free_tests(self, attempt: Attempt) -> Attempt:
        """A test that a blank answer passes, once the earlier ones are right, gains only if all the others pass."""
        free = self.course.solved.free_tests.get(attempt.name, set())
        has_another = any(trial.check.name not in free for trial in attempt.trials)
        if not free or (has_another and attempt.passed):
            return attempt
        before = {trial.check: trial for trial in self.final[attempt.name].attempt.trials}
        trials = [before.get(each.check, each) if each.check.name in free else each for each in attempt.trials]
        return replace(attempt, trials=trials)

    def stand_ins_for(self, index: int) -> dict[str, StandIn]:
        """Return those of a question's names that the student's later code, or a later test, may read."""
        position, name = self.places[index]
        later = self.places[index + 1 :]
        if not later:
            return {}
        functions = [each for each in self.original[:position] if isinstance(each.node, DEFINITIONS)]
        between = self.original[position : later[-1][0]]
        read = {read for statement in functions for read in statement.reads - statement.sets}
        read |= {read for statement in between for read in statement.reads}
        for _, other in later:
            read |= self.questions[other].names_read
        stand_ins = self.course.solved.stand_ins.get(name, {})
        read |= {needed for each in read.intersection(stand_ins) for needed in stand_ins[each].reads}
        return {each: stand_ins[each] for each in stand_ins if each in read}

    def put_in(self, stand_ins: dict[str, StandIn]) -> None:
        position = self.run.position
        for statement in self.statements[position:]:
            self.program.stopped.pop(statement, None)  # it may have hung only on the wrong answer
        self.statements.insert(position, replacement_with(stand_ins))
