"""Connects the public checks to Otter and Jupyter."""

import html
import textwrap
from typing import Any

from IPython.core.getipython import get_ipython
from otter.test_files import GradingResults, TestFile

from gdkit.feedback import NOT_ANSWERED, Verdict, public_summary
from gdkit.handin import hand_in, this_notebook
from gdkit.history import HISTORY, CannotCheck
from gdkit.live import run_public
from gdkit.questions import question

__all__ = ["PublicChecks", "hand_in", "this_notebook"]


class PublicChecks:
    """Serves the test cases of one Otter test file from a single run, so that they share one hint."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.found: dict[str, Verdict] = {}
        self.obstacle = ""

    def require(self, check: str, notebook: dict[str, Any]) -> None:
        if not self.found and not self.obstacle:
            try:
                self.found = {each.name: each for each in run_public(question(self.name), notebook)}
            except CannotCheck as obstacle:
                self.obstacle = str(obstacle)
        if self.obstacle:
            raise AssertionError(self.obstacle)
        if not self.found[check].passed:
            raise AssertionError("\n" + self.found[check].detail)


def summary(results: TestFile) -> str:
    """Otter's results without its traceback into the test file, or its claim that all tests passed."""
    found = []
    for result in results.test_case_results:
        detail = (result.message or "").partition("AssertionError: ")[2]
        if not result.passed and not detail.startswith("\n"):
            return f"{results.name}: {detail or result.message}"
        found.append(Verdict("", result.test_case.name, result.passed, textwrap.dedent(detail).strip("\n")))
    return public_summary(results.name, found)


def as_text(results: TestFile | GradingResults) -> str:
    files = results.results.values() if isinstance(results, GradingResults) else [results]
    return "\n\n".join(map(summary, files))


def as_html(results: TestFile | GradingResults) -> str:
    colour = "#0072B2" if results.passed_all_public else "#999" if NOT_ANSWERED in as_text(results) else "#D55E00"
    style = f"border-left: 4px solid {colour}; padding: 0.3em 0.8em; margin: 0; white-space: pre-wrap"
    return f'<pre class="tex2jax_ignore mathjax_ignore" style="{style}">{html.escape(as_text(results))}</pre>'


if shell := get_ipython():
    HISTORY.follow(shell)
    formatters = shell.display_formatter.formatters  # type: ignore[union-attr]
    for kind in (TestFile, GradingResults):
        formatters["text/plain"].for_type(kind, lambda results, page, cycle: page.text(as_text(results)))
        formatters["text/html"].for_type(kind, as_html)
