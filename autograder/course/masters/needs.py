"""Lists the files and the libraries that a master notebook needs."""

import ast
import contextlib
import json
import re
import sys
from collections.abc import Iterable
from importlib import metadata

import yaml
from packaging.utils import canonicalize_name

from autograder.course.masters import Master
from autograder.course.masters.questions import code_in
from autograder.course.modules import modules_imported_by
from autograder.course.sources import SourceFolder
from gdkit.running.cells import statements_in
from gdkit.running.libraries import COMPUTING, OTHERS, with_their_needs
from gdkit.written import linked_files

FOR_JUPYTER = ("otter-grader", "jupyter", "jupyterlab", "notebook", "ipykernel", "pip", "python")
NEVER_GIVEN = ("gdlab", "otter-grader")  # gdlab holds the lesson's answers, and the worker stands in for Otter
NAME_IN_A_REQUIREMENT = re.compile(r"\s*(?:[\w-]+::)?(\w[\w.-]*)\s*(?:[\[<>=!~;@#]|$)")  # pip's or conda's


def files_of(master: Master, sources: SourceFolder) -> list[str]:
    """Return those that it lists, and the pictures that its text links."""
    text = "\n".join(cell.for_students or "" for cell in master.cells if cell.kind == "markdown")
    return [*master.config.files, *filter(sources.has, linked_files(text))]


def imports_in(master: Master, files: dict[str, bytes]) -> list[str]:
    """Return what its solution, its tests and its own modules import, at any depth."""
    statements = code_in(master.cells, is_worked=True)
    statements += statements_in(("", test.to_run.code) for block in master.blocks for test in block.tests)
    nodes = [node for statement in statements for node in statement.walk()]
    for name, contents in files.items():
        if name.endswith(".py"):
            with contextlib.suppress(SyntaxError, ValueError):  # which running it will show
                nodes += ast.walk(ast.parse(contents))
    return modules_imported_by(node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom))


def libraries_imported(imports: Iterable[str], files: Iterable[str]) -> list[str]:
    """Return the installed packages that these modules come from, apart from those that every notebook has."""
    own = {name.partition("/")[0].removesuffix(".py") for name in files}
    usual = with_their_needs([*COMPUTING, *OTHERS])
    modules = {name.partition(".")[0] for name in imports} - own - sys.stdlib_module_names
    modules -= {module for library in usual for module in library.modules}
    packages = metadata.packages_distributions() if modules else {}
    names = {canonicalize_name(package) for module in modules for package in packages.get(module, [])}
    return sorted(names.difference(NEVER_GIVEN))


def libraries_listed(master: Master, sources: SourceFolder) -> tuple[list[str], list[str]]:
    """Return its requirements that are installed, and those that are not. Jupyter's own are left out of both."""
    found = [NAME_IN_A_REQUIREMENT.match(line) for line in requirements_of(master, sources)]
    listed = dict.fromkeys(canonicalize_name(match[1]) for match in found if match)
    usual = [library.name for library in with_their_needs([*COMPUTING, *OTHERS, *FOR_JUPYTER])]
    wanted = [name for name in listed if name not in (*usual, *FOR_JUPYTER, *NEVER_GIVEN)]
    present = {library.name for library in with_their_needs(wanted)}
    return [name for name in wanted if name in present], [name for name in wanted if name not in present]


def requirements_of(master: Master, sources: SourceFolder) -> list[str]:
    config = master.config
    if isinstance(config.requirements, list):
        lines = list(config.requirements)
    elif sources.has(config.requirements):
        lines = text_of(sources.bytes_of(config.requirements)).splitlines()
    else:
        lines = []
    if sources.has(config.environment):
        with contextlib.suppress(yaml.YAMLError, AttributeError):  # the imports tell what the solution needs
            for entry in yaml.safe_load(sources.bytes_of(config.environment)).get("dependencies", []):
                lines += entry.get("pip", []) if isinstance(entry, dict) else [str(entry)]
    return lines


def text_of(contents: bytes) -> str:
    """PowerShell saves the output of `pip freeze` as UTF-16."""
    return contents.decode(json.detect_encoding(contents), errors="replace")
