"""Landlock or another user keeps files away, a seccomp filter keeps away all else, and rlimits bound it."""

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

NOBODY = 65534
SCRATCH_MB = 16
WORLD_WRITABLE = ("/tmp", "/var/tmp", "/var/crash", "/dev/shm", "/dev/mqueue", "/run/lock")

# Computing, sleeping, threads and plain file access. Absent: the network, new processes, signals to
# anyone, links, and changing a file's mode or owner, which Landlock does not cover.
SYSTEM_CALLS = """
    brk mmap munmap mremap mprotect madvise futex rseq set_robust_list sched_yield sched_getaffinity
    exit exit_group restart_syscall rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack alarm setitimer pause
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage select pselect6 poll ppoll
    epoll_create1 epoll_ctl epoll_wait epoll_pwait getsockname recvfrom sendto
    getpid gettid getppid getuid geteuid getgid getegid getrandom uname sysinfo
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 pipe pipe2 fsync ftruncate
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64 getcwd chdir
    mkdir mkdirat rmdir fchdir unlink unlinkat rename renameat renameat2
"""
CLONE_THREAD = 0x10000
PR_SET_PDEATHSIG, PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS, SECCOMP_MODE_FILTER = 1, 22, 38, 2


class FilterProgram(ctypes.Structure):
    _fields_ = [("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p)]


class Confinement:
    """Made once, in the server, whose working folder holds the workers' own. Raises if the host cannot confine."""

    def __init__(self, throwaway_container: bool, libraries: list[Path]) -> None:
        if sys.platform != "linux":
            raise OSError("confinement needs Linux")
        import py_landlock

        self.libc = ctypes.CDLL(None, use_errno=True)
        program = compile_filter()
        self.filter = FilterProgram(len(program) // 8, program)
        self.try_filter()
        self.baseline = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        scratch = Path.cwd()
        # Another user is of no use if it cannot read Python, as in a private home folder.
        folders = [Path(sysconfig.get_path("stdlib")), *filter(Path.is_dir, libraries)]
        can_drop = os.geteuid() == 0 and all(map(is_open_to_all, [*folders, scratch.parent]))
        self.listable: list[Path] = []  # empty without Landlock
        try:
            paths = [path for path in system_paths() + libraries if os.access(path, os.R_OK)]
            restrict_files(scratch, paths, [Path(sysconfig.get_path("stdlib")), *filter(Path.is_dir, paths)])
            self.listable = [folder for folder in folders if folder.suffix != ".dist-info"]
        except py_landlock.LandlockError:
            if not (throwaway_container and can_drop):
                raise
            for folder in filter(os.path.isdir, WORLD_WRITABLE):
                os.chmod(folder, stat.S_IMODE(os.stat(folder).st_mode) & ~stat.S_IWOTH)
        if can_drop:
            os.setgroups([])
            os.setgid(NOBODY)
            os.setuid(NOBODY)

    def try_filter(self) -> None:
        if not (child := os.fork()):
            try:
                self.load_filter()
                os._exit(0)
            finally:
                os._exit(1)
        if os.waitpid(child, 0)[1]:
            raise OSError("the kernel does not accept a seccomp filter")

    def load_filter(self) -> None:
        self.prctl(PR_SET_NO_NEW_PRIVS, 1)
        self.prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, ctypes.addressof(self.filter))

    def prctl(self, option: int, first: int, second: int = 0) -> None:
        if self.libc.prctl(option, *map(ctypes.c_ulong, (first, second, 0, 0))):
            raise OSError(ctypes.get_errno(), "prctl failed")

    def lock_worker(self, memory_mb: int) -> None:
        if self.listable:  # a second layer can only take away: here, all of the scratch folder but the worker's own
            restrict_files(Path.cwd(), [Path("/")], self.listable)
        for kind, limit in (
            (resource.RLIMIT_AS, self.baseline + memory_mb * 2**20),
            (resource.RLIMIT_FSIZE, SCRATCH_MB * 2**20),
            (resource.RLIMIT_NOFILE, 256),
            (resource.RLIMIT_CORE, 0),
        ):
            hard = resource.getrlimit(kind)[1]
            resource.setrlimit(kind, (limit if hard == resource.RLIM_INFINITY else min(limit, hard),) * 2)
        self.prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        self.load_filter()


def compile_filter() -> bytes:
    from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, Arg, SyscallFilter

    rules = SyscallFilter(ERRNO(errno.EACCES))
    for name in SYSTEM_CALLS.split():
        with contextlib.suppress(OSError, ValueError):  # an older libseccomp knows fewer names
            rules.add_rule(ALLOW, name)
    rules.add_rule(ALLOW, "clone", Arg(0, MASKED_EQ, CLONE_THREAD, CLONE_THREAD))
    rules.add_rule(ERRNO(errno.ENOSYS), "clone3")  # a filter cannot see its flags; libc falls back to clone
    rules.add_rule(ALLOW, "prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))  # to read its own limits
    # For asyncio's loop. Such a pair is connected to itself alone, and cannot send to an address.
    rules.add_rule(ALLOW, "socketpair", Arg(0, EQ, socket.AF_UNIX), Arg(1, MASKED_EQ, 0xF, socket.SOCK_STREAM))
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC):
        rules.add_rule(ALLOW, "fcntl", Arg(1, EQ, command))
    for request in (termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO):
        rules.add_rule(ALLOW, "ioctl", Arg(1, EQ, request))
    # Before Linux 6.2, Landlock lets a file be emptied by opening it for reading.
    for name, flags in (("open", 1), ("openat", 2)):
        for mask, value in ((os.O_TRUNC, 0), (os.O_ACCMODE, os.O_WRONLY), (os.O_ACCMODE, os.O_RDWR)):
            rules.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, mask, value))
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()


def restrict_files(writable: Path, readable: list[Path], listable: list[Path]) -> None:
    from py_landlock import AccessFs, Landlock

    rules = Landlock(strict=False).allow_read_write(writable)
    rules.add_path_rule(writable, access=AccessFs.REFER)  # to move a file to another folder
    rules.add_path_rule(os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE)
    rules.add_path_rule(*readable, access=AccessFs.READ_FILE).add_path_rule(*listable, access=AccessFs.READ_DIR)
    rules.apply()


def system_paths() -> list[Path]:
    """Return the standard library and the system's. It is never all of site-packages: the reference may lie there."""
    stdlib = Path(sysconfig.get_path("stdlib"))
    modules = [path for path in stdlib.iterdir() if path.name not in ("site-packages", "dist-packages")]
    extensions = [Path(entry) for entry in sys.path if entry.endswith("lib-dynload")]
    mapped = Path("/proc/self/maps").read_text().split()
    folders = {Path(word).parent for word in mapped if "/libc.so" in word or "/libc-" in word}
    shared = [file for folder in folders | {Path(sys.base_prefix, "lib")} for file in folder.glob("lib*.so*")]
    return [*modules, *extensions, *shared, Path("/etc/ld.so.cache"), Path("/dev/urandom")]


def is_open_to_all(path: Path) -> bool:
    return all(folder.stat().st_mode & stat.S_IXOTH for folder in (path, *path.parents))
