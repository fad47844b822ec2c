"""A clean process that has NumPy and pandas loaded, and forks one worker at a time."""

import gc
import os
import signal
import socket
import struct
import sys

from autograder.grading.sandbox import worker
from autograder.grading.sandbox.confinement import Confinement


def serve(control_fd: int) -> None:
    control = socket.socket(fileno=control_fd)
    state = worker.prepare()
    memory_mb, throwaway_container, allow_unconfined = struct.unpack("q??", control.recv(10, socket.MSG_WAITALL))
    confinement = None
    try:
        confinement = Confinement(throwaway_container)
    except Exception as error:
        if not allow_unconfined:
            control.sendall(f"{error}\n".encode())
            return
    # An answer may import the same libraries on every route, whatever else is installed.
    sys.path[:] = [entry for entry in sys.path if entry == os.path.dirname(os.__file__) or "lib-dynload" in entry]
    os.environ.clear()
    control.sendall(b"\n")
    gc.freeze()  # or each worker's first collection would copy every page
    gc.enable()
    while channels := socket.recv_fds(control, 1, 1)[1]:
        if not (child := os.fork()):
            try:
                control.close()
                os.dup2(1, 2)
                if confinement:
                    confinement.lock_worker(memory_mb)
                worker.work(state, channels[0])
            finally:
                os._exit(1)
        os.close(channels[0])
        try:
            control.sendall(b"%d\n" % child)
            control.recv(1)  # the judge is done with it, or has died
        finally:
            os.kill(child, signal.SIGKILL)
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            for entry in os.scandir():
                if not entry.is_dir(follow_symlinks=False):
                    os.unlink(entry)
        control.sendall(b"%d\n" % status)
    os._exit(0)  # tidying up would only keep the judge waiting
