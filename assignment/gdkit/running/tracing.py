"""Stops a student's endless loop. In their own kernel that takes no thread or signal, so it works everywhere."""

import contextlib
import dis
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any

# Before Python 3.12, `while True: pass` never starts a new line, so code that may hold it is watched more closely.
IS_3_10 = "JUMP_ABSOLUTE" in dis.opmap
MAY_JUMP_TO_ITSELF = bytes([dis.opmap["JUMP_ABSOLUTE"]] if IS_3_10 else [dis.opmap["JUMP_BACKWARD"], 1])


class Timeout(BaseException):
    """This stops a student's code. It is no Exception, so that their own `except Exception` lets it pass."""


def still_running(seconds: float) -> str:
    return f"it was still running after {seconds:.3g} seconds"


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


def interrupt(number: int, frame: FrameType | None) -> None:
    """Handle a signal by stopping the student's code, unless that has ended meanwhile."""
    if frame and any(is_students(each) for each, _ in traceback.walk_stack(frame)):
        raise Timeout


class TimeLimit:
    """This raises Timeout in the student's code once Python has computed for so long, however busy the machine is."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.deadline = time.process_time() + seconds
        self.next_look = time.monotonic() + seconds  # at the processor's clock, which is slow to read

    @property
    def is_up(self) -> bool:
        return time.process_time() >= self.deadline

    def watching(self) -> contextlib.AbstractContextManager[None]:
        return tracing(self.on_call)

    def on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        if frame.f_globals.get("__name__") != "__main__":  # `is_students`, without the cost of a call
            return None
        if MAY_JUMP_TO_ITSELF in frame.f_code.co_code:
            frame.f_trace_opcodes = True
        return self.on_line

    def on_line(self, frame: FrameType, event: str, argument: Any) -> Any:
        if time.monotonic() > self.next_look:
            if self.is_up:
                raise Timeout(still_running(self.seconds))
            self.next_look = time.monotonic() + self.deadline - time.process_time()
        return self.on_line
