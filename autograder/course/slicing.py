"""Cuts out of a question's file the statements that some names need, with those of its helper files."""

import ast
import builtins
from collections.abc import Container, Iterable, Iterator

from autograder.course.sources import SourceFile
from gdkit.feedback.mending.trees import is_beside_the_point
from gdkit.running.cells import CellReader
from gdkit.running.statements import Statement, dependencies_of, setters_in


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
                        found += theirs if name == "*" else needed_for([name], theirs)
                    case _:
                        statement.reads |= names_in_type_hints(statement)
                        found.append(statement)
            self.read[file.path] = list(dict.fromkeys(found))
        return self.read[file.path]

    def needed(self, names: Iterable[str]) -> list[Statement]:
        """Raises Problem if they would not work as one file."""
        reached = needed_for(names, self.statements)
        for name, setters in setters_in(reached).items():
            if (
                name != "*"
                and len({each.place for each in setters}) > 1
                and len({each.meaning for each in setters}) > 1
            ):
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
        imports.sort(key=lambda line: not line.startswith("from __future__"))
        return "\n\n\n".join(filter(None, ["\n".join(dict.fromkeys(imports)), *dict.fromkeys(others)]))


def needed_for(names: Iterable[str], statements: list[Statement]) -> list[Statement]:
    """Those that set the names or change them in place, and so on for the names that they read, in order."""
    setters = setters_in(statements)
    imported = {name for each in statements if each.is_import for name in each.sets}
    for statement in statements:
        changed = set(changed_by(statement.node or ast.Pass()))
        # `np.random.seed(0)` changes NumPy. `np.testing.assert_equal(secret, 1)` must not follow it to students.
        for name in changed if statement.reads <= imported else changed - imported:
            setters.get(name, []).append(statement)
    for name in {name for each in statements for name in each.reads} - vars(builtins).keys():
        setters.setdefault(name, setters.get("*", []))
    needed = dependencies_of(names, setters)
    return [each for each in statements if each in needed or getattr(each.node, "module", "") == "__future__"]


def changed_by(node: ast.AST) -> Iterator[str]:
    """The names that may change in place when it runs, as in `table["a"] = 0` or `rows.append(0)`."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Lambda) or is_beside_the_point(node):
        return
    match node:
        case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store() | ast.Del()):
            yield root_of(node)
        case ast.Expr(ast.Call(ast.Attribute() as method, arguments)):
            yield root_of(method)
            if arguments and method.attr == "shuffle":  # the one common function that changes its argument
                yield root_of(arguments[0])
    for child in ast.iter_child_nodes(node):
        yield from changed_by(child)


def root_of(node: ast.expr) -> str:
    return root_of(node.value) if isinstance(node, ast.Subscript | ast.Attribute) else getattr(node, "id", "")


def names_in_type_hints(statement: Statement) -> set[str]:
    """Return the names in its type hints, which compiled code may lack."""
    nodes = ast.walk(statement.node or ast.Pass())
    hints = [getattr(node, "annotation", None) or getattr(node, "returns", None) for node in nodes]
    return {node.id for hint in filter(None, hints) for node in ast.walk(hint) if isinstance(node, ast.Name)}
