"""A clean process that has the libraries loaded, and forks one worker at a time."""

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
from gdkit.running import requests
from gdkit.running.environment import VARIABLES
from gdkit.running.session import Session

# Always the same, so that no notebook finds more loaded because of the one before it.
COMMON_IMPORTS = """
    fractions heapq statistics tzdata numpy.linalg numpy.random numpy.typing ipywidgets matplotlib.pyplot
    matplotlib.backends.backend_agg plotly.express seaborn tqdm.auto IPython.core.magics.execution
"""


def main(control_fd: int) -> None:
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
    for name in (*COMMON_IMPORTS.split(), *modules):
        with contextlib.suppress(ImportError):  # `from a import b` need not name a module
            importlib.import_module(name)
    np.ones((300, 300)) @ np.ones((300, 300))  # BLAS takes its buffers now, outside the memory limit
    with contextlib.chdir(data):
        session = Session(given, home)
    confinement = None
    try:
        confinement = Confinement(throwaway_container, paths)
    except Exception as error:
        if not allow_unconfined:
            control.sendall(f"{error}\n".encode())
            return
    os.environ.clear()
    os.environ.update(VARIABLES)
    control.sendall(b"\n")
    gc.freeze()  # or each worker's first collection would copy every page
    gc.enable()
    while (message := socket.recv_fds(control, 4096, 1))[1]:
        folder, [channel], *_ = message
        if not (child := os.fork()):
            try:
                control.close()
                os.dup2(1, 2)
                os.chdir(folder)
                if confinement:
                    confinement.lock_worker(memory_mb)
                requests.serve(session, os.fdopen(channel, "rb"), os.fdopen(channel, "wb"), msgspec.msgpack.encode)
            finally:
                os._exit(1)
        os.close(channel)
        try:
            control.sendall(b"%d\n" % child)
            control.recv(1)  # the judge is done with it, or has died
        finally:
            os.kill(child, signal.SIGKILL)
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        control.sendall(b"%d\n" % status)
    os._exit(0)  # tidying up would only keep the judge waiting
