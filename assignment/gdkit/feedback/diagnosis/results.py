"""Finds clues in the calls that returned: the order of all their detectors, and those that compare no numbers."""

from collections.abc import Iterator, Sequence

from gdkit.feedback.diagnosis import mistakes, patterns, shapes
from gdkit.feedback.diagnosis.trials import failures_among, numeric_among
from gdkit.feedback.hints import Clue
from gdkit.judging.questions import Question, Trial
from gdkit.running.usage import Usage
from gdkit.values.showing import show


def surest_clue(question: Question, trials: list[Trial], usage: Usage) -> Clue:
    """Return the first clue that a detector finds, or else one with no label. Some of the trials must have failed."""
    for clue in run_detectors(question, trials, usage):
        if clue:
            return clue
    return Clue("", failures_among(trials))


def run_detectors(question: Question, trials: list[Trial], usage: Usage) -> Iterator[Clue | None]:
    """Yield what each detector finds, from the surest and most specific to the vaguest. A new one is added here."""
    failed = failures_among(trials)
    numeric = numeric_among(trials)

    yield returns_nothing(question, trials)
    yield remembers_calls(trials)
    yield mistakes.classic_mistake(trials, question.mistakes)
    yield reads_global(failed, usage)
    yield mistakes.broken_law(failed)
    yield patterns.near_miss(numeric, own_hints=question.options.hints)
    yield mistakes.classic_mistake_and_a_slip(numeric, question.mistakes)
    yield ignores_argument(failed, usage)
    yield shapes.wrong_order(failed)
    yield only_with_a_trait(failed)
    yield patterns.imprecise(numeric)
    yield sometimes_nothing(failed)
    yield shapes.wrong_shape(numeric)
    yield patterns.one_entry_wrong(numeric)


def returns_nothing(question: Question, trials: list[Trial]) -> Clue | None:
    """Detect that every call failed by returning None, or that a value is None."""
    if all(trial.wrong and gave_none(trial) for trial in trials):
        label = "is_none" if question.facts.is_a_value else "returns_nothing"
        return Clue(label, trials)
    return None


def sometimes_nothing(failed: list[Trial]) -> Clue | None:
    """Detect that some calls failed by returning None."""
    shown = [trial for trial in failed if gave_none(trial)]
    return Clue("sometimes_nothing", shown) if shown else None


def gave_none(trial: Trial) -> bool:
    """Say whether the call returned None, and did so every time if the case repeats it."""
    return trial.outcome.value in (None, [None] * trial.case.repeat)


def remembers_calls(trials: list[Trial]) -> Clue | None:
    """Detect that the same call gave two different results."""
    passed_cases = {trial.case for trial in trials if not trial.wrong}
    unsteady = []
    for trial in failures_among(trials):
        can_tell = trial.case.is_numeric or trial.case in passed_cases  # where results may vary, one must be right
        if can_tell and another_result(trial, trials) is not None:
            unsteady.append(trial)
    return Clue("remembers_calls", unsteady) if unsteady else None


def another_result(trial: Trial, trials: Sequence[Trial]) -> str | None:
    """Return what the very same call gave another time, as it is shown, if that looks different."""
    for other in trials:
        if other.case is trial.case and other.outcome.value != trial.outcome.value:
            shown = show(other.value)
            return shown if shown != show(trial.value) else None
    return None


def reads_global(failed: list[Trial], usage: Usage) -> Clue | None:
    """Detect that the answer reads a variable of the notebook that is named like an argument."""
    if usage.named_like_arguments:
        return Clue("reads_global", failed, dict(name=usage.named_like_arguments[0]))
    return None


def ignores_argument(failed: list[Trial], usage: Usage) -> Clue | None:
    """Detect that the answer never uses one of its parameters."""
    if usage.unused:
        return Clue("ignores_argument", failed, dict(name=usage.unused[0]))
    return None


def only_with_a_trait(failed: list[Trial]) -> Clue | None:
    """Detect that the failing cases share exactly one trait, which is the label of a hint.

    Such a case differs from a passing one in that trait, and every case without the trait could have refuted it.
    """
    shared = []
    for trait in failed[0].case.traits:
        if all(trait in trial.case.traits for trial in failed):
            shared.append(trait)
    return Clue(shared[0], failed) if len(shared) == 1 else None
