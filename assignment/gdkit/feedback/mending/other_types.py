"""Tests a guess before it becomes a hint: would the answer pass, given the same numbers in another type?"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from gdkit.feedback.diagnosis import Finding, smallest
from gdkit.feedback.hints import HINTS
from gdkit.feedback.mending.search import Search
from gdkit.judging.questions import Trial


def type_to_blame(search: Search, trials: Sequence[Trial]) -> Finding | None:
    """Every failure must pass once that one argument has been converted."""
    failed = [trial for trial in trials if trial.wrong]
    if not failed:
        return None
    for name in failed[0].case.arguments:
        converted = [dict(in_other_types(trial.case.arguments.get(name))) for trial in failed]
        for label, kind in converted[0]:
            if not all((label, kind) in values for values in converted):
                continue
            queue = []
            for trial, values in zip(failed, converted):
                arguments = trial.case.arguments | {name: values[label, kind]}
                queue.append((trial.check, replace(trial.case, arguments=arguments)))
            again = search.trials(search.draft.as_it_stands(), queue)
            if len(again) == len(failed) and not any(trial.wrong for trial in again):
                return Finding(smallest(failed), label, HINTS[label].format(name=name, kind=kind))
    return None


def in_other_types(value: Any) -> Iterator[tuple[tuple[str, str], Any]]:
    if not isinstance(value, list | tuple | np.ndarray) or not all(np.isscalar(each) for each in value):
        return
    is_array, numbers = isinstance(value, np.ndarray), np.asarray(value)
    if numbers.dtype.kind == "i":
        yield ("integer_input", ""), numbers.astype(float) if is_array else type(value)(map(float, value))  # type: ignore[arg-type]
    yield ("container_type", "a list" if is_array else "an array"), numbers.tolist() if is_array else numbers
