"""Draws a question's graded inputs, once, so that a score never depends on luck."""

import inspect
import math
import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from autograder.course.edges import numbers_in_the_reference, returns_nan_on_purpose
from autograder.course.literals import as_module, as_read_back, as_source
from autograder.course.masters.questions import MastersQuestion
from autograder.course.questions import REFERENCE, CodeQuestion
from autograder.course.searching import LARGEST, search
from autograder.course.soundness import tried_for_soundness
from gdkit.judging.checks import ARGUMENTS, EXAMPLES, Case, Check
from gdkit.judging.questions import holds_labels, public_question
from gdkit.judging.strategies import strategies_of
from gdkit.running.seeds import seed_everything
from gdkit.values.comparing import NUMBERS, is_missing
from gdkit.values.packing import Labelled, Other, is_numbered, parts_of
from gdkit.values.showing import show

CASES_PER_SEED = 4
ROUNDING, FEW = 1e-12, 6
DRAWN_EXAMPLES, DRAWS_FOR_EXAMPLES, HIDDEN_PER_SEED = 6, 100, 50
DRAWS_PER_EDGE, MOST_DRAWS_FOR_EDGES = 25, 200


@dataclass
class Drawn:
    public: str  # Python that sets CASES and MISTAKES, for the handout and the grader alike
    hidden: dict[str, list[Case]]
    facts: dict[str, Any]  # those that only the results tell
    public_facts: dict[str, Any] = field(default_factory=dict)  # those that differ in the students' copy

    def give_to(self, question: CodeQuestion | MastersQuestion) -> None:
        question.facts = replace(question.facts, **self.facts)
        shown = {key: part for key, part in question.parts.items() if not (isinstance(part, Check) and part.hidden)}
        exec(self.public, stored := dict[str, Any]())
        facts = replace(question.facts, **self.public_facts)
        shown["gdkit_stored"] = lambda: (facts, stored["CASES"], stored["MISTAKES"])
        question.public = public_question(question.name, shown)
        hidden = {check: list(map(question.with_tolerance, cases)) for check, cases in self.hidden.items()}
        question.cases = question.public.cases | hidden


def draw(question: CodeQuestion, seed: int) -> Drawn:
    question.facts = replace(question.facts, has_labels=True)  # until the results are known
    with question.file.naming_the_line("inputs"), np.errstate(all="ignore"):
        examples = examples_of(question)
        public, hidden, laws_needing_the_reference = {"examples": examples}, {}, tuple[str, ...]()
        question.set_examples(examples)
        seeds = [0, 1 + abs(seed)]  # the seed only adds to a fixed set, so a mistake is never missed for want of luck
        for check in question.checks:
            if check is REFERENCE:
                drawn = [case for each in seeds for case in from_inputs(question, each, HIDDEN_PER_SEED, digits=6)]
                if edges := numbers_in_the_reference(question) - {n for c in drawn for n in numbers_given(c.arguments)}:
                    drawn += at_the_edges(question, sorted(edges))
                hidden[check.name] = distinct(drawn or examples)
            elif check.hidden:
                hidden[check.name] = [solved(question, case) for case in cases_of(question, check, seeds)]
            elif check not in (EXAMPLES, ARGUMENTS):
                given = cases_of(question, check, [0])
                public[check.name] = [solved(question, case, is_public=True) for case in given]
                if not all(can_be_judged_alone(question, check, *pair) for pair in zip(given, public[check.name])):
                    laws_needing_the_reference += (check.name,)
    results = [case.expected for cases in (*public.values(), *hidden.values()) for case in cases]
    facts = facts_from(question, results)
    facts["laws_needing_the_reference"] = laws_needing_the_reference
    question.facts = replace(question.facts, **facts)
    drawn_cases = Drawn(as_module(public, predictions(question, examples), question.with_tolerance), hidden, facts)
    drawn_cases.give_to(question)
    facts["laws_a_constant_passes"] = tried_for_soundness(question)
    return drawn_cases


def facts_from(question: CodeQuestion, results: list[Any]) -> dict[str, Any]:
    """Return the facts that only the reference's results can tell."""
    largest = max((abs(number) for _, number in numbers_in(results)), default=0)
    if 0 < largest < ROUNDING and "TOLERANCE" not in question.parts:
        advice = "If they are 0 apart from rounding, round them. If they are meant, set TOLERANCE = 1e-6."
        raise question.file.problem(question.name, f"all the reference's numbers are below {ROUNDING:g}. {advice}")
    return dict(
        typical_size=0 if callable(question.parts.get("TOLERANCE")) else typical_size(results),
        has_labels=any(map(holds_labels, results)),
        order_counts="judge" not in question.parts and are_numbered_tables(results),
    )


def at_the_edges(question: CodeQuestion, edges: list[float]) -> list[Case]:
    """Return cases that hold these numbers, where the inputs allow them."""
    drawn = from_inputs(question, 0, min(DRAWS_PER_EDGE * len(edges), MOST_DRAWS_FOR_EDGES), 6, favourites=edges)
    return [case for case in drawn if not set(edges).isdisjoint(numbers_given(case.arguments))]


def are_numbered_tables(results: list[Any]) -> bool:
    tables = [each for each in results if isinstance(each, pd.DataFrame) and len(each) > 1]
    return bool(tables) and all(map(is_numbered, tables))


def examples_of(question: CodeQuestion) -> list[Case]:
    given = question.parts.get("EXAMPLES") or simplest(question)
    return [solved(question, case, is_public=True) for case in given]


def predictions(question: CodeQuestion, examples: list[Case]) -> dict[str, tuple[str, list[Any]]]:
    found = {}
    for wrong in question.wrong_answers:
        with question.file.naming_the_line(wrong.__name__):
            found[wrong.__name__] = wrong.gdkit_text, [question.result_of_mistake(wrong, case) for case in examples]
    return found


def can_be_judged_alone(question: CodeQuestion, check: Check, given: Case, full: Case) -> bool:
    """In the notebook there is no reference to fill in a result."""
    if given.is_solved:
        return True
    outcome = question.observer_of(question.reference).call(*full.call)
    return not question.trial(check, Case(full.arguments, repeat=full.repeat), outcome).wrong


def typical_size(results: list[Any]) -> float:
    """Of the smallest column, key or entry, so that a large one hides no error there. One of mere rounding is none."""
    by_place: dict[Any, list[float]] = defaultdict(list)
    for place, number in (pair for result in results for pair in numbers_in(result)):
        if 0 < abs(number) < 1e300:
            by_place[place].append(abs(number))
    sizes = list(map(statistics.median, by_place.values()))
    least = ROUNDING * max(sizes, default=0)
    return float(f"{min((size for size in sizes if size > least), default=1):.2g}")


def numbers_in(value: Any, place: tuple[Any, ...] = ()) -> Iterator[tuple[Any, float]]:
    """Each with the names that lead to it, and with its position if it is one of a few."""
    value = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
    if isinstance(value, dict | Labelled):
        for label, item in value.items():
            yield from numbers_in(item, (*place, label) if isinstance(label, str) else place)
    elif isinstance(value, list):
        for position, item in enumerate(value):
            yield from numbers_in(item, (*place, position) if len(value) <= FEW else place)
    elif type(value) in NUMBERS:
        yield place, value


def distinct(cases: list[Case]) -> list[Case]:
    return list({case.packed: case for case in cases}.values())


def cases_of(question: CodeQuestion, check: Check, seeds: list[int]) -> list[Case]:
    """Every variant equally often. A search's first round is the easiest to read, and its last are the most varied."""
    cases = list(check.listed())
    if strategies := strategies_of(check):
        searches = [search(st.tuples(*strategies), seed, 10, 6 if check.hidden else 2) for seed in seeds]
        keep = math.ceil(CASES_PER_SEED / len(strategies))
        rounds = [searches[0][0], *(each for rounds in searches for each in rounds[-keep:])]
        cases += [case for each in rounds for case in each]
    if not cases or not all(isinstance(case, Case) for case in cases):
        raise question.file.problem(check.name, f"`{check.name}` should give a Case.")
    return distinct(cases)


def solved(question: CodeQuestion, case: Case, is_public: bool = False) -> Case:
    """With its arguments by name, and with the reference's result unless it has one."""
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
    return replace(case, expected=result, is_solved=True, is_one_of_many="judge" in question.parts)


def by_name(question: CodeQuestion, arguments: Any) -> dict[str, Any]:
    if "use" in question.parts:
        signature = inspect.signature(question.parts["use"])
        signature = signature.replace(parameters=list(signature.parameters.values())[1:])
    else:
        signature = inspect.signature(question.reference)
    if not isinstance(arguments, dict):
        return dict(signature.bind(*arguments).arguments)
    signature.bind(**arguments)
    return {name: arguments[name] for name in [*signature.parameters, *arguments] if name in arguments}


def from_inputs(
    question: CodeQuestion, seed: int, count: int, digits: int, favourites: Sequence[float] = ()
) -> list[Case]:
    if (inputs := question.parts.get("inputs")) is None:
        return []
    strategy = inputs() if callable(inputs) and not isinstance(inputs, st.SearchStrategy) else inputs
    drawn = search(strategy, seed, count, digits, favourites)
    # Beside a huge number, an error in the others would pass for rounding.
    moderate = [each for each in drawn if not any(abs(number) > LARGEST for number in numbers_given(each))]
    if len(moderate) < len(drawn) / 2:
        message = f"most of `inputs` hold a number beyond {LARGEST:g}. Give each strategy its bounds."
        raise question.file.problem("inputs", message)
    cases = distinct([solved(question, Case(arguments)) for arguments in moderate])
    if returns_nan_on_purpose(question):
        return cases
    # A division by zero on an odd input has no one right result. Missing values that go in, or mostly come out, do.
    meant = [case for case in cases if is_finite(case.expected) or any(map(is_missing, parts_of(case.arguments)))]
    return meant if len(meant) >= len(cases) / 2 else cases


def numbers_given(arguments: Any) -> list[Any]:
    return [part for part in parts_of(arguments) if isinstance(part, Real)]


def is_finite(result: Any) -> bool:
    return all(math.isfinite(part) for part in parts_of(result) if isinstance(part, float))


def simplest(question: CodeQuestion) -> list[Case]:
    """Short inputs that are not dull, with different results where they can be, so that no constant passes."""
    cases = sorted(
        from_inputs(question, -1, DRAWS_FOR_EXAMPLES, digits=2), key=lambda case: len(as_source(case.arguments))
    )
    if len({show(case.expected) for case in cases}) < 2:
        raise question.file.problem("inputs", "`inputs` should give the reference at least two different results.")
    lively = [case for case in cases if not any(map(is_dull, case.arguments.values()))]
    chosen = one_for_each_result(lively)
    chosen = chosen[:: max(1, len(chosen) // (2 * DRAWN_EXAMPLES))]  # the very shortest are often alike
    if len(chosen) < 2:
        chosen = one_for_each_result(lively + cases)
    return [Case(case.arguments) for case in distinct([*chosen, *lively, *cases])[:DRAWN_EXAMPLES]]


def one_for_each_result(cases: list[Case]) -> list[Case]:
    by_result: dict[str, Case] = {}
    for case in cases:
        by_result.setdefault(show(case.expected), case)
    return list(by_result.values())


def is_dull(argument: Any) -> bool:
    """It is a collection that is empty, or all one value, or mostly zeros."""
    if not hasattr(argument, "__len__"):
        return False
    parts = [repr(part) for part in parts_of(argument) if not hasattr(part, "index") or isinstance(part, str)]
    zeros = sum(part in ("0", "0.0", "-0.0") for part in parts)
    return not len(argument) or len(parts) > 1 and len(set(parts)) == 1 or zeros > 0.7 * len(parts)
