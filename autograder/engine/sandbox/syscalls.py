"""The system calls that student code may make. Any other fails with "Operation not permitted".

Left out on purpose: new processes and programs, sockets, signals to others, tracing, links,
changes of owner, mode, limit or priority, and every kind of shared memory and message queue.
"""

import ctypes
import errno
import fcntl
import os
import tempfile
import termios
from collections.abc import Callable
from typing import Any

import pyseccomp as seccomp

ALLOWED = """
    read write readv writev pread64 pwrite64 lseek close dup dup2 dup3 pipe pipe2 fsync fdatasync
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 ftruncate
    umask poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait
    brk mmap munmap mremap mprotect futex sched_yield sched_getaffinity set_robust_list rseq
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall alarm setitimer getitimer
    clock_gettime clock_getres gettimeofday time times getrusage nanosleep clock_nanosleep pause
    getpid getppid gettid getuid geteuid getgid getegid uname sysinfo getrandom getrlimit
    exit exit_group
"""
PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS, SECCOMP_MODE_FILTER = 22, 38, 2
CLONE_THREAD = 0x10000
LAST_HARMLESS_ADVICE = 15  # MADV_NOHUGEPAGE; later kinds reach other processes or the hardware
INT = 0xFFFFFFFF  # the kernel ignores the upper half of an int argument


class _Program(ctypes.Structure):
    _fields_ = [("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p)]


def prepare_filter() -> Callable[[], None]:
    """What a child calls to load the filter. libseccomp would compile it anew for each one."""
    with tempfile.TemporaryFile() as file:
        _rules().export_bpf(file)
        file.seek(0)
        instructions = file.read()
    program, prctl = _Program(len(instructions) // 8, instructions), ctypes.CDLL(None).prctl
    prctl.argtypes = [ctypes.c_int, ctypes.c_ulong, ctypes.c_void_p, ctypes.c_ulong, ctypes.c_ulong]

    def load() -> None:
        if prctl(PR_SET_NO_NEW_PRIVS, 1, None, 0, 0) or prctl(
            PR_SET_SECCOMP, SECCOMP_MODE_FILTER, ctypes.byref(program), 0, 0
        ):
            raise OSError("the kernel refused the system call filter")

    return load


def _rules() -> Any:
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, *conditions: Any) -> None:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:  # ARM lacks the oldest
            rules.add_rule(seccomp.ALLOW, name, *conditions)

    def masked(position: int, mask: int, value: int) -> Any:
        return seccomp.Arg(position, seccomp.MASKED_EQ, mask, value)

    for name in ALLOWED.split():
        allow(name)
    # Landlock before Linux 6.2 lets a read-only open truncate a file.
    allow("openat", masked(2, os.O_TRUNC, 0))
    for mode in (os.O_WRONLY, os.O_RDWR):
        allow("openat", masked(2, os.O_TRUNC | os.O_ACCMODE, os.O_TRUNC | mode))
    for command in ("F_GETFD", "F_SETFD", "F_GETFL", "F_SETFL", "F_DUPFD", "F_DUPFD_CLOEXEC"):
        allow("fcntl", masked(1, INT, getattr(fcntl, command)))
    for request in (termios.TCGETS, termios.FIOCLEX, termios.FIONCLEX):
        allow("ioctl", masked(1, INT, request))
    allow("madvise", seccomp.Arg(2, seccomp.LE, LAST_HARMLESS_ADVICE))
    allow("prlimit64", seccomp.Arg(0, seccomp.EQ, 0), seccomp.Arg(2, seccomp.EQ, 0))  # read only
    allow("clone", masked(0, CLONE_THREAD, CLONE_THREAD))
    # A filter cannot see clone3's flags; this answer makes the C library use clone.
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    return rules
