"""Draws a question's graded inputs, once, so that a score never depends on luck."""

import inspect
import math
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, TypeVar

import hypothesis
import numpy as np
from hypothesis import strategies as st
from hypothesis.internal.conjecture import providers

from autograder.course.literals import as_module, as_read_back, as_source
from autograder.course.questions import REFERENCE, CodeQuestion, blaming, line_of, problem_at
from autograder.course.soundness import require_sound_checks
from gdkit.checks import ARGUMENTS, EXAMPLES, Case, Check, public_question
from gdkit.running.libraries import replaced
from gdkit.strategies import SEARCH, strategies_of
from gdkit.values import OTHER_TYPE

CASES_PER_SEED = 4
OWN_EXAMPLES, OWN_HIDDEN_CASES = 6, 50
LARGEST_INPUT = 1e7

T = TypeVar("T")


@dataclass
class Drawn:
    public: str  # Python that sets CASES and MISTAKES, for the handout and the grader alike
    hidden: dict[str, list[Case]]

    def give_to(self, question: CodeQuestion) -> None:
        shown = {key: part for key, part in question.parts.items() if not (isinstance(part, Check) and part.hidden)}
        exec(self.public, shown)
        question.public = public_question(question.name, shown)
        question.cases = question.public.cases | self.hidden


def draw(question: CodeQuestion, seed: int) -> Drawn:
    with blaming(question.file, "inputs"), np.errstate(all="ignore"):
        if not isinstance(question.parts.get("EXAMPLES", []), list):
            raise problem_at(question.file, line_of("EXAMPLES", question.file), "write `EXAMPLES = examples(...)`.")
        given = [solved(question, case.arguments) for case in question.parts.get("EXAMPLES", [])]
        examples = [Case(case.arguments, case.expected) for case in given or simplest(question)]
        question.set_examples(examples)
        public, hidden = {"examples": examples}, {}
        for check in question.checks:
            # The seed only adds hidden inputs to a fixed set, so a mistake is never missed for want of luck.
            if check is REFERENCE:
                hidden[check.name] = [case for each in (0, 1 + abs(seed)) for case in from_inputs(question, each)]
            elif check.hidden:
                hidden[check.name] = cases_of(question, check, [0, 1 + abs(seed)])
            elif check not in (EXAMPLES, ARGUMENTS):
                public[check.name] = cases_of(question, check, [0])
    mistakes = {}
    for mistake in question.mistakes:
        with blaming(question.file, mistake.label):
            mistakes[mistake.label] = mistake.text, [mistake.predict(case) for case in examples]
    drawn = Drawn(as_module(public, mistakes), hidden)
    if question.is_single_file:
        drawn.give_to(question)
        require_sound_checks(question)
    return drawn


def cases_of(question: CodeQuestion, check: Check, seeds: list[int]) -> list[Case]:
    """Every variant equally often. A search's first round is the easiest to read, and its last are the most varied."""
    cases = list(check.listed())
    if strategies := strategies_of(check):
        searches = [search(st.tuples(*strategies), seed, 10) for seed in seeds]
        keep = math.ceil(CASES_PER_SEED / len(strategies))
        rounds = [searches[0][0], *(each for rounds in searches for each in rounds[-keep:])]
        cases += [case for each in rounds for case in each]
    if not cases or not all(isinstance(case, Case) for case in cases):
        raise problem_at(question.file, line_of(check.name, question.file), f"`{check.name}` should give a Case.")
    if question.is_single_file:  # an instructor's law may leave the result to the reference
        for position, case in enumerate(cases):
            full = solved(question, case.arguments)
            expected = full.expected if case.expected is None else case.expected
            cases[position] = replace(case, arguments=full.arguments, expected=expected)
    return list({case.packed: case for case in cases}.values())


def solved(question: CodeQuestion, arguments: Any) -> Case:
    signature = inspect.signature(question.reference)
    if isinstance(arguments, dict) and (stray := arguments.keys() - signature.parameters.keys()):
        raise TypeError(f"`{question.name}` has no parameter `{min(stray)}`")
    bound = signature.bind(**arguments) if isinstance(arguments, dict) else signature.bind(*arguments)
    case = question.solve(as_read_back(dict(bound.arguments)))
    if OTHER_TYPE in str(case.expected) or case.expected is None and question.is_single_file:
        message = f"the reference returns {case.expected}. It should return numbers, arrays, text or lists of them."
        raise problem_at(question.file, line_of(question.name, question.file), message)
    return case


def from_inputs(question: CodeQuestion, seed: int) -> list[Case]:
    inputs = question.parts["inputs"]
    strategy = inputs() if callable(inputs) and not isinstance(inputs, st.SearchStrategy) else inputs
    # Beside a huge number, an error in the others would pass for rounding.
    drawn = search(strategy, seed, OWN_HIDDEN_CASES)
    moderate = [arguments for arguments in drawn if largest(arguments) <= LARGEST_INPUT]
    if len(moderate) < len(drawn) / 2:
        message = f"most of `inputs` hold a number beyond {LARGEST_INPUT:g}, or nan. Give each strategy its bounds."
        raise problem_at(question.file, line_of("inputs", question.file), message)
    cases = [solved(question, arguments) for arguments in moderate]
    finite = [case for case in cases if not case.is_numeric or np.isfinite(case.expected).all()]
    return list({case.packed: case for case in finite}.values())


def largest(value: Any) -> float:
    if isinstance(value, dict | list | tuple | np.ndarray):
        items = value.values() if isinstance(value, dict) else value.flat if isinstance(value, np.ndarray) else value
        return max(map(largest, items), default=0)
    return (abs(value) if value == value else np.inf) if isinstance(value, Real) else 0  # type: ignore[return-value]


def simplest(question: CodeQuestion) -> list[Case]:
    """Short inputs with different results, so that no constant passes."""
    by_result: dict[str, Case] = {}
    for case in sorted(from_inputs(question, -1), key=lambda case: len(as_source(case))):
        by_result.setdefault(str(case.expected), case)
    cases = list(by_result.values())
    if len(cases) < 2:
        message = "`inputs` should give the reference at least two different, finite results."
        raise problem_at(question.file, line_of("inputs", question.file), message)
    return cases[:: max(1, len(cases) // OWN_EXAMPLES)][:OWN_EXAMPLES]


def search(strategy: st.SearchStrategy[T], seed: int, count: int) -> list[T]:
    found: list[T] = []

    @hypothesis.seed(seed)
    @hypothesis.settings(SEARCH, max_examples=count, phases=[hypothesis.Phase.generate])
    @hypothesis.given(strategy)
    def record(example: T) -> None:
        found.append(example)

    # Hypothesis also draws constants from whatever local modules are imported, so a seed alone fixes nothing.
    with replaced(providers, "_get_local_constants", providers.Constants), replaced(providers, "CONSTANTS_CACHE", {}):
        record()
    return found
