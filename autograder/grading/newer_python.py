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

Version = tuple[int, int]

HERE: Version = sys.version_info[:2]
IMAGE: Version = (3, 14)  # assumed where a file records no version, as Colab's notebooks and scripts do not
NEWEST_KNOWN: Version = (3, 15)
LACKS_SOMETHING = ("ImportError", "ModuleNotFoundError", "AttributeError", "TypeError")


def newer_feature(
    theirs: Version | None, failures: Iterable[tuple[Statement | None, Error]], statements: list[Statement]
) -> str:
    """The first of the failures that their Python would not have had, in words."""
    theirs = min(theirs or IMAGE, NEWEST_KNOWN)
    if theirs <= HERE:
        return ""
    for statement, error in failures:
        if statement and statement.source:
            if parses(statement.source, theirs) and not parses(statement.source, HERE):
                return f"the syntax in {statement.place}"
        elif error.kind in LACKS_SOMETHING:
            words = set(re.findall(r"\w+", f"{error.message} {error.line}"))
            modules = {name for each in statements for name in each.mentions if name in sys.stdlib_module_names}
            suspects = {*modules, "builtins", *re.findall(r"No module named '(\w+)", error.message)}
            for module in sorted(suspects):
                for owner, name in sorted(names_in(module, theirs) - names_in(module, HERE)):
                    if name in words and re.search(rf"\b{owner}\b", error.message):
                        return f"`{owner}.{name}`"
    return ""


def parses(source: str, version: Version) -> bool:
    """Ruff knows the grammar of every Python."""
    from ruff.__main__ import find_ruff_bin

    options = ["--isolated", "--no-cache", "--preview", "--select=E902", f"--target-version=py{version[0]}{version[1]}"]
    done = subprocess.run([find_ruff_bin(), "check", *options, "-"], input=source.encode(), capture_output=True)
    return done.returncode == 0


@cache
def names_in(module: str, version: Version) -> frozenset[tuple[str, str]]:
    """Each name in the standard library's type stubs, with the module, class or function that it belongs to."""
    import typeshed_client

    context = typeshed_client.get_search_context(version=version, search_path=[])
    return frozenset(members(module, typeshed_client.get_stub_names(module, search_context=context) or {}))


def members(owner: str, names: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for name, details in names.items():
        if details.is_exported:
            yield owner, name
        yield from members(name, details.child_nodes or {})
        for definition in getattr(details.ast, "definitions", [details.ast]):  # several, if it is overloaded
            if isinstance(definition, ast.FunctionDef):
                for keyword in definition.args.kwonlyargs:
                    yield owner if name in ("__new__", "__init__") else name, keyword.arg
