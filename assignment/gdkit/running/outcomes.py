"""Describes what came of running a student's code, as plain data that can leave a worker."""

import linecache
import traceback
from dataclasses import dataclass, field
from typing import Any

from gdkit.running.lacks import comes_from_a_lack
from gdkit.running.tracing import is_students
from gdkit.running.watching import TEST_FILE
from gdkit.values.glances import Glance


@dataclass
class Error:
    kind: str
    message: str
    line: str = ""  # the last of the notebook's that it passed through
    number: int = 0
    function: str = ""  # that holds the line
    callee: str = ""  # the function outside the notebook that the line called
    is_from_the_line: bool = False  # and not from inside a library
    is_a_lack: bool = False  # of a library, a file, the shell or a keyboard, which the student may have had
    line_of_the_test: int = 0

    @property
    def is_fatal(self) -> bool:
        """Further calls would only waste time."""
        return self.is_a_limit or self.kind in ("Endless", "Crash")

    @property
    def is_a_limit(self) -> bool:
        """With more time or room, it might have finished."""
        return self.kind in ("Timeout", "Limit") or self.is_out_of_memory

    @property
    def is_out_of_memory(self) -> bool:
        return self.kind.endswith("MemoryError")


@dataclass
class Outcome:
    """This is what one call of an answer returned or raised, and what else it did."""

    value: Any = None
    error: Error | None = None
    changed: str = ""  # the argument that the call altered, and what it became
    overwrote: bool = False  # the call altered what the call before it returned
    is_tagged: bool = False  # the value holds more than numbers, text and lists
    printed: str = ""  # by a master's test
    seen: list[Glance] = field(default_factory=list)  # by one that raised or gave False

    @property
    def is_fatal(self) -> bool:
        return self.error is not None and self.error.is_fatal

    @property
    def is_out_of_memory(self) -> bool:
        return self.error is not None and self.error.is_out_of_memory


def describe(error: BaseException) -> Error:
    """Describe an exception, with the last line of the student's own code that it passed through."""
    message = str(error)[:300].encode(errors="replace").decode()
    found = Error(type(error).__name__, message)
    for frame, number in traceback.walk_tb(error.__traceback__):
        if frame.f_code.co_filename == TEST_FILE:
            found.line_of_the_test, found.is_from_the_line = number, False
            continue
        if found.is_from_the_line:
            found.callee = frame.f_code.co_name
        found.is_from_the_line = is_students(frame)
        if is_students(frame) and number:
            found.callee = ""
            found.number = number
            found.line = linecache.getline(frame.f_code.co_filename, number).strip()[:200]
            if frame.f_code.co_name.isidentifier():  # a lambda or a comprehension goes by the function around it
                found.function = frame.f_code.co_name
    found.is_a_lack = comes_from_a_lack(error, is_from_a_library=not found.is_from_the_line)
    return found
