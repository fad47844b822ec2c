"""Cuts out of a question's file the statements that some names need, with those of its helper files."""

import ast
from collections.abc import Container, Iterable

from autograder.course.sources import SourceFile
from gdkit.running.cells import CellReader
from gdkit.running.statements import Statement, reached_from, setters_in


class Code:
    """A file's statements. In the place of each import from a helper stand the statements that it brings."""

    def __init__(self, file: SourceFile, libraries: Container[str]) -> None:
        self.libraries = libraries
        self.files: dict[str, SourceFile] = {}
        self.read: dict[str, list[Statement]] = {}
        self.statements = self.statements_of(file)

    def statements_of(self, file: SourceFile) -> list[Statement]:
        if file.path not in self.read:
            self.files[file.path], self.read[file.path], found = file, [], []
            for statement in CellReader().read(file.path, file.text):
                match statement.node:
                    case ast.ImportFrom(module, [ast.alias(name, None)], level) if helper := file.helper(
                        module, level, self.libraries
                    ):
                        theirs = self.statements_of(helper)
                        found += theirs if name == "*" else reached_from([name], theirs)
                    case _:
                        statement.reads |= names_in_type_hints(statement)
                        found.append(statement)
            self.read[file.path] = list(dict.fromkeys(found))
        return self.read[file.path]

    def needed(self, names: Iterable[str]) -> list[Statement]:
        """Raises Problem if they would not work as one file."""
        reached = reached_from(names, self.statements)
        for name, setters in setters_in(reached).items():
            if len({each.place for each in setters}) > 1 and len({each.meaning for each in setters}) > 1:
                places = " and ".join(sorted({each.place for each in setters}))
                raise self.problem(setters[-1], f"`{name}` is defined in both {places}. Rename one.")
        for each in reached:
            module = getattr(each.node, "module", None) or getattr(each.node, "names", [ast.alias("")])[0].name
            if each.is_import and self.files[each.place].helper(module, getattr(each.node, "level", 0), self.libraries):
                raise self.problem(each, f"students get this code in one file, so write `from {module} import NAME`.")
        return reached

    def problem(self, statement: Statement, message: str) -> Exception:
        return self.files[statement.place].problem(statement.line, message)

    def lines_of(self, statement: Statement, first: int, last: int | None) -> list[str]:
        return self.files[statement.place].text.split("\n")[first - 1 : last]

    def text_of(self, statements: Iterable[Statement]) -> str:
        imports, others = [], []
        for each in statements:
            assert each.node
            if each.is_import:
                imports.append(ast.unparse(each.node))
            else:
                others.append("\n".join(self.lines_of(each, each.first_line, each.node.end_lineno)))
        return "\n\n\n".join(filter(None, ["\n".join(dict.fromkeys(imports)), *dict.fromkeys(others)]))


def names_in_type_hints(statement: Statement) -> set[str]:
    """The grader never evaluates them, but a student's Python does."""
    nodes = ast.walk(statement.node or ast.Pass())
    hints = [getattr(node, "annotation", None) or getattr(node, "returns", None) for node in nodes]
    return {node.id for hint in filter(None, hints) for node in ast.walk(hint) if isinstance(node, ast.Name)}
