"""Runs a job over submissions in several processes. One that dies costs only the submission that it held."""

import contextlib
import gc
import multiprocessing
import os
import tempfile
from collections.abc import Generator, Sequence
from concurrent.futures import Future, as_completed

from pebble import ProcessExpired, ProcessPool

from autograder.classroom.handed_in.submissions import Submission
from autograder.classroom.job import Job, Result
from autograder.grading.report import fault_report
from autograder.process import scratch_folder

_job: Job  # in a process of the pool


def run_all(job: Job, submissions: Sequence[Submission], jobs: int | None) -> Generator[tuple[Submission, Result]]:
    """Yield results as they come. Closing the generator ends every process."""
    processes = min(jobs or usable_cores(), len(submissions))
    with contextlib.ExitStack() as stack:
        scratch = stack.enter_context(scratch_folder())
        gc.freeze()  # or each process's collector would copy every page
        stack.callback(gc.unfreeze)
        forking = multiprocessing.get_context("fork")
        pool = ProcessPool(processes, initializer=start_process, initargs=(job, scratch), context=forking)
        stack.callback(pool.join)
        stack.callback(pool.stop)

        waiting: dict[Future[Result], Submission] = {}
        for submission in submissions:
            future = pool.schedule(run_one, [submission])
            waiting[future] = submission
        for done in as_completed(waiting):
            yield waiting.pop(done), result_of(done)


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def result_of(future: Future[Result]) -> Result:
    """Return what a process gave back, or a fault if it died."""
    if isinstance(future.exception(), ProcessExpired):
        return Result(fault_report("Its process died."))
    return future.result()


def start_process(job: Job, scratch: str) -> None:
    """Prepare a new process of the pool."""
    global _job
    _job = job
    tempfile.tempdir = scratch  # which the parent clears, however this process ends
    with contextlib.suppress(AttributeError, OSError):  # so that a worker is not interrupted at each reply
        os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def run_one(submission: Submission) -> Result:
    """Run the job on one submission, in a process of the pool."""
    return _job.run(submission)
