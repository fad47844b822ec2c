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
from autograder.grading.report import fault
from autograder.process import scratch_folder

_job: Job  # in a process of the pool


def run_all(job: Job, submissions: Sequence[Submission], jobs: int | None) -> Generator[tuple[Submission, Result]]:
    """Gives results as they come. Closing it ends every process."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with contextlib.ExitStack() as stack:
        scratch = stack.enter_context(scratch_folder())
        gc.freeze()  # or each process's collector would copy every page
        stack.callback(gc.unfreeze)
        pool = ProcessPool(
            min(jobs or cores, len(submissions)), 0, start, (job, scratch), multiprocessing.get_context("fork")
        )
        stack.callback(pool.join)
        stack.callback(pool.stop)
        waiting: dict[Future[Result], Submission] = {
            pool.schedule(run, [submission]): submission for submission in submissions
        }
        for future in as_completed(waiting):
            has_died = isinstance(future.exception(), ProcessExpired)
            yield waiting.pop(future), Result(fault("Its process died.")) if has_died else future.result()


def start(job: Job, scratch: str) -> None:
    global _job
    _job, tempfile.tempdir = job, scratch  # which the parent clears, however this process ends
    with contextlib.suppress(AttributeError, OSError):  # so that a worker is not interrupted at each reply
        os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def run(submission: Submission) -> Result:
    return _job.run(submission)
