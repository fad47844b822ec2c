"""The files that a course is made from, and running the Python among them."""

import ast
import builtins
import contextlib
import posixpath
import re
import traceback
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from autograder.problems import Problem

LACKS_LIBRARY = 'the grader will not have `{}`. Add its package to "libraries" in the settings.'


class Sources:
    """Reads from a folder, and keeps all that it has read. With no folder, it has only what was kept."""

    def __init__(self, folder: Path | None, kept: dict[str, bytes] | None = None) -> None:
        self.folder, self.kept = folder and folder.resolve(), {} if kept is None else kept

    def has(self, path: str) -> bool:
        return path in self.kept or bool(self.folder and (self.folder / path).is_file())

    def files_at(self, path: str) -> list[str]:
        """Return the files in a folder, apart from hidden ones, or else the path itself."""
        if self.folder and (self.folder / path).is_dir():
            found = [each.relative_to(self.folder / path) for each in (self.folder / path).rglob("*") if each.is_file()]
            shown = [each for each in found if not any(part.startswith((".", "__pycache__")) for part in each.parts)]
            return sorted(posixpath.join(path, each.as_posix()) for each in shown)
        return sorted(each for each in self.kept if each.startswith(f"{path}/")) or [path]

    def bytes_of(self, path: str) -> bytes:
        if path not in self.kept:
            if not self.folder or not self.has(path):
                raise Problem(f"There is no file {path}. Paths in the settings start from the settings' own folder.")
            self.kept[path] = (self.folder / path).read_bytes()
        return self.kept[path]

    def file(self, path: str) -> "SourceFile":
        try:
            return SourceFile(path, re.sub(r"\r\n?", "\n", self.bytes_of(path).decode("utf-8-sig")), self)
        except UnicodeDecodeError as error:
            raise Problem(f"{path} is not UTF-8 ({error.reason}). Save it again as UTF-8.") from None


@dataclass(frozen=True)
class SourceFile:
    path: str  # as the instructor wrote it
    text: str
    sources: Sources = field(compare=False)

    @cached_property
    def tree(self) -> ast.Module:
        with self.naming_the_line():
            return ast.parse(self.text, self.path)

    def helper(self, module: str | None, level: int, libraries: Container[str]) -> "SourceFile | None":
        """The file beside this one that an import means, unless it means a library."""
        path = posixpath.join(posixpath.dirname(self.path), f"{module}.py")
        return self.sources.file(path) if (level or module not in libraries) and self.sources.has(path) else None

    def line_of(self, name: str) -> int:
        lines = enumerate(self.text.split("\n"), 1)
        return next((number for number, line in lines if re.match(rf"(def |class )?{name}\b", line)), 1)

    def problem(self, where: int | str, message: str) -> Problem:
        """At a line, or where a name is set."""
        return Problem(f"{self.path}, line {where if isinstance(where, int) else self.line_of(where)}: {message}")

    @contextlib.contextmanager
    def naming_the_line(self, name: str = "", more: str = "") -> Iterator[None]:
        """Turns an error into a message that names the file's line: where it arose, or else where `name` is set."""
        try:
            yield
        except Problem:
            raise
        except Exception as error:
            lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == self.path]
            if isinstance(error, SyntaxError) and error.filename == self.path:
                lines.append(error.lineno)
            if isinstance(error, FileNotFoundError):
                more += ' List a data file under "files" in the settings.'
            message = f"{type(error).__name__}: {getattr(error, 'msg', error)}.{more}"
            raise self.problem(lines[-1] or 1 if lines else name, message) from None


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
    """Runs each file once. It may import the given libraries, and the files beside it."""

    def __init__(self, libraries: Container[str]) -> None:
        self.libraries = libraries
        self.names: dict[SourceFile, dict[str, Any]] = {}

    def imports_in(self, file: SourceFile) -> Iterator[tuple[int, str, SourceFile | None]]:
        """Each import's line and module, and the file if it is a helper."""
        for node in ast.walk(file.tree):
            if isinstance(node, ast.ImportFrom):
                yield node.lineno, str(node.module), file.helper(node.module, node.level, self.libraries)
            elif isinstance(node, ast.Import):
                yield from ((node.lineno, each.name, file.helper(each.name, 0, self.libraries)) for each in node.names)

    def with_helpers(self, file: SourceFile) -> list[SourceFile]:
        files = [file]
        for each in files:  # which grows
            files += dict.fromkeys(helper for _, _, helper in self.imports_in(each) if helper and helper not in files)
        return files

    def require_its_libraries(self, file: SourceFile) -> None:
        for line, module, helper in self.imports_in(file):
            if not helper and module.partition(".")[0] not in self.libraries:
                raise file.problem(line, LACKS_LIBRARY.format(module))

    def run(self, file: SourceFile) -> dict[str, Any]:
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
