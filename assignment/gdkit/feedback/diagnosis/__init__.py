"""Names the mistake behind a wrong answer, with an example that shows it, or stays silent when unsure."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from gdkit.feedback.diagnosis import errors, patterns
from gdkit.feedback.hints import HINTS, Clue
from gdkit.judging.checks import ARGUMENTS, IN_FULL, Check
from gdkit.judging.questions import Mistake, Question, Trial
from gdkit.running.usage import Usage
from gdkit.values.comparing import are_close
from gdkit.values.packing import as_array, as_expected, parts_of
from gdkit.values.showing import show

MOST_TESTS_SHOWN = 5
Slip = Callable[[np.ndarray], np.ndarray]
# What may have happened to a result besides a classic mistake: a sign, a factor of 2, or two entries swapped.
SECOND_SLIPS: list[Slip] = [partial(np.multiply, factor) for factor in (-1, 0.5, -0.5, 2)]
SECOND_SLIPS.append(lambda result: result[::-1] if result.shape == (2,) else result)


@dataclass
class Finding:
    trial: Trial
    label: str = ""
    hint: str = ""
    rows: list[tuple[str, str]] = field(default_factory=list)  # more to show with the example
    is_side_effect: bool = False
    is_of_form: bool = False


def hints_of(question: Question) -> dict[str, str]:
    hints = HINTS | question.parts.get("HINTS", {}) | question.parts.get("HIDDEN_HINTS", {})
    return hints | {mistake.label: mistake.text for mistake in question.mistakes}


def diagnose_tests(question: Question, trials: Sequence[Trial], usage: Usage) -> list[Finding]:
    """Return a finding for each of the first few test cells that failed, with its author's advice."""
    findings = []
    for trial in [trial for trial in trials if trial.wrong][:MOST_TESTS_SHOWN]:
        clue = clue_from_a_test(question, trial, usage)
        text = clue.text(hints_of(question))
        findings.append(Finding(trial, clue.label if text else "", f"{text} {trial.check.advice}".strip()))
    return findings


def clue_from_a_test(question: Question, trial: Trial, usage: Usage) -> Clue:
    if trial.outcome.error:
        return errors.clue_from(trial, trial.outcome.error, usage, question.facts.given)
    if trial.value is None:
        return Clue("is_none", [trial])
    return lookalike([trial], question.mistakes) or broken_law([trial]) or Clue("", [trial])


def diagnose(question: Question, trials: Sequence[Trial], usage: Usage) -> list[Finding]:
    """A cause comes before its effects: an error, then the results, then their form or what the call did besides."""
    hints = hints_of(question)

    def finding(clue: Clue, **more: Any) -> Finding:
        text = clue.text(hints)
        return Finding(smallest(clue.trials), clue.label if text else "", text, **more)

    judged = [in_full(question, trial) for trial in trials]
    raised = [trial for trial in judged if trial.outcome.error]
    returned = [trial for trial in judged if not trial.outcome.error]
    found = []
    with np.errstate(all="ignore"):
        if raised and not lookalike(judged, question.mistakes):
            found.append(finding(errors.commonest(raised, usage, question.facts.given)))
        if failed := [trial for trial in returned if trial.wrong]:
            clue = next(filter(None, clues(returned, question, usage)), Clue("", failed))
            found.append(finding(clue))
            found[-1].rows = another_result(found[-1].trial, judged) if clue.label == "remembers_calls" else []
    if changed := [trial for trial in trials if trial.outcome.changed]:
        rows = [("and", smallest(changed).outcome.changed)]
        found.append(finding(Clue("changes_argument", changed), rows=rows, is_side_effect=True))
    elif overwrote := [trial for trial in trials if trial.outcome.overwrote]:
        rows = [("and", "the result of the call before this one changed")]
        found.append(finding(Clue("shared_result", overwrote), rows=rows, is_side_effect=True))
    elif not found and (misshapen := [trial for trial in trials if trial.wrong_form]):
        trial = smallest(misshapen)
        shapes = patterns.shapes(as_array(question.value_of(trial.outcome)), trial.yours)
        found.append(
            finding(Clue(trial.wrong_form.label if trial.wrong_form else "", [trial], shapes), is_of_form=True)
        )
    return [each for each in found if each.label or each.trial.outcome.error] or found[:1]


def is_a_known_slip(question: Question, trials: Sequence[Trial]) -> bool:
    """Every result is what one known mistake gives. The code is not looked at, so its spelling cannot matter."""
    if question.convention.is_tested_by_cells:  # where only an author can name a slip
        clue = lookalike(list(trials), question.mistakes) or named_slip(question, trials)
        return bool(clue and clue.is_a_slip)
    judged = [in_full(question, trial) for trial in trials]
    failed = [trial for trial in judged if trial.wrong]
    if not failed or trials[-1].outcome.is_fatal or any(trial.has_side_effect for trial in trials):
        return False
    with np.errstate(all="ignore"):
        clue = lookalike(judged, question.mistakes) or named_slip(question, failed)
        if not clue and all(trial.has_shape for trial in failed):
            clue = patterns.near_miss([trial for trial in judged if trial.case.is_numeric], {})
            clue = clue if clue and len(clue.trials) == len(failed) else None
    if not clue or not clue.is_a_slip:
        return False
    return not is_junk([trial for trial in judged if not trial.outcome.error])


def named_slip(question: Question, trials: Sequence[Trial]) -> Clue | None:
    """Return the one of the file's SLIPS that its judges name in every failure."""
    failed = [trial for trial in trials if trial.wrong]
    for label in question.parts.get("SLIPS", ()):
        if failed and all(trial.wrong and label in trial.wrong.labels for trial in failed):
            return Clue(label, failed, is_a_slip=True)
    return None


def is_junk(trials: list[Trial]) -> bool:
    """A constant, one value in any shape, or an argument as it came. An author's mistake may give those."""
    first = trials[0]
    if all(trial.outcome.value == first.outcome.value for trial in trials):
        return True
    if all(part == next(parts_of(first.outcome.value), None) for t in trials for part in parts_of(t.outcome.value)):
        return True
    for name in first.case.arguments:
        if all(gives(trial, as_expected(trial.case.arguments.get(name))) for trial in trials):
            return True
    return False


def in_full(question: Question, trial: Trial) -> Trial:
    """A law may forgive an error that matters here, and a side effect is a finding of its own."""
    may_be_forgiven = trial.check.judge and not trial.wrong and trial.case.is_numeric
    if may_be_forgiven or trial.check is ARGUMENTS or trial.check.guards_arguments and trial.has_side_effect:
        return question.trial(IN_FULL, trial.case, trial.outcome)
    return trial


def smallest(trials: Sequence[Trial]) -> Trial:
    """The first of those that are about as short as the shortest, as examples are listed simplest first."""
    visible = [trial for trial in trials if not trial.check.hidden] or trials
    shortest = min(len(trial.case.packed) for trial in visible)
    return next(trial for trial in visible if len(trial.case.packed) <= shortest + 40)


def clues(trials: list[Trial], question: Question, usage: Usage) -> Iterator[Clue | None]:
    """From the calls that returned. Surest and most specific first."""
    failed = [trial for trial in trials if trial.wrong]
    numeric = [trial for trial in trials if trial.case.is_numeric]
    nothing = [trial for trial in failed if trial.outcome.value in (None, [None] * trial.case.repeat)]
    if len(nothing) == len(trials):
        yield Clue("returns_nothing", nothing)
    passed = {trial.case for trial in trials if not trial.wrong}  # where results may vary, one must have been right
    if unsteady := [t for t in failed if (t.case.is_numeric or t.case in passed) and another_result(t, trials)]:
        yield Clue("remembers_calls", unsteady)
    yield lookalike(trials, question.mistakes)
    if usage.data:
        yield Clue("reads_global", failed, dict(name=usage.data[0]))
    yield broken_law(failed)
    yield patterns.near_miss(numeric, question.parts.get("HINTS", {}))
    yield from (lookalike(numeric, question.mistakes, slip) for slip in SECOND_SLIPS)
    if usage.unused:
        yield Clue("ignores_argument", failed, dict(name=usage.unused[0]))
    yield patterns.wrong_order(failed)
    yield only_with_a_trait(failed)
    yield patterns.imprecise(numeric)
    if nothing:
        yield Clue("sometimes_nothing", nothing)
    yield patterns.wrong_shape(numeric)
    yield patterns.one_entry_wrong(numeric)


def another_result(trial: Trial, trials: Sequence[Trial]) -> list[tuple[str, str]]:
    """What the very same call gave another time, if that differs."""
    results = [
        show(other.value) for other in trials if other.case is trial.case and other.outcome.value != trial.outcome.value
    ]
    return [("but once", result) for result in results[:1] if result != show(trial.value)]


def lookalike(trials: list[Trial], mistakes: Sequence[Mistake], slip: Slip = np.asarray) -> Clue | None:
    """The classic mistake that gives the same results, right and wrong ones alike."""
    wrong_first = sorted(trials, key=lambda trial: not trial.wrong)
    for mistake in mistakes:
        if shown := explained_by(mistake.predict, slip, wrong_first):
            return Clue(mistake.label, shown, is_a_slip=mistake.is_a_slip)
    return None


def explained_by(predict: Callable[..., Any], slip: Slip, trials: list[Trial]) -> list[Trial]:
    """The failures that show the mistake. None, if any result is not the one that it gives."""
    shown = []
    for trial in trials:
        if (predicted := predict(trial.case)) is None:
            continue
        numbers = as_array(predicted) if trial.case.is_numeric else None
        if not gives(trial, predicted if numbers is None else slip(numbers)):
            return []
        is_right_here = trial.case.matches(numbers) if trial.case.is_numeric else False
        if trial.wrong and not is_right_here:
            shown.append(trial)
    return shown


def gives(trial: Trial, target: Any) -> bool:
    """Apart from rounding, and from axes of length 1."""
    if not isinstance(target, np.ndarray) or not trial.case.is_numeric:
        return not trial.case.difference(trial.value, target)
    yours = trial.yours
    if yours is None or yours.size != target.size or yours.size and yours.squeeze().shape != target.squeeze().shape:
        return False
    allowed = np.max(trial.case.tolerance, initial=0) + 1e-8 * abs(target.ravel())
    return bool(are_close(yours.ravel(), target.ravel(), allowed).all())


def broken_law(failed: list[Trial]) -> Clue | None:
    """Some judges say what is amiss. That is told only if they say it of every failure of a law."""
    by_law: dict[Check | None, list[Trial]] = defaultdict(list)
    for trial in failed:
        by_law[trial.check if trial.check.judge else None].append(trial)
    for _, trials in sorted(by_law.items(), key=lambda pair: pair[0] is None):
        labels = [trial.wrong.labels for trial in trials if trial.wrong]
        for label in labels[0]:
            if all(label in each for each in labels):
                return Clue(label, [trial for trial in failed if trial.wrong and label in trial.wrong.labels])
    return None


def only_with_a_trait(failed: list[Trial]) -> Clue | None:
    """Such a case differs from a passing one in that trait, and every case without the trait could have refuted it."""
    shared = [label for label in failed[0].case.traits if all(label in trial.case.traits for trial in failed)]
    return Clue(shared[0], failed) if len(shared) == 1 else None
