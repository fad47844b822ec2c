"""Names the mistake behind a wrong answer, with an example that shows it, or stays silent when unsure.

A detector is a function that looks at an answer's trials, and returns a `Clue` or None. `errors` holds the detectors
for calls that raised. `results` lists those for calls that returned, which draw on `mistakes`, `patterns`, `factors`
and `shapes`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from gdkit.feedback.diagnosis import errors, mistakes, patterns, results, shapes
from gdkit.feedback.diagnosis.trials import failures_among, judged_in_full, numeric_among, returned_among, smallest
from gdkit.feedback.hints import Clue, hints_of
from gdkit.feedback.record import Row
from gdkit.judging.questions import Question, Trial
from gdkit.running.usage import Usage


@dataclass
class Finding:
    """This is one thing that is wrong with an answer: the trial that shows it, and its hint if there is one."""

    trial: Trial
    label: str = ""
    hint: str = ""
    rows: list[Row] = field(default_factory=list)  # more to show with the example
    is_side_effect: bool = False
    is_of_form: bool = False

    @property
    def is_telling(self) -> bool:
        """It says more than that a result is wrong."""
        return bool(self.label or self.trial.outcome.error)


def diagnose(question: Question, trials: Sequence[Trial], usage: Usage) -> list[Finding]:
    """Return what is wrong with an answer.

    A cause comes before its effects: an error, then the results, then their form or what the call did besides.
    """
    judged = [judged_in_full(question, trial) for trial in trials]
    with np.errstate(all="ignore"):
        of_errors = finding_of_errors(question, judged, usage)
        of_results = finding_of_results(question, judged, usage)
    of_side_effects = finding_of_side_effects(question, trials)

    findings = [finding for finding in (of_errors, of_results, of_side_effects) if finding]
    if not findings:
        of_form = finding_of_form(question, trials)
        return [of_form] if of_form else []
    telling = [finding for finding in findings if finding.is_telling]
    return telling or findings[:1]


def finding_from(question: Question, clue: Clue) -> Finding:
    """Return the clue's simplest example and its hint. A label that has no hint is dropped."""
    hint = clue.text(hints_of(question))
    label = clue.label if hint else ""
    return Finding(smallest(clue.trials), label, hint)


def finding_of_errors(question: Question, trials: list[Trial], usage: Usage) -> Finding | None:
    """Return the finding on the calls that raised, unless a classic mistake accounts for the answer."""
    raised = [trial for trial in trials if trial.outcome.error]
    if not raised or mistakes.classic_mistake(trials, question.mistakes):
        return None
    return finding_from(question, errors.commonest_error(raised, usage, question.facts.handout_names))


def finding_of_results(question: Question, trials: list[Trial], usage: Usage) -> Finding | None:
    """Return the finding on the calls that returned something wrong."""
    returned = returned_among(trials)
    if not failures_among(returned):
        return None
    clue = results.surest_clue(question, returned, usage)
    finding = finding_from(question, clue)
    if clue.label == "remembers_calls":
        other = results.another_result(finding.trial, trials)
        if other is not None:
            finding.rows = [("but once", other)]
    return finding


def finding_of_side_effects(question: Question, trials: Sequence[Trial]) -> Finding | None:
    """Return the finding on the calls that changed an argument, or else on those that changed an earlier result."""
    changed = [trial for trial in trials if trial.outcome.changed]
    overwrote = [trial for trial in trials if trial.outcome.overwrote]
    if changed:
        finding = finding_from(question, Clue("changes_argument", changed))
        finding.rows = [("and", finding.trial.outcome.changed)]
    elif overwrote:
        finding = finding_from(question, Clue("shared_result", overwrote))
        finding.rows = [("and", "the result of the call before this one changed")]
    else:
        return None
    finding.is_side_effect = True
    return finding


def finding_of_form(question: Question, trials: Sequence[Trial]) -> Finding | None:
    """Return the finding on right numbers in the wrong form, such as a column for a vector."""
    misshapen = [trial for trial in trials if trial.wrong_form]
    if not misshapen:
        return None
    finding = finding_from(question, shapes.wrong_form(question, smallest(misshapen)))
    finding.is_of_form = True
    return finding


def is_a_known_slip(question: Question, trials: Sequence[Trial]) -> bool:
    """Say whether every result is what one known mistake gives.

    The code is not looked at, so its spelling cannot matter.
    """
    if question.convention.runs_tests:  # a master names no mistakes, and its few tests show no pattern
        return False

    judged = [judged_in_full(question, trial) for trial in trials]
    if not failures_among(judged) or trials[-1].outcome.is_fatal:
        return False
    if any(trial.has_side_effect for trial in trials):
        return False
    with np.errstate(all="ignore"):
        clue = mistakes.foreseen_mistake(question, judged) or pattern_in_every_failure(judged)
    if not clue or not clue.is_a_slip:
        return False
    # A value is a constant, however much work it took.
    return question.facts.is_a_value or not mistakes.takes_no_work(returned_among(judged))


def pattern_in_every_failure(trials: list[Trial]) -> Clue | None:
    """Return the near miss that the results are, if it leaves no failure unexplained."""
    failed = failures_among(trials)
    if not all(trial.has_shape for trial in failed):
        return None
    clue = patterns.near_miss(numeric_among(trials), own_hints=())
    if clue and len(clue.trials) == len(failed):
        return clue
    return None
