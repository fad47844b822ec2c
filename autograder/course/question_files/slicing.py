"""Cuts out of a question's file the statements that some names need, with those of its helper files."""

import ast
import builtins
from collections.abc import Container, Iterable

from autograder.course.sources import SourceFile
from gdkit.feedback.mending.slices import changed_by
from gdkit.running.cells import CellReader
from gdkit.running.dependencies import dependencies_of, setters_in
from gdkit.running.statements import Statement, names_set_in


class Code:
    """This holds a file's statements. In the place of each import from a helper stand those that it brings."""

    def __init__(self, file: SourceFile, libraries: Container[str]) -> None:
        self.libraries = libraries
        self.files: dict[str, SourceFile] = {}
        self.read: dict[str, list[Statement]] = {}
        self.statements = self.statements_of(file)

    def statements_of(self, file: SourceFile) -> list[Statement]:
        if file.path not in self.read:
            self.files[file.path] = file
            self.read[file.path] = []  # for a helper that imports this file in turn
            found = []
            for statement in CellReader().read(file.path, file.text):
                found += self.in_place_of(statement, file)
            self.read[file.path] = list(dict.fromkeys(found))
        return self.read[file.path]

    def in_place_of(self, statement: Statement, file: SourceFile) -> list[Statement]:
        """Return what an import brings from a helper, or else the statement itself."""
        match statement.node:
            case ast.ImportFrom(module, [ast.alias(name, None)], level):
                if helper := file.helper(module, level, self.libraries):
                    theirs = self.statements_of(helper)
                    return theirs if name == "*" else needed_for([name], theirs)
        statement.reads |= names_in_type_hints(statement)
        return [statement]

    def needed(self, names: Iterable[str]) -> list[Statement]:
        """Return the statements that these names need. Raises Problem if they would not work as one file."""
        reached = needed_for(names, self.statements)
        for name, setters in setters_in(reached).items():
            places = sorted({setter.place for setter in setters})
            meanings = {setter.meaning for setter in setters}
            if name != "*" and len(places) > 1 and len(meanings) > 1:
                raise self.problem(setters[-1], f"`{name}` is defined in both {' and '.join(places)}. Rename one.")
        for statement in reached:
            self.require_no_import_of_a_helper(statement)
        return reached

    def require_no_import_of_a_helper(self, statement: Statement) -> None:
        match statement.node:
            case ast.ImportFrom(module, _, level):
                module = module or statement.node.names[0].name
            case ast.Import([ast.alias(module)]):
                level = 0
            case _:
                return
        if self.files[statement.place].helper(module, level, self.libraries):
            raise self.problem(statement, f"students get this code in one file, so write `from {module} import NAME`.")

    def problem(self, statement: Statement, message: str) -> Exception:
        return self.files[statement.place].problem(statement.line, message)

    def lines_of(self, statement: Statement, first: int, last: int | None) -> list[str]:
        return self.files[statement.place].text.split("\n")[first - 1 : last]

    def text_of(self, statements: Iterable[Statement]) -> str:
        """Return the statements as one file, with the imports first."""
        imports, others = [], []
        for statement in statements:
            assert statement.node
            if statement.is_import:
                imports.append(ast.unparse(statement.node))
            else:
                others.append("\n".join(self.lines_of(statement, statement.first_line, statement.node.end_lineno)))
        imports.sort(key=lambda line: not line.startswith("from __future__"))
        parts = ["\n".join(dict.fromkeys(imports)), *dict.fromkeys(others)]
        return "\n\n\n".join(part for part in parts if part)


def needed_for(names: Iterable[str], statements: list[Statement]) -> list[Statement]:
    """Return those that set the names or change them in place, and so on for the names that they read, in order."""
    setters = setters_in(statements)
    imported = names_set_in(statement for statement in statements if statement.is_import)
    for statement in statements:
        changed = set(changed_by(statement.node))
        # `np.random.seed(0)` changes NumPy. `np.testing.assert_equal(secret, 1)` must not follow it to students.
        if not statement.reads <= imported:
            changed -= imported
        for name in changed & setters.keys():
            setters[name].append(statement)
    read = {name for statement in statements for name in statement.reads}
    for name in read - vars(builtins).keys():  # any that nothing sets may come from a star import
        setters.setdefault(name, setters.get("*", []))
    needed = dependencies_of(names, setters)
    return [statement for statement in statements if statement in needed or is_from_the_future(statement)]


def is_from_the_future(statement: Statement) -> bool:
    return isinstance(statement.node, ast.ImportFrom) and statement.node.module == "__future__"


def names_in_type_hints(statement: Statement) -> set[str]:
    """Return the names in its type hints, which compiled code may lack."""
    names = set()
    for node in statement.walk():
        hint = getattr(node, "annotation", None) or getattr(node, "returns", None)
        if hint:
            names |= {part.id for part in ast.walk(hint) if isinstance(part, ast.Name)}
    return names


def without_its_docstring(function: ast.FunctionDef) -> list[ast.stmt]:
    return function.body[1:] if ast.get_docstring(function) else function.body
