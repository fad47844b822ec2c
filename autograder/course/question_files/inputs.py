"""Makes cases of a question's `inputs`, and fills in the reference's results."""

import inspect
import math
from collections.abc import Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

from hypothesis import strategies as st

from autograder.course.literals import as_read_back, as_source
from autograder.course.question_files.edges import returns_nan_on_purpose
from autograder.course.question_files.questions import CodeQuestion, ValueQuestion
from autograder.course.question_files.searching import LARGEST, search
from gdkit.judging.cases import Case
from gdkit.running.seeds import seed_everything
from gdkit.values.comparing import is_missing
from gdkit.values.packing import Labelled, Other, parts_of
from gdkit.values.showing import show

DRAWN_EXAMPLES = 6
DRAWS_FOR_EXAMPLES = 100
SEED_FOR_EXAMPLES = -1
MOST_ZEROS = 0.7  # as a share of an example's entries


def from_inputs(
    question: CodeQuestion, seed: int, count: int, digits: int, favourites: Sequence[float] = ()
) -> list[Case]:
    """Draw cases, and leave out those on which right answers could differ."""
    inputs = question.inputs
    if inputs is None:
        return []
    if callable(inputs) and not isinstance(inputs, st.SearchStrategy):
        inputs = inputs()
    drawn = search(inputs, seed, count, digits, favourites)
    moderate = [arguments for arguments in drawn if is_moderate(arguments)]
    if len(moderate) < len(drawn) / 2:
        message = f"most of `inputs` hold a number beyond {LARGEST:g}. Give each strategy its bounds."
        raise question.file.problem("inputs", message)
    cases = distinct([solved(question, Case(arguments)) for arguments in moderate])
    if returns_nan_on_purpose(question):
        return cases
    meant = [case for case in cases if has_one_right_result(case)]
    is_mostly_missing = len(meant) < len(cases) / 2  # so missing values are what it is meant to give
    return cases if is_mostly_missing else meant


def is_moderate(arguments: Any) -> bool:
    """Say whether it holds no huge number, beside which an error in the others would pass for rounding."""
    return not any(abs(number) > LARGEST for number in numbers_given(arguments))


def has_one_right_result(case: Case) -> bool:
    """Say whether the result is finite, or had missing values to start from. A division by zero has no right result."""
    is_finite = all(math.isfinite(part) for part in parts_of(case.expected) if isinstance(part, float))
    return is_finite or any(map(is_missing, parts_of(case.arguments)))


def numbers_given(arguments: Any) -> list[Any]:
    return [part for part in parts_of(arguments) if isinstance(part, Real)]


def distinct(cases: list[Case]) -> list[Case]:
    return list({case.packed: case for case in cases}.values())


def solved(question: CodeQuestion, case: Case, is_public: bool = False) -> Case:
    """Return the case with its arguments by name, and with the reference's result unless it has one."""
    arguments = by_name(question, case.arguments)
    as_handed_out = as_read_back(arguments)  # which refuses what cannot be sent
    case = replace(case, arguments=as_handed_out if is_public else arguments)
    return case if case.is_solved else solved_by_the_reference(question, case)


def solved_by_the_reference(question: CodeQuestion, case: Case) -> Case:
    seed_everything()
    result = question.result_of(question.reference, case)
    for part in parts_of(result):
        if isinstance(part, Other):
            advice = "Results may be numbers, text, arrays, Series, DataFrames, and lists, dicts and sets of them."
            raise question.file.problem(question.name, f"the reference gives {part}. {advice} Or write `use`.")
    return replace(case, expected=result, is_solved=True, is_one_of_many=bool(question.options.judge))


def by_name(question: CodeQuestion, arguments: Any) -> dict[str, Any]:
    """Return a tuple or a dict of arguments as a dict, in the order of the parameters."""
    if question.use:
        _answer, *parameters = inspect.signature(question.use).parameters.values()
        signature = inspect.Signature(parameters)
    elif isinstance(question, ValueQuestion):
        signature = inspect.Signature()
    else:
        signature = inspect.signature(question.reference)
    if not isinstance(arguments, dict):
        return dict(signature.bind(*arguments).arguments)
    signature.bind(**arguments)  # which raises if they do not fit
    return {name: arguments[name] for name in [*signature.parameters, *arguments] if name in arguments}


def simplest(question: CodeQuestion, digits: int) -> list[Case]:
    """Return short inputs that are not dull, with different results where they can be, so that no constant passes."""
    cases = from_inputs(question, SEED_FOR_EXAMPLES, DRAWS_FOR_EXAMPLES, digits)
    cases.sort(key=lambda case: len(as_source(case.arguments)))
    if len(one_for_each_result(cases)) < 2 and not isinstance(question, ValueQuestion):
        raise question.file.problem("inputs", "`inputs` should give the reference at least two different results.")
    lively = [case for case in cases if not any(map(is_dull, case.arguments.values()))]
    chosen = one_for_each_result(lively)
    stride = max(1, len(chosen) // (2 * DRAWN_EXAMPLES))  # the very shortest are often alike
    chosen = chosen[::stride]
    if len(chosen) < 2:
        chosen = one_for_each_result(lively + cases)
    best_first = distinct([*chosen, *lively, *cases])
    return [Case(case.arguments) for case in best_first[:DRAWN_EXAMPLES]]


def one_for_each_result(cases: list[Case]) -> list[Case]:
    by_result: dict[str, Case] = {}
    for case in cases:
        by_result.setdefault(show(case.expected), case)
    return list(by_result.values())


def is_dull(argument: Any) -> bool:
    """Say whether it is a collection that is empty, or all one value, or mostly zeros."""
    if not hasattr(argument, "__len__"):
        return False
    entries = [repr(part) for part in parts_of(argument) if not isinstance(part, Labelled)]
    is_all_one_value = len(entries) > 1 and len(set(entries)) == 1
    zeros = [entry for entry in entries if entry in ("0", "0.0", "-0.0")]
    return len(argument) == 0 or is_all_one_value or len(zeros) > MOST_ZEROS * len(entries)
