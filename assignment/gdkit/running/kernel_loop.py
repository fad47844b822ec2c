"""Gives a worker the event loop that a kernel always has running."""

import asyncio
from collections.abc import Coroutine
from typing import Any

TURNS_BETWEEN_CELLS = 20


class KernelLoop:
    """Plain code sees the loop as running, so it can make tasks. They advance at an `await`, and between cells."""

    def __init__(self) -> None:
        self.loop = asyncio.new_event_loop()
        asyncio.set_event_loop(self.loop)
        asyncio._set_running_loop(self.loop)

    def finish(self, coroutine: Coroutine[Any, Any, Any]) -> None:
        asyncio._set_running_loop(None)
        try:
            self.loop.run_until_complete(coroutine)
        finally:
            asyncio._set_running_loop(self.loop)

    def between_cells(self) -> None:
        for _ in range(TURNS_BETWEEN_CELLS):
            if not asyncio.all_tasks(self.loop):
                return
            self.finish(asyncio.sleep(0))
