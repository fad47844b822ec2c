"""This is a clean process that has the libraries loaded, and forks one worker at a time."""

import contextlib
import gc
import importlib
import os
import pickle
import signal
import socket
from pathlib import Path

import msgspec
import numpy as np

from autograder.grading.sandbox.confinement import Confinement
from gdkit.running import patching, requests, stand_ins  # noqa: F401, as a worker can load no request for itself
from gdkit.running.environment import VARIABLES
from gdkit.running.session import Session

# Always the same, so that no notebook finds more loaded because of the one before it.
COMMON_IMPORTS = """
    fractions heapq statistics tzdata numpy.linalg numpy.random numpy.testing numpy.typing ipywidgets
    matplotlib.pyplot matplotlib.backends.backend_agg plotly.express seaborn tqdm.auto IPython.core.magics.execution
"""
MAX_PATH_BYTES = 4096
STDOUT = 1
STDERR = 2


def main(control_fd: int) -> None:
    """Read the judge's orders from the control socket, and serve them."""
    control = socket.socket(fileno=control_fd)
    with control.makefile("rb") as stream:  # while it is open, a worker could not close the socket
        orders = pickle.load(stream)
    serve(control, **orders)


def serve(
    control: socket.socket,
    given: str,
    data: Path,
    home: str,
    modules: list[str],
    paths: list[Path],
    memory_mb: int,
    allow_unconfined: bool,
    throwaway_container: bool,
) -> None:
    """Load the libraries, lock this process in, and fork a worker for each request until the judge hangs up.

    The judge is sent an empty line once all is ready, and then each worker's process id and exit status.
    """
    load_libraries(modules)
    with contextlib.chdir(data):
        session = Session(given, home)
    draw_a_first_figure()
    confinement = None
    try:
        confinement = Confinement(throwaway_container, paths)
    except Exception as error:
        if not allow_unconfined:
            send_line(control, error)
            return
    os.environ.clear()
    os.environ.update(VARIABLES)
    send_line(control, "")
    gc.freeze()  # or each worker's first collection would copy every page
    gc.enable()
    while True:
        folder, descriptors, _, _ = socket.recv_fds(control, MAX_PATH_BYTES, maxfds=1)
        if not descriptors:  # the judge has hung up
            os._exit(0)  # tidying up would only keep it waiting
        [channel] = descriptors
        child = os.fork()
        if child == 0:
            try:
                prepare_worker(control, folder, confinement, memory_mb)
                requests.serve(session, os.fdopen(channel, "rb"), os.fdopen(channel, "wb"), msgspec.msgpack.encode)
            finally:
                os._exit(1)
        os.close(channel)
        supervise(child, control)


def load_libraries(modules: list[str]) -> None:
    """Import the common modules and these, so that every worker starts with them."""
    for name in (*COMMON_IMPORTS.split(), *modules):
        with contextlib.suppress(Exception):  # `from a import b` need not name a module, nor need each one load
            importlib.import_module(name)
    np.ones((300, 300)) @ np.ones((300, 300))  # BLAS takes its buffers now, outside the memory limit


def draw_a_first_figure() -> None:
    """Fill Matplotlib's caches once, and not in every worker."""
    import matplotlib.pyplot as plt
    import pandas as pd

    pd.Series([1.0, 2.0]).plot.bar()
    plt.close("all")


def prepare_worker(control: socket.socket, folder: bytes, confinement: Confinement | None, memory_mb: int) -> None:
    """Cut a new worker off from the server's socket and errors, and lock it into its own folder."""
    control.close()
    os.dup2(STDOUT, STDERR)
    os.chdir(folder)
    if confinement:
        confinement.lock_worker(memory_mb)


def supervise(worker_pid: int, control: socket.socket) -> None:
    """Tell the judge the worker's id, kill the worker when the judge says so, and tell its exit status."""
    try:
        send_line(control, worker_pid)
        control.recv(1)  # the judge is done with it, or has died
    finally:
        os.kill(worker_pid, signal.SIGKILL)
        _, wait_status = os.waitpid(worker_pid, 0)
    send_line(control, os.waitstatus_to_exitcode(wait_status))


def send_line(control: socket.socket, message: object) -> None:
    control.sendall(f"{message}\n".encode())
