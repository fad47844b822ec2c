"""A clean process that has NumPy and pandas loaded, and forks one worker at a time."""

import contextlib
import gc
import importlib
import os
import pickle
import signal
import socket
import sys

import msgspec

from autograder.grading.sandbox.confinement import Confinement
from autograder.grading.sandbox.orders import Orders
from autograder.grading.sandbox.warm_up import warm_up
from gdkit.running import requests
from gdkit.running.environment import VARIABLES
from gdkit.running.session import Session


def serve(control_fd: int) -> None:
    control = socket.socket(fileno=control_fd)
    warm_up()
    with control.makefile("rb") as stream:
        orders: Orders = pickle.load(stream)
    for name in orders.modules:
        with contextlib.suppress(ImportError):  # `from a import b` need not name a module
            importlib.import_module(name)
    with contextlib.chdir("data"):
        session = Session(orders.environment)
    confinement, memory_mb = None, orders.memory_mb
    try:
        confinement = Confinement(orders.throwaway_container, orders.paths)
    except Exception as error:
        if not orders.allow_unconfined:
            control.sendall(f"{error}\n".encode())
            return
    # An answer may import the same libraries on every route, whatever else is installed.
    sys.path[:] = [entry for entry in sys.path if entry == os.path.dirname(os.__file__) or "lib-dynload" in entry]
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
