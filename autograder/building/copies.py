"""Runs what is cut out of a question's file, and refuses a copy that does not work as the file itself does."""

import inspect
from typing import Any

from autograder.building.cutting import QuestionCode
from autograder.course import Course
from autograder.course.modules import Modules
from autograder.course.outline import OUR_NAMES
from autograder.course.question_files.questions import CodeQuestion
from autograder.problems import Problem
from gdkit.judging.cases import Case
from gdkit.judging.questions import public_question
from gdkit.running.calls import fingerprint
from gdkit.running.seeds import seed_everything

ADVICE = (
    "The copy holds only the statements that are seen to set what it uses. Build `{}` in one function or assignment."
)
SOLUTIONS_CELL = "the solution's cell"
OF_EVERY_MODULE = {"__builtins__", "__name__", "__doc__", "__file__"}


def require_true_copies(question: CodeQuestion) -> None:
    """Raise Problem if a name holds other data in a copy than in the file, or the solution gives other results."""
    source = QuestionCode(question)
    copies = {SOLUTIONS_CELL: source.solution(), "`use`": question.convention.use, "the public checks": source.public()}
    seed_everything()
    whole = Modules(question.modules.libraries).run(question.file)  # afresh, as the reference may have left traces
    names_in = {what: run(question, text) for what, text in copies.items()}
    for what, names in names_in.items():
        for name in sorted((names.keys() & whole.keys()) - OF_EVERY_MODULE):
            if contents(names[name]) != contents(whole[name]):
                raise differs(question, name, what)
    solution = names_in[SOLUTIONS_CELL][question.name]
    for case in question.cases["examples"]:
        if result_of(question, solution, case) != result_of(question, whole[question.name], case):
            raise differs(question, question.name, SOLUTIONS_CELL)


def run(question: CodeQuestion, text: str) -> dict[str, Any]:
    """Run a copy after the set-up cell's code, and return the names that the copy set."""
    given: dict[str, Any] = {}
    with question.file.naming_the_line(question.name, " That is in code that was cut out of the file."):
        exec(question.facts.environment.given, given)
        seed_everything()
        names = given | dict(__name__=question.name)
        exec(text, names)
    return {name: value for name, value in names.items() if name not in given or given[name] is not value}


def contents(value: Any) -> str:
    """Return its data as text, because each run has classes of its own, which never equal another's."""
    return repr(fingerprint(value))


def result_of(question: CodeQuestion, answer: Any, case: Case) -> str:
    seed_everything()
    return repr(question.observer_of(answer).call(*case.call).value)


def differs(question: CodeQuestion, name: str, what: str) -> Problem:
    return question.file.problem(name, f"`{name}` is not the same in the copy for {what}. {ADVICE.format(name)}")


def require_that_pictures_draw(question: CodeQuestion, course: Course) -> None:
    for picture in question.with_role("picture"):
        names = list(inspect.signature(picture).parameters)
        with question.file.naming_the_line(picture.__name__):
            if unknown := set(names) - {*course.questions, *OUR_NAMES}:
                raise NameError(f"a picture's parameters name questions, and `{min(unknown)}` is none")
            if set(names) <= course.from_files.keys():
                picture(*(course.from_files[name].reference for name in names))


def require_that_the_reference_passes_in(test_file: str, question: CodeQuestion) -> None:
    """Try the reference on the public checks, as the students' own test file defines them."""
    more = " That is in the students' copy, which holds only the statements that set the names which public code uses."
    without_otter = test_file.rpartition("globals().update")[0]
    names: dict[str, Any] = {}
    with question.file.naming_the_line(more=more):
        exec(without_otter, names)
        copy = public_question(question.name, names)
        observer = question.observer_of(question.reference)
        for check, case in copy.queue(hidden=False):
            if copy.trial(check, case, observer.call(*case.call)).is_flawed:
                raise AssertionError(f"the reference fails `{check.name}`")
