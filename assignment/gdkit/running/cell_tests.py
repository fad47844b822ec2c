"""Runs a master's test among a notebook's names, as Otter does, and gives its value and what it printed."""

import ast
import builtins
import contextlib
import inspect
import io
import sys
from dataclasses import dataclass
from functools import cache
from types import CodeType
from typing import Any
from unittest.mock import patch

from gdkit.running.cells import statements_in
from gdkit.running.forgeries import real_libraries
from gdkit.running.statements import names_set_in
from gdkit.running.watching import TEST_FILE, WATCHER, Watcher, watched
from gdkit.values.by_text import PackerOfTests
from gdkit.values.packing import MAX_CHARACTERS, unpacked
from gdkit.values.showing import show

DIGITS = 9  # to which a test's numbers must agree


@dataclass(frozen=True)
class CellTest:
    code: str
    is_a_function: bool = False  # which is called with the notebook's names, and passes by not raising
    ignores_stray_prints: bool = False
    origins: tuple[tuple[str, str], ...] = ()  # each name that was a library's on the solution, with which

    def run(self, notebook: dict[str, Any], watcher: Watcher) -> tuple[Any, str]:
        """Return its value, and what it printed. It has a copy of the names, so that it can rebind them."""
        output = Output(self.ignores_stray_prints)
        names = notebook | {WATCHER: watcher}
        watcher.restart()
        with contextlib.redirect_stdout(output), real_libraries(self.code, dict(self.origins), names):
            if self.is_a_function:
                call_function(self.code, names)
                return None, ""
            value = run_at_a_prompt(self.code, names, output)
        return value, output.as_lines()


class Output(io.StringIO):
    def __init__(self, is_the_tests_alone: bool) -> None:
        super().__init__()
        self.is_the_tests_alone = is_the_tests_alone

    def write(self, text: str) -> int:
        if not self.is_the_tests_alone or sys._getframe(1).f_code.co_filename == TEST_FILE:
            self.keep(text)
        return len(text)

    def keep(self, text: str) -> None:
        if self.tell() < MAX_CHARACTERS:
            super().write(text[:MAX_CHARACTERS])

    def echo(self, value: Any) -> None:
        """Print a value as Python's prompt does, but so that equal values mostly look alike."""
        if value is not None:
            self.keep(show(unpacked(PackerOfTests().pack(value)), DIGITS) + "\n")

    def as_lines(self) -> str:
        """Return the text with an end to its last line, as a doctest has it."""
        text = self.getvalue().encode(errors="replace").decode()
        return text if not text or text.endswith("\n") else f"{text}\n"


def run_at_a_prompt(code: str, names: dict[str, Any], output: Output) -> Any:
    """Return the value of the last line. As in a doctest, the value of any other expression is printed."""
    statements, last = compiled(code)
    with patch.object(sys, "displayhook", output.echo):
        exec(statements, names)
    return eval(last, names)


@cache
def compiled(code: str) -> tuple[CodeType, CodeType]:
    """Return a test's statements, and the expression that ends it."""
    statements = watched(code)
    last: ast.expr = ast.Constant(None, lineno=1, col_offset=0)
    match statements:
        case [*others, ast.Expr(expression)]:
            statements, last = others, expression
    return compile(ast.Interactive(statements), TEST_FILE, "single"), compile(ast.Expression(last), TEST_FILE, "eval")


def call_function(definition: str, notebook: dict[str, Any]) -> None:
    """Call a test with the notebook's names for its parameters, None for any that it lacks, and all for `env`."""
    names = {name: value for name, value in notebook.items() if name not in vars(builtins)}
    defined: dict[str, Any] = {}
    exec(compiled(definition)[0], names, defined)
    [function] = defined.values()
    parameters = inspect.signature(function).parameters
    function(**{name: dict(notebook) if name == "env" else notebook.get(name) for name in parameters})


@cache
def names_read_by(test: CellTest) -> frozenset[str]:
    """Return the notebook's names that the test itself reads."""
    statements = statements_in([("", test.code)])
    names = {name for statement in statements for name in statement.reads} - names_set_in(statements)
    if test.is_a_function and isinstance(function := statements[0].node, ast.FunctionDef):
        used = {node.id for node in ast.walk(function) if isinstance(node, ast.Name)}
        names |= used.intersection(parameter.arg for parameter in function.args.args)
    return frozenset(names)
