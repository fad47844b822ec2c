"""Stops a student's endless loop. It needs no thread or signal, so it works wherever Python does."""

import contextlib
import dis
import itertools
import sys
import time
from collections.abc import Callable, Iterator
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any


class Timeout(BaseException):
    """Not an Exception, so that an answer's own `except Exception` lets it pass."""


def is_students(frame: FrameType) -> bool:
    return frame.f_globals.get("__name__") == "__main__"


@contextlib.contextmanager
def tracing(on_call: Callable[[FrameType, str, Any], Any]) -> Iterator[None]:
    before = sys.gettrace()
    sys.settrace(on_call)
    try:
        yield
    finally:
        sys.settrace(before)


def limit(is_over: Callable[[], bool], message: str) -> contextlib.AbstractContextManager[None]:
    def on_line(frame: FrameType, event: str, argument: Any) -> Any:
        if is_over():
            raise Timeout(message)
        return on_line

    def on_call(frame: FrameType, event: str, argument: Any) -> Any:
        if not is_students(frame):
            return None
        if jumps_to_itself(frame.f_code):
            frame.f_trace, frame.f_trace_opcodes = on_line, True
        return on_line

    return tracing(on_call)


@lru_cache(maxsize=500)
def jumps_to_itself(code: CodeType) -> bool:
    """As `while True: pass` does, which never starts a new line."""
    if "JUMP_BACKWARD" in dis.opmap:
        return bytes([dis.opmap["JUMP_BACKWARD"], 1]) in code.co_code  # much faster than reading the instructions
    return any("JUMP" in step.opname and step.argval == step.offset for step in dis.get_instructions(code))


def time_limit(seconds: float) -> contextlib.AbstractContextManager[None]:
    deadline = time.monotonic() + seconds
    return limit(lambda: time.monotonic() > deadline, f"it was still running after {seconds:g} seconds")


def line_limit(count: int) -> contextlib.AbstractContextManager[None]:
    """The same on every machine."""
    return limit(itertools.chain(itertools.repeat(False, count), itertools.repeat(True)).__next__, "")
