"""Names the mistake behind a wrong answer, with an example that shows it, or stays silent when unsure."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from gdkit.feedback.diagnosis import errors, patterns
from gdkit.feedback.hints import HINTS, Clue
from gdkit.judging.checks import IN_FULL
from gdkit.judging.comparing import are_close
from gdkit.judging.questions import Mistake, Question, Trial
from gdkit.judging.showing import show
from gdkit.judging.values import as_array
from gdkit.running.calls import Usage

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
    is_slip: bool = False


def diagnose(question: Question, trials: Sequence[Trial], usage: Usage) -> list[Finding]:
    """At most two: what is wrong with the results, and then with their form or with what the call did besides."""
    hints = HINTS | question.parts.get("HINTS", {}) | question.parts.get("HIDDEN_HINTS", {})
    hints |= {mistake.label: mistake.text for mistake in question.mistakes}

    def finding(clue: Clue, **more: Any) -> Finding:
        text = hints.get(clue.label, "")
        text = text.format(**clue.details) if clue.details else text
        return Finding(smallest(clue.trials), clue.label if text else "", text, **more)

    judged = [in_full(question, trial) for trial in trials]
    found = []
    with np.errstate(all="ignore"):
        if failed := [trial for trial in judged if trial.wrong]:
            clue = next(filter(None, clues(judged, question, usage)), Clue("", failed))
            found.append(finding(clue))
            found[0].rows = another_result(found[0].trial, judged) if clue.label == "remembers_calls" else []
    if changed := [trial for trial in trials if trial.outcome.changed]:
        rows = [("and", smallest(changed).outcome.changed)]
        found.append(finding(Clue("changes_argument", changed), rows=rows, is_side_effect=True))
    elif overwrote := [trial for trial in trials if trial.outcome.overwrote]:
        rows = [("and", "the result of the call before this one changed")]
        found.append(finding(Clue("shared_result", overwrote), rows=rows, is_side_effect=True))
    elif not failed and (slips := [trial for trial in trials if trial.slip]):
        trial = smallest(slips)
        shapes = patterns.shapes(as_array(trial.outcome.value), trial.yours)
        found.append(finding(Clue(trial.slip.label if trial.slip else "", [trial], shapes), is_slip=True))
    return [each for each in found if each.label] or found[:1]


def in_full(question: Question, trial: Trial) -> Trial:
    """A law may forgive an error that matters here, and a side effect is a finding of its own."""
    is_lenient = trial.check.judge and not trial.wrong and trial.case.is_numeric or trial.check.name == "arguments"
    if is_lenient or trial.wrong and trial.has_side_effect and trial.wrong.expected is None:
        return question.trial(IN_FULL, trial.case, trial.outcome)
    return trial


def smallest(trials: Sequence[Trial]) -> Trial:
    """The first of those that are about as short as the shortest, as examples are listed simplest first."""
    visible = [trial for trial in trials if not trial.check.hidden] or trials
    shortest = min(len(trial.case.packed) for trial in visible)
    return next(trial for trial in visible if len(trial.case.packed) <= shortest + 40)


def clues(trials: list[Trial], question: Question, usage: Usage) -> Iterator[Clue | None]:
    """Surest and most specific first."""
    failed = [trial for trial in trials if trial.wrong]
    returned = [trial for trial in trials if not trial.outcome.error]
    numeric = [trial for trial in returned if trial.case.is_numeric]
    nothing = [trial for trial in returned if trial.wrong and trial.outcome.value in (None, [None] * trial.case.repeat)]
    yield errors.explain(failed, errors.CERTAIN)
    if nothing and len(nothing) == len(returned):
        yield Clue("returns_nothing", nothing)
    passed = {trial.case for trial in returned if not trial.wrong}  # where results may vary, one must have been right
    if unsteady := [
        t for t in returned if t.wrong and (t.case.is_numeric or t.case in passed) and another_result(t, returned)
    ]:
        yield Clue("remembers_calls", unsteady)
    yield lookalike(returned, question.mistakes, [lambda result: result])
    if usage.data:
        yield Clue("reads_global", failed, dict(name=usage.data[0]))
    yield broken_law(failed)
    yield patterns.explain(numeric, question.parts.get("HINTS", {}))
    yield lookalike(numeric, question.mistakes, SECOND_SLIPS)
    if usage.unused and returned:
        yield Clue("ignores_argument", failed, dict(name=usage.unused[0]))
    yield only_with_a_trait(failed)
    yield patterns.imprecise(numeric)
    if nothing:
        yield Clue("sometimes_nothing", nothing)
    yield patterns.wrong_shape(numeric)
    yield patterns.one_entry_wrong(numeric)
    yield errors.explain(failed, errors.LOOSE)


def another_result(trial: Trial, trials: Sequence[Trial]) -> list[tuple[str, str]]:
    """What the very same call gave another time, if that differs."""
    results = [
        show(other.value) for other in trials if other.case is trial.case and other.outcome.value != trial.outcome.value
    ]
    return [("but once", result) for result in results[:1] if result != show(trial.value)]


def lookalike(trials: list[Trial], mistakes: Sequence[Mistake], slips: list[Slip]) -> Clue | None:
    """The classic mistake that gives the same results, right and wrong ones alike."""
    wrong_first = sorted(trials, key=lambda trial: not trial.wrong)
    for slip in slips:
        for mistake in mistakes:
            if shown := explained_by(mistake.predict, slip, wrong_first):
                return Clue(mistake.label, shown)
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
    """Some judges know which law was broken. The one broken most often is the likeliest cause."""
    labels = Counter(trial.wrong.label for trial in failed if trial.wrong and trial.wrong.label)
    for label, _ in labels.most_common(1):
        return Clue(label, [trial for trial in failed if trial.wrong and trial.wrong.label == label])
    return None


def only_with_a_trait(failed: list[Trial]) -> Clue | None:
    """Such a case differs from a passing one in that trait, and every case without the trait could have refuted it."""
    shared = [label for label in failed[0].case.traits if all(label in trial.case.traits for trial in failed)]
    return Clue(shared[0], failed) if len(shared) == 1 else None
