"""Confines the warm server once, and each of its children further."""

import os
import resource
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from autograder.engine.protocol import Settings
from autograder.engine.sandbox import readable

NOBODY = 65534


def missing_support() -> str:
    """What this machine lacks for the "landlock" mode, or ""."""
    if sys.platform != "linux":
        return "it is not Linux"
    from py_landlock import LandlockError, get_abi_version

    try:
        get_abi_version()
    except LandlockError:
        return "its kernel has no Landlock, or has it turned off"
    try:
        import pyseccomp  # noqa: F401
    except (ImportError, RuntimeError, OSError):
        return "libseccomp is not installed"
    return ""


class Confinement:
    def __init__(self, settings: Settings) -> None:
        """Confine this process's files, and prepare the rest for its children."""
        self._settings = settings
        if settings.mode != "none":
            from autograder.engine.sandbox.syscalls import student_filter

            self._syscalls = student_filter()
        self._memory_in_use = psutil.Process().memory_info().vms
        if settings.mode == "landlock":
            _restrict_files(settings)

    def enter(self) -> None:
        """Confine this process, a child of the server, for good."""
        mode, limits = self._settings.mode, self._settings.limits
        for kind, most in {
            resource.RLIMIT_AS: self._memory_in_use + limits.memory,
            resource.RLIMIT_CORE: 0,
            resource.RLIMIT_CPU: round(2 * limits.total_seconds + 1),  # should the grader die
            resource.RLIMIT_FSIZE: limits.file_size,
            resource.RLIMIT_NOFILE: limits.open_files,
        }.items():
            with suppress(ValueError):  # the limit is already lower
                resource.setrlimit(kind, (most, most))
        if mode == "user":
            os.chown(self._settings.scratch, NOBODY, NOBODY)
            os.setgroups([])
            os.setgid(NOBODY)
            os.setuid(NOBODY)
        if mode != "none":
            self._syscalls.load()


def _restrict_files(settings: Settings) -> None:
    from py_landlock import AccessFs, Landlock

    roots = readable.library_roots()
    read = readable.without_secrets(roots, [Path(path) for path in settings.private])
    rules = Landlock(strict=False)  # what an older kernel lacks, the system call filter covers
    rules.add_path_rule(*read, access=AccessFs.READ_FILE)
    rules.add_path_rule(*(path for path in roots if path.is_dir()), access=AccessFs.READ_DIR)
    rules.add_path_rule(os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE)
    rules.allow_read_write(settings.scratch).apply()
