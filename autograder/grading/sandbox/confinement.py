"""Locks student code in.

Landlock or another user keeps files away, a seccomp filter keeps away all else, and rlimits bound it.
"""

import contextlib
import ctypes
import errno
import fcntl
import os
import resource
import signal
import socket
import stat
import sys
import sysconfig
import tempfile
import termios
from pathlib import Path

from gdkit.running.scratch import MAX_MB

NOBODY = 65534  # the id of that user, and of its group
MEGABYTE = 2**20
MAX_OPEN_FILES = 256
WORLD_WRITABLE = ("/tmp", "/var/tmp", "/var/crash", "/dev/shm", "/dev/mqueue", "/run/lock")

# Computing, sleeping, threads and plain file access. Absent: the network, new processes, signals to
# anyone, links, and changing a file's mode or owner, which Landlock does not cover.
SYSTEM_CALLS = """
    brk mmap munmap mremap mprotect madvise futex rseq set_robust_list sched_yield sched_getaffinity
    exit exit_group restart_syscall rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack alarm setitimer pause
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage select pselect6 poll ppoll
    epoll_create1 epoll_ctl epoll_wait epoll_pwait getsockname recvfrom sendto
    getpid gettid getppid getuid geteuid getgid getegid getrandom uname sysinfo
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 pipe pipe2 fsync fdatasync ftruncate
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64 getcwd chdir
    mkdir mkdirat rmdir fchdir unlink unlinkat rename renameat renameat2
"""

# From Linux's headers
CLONE_THREAD = 0x10000
SOCK_TYPE_MASK = 0xF
PR_SET_PDEATHSIG = 1
PR_SET_SECCOMP = 22
PR_SET_NO_NEW_PRIVS = 38
SECCOMP_MODE_FILTER = 2
BYTES_PER_INSTRUCTION = 8


class FilterProgram(ctypes.Structure):
    """This is a seccomp filter as the kernel takes it: `struct sock_fprog`."""

    _fields_ = [("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p)]


class Confinement:
    """This holds the locks on the server and its workers.

    Making it locks this process in, or raises if the host cannot confine.
    It is made once, in the server, whose working folder holds the workers' own.
    """

    def __init__(self, throwaway_container: bool, libraries: list[Path]) -> None:
        if sys.platform != "linux":
            raise OSError("confinement needs Linux")
        import py_landlock

        self.libc = ctypes.CDLL(None, use_errno=True)
        program = compile_filter()
        self.filter = FilterProgram(len(program) // BYTES_PER_INSTRUCTION, program)
        self.try_filter()
        self.baseline_bytes = address_space_in_use()

        scratch = Path.cwd()
        stdlib = Path(sysconfig.get_path("stdlib"))
        python_folders = [stdlib, *folders_among(libraries)]
        # Another user is of no use if it cannot read Python, as in a private home folder.
        must_reach = [*python_folders, scratch.parent]
        can_become_nobody = os.geteuid() == 0 and all(map(is_open_to_all, must_reach))

        self.listable: list[Path] = []  # empty without Landlock
        try:
            readable = [path for path in system_paths() + libraries if os.access(path, os.R_OK)]
            restrict_files(writable=scratch, readable=readable, listable=[stdlib, *folders_among(readable)])
            self.listable = [folder for folder in python_folders if folder.suffix != ".dist-info"]
        except py_landlock.LandlockError:
            another_user_is_enough = throwaway_container and can_become_nobody
            if not another_user_is_enough:
                raise
            close_world_writable_folders()
        if can_become_nobody:
            become_nobody()

    def try_filter(self) -> None:
        """Load the filter in a child, since that cannot be undone, and raise OSError if the kernel refuses it."""
        child = os.fork()
        if child == 0:
            try:
                self.load_filter()
                os._exit(0)
            finally:
                os._exit(1)
        _, wait_status = os.waitpid(child, 0)
        if wait_status != 0:
            raise OSError("the kernel does not accept a seccomp filter")

    def load_filter(self) -> None:
        self.prctl(PR_SET_NO_NEW_PRIVS, 1)
        self.prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, ctypes.addressof(self.filter))

    def prctl(self, option: int, first: int, second: int = 0) -> None:
        """Make the system call of this name, and raise OSError if it fails."""
        arguments = [ctypes.c_ulong(argument) for argument in (first, second, 0, 0)]
        if self.libc.prctl(option, *arguments) != 0:
            raise OSError(ctypes.get_errno(), "prctl failed")

    def lock_worker(self, memory_mb: int) -> None:
        """Lock a newly forked worker into its working folder, its limits and the filter."""
        if self.listable:  # a second layer can only take away: here, all of the scratch folder but the worker's own
            restrict_files(writable=Path.cwd(), readable=[Path("/")], listable=self.listable)
        set_limit(resource.RLIMIT_AS, self.baseline_bytes + memory_mb * MEGABYTE)
        # A file that is cut short here has passed the folder's limit, so the judge throws its statement's work away.
        given_bytes = sum(path.stat().st_size for path in Path.cwd().rglob("*"))
        set_limit(resource.RLIMIT_FSIZE, given_bytes + (MAX_MB + 1) * MEGABYTE)
        set_limit(resource.RLIMIT_NOFILE, MAX_OPEN_FILES)
        set_limit(resource.RLIMIT_CORE, 0)
        self.prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        self.load_filter()


def compile_filter() -> bytes:
    """Return the instructions of a filter that refuses every system call but those that are allowed here."""
    from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, Arg, SyscallFilter

    rules = SyscallFilter(ERRNO(errno.EACCES))
    for name in SYSTEM_CALLS.split():
        with contextlib.suppress(OSError, ValueError):  # an older libseccomp knows fewer names
            rules.add_rule(ALLOW, name)

    makes_a_thread = Arg(0, MASKED_EQ, CLONE_THREAD, CLONE_THREAD)
    rules.add_rule(ALLOW, "clone", makes_a_thread)
    rules.add_rule(ERRNO(errno.ENOSYS), "clone3")  # a filter cannot see its flags; libc falls back to clone

    of_this_process = Arg(0, EQ, 0)
    sets_no_limit = Arg(2, EQ, 0)
    rules.add_rule(ALLOW, "prlimit64", of_this_process, sets_no_limit)  # to read its own limits

    # For asyncio's loop. Such a pair is connected to itself alone, and cannot send to an address.
    is_local = Arg(0, EQ, socket.AF_UNIX)
    is_a_stream = Arg(1, MASKED_EQ, SOCK_TYPE_MASK, socket.SOCK_STREAM)
    rules.add_rule(ALLOW, "socketpair", is_local, is_a_stream)

    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETLK):
        rules.add_rule(ALLOW, "fcntl", Arg(1, EQ, command))
    # Locks, such as SQLite's, succeed and do nothing. One process needs none, and a real one could signal to another.
    for command in (fcntl.F_SETLK, fcntl.F_SETLKW):
        rules.add_rule(ERRNO(0), "fcntl", Arg(1, EQ, command))
    rules.add_rule(ERRNO(0), "flock")
    for request in (termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO):
        rules.add_rule(ALLOW, "ioctl", Arg(1, EQ, request))

    # Before Linux 6.2, Landlock lets a file be emptied by opening it for reading.
    # So a call must either not truncate, or ask to write.
    for name, flags_argument in (("open", 1), ("openat", 2)):
        rules.add_rule(ALLOW, name, Arg(flags_argument, MASKED_EQ, os.O_TRUNC, 0))
        rules.add_rule(ALLOW, name, Arg(flags_argument, MASKED_EQ, os.O_ACCMODE, os.O_WRONLY))
        rules.add_rule(ALLOW, name, Arg(flags_argument, MASKED_EQ, os.O_ACCMODE, os.O_RDWR))

    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()


def restrict_files(writable: Path, readable: list[Path], listable: list[Path]) -> None:
    """Add a layer of Landlock that keeps this process, and those that it forks, to these paths."""
    from py_landlock import AccessFs, Landlock

    rules = Landlock(strict=False).allow_read_write(writable)
    rules.add_path_rule(writable, access=AccessFs.REFER)  # to move a file to another folder
    rules.add_path_rule(os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE)
    rules.add_path_rule(*readable, access=AccessFs.READ_FILE)
    rules.add_path_rule(*listable, access=AccessFs.READ_DIR)
    rules.apply()


def system_paths() -> list[Path]:
    """Return the standard library and the system's. It is never all of site-packages: the reference may lie there."""
    stdlib = Path(sysconfig.get_path("stdlib"))
    modules = [path for path in stdlib.iterdir() if path.name not in ("site-packages", "dist-packages")]
    extensions = [Path(entry) for entry in sys.path if entry.endswith("lib-dynload")]
    return [*modules, *extensions, *shared_libraries(), Path("/etc/ld.so.cache"), Path("/dev/urandom")]


def shared_libraries() -> list[Path]:
    """Return the shared libraries that lie beside this process's libc, or in Python's own lib folder."""
    mapped = Path("/proc/self/maps").read_text().split()
    libc_folders = {Path(word).parent for word in mapped if "/libc.so" in word or "/libc-" in word}
    folders = libc_folders | {Path(sys.base_prefix, "lib")}
    return [file for folder in folders for file in folder.glob("lib*.so*")]


def folders_among(paths: list[Path]) -> list[Path]:
    return [path for path in paths if path.is_dir()]


def is_open_to_all(path: Path) -> bool:
    """Say whether any user may enter this folder and each one above it."""
    return all(folder.stat().st_mode & stat.S_IXOTH for folder in (path, *path.parents))


def close_world_writable_folders() -> None:
    """Take away other users' right to write to the system's shared folders."""
    for folder in WORLD_WRITABLE:
        if os.path.isdir(folder):
            mode = stat.S_IMODE(os.stat(folder).st_mode)
            os.chmod(folder, mode & ~stat.S_IWOTH)


def become_nobody() -> None:
    os.setgroups([])
    os.setgid(NOBODY)
    os.setuid(NOBODY)


def address_space_in_use() -> int:
    """Return how many bytes this process has mapped."""
    pages = int(Path("/proc/self/statm").read_text().split()[0])
    return pages * resource.getpagesize()


def set_limit(kind: int, limit: int) -> None:
    """Set both the soft and the hard limit of a resource, but never above the hard one that it has."""
    _, hard = resource.getrlimit(kind)
    if hard != resource.RLIM_INFINITY:
        limit = min(limit, hard)
    resource.setrlimit(kind, (limit, limit))
