"""Tries an answer on its cases, and says which checks it passes. The notebook and the grader share this."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from gdkit.judging.cases import Case
from gdkit.judging.checks import ARGUMENTS, EXAMPLES, Check
from gdkit.judging.questions import Trial
from gdkit.running.outcomes import Outcome

Calling = Callable[[list[tuple[bytes, int]]], Iterator[Outcome]]
MakeTrial = Callable[[Check, Case, Outcome], Trial]

SLIP_OF_FORM = "the form of the result is counted here, and only here"
MOST_INSPECTED = 3


@dataclass
class Verdict:
    """A verdict says whether an answer passed one check."""

    name: str
    title: str
    passed: bool
    hidden: bool = False
    points: float = 0
    note: str = ""


def run_cases(queue: Sequence[tuple[Check, Case]], call: Calling, make_trial: MakeTrial) -> list[Trial]:
    """Call the answer on each case, and judge the outcome.

    A call that hangs or crashes is the last. Checks that finished before it keep their points.
    """
    trials: list[Trial] = []
    outcomes = call([case.call for check, case in queue if check is not ARGUMENTS])
    example_outcomes: list[Outcome] = []
    for check, case in queue:
        # The check of the arguments has the cases of the examples, and so needs no calls of its own.
        outcome = example_outcomes.pop(0) if check is ARGUMENTS else next(outcomes)
        if check is EXAMPLES:
            example_outcomes.append(outcome)
        trials.append(make_trial(check, case, outcome))
        if outcome.is_fatal:
            break
    return trials


def verdicts_of(checks: Sequence[Check], trials: Sequence[Trial]) -> list[Verdict]:
    """Return a verdict for each check."""
    tried = {trial.check for trial in trials}
    failed = {trial.check for trial in trials if trial.wrong}
    first_misshapen = next((trial.check for trial in trials if trial.wrong_form), None)
    has_a_side_effect = ARGUMENTS in failed and any(trial.has_side_effect for trial in trials)
    # Doing no harm is no achievement in an answer that does nothing else right.
    easy = (ARGUMENTS.name, *trials[0].question.facts.laws_a_constant_passes)
    telling = {check for check in checks if not check.hidden and check.name not in easy}
    does_something_right = bool(telling & (tried - failed))

    def why_not_passed(check: Check) -> str | None:
        """Return None if the check is passed. The reason is empty if a failure will show it."""
        if check not in tried:
            return "not run, because an earlier call did not finish"
        if check in failed:
            has_only_errors = check is ARGUMENTS and not has_a_side_effect
            return "this cannot be seen until the calls finish without an error" if has_only_errors else ""
        if check is first_misshapen:
            return SLIP_OF_FORM
        if check.name in easy and not does_something_right:
            return "this counts once another public check passes"
        return None

    verdicts = []
    for check in checks:
        reason = why_not_passed(check)
        verdicts.append(Verdict(check.name, check.title, passed=reason is None, hidden=check.hidden, note=reason or ""))
    return verdicts


def cases_to_inspect(trials: Sequence[Trial]) -> list[bytes]:
    """Return the smallest few cases that failed, or that passed if none did."""
    finished = [trial for trial in trials if not trial.outcome.is_fatal]
    failed = [trial for trial in finished if trial.wrong]
    packed = [trial.case.packed for trial in failed or finished]
    return sorted(packed, key=len)[:MOST_INSPECTED]
