"""Tells whether an error comes from this Python being older than the student's."""

import ast
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from gdkit.running.outcomes import Error
from gdkit.running.statements import Statement

PythonVersion = tuple[int, int]
PlacedError = tuple[Statement | None, Error]  # the statement is None for an error in a call of an answer

OUR_PYTHON: PythonVersion = sys.version_info[:2]
# The image's is assumed where a file records no version, as Colab's notebooks and scripts do not.
IMAGES_PYTHON: PythonVersion = (3, 14)
NEWEST_KNOWN: PythonVersion = (3, 15)
ERRORS_OF_A_MISSING_NAME = ("ImportError", "ModuleNotFoundError", "AttributeError", "TypeError")


def newer_feature(theirs: PythonVersion | None, errors: Iterable[PlacedError], statements: list[Statement]) -> str:
    """Name the feature behind the first of the errors that their Python would not have had. It is empty if none is."""
    theirs = min(theirs or IMAGES_PYTHON, NEWEST_KNOWN)
    if theirs <= OUR_PYTHON:
        return ""
    for statement, error in errors:
        if statement and statement.source:  # which only a statement with a syntax error keeps
            if parses(statement.source, theirs) and not parses(statement.source, OUR_PYTHON):
                return f"the syntax in {statement.place}"
        elif error.kind in ERRORS_OF_A_MISSING_NAME:
            name = newer_name(error, theirs, statements)
            if name:
                return f"`{name}`"
    return ""


def newer_name(error: Error, theirs: PythonVersion, statements: list[Statement]) -> str:
    """Return a name that the error speaks of and that only their standard library has, such as `itertools.batched`."""
    words = set(re.findall(r"\w+", f"{error.message} {error.line}"))
    for module in sorted(suspect_modules(error, statements)):
        added = names_in(module, theirs) - names_in(module, OUR_PYTHON)
        for owner, name in sorted(added):
            if name in words and re.search(rf"\b{owner}\b", error.message):
                return f"{owner}.{name}"
    return ""


def suspect_modules(error: Error, statements: list[Statement]) -> set[str]:
    """Return `builtins`, any module that the error did not find, and the standard ones that the notebook mentions."""
    modules = {"builtins"}
    modules.update(re.findall(r"No module named '(\w+)", error.message))
    for statement in statements:
        modules.update(sys.stdlib_module_names.intersection(statement.mentions))
    return modules


def parses(source: str, version: PythonVersion) -> bool:
    """Say whether that Python can parse the source. Ruff knows the grammar of every Python."""
    from ruff.__main__ import find_ruff_bin

    major, minor = version
    options = ["--isolated", "--no-cache", "--preview", "--select=E902", f"--target-version=py{major}{minor}"]
    ruff = subprocess.run([find_ruff_bin(), "check", *options, "-"], input=source.encode(), capture_output=True)
    return ruff.returncode == 0


@cache
def names_in(module: str, version: PythonVersion) -> frozenset[tuple[str, str]]:
    """Return each name in the module's type stubs, after the module, class or function that it belongs to."""
    import typeshed_client

    context = typeshed_client.get_search_context(version=version, search_path=[])
    stub_names = typeshed_client.get_stub_names(module, search_context=context) or {}
    return frozenset(names_under(module, stub_names))


def names_under(owner: str, stub_names: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """Yield the names and keyword-only arguments at every depth, each after its owner."""
    for name, details in stub_names.items():
        if details.is_exported:
            yield owner, name
        yield from names_under(name, details.child_nodes or {})
        called_as = owner if name in ("__new__", "__init__") else name
        for keyword in keywords_of(details.ast):
            yield called_as, keyword


def keywords_of(stub: object) -> Iterator[str]:
    """Yield the keyword-only arguments of a function's stub, in each of its overloads."""
    from typeshed_client import OverloadedName

    definitions = stub.definitions if isinstance(stub, OverloadedName) else [stub]
    for definition in definitions:
        if isinstance(definition, ast.FunctionDef):
            for argument in definition.args.kwonlyargs:
                yield argument.arg
