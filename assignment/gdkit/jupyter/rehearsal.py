"""Runs a whole notebook as the grader's public pass will, in a second Python, and says what that found."""

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial

from gdkit.feedback.foundations import foundations_among, sent_there_first
from gdkit.feedback.record import Feedback
from gdkit.judging.questions import Question
from gdkit.jupyter.differences import differences_from_the_grader
from gdkit.jupyter.second_python import SecondPython, loaded_here
from gdkit.passes import PublicPass
from gdkit.passes.explaining import Explainer
from gdkit.passes.lines import add_lines, failing_among
from gdkit.passes.misses import errors_in, skipped_in
from gdkit.passes.scored import ScoredAttempt
from gdkit.running.cells import statements_in
from gdkit.running.clock import Clock, OutOfTime
from gdkit.running.libraries import modules_in, with_their_needs
from gdkit.running.quiet import ignoring_warnings
from gdkit.running.run import Program

PASSING = "Passing the public checks"
FAILING = "Not passing yet"
BLANK = "Not answered"
UNCHECKED = "Not checked"


@dataclass
class Rehearsal:
    states: dict[str, str]  # by question
    warnings: list[str] = field(default_factory=list)
    feedback: list[Feedback] = field(default_factory=list)  # on the answers that fail


def rehearse(cells: list[tuple[str, str]], questions: Mapping[str, Question]) -> Rehearsal:
    """Run the cells, each of which is a place, such as "cell 7", and its source."""
    environment = next(iter(questions.values())).facts.environment
    statements = statements_in(cells)
    clock = Clock(environment.limits)
    modules = loaded_here(modules_in(with_their_needs([*environment.library_names, "seaborn"])))
    start_worker = partial(SecondPython, environment, modules)
    public = PublicPass(Program(statements, dict(cells), start_worker, clock), questions)
    states = {}
    for name, question in questions.items():
        states[name] = UNCHECKED if question.is_answered_in(statements) else BLANK
    try:
        with contextlib.closing(public), ignoring_warnings():
            public.go()
            failing = [
                explained(public, name) for name in questions if public.attempts[name] and not public.has_passed(name)
            ]
        not_passing = [question for name, question in questions.items() if not public.has_passed(name)]
        for each in failing:
            above = statements[: each.attempt.position]
            if foundations := foundations_among(not_passing, each.attempt.question, above):
                each.feedback = sent_there_first(each.feedback, foundations)
        by_itself = [each for each in failing if not each.feedback.lead]
        add_lines(failing_among(by_itself, public.program), public.program)
    except OutOfTime:
        return Rehearsal(states, [f"It takes too long, so it would get no score. {advice_on_time(clock)}"])
    except (OSError, KeyboardInterrupt):
        warning = "It could not be run to its end here, so nothing is known of how it will be graded."
        return Rehearsal(states, [warning])
    for name, question in questions.items():
        was_called = bool(public.attempts[name]) and not question.convention.sees_the_notebook
        if public.has_passed(name):
            states[name] = PASSING
        elif states[name] != BLANK or was_called:
            states[name] = FAILING
    warnings = skipped_in(public.run) + errors_in(public.run) + differences_from_the_grader(environment)
    runs = 2 if any(question.facts.has_hidden_checks for question in questions.values()) else 1
    if runs * clock.spent > environment.limits.seconds_per_submission:
        warnings.append(f"It may take too long to get a score. {advice_on_time(clock)}")
    return Rehearsal(states, warnings, [each.feedback for each in failing if states[each.attempt.name] == FAILING])


def explained(public: PublicPass, name: str) -> ScoredAttempt:
    """Explain the attempt that passes most checks, since a notebook does not know their points."""
    attempts = public.attempts[name] if public.questions[name].convention.runs_tests else public.attempts[name][::-1]
    best = max(attempts, key=lambda attempt: sum(verdict.passed for verdict in attempt.verdicts))
    scored = ScoredAttempt(best, best.verdicts)
    Explainer(public.run, name, None).explain(scored)
    return scored


def advice_on_time(clock: Clock) -> str:
    allowed = f"The grader runs it up to twice in {clock.limits.seconds_per_submission:g} seconds."
    return f"{allowed} Take out or shorten what is slow: {'; '.join(clock.slowest())}."
