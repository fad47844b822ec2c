"""Connects the public checks to Jupyter, through Otter or without it."""

import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython

from gdkit.feedback.record import HIDDEN_REMAIN, Feedback, as_html, as_text
from gdkit.judging.questions import Question, public_question
from gdkit.jupyter import guard, live
from gdkit.jupyter.handin import hand_in, this_notebook
from gdkit.jupyter.history import HISTORY
from gdkit.jupyter.live import LATEST
from gdkit.jupyter.test_files import names_in_test_file

__all__ = ["Checker", "draw", "hand_in", "otter_tests", "this_notebook"]


def otter_tests(name: str, names: dict[str, Any]) -> dict[str, Any]:
    """Return what Otter looks for in a test file, which is a test case for each public check."""
    if not sys.modules.get("otter"):
        return {}
    from otter.test_files import test_case

    question = public_question(name, names)
    found: dict[str, Any] = dict(OK_FORMAT=False, name=name)
    for position, check in enumerate(question.checks):
        as_a_test_case = test_case(check.title, success_message=HIDDEN_REMAIN)
        found[f"test_{check.name}"] = as_a_test_case(otter_test_of(question, position))
    return found


def otter_test_of(question: Question, position: int) -> Callable[[dict[str, Any]], None]:
    """Return the test of one check. The first runs them all, and the first to fail gives the feedback."""

    def test(env: dict[str, Any]) -> None:
        if position == 0:
            live.check(question, env)
        feedback = LATEST[question.name]
        passed = [verdict.passed for verdict in feedback.verdicts] or [False] * len(question.checks)
        if not passed[position]:
            raise AssertionError(as_text(feedback) if all(passed[:position]) else "see above")

    return test


@dataclass(repr=False)
class Checked:
    """A check cell gives this, and Jupyter shows it."""

    records: list[Feedback]

    @property
    def passed_all(self) -> bool:
        return all(each.passed for each in self.records)

    def __repr__(self) -> str:
        return "\n\n".join(map(as_text, self.records))

    def _repr_html_(self) -> str:
        return "".join(map(as_html, self.records))


class Checker:
    """This stands in for Otter in the single-file notebook, as installing Otter replaces some of Colab's libraries."""

    _tests_dir = Path(__file__).parent.with_name("tests")

    def check(self, question: str, global_env: dict[str, Any] | None = None) -> Checked:
        asked = public_question(question, names_in_test_file(self, question))
        return Checked([live.check(asked, global_env or HISTORY.notebook)])

    def check_all(self) -> Checked:
        return Checked([self.check(path.stem).records[0] for path in sorted(self._tests_dir.glob("*.py"))])


def draw(grader: Any, name: str, picture: str) -> Any:
    """Draw a picture that came with a question, from the student's answers."""
    function = names_in_test_file(grader, name)[picture]
    answers = list(inspect.signature(function).parameters)
    if missing := [each for each in answers if each not in HISTORY.notebook]:
        return guard.ask_for(missing)
    return guard.guarded_picture(function)(*map(HISTORY.notebook.get, answers))


def checked(results: Any) -> Checked:
    """Return the feedback behind Otter's results, for one question or for all. Those hold only text."""
    files = results.results.values() if hasattr(results, "results") else [results]
    return Checked([LATEST.get(file.name) or Feedback(file.name, file.summary()) for file in files])


def show_in_place_of_otters_results(shell: Any) -> None:
    def as_plain_text(results: Any, page: Any, cycle: bool) -> None:
        page.text(repr(checked(results)))

    formatters = shell.display_formatter.formatters
    for kind in (("otter.test_files.abstract_test", "TestFile"), ("otter.test_files", "GradingResults")):
        formatters["text/plain"].for_type_by_name(*kind, as_plain_text)
        formatters["text/html"].for_type_by_name(*kind, lambda results: checked(results)._repr_html_())


if shell := get_ipython():
    HISTORY.follow(shell)
    show_in_place_of_otters_results(shell)
