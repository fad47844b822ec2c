"""Reads the files that a course is made from, and names a line of one in a message."""

import ast
import contextlib
import posixpath
import re
import traceback
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from autograder.problems import Problem


class SourceFolder:
    """This reads from a folder, and keeps all that it has read. With no folder, it has only what was kept."""

    def __init__(self, folder: Path | None, kept: dict[str, bytes] | None = None) -> None:
        self.folder = folder.resolve() if folder else None
        self.kept = {} if kept is None else kept

    def has(self, path: str) -> bool:
        if path in self.kept:
            return True
        return self.folder is not None and (self.folder / path).is_file()

    def files_at(self, path: str) -> list[str]:
        """Return the files in a folder, apart from hidden ones, or else the path itself."""
        if not self.folder or not (self.folder / path).is_dir():
            return sorted(name for name in self.kept if name.startswith(f"{path}/")) or [path]
        names = []
        for file in (self.folder / path).rglob("*"):
            inside = file.relative_to(self.folder / path)
            is_hidden = any(part.startswith((".", "__pycache__")) for part in inside.parts)
            if file.is_file() and not is_hidden:
                names.append(posixpath.join(path, inside.as_posix()))
        return sorted(names)

    def size_of(self, path: str) -> int:
        if self.folder and path not in self.kept and self.has(path):
            return (self.folder / path).stat().st_size
        return len(self.bytes_of(path))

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
    sources: SourceFolder = field(compare=False)

    @cached_property
    def tree(self) -> ast.Module:
        with self.naming_the_line():
            return ast.parse(self.text, self.path)

    def helper(self, module: str | None, level: int, libraries: Container[str]) -> "SourceFile | None":
        """Return the file beside this one that an import means, unless it means a library."""
        if not level and module in libraries:
            return None
        path = posixpath.join(posixpath.dirname(self.path), f"{module}.py")
        return self.sources.file(path) if self.sources.has(path) else None

    def line_of(self, name: str) -> int:
        """Return the number of the line that sets a name, or else 1."""
        for number, line in enumerate(self.text.split("\n"), 1):
            if re.match(rf"(def |class )?{name}\b", line):
                return number
        return 1

    def problem(self, where: int | str, message: str) -> Problem:
        """Return a Problem at a line, or at the place where a name is set."""
        line = where if isinstance(where, int) else self.line_of(where)
        return Problem(f"{self.path}, line {line}: {message}")

    @contextlib.contextmanager
    def naming_the_line(self, name: str = "", more: str = "") -> Iterator[None]:
        """Turn an error into a Problem that names the file's line: where it arose, or else where `name` is set."""
        try:
            yield
        except Problem:
            raise
        except Exception as error:
            if isinstance(error, FileNotFoundError):
                more += ' List a data file under "files" in the settings.'
            message = f"{type(error).__name__}: {getattr(error, 'msg', error)}.{more}"
            raise self.problem(self.last_line_in(error) or name, message) from None

    def last_line_in(self, error: Exception) -> int | None:
        """Return the last line of this file that an error passed through."""
        if isinstance(error, SyntaxError) and error.filename == self.path:
            return error.lineno or 1
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == self.path]
        return lines[-1] if lines else None
