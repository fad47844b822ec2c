"""Runs a whole notebook as the grader's public pass will, in a second Python, and says what that found."""

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial

from gdkit.judging.questions import Question
from gdkit.jupyter.differences import differences_from_the_grader
from gdkit.jupyter.second_python import SecondPython
from gdkit.passes import PublicPass
from gdkit.passes.misses import errors_in, skipped_in
from gdkit.running.cells import statements_in
from gdkit.running.clock import Clock, OutOfTime
from gdkit.running.libraries import with_their_needs
from gdkit.running.quiet import ignoring_warnings
from gdkit.running.run import Program

PASSING, FAILING, BLANK = "Passing the public checks", "Not passing yet", "Not answered"
UNCHECKED = "Not checked"


@dataclass
class Rehearsal:
    states: dict[str, str]  # by question
    warnings: list[str] = field(default_factory=list)


def rehearse(cells: list[tuple[str, str]], questions: Mapping[str, Question]) -> Rehearsal:
    """Each cell is a place, such as "cell 7", and its source."""
    environment = next(iter(questions.values())).facts.environment
    statements, clock = statements_in(cells), Clock(environment.limits)
    modules = [module for each in with_their_needs([*environment.library_names, "seaborn"]) for module in each.modules]
    start_worker = partial(SecondPython, environment, modules)
    public = PublicPass(Program(statements, dict(cells), start_worker, clock, environment.before_each_cell), questions)
    answered = {name for name, question in questions.items() if question.is_answered_in(statements)}
    found = Rehearsal({name: UNCHECKED if name in answered else BLANK for name in questions})
    try:
        with contextlib.closing(public), ignoring_warnings():
            public.go()
    except OutOfTime:
        found.warnings.append(f"It takes too long, so it would get no score. {advice_on_time(clock)}")
    except (OSError, KeyboardInterrupt):
        found.warnings.append("It could not be run to its end here, so nothing is known of how it will be graded.")
    else:
        for name in questions:
            if public.has_passed(name):
                found.states[name] = PASSING
            elif name in answered or public.attempts[name] and not questions[name].convention.is_tested_by_cells:
                found.states[name] = FAILING
        found.warnings += skipped_in(public.run) + errors_in(public.run) + differences_from_the_grader(environment)
        if 2 * clock.spent > environment.limits.seconds_per_submission:
            found.warnings.append(f"It may take too long to get a score. {advice_on_time(clock)}")
    return found


def advice_on_time(clock: Clock) -> str:
    allowed = f"The grader runs it twice in {clock.limits.seconds_per_submission:g} seconds."
    return f"{allowed} Take out or shorten what is slow: {'; '.join(clock.slowest())}."
