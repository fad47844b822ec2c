"""Defines the questions that come from files, as the instructor's side knows them."""

import inspect
from collections.abc import Callable, Container
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any

import numpy as np

from autograder.course.drawn import FullQuestion
from autograder.course.modules import Modules
from autograder.course.sources import SourceFile
from gdkit.judging.cases import Case
from gdkit.judging.checks import KIND, Check
from gdkit.judging.questions import Mistake
from gdkit.running.calls import Observer
from gdkit.values.packing import as_array

REFERENCE = Check("reference", "Agrees with the reference on many more inputs", guards_arguments=True, hidden=True)
RIGHT_VALUE = Check("reference", "Is the right value", hidden=True)


@dataclass(eq=False, kw_only=True)
class CodeQuestion(FullQuestion):
    """This is a question file, with all that students must not see."""

    file: SourceFile
    files: list[SourceFile]  # with its helpers
    modules: Modules
    names: dict[str, Any]  # all that the file defines
    heading: str
    text: str  # with any block that is marked as a solution
    reference: Any
    inputs: Any  # a strategy, a function that returns one, or None
    use: Callable[..., Any] | None
    default_points: Any
    minutes: int
    explanation: str | None  # for the solution notebook
    also_right: Container[str]

    @property
    def laws(self) -> list[Check]:
        """These are the checks that the file's author wrote."""
        return [check for check in self.own_checks if check not in (KIND, REFERENCE, RIGHT_VALUE)]

    @property
    def wrong_answers(self) -> list[Any]:
        return self.with_role("mistake", "non-answer")

    def with_role(self, *roles: str) -> list[Any]:
        """Return the file's functions and classes that have one of these roles, by themselves or in a list."""
        candidates = []
        for part in self.names.values():
            candidates += part if type(part) is list else [part]
        defined = [each for each in candidates if inspect.isfunction(each) or inspect.isclass(each)]
        return list(dict.fromkeys(each for each in defined if vars(each).get("gdkit_role") in roles))

    def observer_of(self, answer: Any) -> Observer:
        return Observer(answer, self.convention)

    def observer_of_mistake(self, wrong: Any, case: Case) -> Observer:
        """Return an observer that passes arguments by name, so that a mistake may list them in any order."""
        return Observer(wrong, replace(self.convention, by_name=tuple(case.arguments)))

    def result_of(self, answer: Any, case: Case) -> Any:
        """Return an answer's result as a judge would get it. An error is raised here, with its line."""
        return self.value_of(self.observer_of(answer).result(case.packed))

    def result_of_mistake(self, wrong: Any, case: Case) -> Any:
        """Return what a mistake gives for this case, or None if it has no result there."""
        observer = self.observer_of_mistake(wrong, case)
        try:
            with np.errstate(all="ignore"):
                value = self.value_of(observer.result(case.packed))
        except (ArithmeticError, LookupError, ValueError):
            return None
        numbers = as_array(value) if case.is_numeric else None
        if numbers is None:
            return value
        has_overflowed = np.isfinite(case.expected).all() and not np.isfinite(numbers).all()
        return None if has_overflowed else numbers

    def __post_init__(self) -> None:
        for wrong in self.wrong_answers:
            is_a_slip = wrong.gdkit_role == "mistake"
            self.mistakes.append(Mistake(wrong.__name__, wrong.gdkit_text, partial(predict, self, wrong), is_a_slip))


class ValueQuestion(CodeQuestion):
    """This question file asks for a value. Its test is a cell that holds only the value's name."""

    def observer_of(self, answer: Any) -> Observer:
        return Observer({self.name: answer}, self.convention)

    def observer_of_mistake(self, wrong: Any, case: Case) -> Observer:
        return self.observer_of(wrong())


@lru_cache(maxsize=20_000)
def predict(question: CodeQuestion, wrong: Any, case: Case) -> Any:
    try:
        return question.result_of_mistake(wrong, case)
    except Exception:  # the build names a fault in a mistake, and it must never cost a grade
        return None
