"""Runs a job over submissions in several processes. One that dies costs only the submission that it held."""

import contextlib
import gc
import multiprocessing
import os
import signal
import sys
from collections import deque
from collections.abc import Iterator, Sequence
from multiprocessing.connection import Connection, wait
from typing import Any

from autograder.classroom.job import Job, Result
from autograder.classroom.submissions import Submission
from autograder.grading.report import fault
from autograder.grading.sandbox.client import NO_FORK
from autograder.grading.sandbox.launch import discard_spare
from autograder.problems import Problem


@contextlib.contextmanager
def run_all(
    job: Job, submissions: Sequence[Submission], jobs: int | None
) -> Iterator[Iterator[tuple[Submission, Result]]]:
    """Gives results as they come. Leaving the block ends every process."""
    if not hasattr(os, "fork"):
        raise Problem(NO_FORK)
    if len(submissions) == 1:  # in this process, whose sandbox may be ready already
        with contextlib.closing(job):
            yield ((each, job.run(each)) for each in submissions)
        return
    discard_spare()
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    waiting = deque(submissions)
    processes: dict[Any, Any] = {}
    holding: dict[Any, Submission] = {}

    def hand_out(connection: Connection | None = None) -> None:
        if not waiting:
            return
        if not connection:
            connection, theirs = multiprocessing.Pipe()
            arguments = (job, theirs, [connection, *processes])
            processes[connection] = multiprocessing.get_context("fork").Process(target=serve, args=arguments)
            processes[connection].start()
            theirs.close()
        holding[connection] = waiting.popleft()
        with contextlib.suppress(ConnectionError):  # noticed when its reply is read
            connection.send(holding[connection])

    def results() -> Iterator[tuple[Submission, Result]]:
        while holding:
            connection: Any = wait(list(holding))[0]
            submission = holding.pop(connection)
            try:
                reply = connection.recv()
            except (EOFError, ConnectionError):
                reply, connection = Result(fault("Its process died.")), None
            if isinstance(reply, Exception):
                raise reply
            hand_out(connection)
            yield submission, reply

    try:
        gc.freeze()  # or each process's collector would copy every page
        for _ in range(jobs or cores):
            hand_out()
        yield results()
    finally:
        gc.unfreeze()
        for connection, process in processes.items():
            connection.close()
            if connection in holding:
                process.terminate()
        for process in processes.values():
            process.join()


def serve(job: Job, connection: Connection, parents_ends: list[Connection]) -> None:
    for end in parents_ends:
        end.close()  # so that this process notices if the parent is killed
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with contextlib.suppress(AttributeError, OSError):  # so that a worker is not interrupted at each reply
        os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    with contextlib.closing(job), contextlib.suppress(EOFError, ConnectionError):
        while True:
            submission = connection.recv()
            try:
                connection.send(job.run(submission))
            except (Problem, OSError) as problem:  # such as a full disk: it would stop every other submission too
                connection.send(problem)
