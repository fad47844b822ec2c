"""Finds the faulty lines of answers that are tested among the notebook's names.

Later cells may change those names, so a new worker runs just what the answers need. It stops above each answer, whose
statements are then the patch. No score depends on this, and it has a clock of its own.
"""

import ast
import contextlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from gdkit.feedback.equalities import equalities_in
from gdkit.feedback.mending.evidence import has_enough_evidence
from gdkit.feedback.mending.patches import Draft
from gdkit.feedback.mending.pointing import point_at
from gdkit.feedback.mending.search import search
from gdkit.feedback.mending.slices import is_typed_in, needed_for, work_on
from gdkit.feedback.mending.testing import PatchTester
from gdkit.feedback.mending.trees import names_under
from gdkit.feedback.record import Feedback
from gdkit.judging.blanks import is_of_a_blank
from gdkit.judging.cases import Case
from gdkit.judging.questions import Question, Trial
from gdkit.passes.scored import ScoredAttempt
from gdkit.running.caller import Caller
from gdkit.running.cell_tests import CellTest, names_read_by
from gdkit.running.clock import Clock, OutOfTime, Timer
from gdkit.running.requests import Select
from gdkit.running.run import Program, Run
from gdkit.running.statements import Statement, names_set_in

SECONDS_FOR_ONE = 2
SECONDS_FOR_ALL = 20
MOST_OTHER_NAMES = 12  # the latest, which an edit may put in the place of another


@dataclass
class Failing:
    question: Question
    trials: Sequence[Trial]
    above: Sequence[Statement]  # the check
    feedback: Feedback


class Plan:
    """A plan holds the part of an answer that its failing tests read, and the tests that need no other part."""

    def __init__(self, failing: Failing) -> None:
        self.failing = failing
        question = failing.question
        self.own = own = set(question.own_names)
        self.trials = [trial for trial in failing.trials if not is_of_a_blank(trial)]
        suspect = own & {name for trial in self.trials if trial.wrong for name in names_read_in(trial.case)}
        self.work = work_on(question, failing.above, suspect)
        # For an answer that is only typed in, any edit would be the whole answer.
        typed_in = [each for each in self.work if is_typed_in(each) and each.sets & own]
        # An edit of what the answer is compared with could pass by moving the target.
        target = needed_for(names_due_in(self.trials), failing.above)
        self.editable = [each for each in self.work if each not in typed_in and each not in target]
        self.start = failing.above.index(self.work[0]) if self.work else 0
        left_out = own - (suspect or own) - names_set_in(self.work)
        blank = {trial.check for trial in failing.trials if is_of_a_blank(trial)}
        queue = question.queue_as_written()
        self.cases = [
            (check, case) for check, case in queue if check not in blank and left_out.isdisjoint(names_read_in(case))
        ]

    @property
    def is_worth_trying(self) -> bool:
        has_failed = any(trial.wrong for trial in self.trials)
        return bool(self.editable) and has_failed and has_enough_evidence(self.failing.question, self.cases)

    def take_in_what_it_needs(self) -> list[Statement]:
        """Add the given code that lies among its statements, and return what must run above them.

        Both include what sets other names, for an edit to try.
        """
        above, below = self.failing.above[: self.start], self.failing.above[self.start :]
        tested = {name for _, case in self.cases for name in names_read_in(case)}
        among = below[: below.index(self.work[-1])]
        unused = names_set_in(each for each in among if isinstance(each.node, ast.Assign)) - self.own
        needed = needed_for(tested | unused | names_set_in(self.work), below)
        self.work = [statement for statement in below if statement in self.work or statement in needed]
        read = {name for statement in self.work for name in statement.reads}
        latest = dict.fromkeys(name for each in reversed(above) if not each.is_import for name in sorted(each.sets))
        return needed_for([*tested, *read, *list(latest)[:MOST_OTHER_NAMES]], above)


def names_read_in(case: Case) -> frozenset[str]:
    test = case.arguments.get("test")
    return names_read_by(test) if isinstance(test, CellTest) else frozenset()


def names_due_in(trials: Sequence[Trial]) -> set[str]:
    """Return the notebook's names from which the failing tests work out what the answer should be."""
    names: set[str] = set()
    for trial in trials:
        if trial.wrong and trial.question.convention.runs_tests:
            for equality in equalities_in(trial.case.arguments["test"].code, trial.question.own_names):
                names |= names_under(equality.due) & names_read_in(trial.case)
    return names


def add_lines(answers: list[Failing], program: Program) -> None:
    """Give each feedback its line, where one small edit passes all the tests. The answers share one notebook."""
    plans = sorted((plan for plan in map(Plan, answers) if plan.is_worth_trying), key=lambda plan: plan.start)
    if not plans:
        return
    needed = {statement for plan in plans for statement in plan.take_in_what_it_needs()}
    statements = [statement for statement in plans[-1].failing.above if statement in needed]
    limits = program.clock.limits
    seconds = min(SECONDS_FOR_ALL, limits.seconds_per_submission - program.clock.spent)
    clock = Clock(replace(limits, seconds_per_submission=seconds))
    own = replace(program, statements=statements, clock=clock, stopped=dict(program.stopped), hung_on={})
    with contextlib.closing(Run(own)) as run, contextlib.suppress(OutOfTime):
        for plan in plans:
            run.advance_to(sum(statement in needed for statement in plan.failing.above[: plan.start]))
            add_its_line(plan, run)


def add_its_line(plan: Plan, run: Run) -> None:
    question = plan.failing.question
    timer = Timer(run.program.clock, question.name, SECONDS_FOR_ONE)
    caller = Caller(run, Select(question.name, question.convention), timer)
    tester = PatchTester(question, plan.cases, plan.trials, caller)
    surroundings = caller.surroundings({name for statement in plan.work for name in statement.reads})
    mend = search(partial(Draft, plan.work, plan.editable, surroundings), tester)
    point_at(mend, plan.failing.feedback, run.program.sources)


def failing_among(explained: Iterable[ScoredAttempt], program: Program) -> list[Failing]:
    return [
        Failing(each.attempt.question, each.attempt.trials, program.statements[: each.attempt.position], each.feedback)
        for each in explained
        if each.attempt.question.convention.sees_the_notebook and not each.attempt.passed
    ]
