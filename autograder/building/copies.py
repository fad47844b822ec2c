"""Runs what is cut out of a question's file beside the file itself, and refuses a copy that differs."""

from typing import Any

from autograder.building.cutting import Source
from autograder.course.questions import CodeQuestion
from autograder.course.sources import Modules
from autograder.problems import Problem
from gdkit.judging.checks import Case
from gdkit.running.calls import fingerprint
from gdkit.running.seeds import seed_everything

ADVICE = (
    "The copy holds only the statements that are seen to set what it uses. Build `{}` in one function or assignment."
)


def require_true_copies(question: CodeQuestion) -> None:
    source = Source(question)
    copies = {"the solution's cell": source.solution(), "`use`": question.convention.use}
    copies["the public checks"] = source.public()
    seed_everything()
    whole = Modules(question.modules.libraries).run(question.file)  # afresh, as the reference may have left traces
    names_in = {what: run(question, text) for what, text in copies.items()}
    for what, names in names_in.items():
        for name in sorted(set(names) & set(whole) - {"__builtins__", "__name__", "__doc__", "__file__"}):
            if contents(names[name]) != contents(whole[name]):
                raise differs(question, name, what)
    solution = names_in["the solution's cell"][question.name]
    for case in question.cases["examples"]:
        if result_of(question, solution, case) != result_of(question, whole[question.name], case):
            raise differs(question, question.name, "the solution's cell")


def run(question: CodeQuestion, text: str) -> dict[str, Any]:
    with question.file.naming_the_line(question.name, " That is in code that was cut out of the file."):
        exec(question.facts.environment.given, given := dict[str, Any]())
        seed_everything()
        exec(text, names := given | dict(__name__=question.name))
    return {name: value for name, value in names.items() if name not in given or given[name] is not value}


def contents(value: Any) -> str:
    """Return its data as text, because each run has classes of its own, which never equal another's."""
    return repr(fingerprint(value))


def result_of(question: CodeQuestion, answer: Any, case: Case) -> str:
    seed_everything()
    return repr(question.observer_of(answer).call(*case.call).value)


def differs(question: CodeQuestion, name: str, what: str) -> Problem:
    return question.file.problem(name, f"`{name}` is not the same in the copy for {what}. {ADVICE.format(name)}")
