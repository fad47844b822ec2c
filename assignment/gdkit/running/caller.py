"""Calls one answer in a run of its notebook: as it stands, or with patches."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import TypeVar

from gdkit.running.client import Stopped, Worker
from gdkit.running.clock import Clock, Timer
from gdkit.running.outcomes import Outcome
from gdkit.running.patching import Patch, TryPatches
from gdkit.running.requests import Call, Glances, Inspect, LookAround, Request, Select
from gdkit.running.run import Run
from gdkit.running.surroundings import Surroundings
from gdkit.running.tracing import still_running
from gdkit.running.usage import Usage
from gdkit.values.glances import Glance

Reply = TypeVar("Reply")
Packed = tuple[bytes, int]  # a case's arguments, and how often it is called

# Patches are tried until either count is reached, because each of these accidents takes long.
MAX_CRASHES = 3
MAX_OUT_OF_MEMORY = 20


def search_timer(clock: Clock, name: str) -> Timer:
    """Return the time for finding an answer's faulty line. An edit that hangs leaves some for the others."""
    limit = clock.limits.seconds_per_answer
    return Timer(clock, f"the checks of `{name}`", limit, limit_per_reply=limit / (MAX_CRASHES + 1))


class Caller:
    """A caller asks the run's worker to call one answer, and selects that again whenever the worker is new."""

    def __init__(self, run: Run, selection: Select, timer: Timer) -> None:
        self.run = run
        self.selection = selection
        self.timer = timer
        self.worker: Worker | None = None  # in which the answer is selected
        self.crashes = 0
        self.out_of_memory = 0

    def select(self) -> bool:
        """Get the worker ready to call the answer, and say whether there is one."""
        with contextlib.suppress(Stopped):
            return self.select_in(self.run.ready_worker())
        return False

    def select_in(self, worker: Worker) -> bool:
        self.worker = worker
        return worker.ask(self.selection, replace(self.timer, spent=0))  # even if the calls' time is up

    def ask(self, request: Request[Reply], count: int) -> Iterator[Reply]:
        if self.timer.is_up:
            raise Stopped("Timeout", still_running(self.timer.limit))
        worker = self.run.ready_worker()
        if worker is not self.worker:
            self.select_in(worker)
        return worker.replies(request, count, self.timer)

    def outcomes(self, cases: list[Packed]) -> Iterator[Outcome]:
        """Yield what the answer does with each case. A call that hangs or crashes is the last."""
        try:
            replies = self.ask(Call(cases), len(cases))
            for outcome in replies:
                if outcome.error and outcome.error.kind == "Timeout":
                    outcome.error.message = still_running(self.timer.limit)
                if outcome.is_fatal:
                    list(replies)  # which clears the line
                yield outcome
        except Stopped as stop:
            yield Outcome(error=stop.error)

    def usage(self, cases: list[bytes]) -> Usage:
        return self.reply_to(Inspect(cases), Usage())

    def glances(self, names: list[str]) -> list[Glance]:
        return self.reply_to(Glances(names), [])

    def surroundings(self, read: set[str]) -> Surroundings:
        return self.reply_to(LookAround(read), Surroundings())

    def reply_to(self, request: Request[Reply], if_stopped: Reply) -> Reply:
        with contextlib.suppress(Stopped):
            return next(self.ask(request, 1))
        return if_stopped

    @property
    def has_had_enough(self) -> bool:
        return self.timer.is_up or self.crashes >= MAX_CRASHES or self.out_of_memory >= MAX_OUT_OF_MEMORY

    def try_patches(
        self, patches: list[Patch], cases: list[Packed], loop_limits: list[int], is_frugal: bool = False
    ) -> list[list[Outcome]]:
        """Return each patch's outcomes. It has none if it stopped the worker, or was not tried."""
        found: list[list[Outcome]] = []
        while len(found) < len(patches) and not self.has_had_enough:
            rest = patches[len(found) :]
            try:
                replies = self.ask(TryPatches(rest, cases, loop_limits, is_frugal), len(rest) * len(cases))
                for _ in rest:
                    outcomes = list(islice(replies, len(cases)))
                    found.append(outcomes)
                    if any(outcome.is_out_of_memory for outcome in outcomes):
                        self.out_of_memory += 1
            except Stopped:
                found.append([])
                self.crashes += 1
        return found + [[] for _ in patches[len(found) :]]
