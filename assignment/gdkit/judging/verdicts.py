"""Tries an answer on its cases, and says which checks it passes. The notebook and the grader share this."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from gdkit.judging.checks import ARGUMENTS, Case, Check
from gdkit.judging.questions import Trial
from gdkit.running.calls import Outcome

Calling = Callable[[list[tuple[bytes, int]]], Iterator[Outcome]]
Judging = Callable[[Check, Case, Outcome], Trial]

SLIP_OF_FORM = "the form of the result is counted here, and only here"


@dataclass
class Verdict:
    name: str
    title: str
    passed: bool
    hidden: bool = False
    points: float = 0
    note: str = ""


def run_cases(queue: Sequence[tuple[Check, Case]], call: Calling, judge: Judging) -> list[Trial]:
    """The calls of the examples serve the check of the arguments too.

    A call that hangs or crashes is the last. Checks that finished before it keep their points.
    """
    trials: list[Trial] = []
    examples = iter(trials)  # they come first, and the check of the arguments has the same cases in the same order
    outcomes = call([case.call for check, case in queue if check is not ARGUMENTS])
    for check, case in queue:
        outcome = next(examples).outcome if check is ARGUMENTS else next(outcomes)
        trials.append(judge(check, case, outcome))
        if outcome.is_fatal:
            break
    return trials


def verdicts_of(checks: Sequence[Check], trials: Sequence[Trial]) -> list[Verdict]:
    first_misshapen = next((trial.check for trial in trials if trial.wrong_form), None)
    tried, failed = {trial.check for trial in trials}, {trial.check for trial in trials if trial.wrong}
    found = []
    for check in checks:
        note = ""
        if check not in tried:
            note = "not run, because an earlier call did not finish"
        elif check is ARGUMENTS and check in failed and not any(trial.has_side_effect for trial in trials):
            note = "this cannot be seen until the calls finish without an error"
        elif check is first_misshapen and check not in failed:
            note = SLIP_OF_FORM
        found.append(Verdict(check.name, check.title, check not in failed and not note, check.hidden, note=note))
    # Doing no harm is no achievement in an answer that does nothing else right.
    easy = (ARGUMENTS.name, *trials[0].question.facts.laws_a_constant_passes)
    is_right = [check in tried - failed for check in checks if not check.hidden and check.name not in easy]
    for verdict in found:
        if verdict.passed and verdict.name in easy and not any(is_right):
            verdict.passed, verdict.note = False, "this counts once another public check passes"
    return found


def cases_to_inspect(trials: Sequence[Trial]) -> list[bytes]:
    """The smallest few that failed, or that passed if none did."""
    finished = [trial for trial in trials if not trial.outcome.is_fatal]
    chosen = [trial for trial in finished if trial.wrong] or finished
    return sorted((trial.case.packed for trial in chosen), key=len)[:3]
