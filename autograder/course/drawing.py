"""Draws a question's graded inputs, once, so that a score never depends on luck."""

import inspect
from dataclasses import dataclass, replace
from typing import Any, TypeVar
from unittest.mock import patch

import hypothesis
import numpy as np
from hypothesis import strategies as st
from hypothesis.internal.conjecture import providers

from autograder.course.questions import REFERENCE, CodeQuestion, blaming, line_of, problem_at
from gdkit.calls import Observer
from gdkit.checks import ARGUMENTS, EXAMPLES, Case, Check, equal, public_question
from gdkit.formulas import Formula
from gdkit.strategies import SEARCH, strategies_of
from gdkit.values import OTHER_TYPE

CASES_PER_SEED = 4
OWN_EXAMPLES, OWN_HIDDEN_CASES = 6, 50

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
        mistakes = {each.label: (each.text, [each.predict(case) for case in examples]) for each in question.mistakes}
        rows = [
            f"    {name!r}: [\n" + "".join(f"        {as_source(c)},\n" for c in cases) + "    ],"
            for name, cases in public.items()
        ]
        known = [f"    {label!r}: {as_source(each, True)}," for label, each in mistakes.items()]
        lines = [IMPORTS, "CASES = {", *rows, "}", "MISTAKES = {", *known, "}"]
        drawn = Drawn("\n".join(lines), hidden)
        if question.public_source is None:
            require_that_the_reference_passes(question, drawn)
    return drawn


IMPORTS = "from numpy import array, inf, nan\nfrom gdkit.authoring import Case, Formula\n"


def cases_of(question: CodeQuestion, check: Check, seeds: list[int]) -> list[Case]:
    """Every variant equally often. A search's first round is the easiest to read, and its last are the most varied."""
    cases = list(check.listed())
    if strategies := strategies_of(check):
        searches = [search(st.tuples(*strategies), seed, 10) for seed in seeds]
        keep = -(-CASES_PER_SEED // len(strategies))
        rounds = [searches[0][0], *(each for rounds in searches for each in rounds[-keep:])]
        cases += [case for each in rounds for case in each]
    if not cases or not all(isinstance(case, Case) for case in cases):
        raise problem_at(question.file, line_of(check.name, question.file), f"`{check.name}` should give a Case.")
    if question.public_source is None:
        cases = [
            replace(
                each := solved(question, c.arguments),
                expected=each.expected if c.expected is None else c.expected,
                tolerance=c.tolerance,
                repeat=c.repeat,
            )
            for c in cases
        ]
    return list({case.packed: case for case in cases}.values())


def solved(question: CodeQuestion, arguments: Any) -> Case:
    signature = inspect.signature(question.reference)
    bound = signature.bind(**arguments) if isinstance(arguments, dict) else signature.bind(*arguments)
    names: dict[str, Any] = {}
    exec(f"{IMPORTS}arguments = {as_source(dict(bound.arguments))}", names)  # just as the handout will hold them
    case = question.solve(names["arguments"])
    if OTHER_TYPE in str(case.expected) or case.expected is None and question.public_source is None:
        message = f"the reference returns {case.expected}. It should return numbers, arrays, text or lists of them."
        raise problem_at(question.file, line_of(question.name, question.file), message)
    return case


def from_inputs(question: CodeQuestion, seed: int) -> list[Case]:
    inputs = question.parts["inputs"]
    strategy = inputs() if callable(inputs) and not isinstance(inputs, st.SearchStrategy) else inputs
    cases = [solved(question, arguments) for arguments in search(strategy, seed, OWN_HIDDEN_CASES)]
    finite = [case for case in cases if not case.is_numeric or np.isfinite(case.expected).all()]
    return list({case.packed: case for case in finite}.values())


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


def require_that_the_reference_passes(question: CodeQuestion, drawn: Drawn) -> None:
    drawn.give_to(question)
    observer = Observer(question.reference, question.convention)
    for check, case in question.queue(False) + question.queue(True):
        outcome = observer.call(case.packed, case.repeat)
        if question.trial(check, case, outcome).is_flawed:
            with blaming(question.file, check.name):
                (check.judge or question.parts.get("judge", equal))(case, outcome.value)
            message = f"the reference changes its arguments: {outcome.changed}."
            raise problem_at(question.file, line_of(question.name, question.file), message)


def search(strategy: st.SearchStrategy[T], seed: int, count: int) -> list[T]:
    found: list[T] = []

    @hypothesis.seed(seed)
    @hypothesis.settings(SEARCH, max_examples=count, phases=[hypothesis.Phase.generate])
    @hypothesis.given(strategy)
    def record(example: T) -> None:
        found.append(example)

    # Hypothesis also draws constants from whatever local modules are imported, so a seed alone fixes nothing.
    with (
        patch.object(providers, "_get_local_constants", providers.Constants),
        patch.object(providers, "CONSTANTS_CACHE", {}),
    ):
        record()
    return found


def as_source(value: Any, as_lists: bool = False) -> str:
    """Floats lose their last digits, which differ between processors and would make the built files stale."""
    match value:
        case Case():
            is_usual = not value.is_numeric or np.array_equal(value.tolerance, Case({}, value.expected).tolerance)
            more = f", {as_source(value.tolerance)}" * (not is_usual) + f", repeat={value.repeat}" * (value.repeat > 1)
            return f"Case({as_source(value.arguments)}, {as_source(value.expected, True)}{more})"
        case np.ndarray() if not as_lists:
            return f"array({as_source(value.tolist())}, {value.dtype.name!r})" + f".reshape{value.shape}" * (
                not value.size
            )
        case np.ndarray() | np.generic():
            return as_source(value.tolist(), as_lists)
        case float():
            return repr(round(float(f"{value:.12g}"), 11) + 0 if as_lists else float(f"{value:.12g}"))
        case list() | tuple():
            items = ", ".join(as_source(item, as_lists) for item in value)
            return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
        case dict():
            return "{" + ", ".join(f"{key!a}: {as_source(item)}" for key, item in value.items()) + "}"
        case Formula():
            return f"Formula({value.source!a})"
        case int() | str() | None:
            return ascii(value)
    advice = (
        'Write a function as Formula("lambda w: ...").' if callable(value) else "Use numbers, text, lists and arrays."
    )
    raise TypeError(f"an input holds a {type(value).__name__}, which cannot be sent to an answer. {advice}")
