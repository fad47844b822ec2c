"""Connects the public checks to Jupyter, through Otter or without it."""

import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython

from gdkit.feedback.record import HIDDEN_REMAIN, Feedback, as_html, as_text
from gdkit.judging.questions import public_question
from gdkit.jupyter import guard, live
from gdkit.jupyter.handin import hand_in, this_notebook
from gdkit.jupyter.history import HISTORY
from gdkit.jupyter.live import LATEST
from gdkit.jupyter.test_files import names_in_test_file

__all__ = ["Checker", "draw", "hand_in", "otter_tests", "this_notebook"]


def otter_tests(name: str, parts: dict[str, Any]) -> dict[str, Any]:
    """What Otter looks for in a test file: a test case for each public check. One run serves them all."""
    if not sys.modules.get("otter"):
        return {}
    from otter.test_files import test_case

    question = public_question(name, parts)

    def test_of(position: int) -> Callable[[dict[str, Any]], None]:
        def test(env: dict[str, Any]) -> None:
            if position == 0:
                live.check(question, env)
            verdicts = LATEST[name].verdicts
            if not verdicts or not verdicts[position].passed:
                is_first = position == 0 or verdicts and all(each.passed for each in verdicts[:position])
                raise AssertionError(as_text(LATEST[name]) if is_first else "see above")

        return test

    found: dict[str, Any] = dict(OK_FORMAT=False, name=name)
    for position, check in enumerate(question.checks):
        found[f"test_{check.name}"] = test_case(check.title, success_message=HIDDEN_REMAIN)(test_of(position))
    return found


@dataclass(repr=False)
class Checked:
    records: list[Feedback]

    @property
    def passed_all(self) -> bool:
        return all(each.passed for each in self.records)

    def __repr__(self) -> str:
        return "\n\n".join(map(as_text, self.records))

    def _repr_html_(self) -> str:
        return "".join(map(as_html, self.records))


class Checker:
    """Stands in for Otter in the single-file notebook, because installing Otter replaces some of Colab's libraries."""

    _tests_dir = Path(__file__).parent.with_name("tests")

    def check(self, question: str, global_env: dict[str, Any] | None = None) -> Checked:
        return Checked(
            [live.check(public_question(question, names_in_test_file(self, question)), global_env or HISTORY.notebook)]
        )

    def check_all(self) -> Checked:
        return Checked([self.check(path.stem).records[0] for path in sorted(self._tests_dir.glob("*.py"))])


def draw(grader: Any, name: str, picture: str) -> Any:
    """A picture that came with a question."""
    function = names_in_test_file(grader, name)[picture]
    answers = list(inspect.signature(function).parameters)
    if missing := [each for each in answers if each not in HISTORY.notebook]:
        return guard.ask_for(missing)
    return guard.guarded_picture(function)(*map(HISTORY.notebook.get, answers))


def checked(results: Any) -> Checked:
    """From Otter's results for one question or for all."""
    files = results.results.values() if hasattr(results, "results") else [results]
    return Checked([LATEST.get(file.name) or Feedback(file.name, file.summary()) for file in files])


if shell := get_ipython():
    HISTORY.follow(shell)
    formatters = shell.display_formatter.formatters  # type: ignore[union-attr]
    for kind in (("otter.test_files.abstract_test", "TestFile"), ("otter.test_files", "GradingResults")):
        formatters["text/plain"].for_type_by_name(*kind, lambda results, page, cycle: page.text(repr(checked(results))))
        formatters["text/html"].for_type_by_name(*kind, lambda results: checked(results)._repr_html_())
