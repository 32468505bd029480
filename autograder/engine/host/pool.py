"""Grades many submissions at once, with the engine that the autograder itself carries."""

import itertools
import marshal
import os
import signal
import sys
import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from autograder.engine.host.package import Autograder
from autograder.engine.host.self_check import SelfCheck
from autograder.engine.launch import start_module
from autograder.engine.protocol import Limits, Mode, Result, Settings
from autograder.errors import UserError

K = TypeVar("K")
WAYS_ON = (
    "Grade on Gradescope or on Linux 5.13 or newer with libseccomp, or pass --no-sandbox to let "
    "student code read and change whatever you can."
)


class CannotConfine(UserError):
    pass


def grade_all(
    autograder: Autograder,
    submissions: Iterable[tuple[K, dict[str, bytes]]],
    *,
    jobs: int,
    sandbox: bool,
    private: Sequence[Path],
    limits: Limits = Limits(),  # noqa: B008
) -> Iterator[tuple[K, Result]]:
    """Results as they finish. Student code can never read the `private` paths."""
    if not hasattr(os, "fork"):
        raise UserError("Grading needs Linux or macOS: on Windows, use WSL 2 or Gradescope.")
    from autograder.engine.sandbox.confinement import among_libraries

    mode = _confined_mode(autograder) if sandbox else "none"
    queue = iter(submissions)
    if not (first := list(itertools.islice(queue, jobs))):
        return
    with tempfile.TemporaryDirectory(prefix="spikecourse-") as folder:
        with zipfile.ZipFile(autograder.path) as archive:
            archive.extractall(source := f"{folder}/source")
        hidden = among_libraries([*private, autograder.path])
        workers = [
            _Worker(Settings(mode, limits, source, tempfile.mkdtemp(dir=folder), hidden), core)
            for core in _cores_for(len(first))
        ]
        try:
            if sandbox:
                _prove_sandbox(workers, Path(source, "tests"))
            for worker, submission in zip(workers, first, strict=True):
                worker.assign(*submission)
            del first
            while busy := {worker.connection: worker for worker in workers if worker.is_busy}:
                for connection in wait(list(busy)):
                    worker = busy[connection]  # type: ignore[index]
                    key, result = worker.collect()
                    if following := next(queue, None):
                        worker.assign(*following)
                    yield key, msgspec.structs.replace(result, confined=sandbox)
        finally:
            for worker in workers:
                worker.stop()


def _cores_for(workers: int) -> Sequence[int | None]:
    """A worker and its child take turns, which is quicker on one core than across two."""
    cores = sorted(os.sched_getaffinity(0)) if sys.platform == "linux" else []
    return cores if len(cores) == workers else [None] * workers


def _confined_mode(autograder: Autograder) -> Mode:
    from autograder.engine.sandbox.confinement import system_mode

    mode, lack = system_mode()
    if mode == "seatbelt" and autograder.protocol == 1:
        lack = "this autograder.zip is from a release that could confine it only on Linux"
    if lack:
        raise CannotConfine(f"This machine cannot confine student code, because {lack}. {WAYS_ON}")
    return mode


def _prove_sandbox(workers: list["_Worker"], tests: Path) -> None:
    with SelfCheck(tests) as check:
        for worker in workers:
            worker.assign(None, check.files)
        for worker in workers:
            if fault := check.fault(worker.collect()[1]):
                raise CannotConfine(
                    f"Nothing was graded, because the sandbox failed its check: {fault}.\n{WAYS_ON}"
                )


class _Worker:
    def __init__(self, settings: Settings, core: int | None) -> None:
        self._settings, self._core = settings, core
        self.is_busy = False
        self._start()

    def assign(self, key: Any, files: dict[str, bytes]) -> None:
        self._key, self.is_busy = key, True
        with suppress(ConnectionError):  # `collect` reports it
            self.connection.send_bytes(marshal.dumps(dict(files)))

    def collect(self) -> tuple[Any, Result]:
        self.is_busy = False
        try:
            return self._key, msgspec.json.decode(self.connection.recv_bytes(), type=Result)
        except (EOFError, OSError):
            self.stop()
            self._start()
            return self._key, Result("grader fault", "the grading process stopped unexpectedly")

    def stop(self) -> None:
        self.connection.close()
        with suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)  # with its server and any child
        self._process.wait()

    def _start(self) -> None:
        channel, self._process = start_module(
            "autograder.engine.worker", self._settings, start_new_session=True
        )
        self.connection = Connection(channel.detach())
        if sys.platform == "linux" and self._core is not None:
            os.sched_setaffinity(self._process.pid, [self._core])
