"""Imports run one way, in the order that the tour of the code lists the folders."""

import ast
from pathlib import Path

import pytest

import autograder
import gdkit

GDKIT = "values running written judging feedback authoring passes jupyter notebook lesson"
AUTOGRADER = "problems output process templating course grading building audit classroom cli plugin templates"
LAYERS = [f"gdkit.{name}" for name in GDKIT.split()] + [f"autograder.{name}" for name in AUTOGRADER.split()]


def parts_of(package):
    """Each folder or module of a package, with its files."""
    paths = [path for path in Path(package.__file__).parent.iterdir() if not path.name.startswith("__")]
    files = {path: [path] if path.suffix == ".py" else list(path.rglob("*.py")) for path in paths}
    return {f"{package.__name__}.{path.stem}": files[path] for path in paths if files[path]}


PARTS = parts_of(gdkit) | parts_of(autograder)


def imported_by(file):
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from (".".join(f"{prefix}{alias.name}".split(".")[:2]) for alias in node.names)


@pytest.mark.parametrize("part", sorted(PARTS))
def test_a_part_imports_none_that_is_listed_after_it(part):
    later = set(LAYERS[LAYERS.index(part) + 1 :])
    assert {(file.name, name) for file in PARTS[part] for name in imported_by(file) if name in later} == set()
