"""Runs an instructor's Python files, which may import the course's libraries and the files beside them."""

import ast
import builtins
from collections.abc import Container, Iterable, Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from autograder.course.sources import SourceFile

LACKS_LIBRARY = 'the grader will not have `{}`. Add its package to "libraries" in the settings.'


def modules_imported_by(nodes: Iterable[ast.stmt | None]) -> list[str]:
    """Return each module that these statements import, and each name that they take from one, which may be a module."""
    found = []
    for node in nodes:
        if isinstance(node, ast.Import):
            found += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            found += [f"{node.module}.{alias.name}" for alias in node.names]
    return found


class Modules:
    """This runs each file once. A file may import the given libraries, and the files beside it."""

    def __init__(self, libraries: Container[str]) -> None:
        self.libraries = libraries
        self.names: dict[SourceFile, dict[str, Any]] = {}

    def imports_in(self, file: SourceFile) -> Iterator[tuple[int, str, SourceFile | None]]:
        """Yield each import's line and module, and its file if it is a helper."""
        for node in ast.walk(file.tree):
            if isinstance(node, ast.ImportFrom):
                yield node.lineno, str(node.module), file.helper(node.module, node.level, self.libraries)
            elif isinstance(node, ast.Import):
                for alias in node.names:
                    yield node.lineno, alias.name, file.helper(alias.name, 0, self.libraries)

    def with_helpers(self, file: SourceFile) -> list[SourceFile]:
        """Return the file, the files that it imports, and so on."""
        files = [file]
        for importer in files:  # which grows
            for _, _, helper in self.imports_in(importer):
                if helper and helper not in files:
                    files.append(helper)
        return files

    def require_its_libraries(self, file: SourceFile) -> None:
        for line, module, helper in self.imports_in(file):
            if not helper and module.partition(".")[0] not in self.libraries:
                raise file.problem(line, LACKS_LIBRARY.format(module))

    def run(self, file: SourceFile) -> dict[str, Any]:
        """Return the names that the file defines."""

        def importing(name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
            if helper := file.helper(name, level, self.libraries):
                return SimpleNamespace(**self.run(helper))
            return __import__(name, globals, locals, fromlist, level)

        if file not in self.names:
            path = Path(file.path).absolute()  # among the course's data, which is all that a zip holds
            self.names[file] = dict(__name__=path.stem, __file__=str(path), __doc__=None)
            self.names[file]["__builtins__"] = vars(builtins) | dict(__import__=importing)
            with file.naming_the_line():
                exec(compile(file.tree, file.path, "exec"), self.names[file])
        return self.names[file]
