"""Calls one answer in a run of its notebook: as it stands, or with patches."""

import contextlib
from collections.abc import Iterator
from itertools import islice
from typing import TypeVar

from gdkit.running.calls import Outcome, Usage
from gdkit.running.client import Stopped, Worker
from gdkit.running.requests import Call, Inspect, Patch, Request, Select, TryPatches
from gdkit.running.run import Run
from gdkit.running.tracing import still_running

Reply = TypeVar("Reply")
Packed = tuple[bytes, int]  # a case's arguments, and how often it is called

# An answer that is slow on small inputs needs longer for large ones. One that hangs has earned nothing.
SECONDS_EARNED_PER_SLOW_SECOND = 20
# Patches are tried until either count is reached, because each of these accidents takes long.
MAX_CRASHES, MAX_OUT_OF_MEMORY = 3, 20


class Caller:
    def __init__(self, run: Run, selection: Select, finished_seconds: float = 0) -> None:
        self.run, self.selection = run, selection
        self.finished_seconds = finished_seconds  # that the answer's calls took, without any that hung
        self.allowance = run.program.budget.for_answer(selection.name)
        self.worker: Worker | None = None  # in which the answer is selected
        self.crashes = self.out_of_memory = 0

    def seconds_per_call(self) -> float:
        return self.run.program.budget.per_call + SECONDS_EARNED_PER_SLOW_SECOND * self.finished_seconds

    def select(self) -> None:
        self.run.has_gone_back |= self.selection.moment is not None
        if self.run.worker:
            self.run.worker.restock()
        list(self.run.ask(self.selection, 1, self.seconds_per_call, self.allowance))
        self.worker = self.run.worker

    def start_afresh(self) -> None:
        """The next call finds the answer as it was before any."""
        self.worker = None

    def ask(self, request: Request[Reply], count: int) -> Iterator[Reply]:
        if not self.worker or self.worker is not self.run.worker:
            self.select()
        return self.run.ask(request, count, self.seconds_per_call, self.allowance)

    def outcomes(self, cases: list[Packed]) -> Iterator[Outcome]:
        """A call that hangs or crashes is the last."""
        try:
            replies, before = self.ask(Call(cases), len(cases)), self.finished_seconds
            for outcome in replies:
                assert self.worker
                if outcome.error and outcome.error.is_fatal:
                    if outcome.error.kind == "Timeout":
                        outcome.error.message = still_running(self.seconds_per_call())
                    yield [outcome, *replies][0]  # the line is clear once the rest have been read
                    return
                self.finished_seconds = before + self.worker.busy_seconds
                yield outcome
        except Stopped as stop:
            yield Outcome(error=stop.error)

    def usage(self, cases: list[bytes]) -> Usage:
        with contextlib.suppress(Stopped):
            return next(self.ask(Inspect(cases), 1))
        return Usage()

    def try_patches(
        self, patches: list[Patch], cases: list[Packed], passes: list[int], is_frugal: bool = False
    ) -> list[list[Outcome]]:
        """Each patch's outcomes. It has none if it stopped the worker, or was not tried."""
        found: list[list[Outcome]] = []
        while (rest := patches[len(found) :]) and self.crashes < MAX_CRASHES and self.out_of_memory < MAX_OUT_OF_MEMORY:
            try:
                replies = self.ask(TryPatches(rest, cases, passes, is_frugal), len(rest) * len(cases))
                for _ in rest:
                    found.append(outcomes := list(islice(replies, len(cases))))
                    self.out_of_memory += any(each.error and each.error.is_out_of_memory for each in outcomes)
            except Stopped:
                found.append([])
                self.crashes += 1
        return found + [[]] * len(rest)
