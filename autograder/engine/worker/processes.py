"""The grader's handles on the warm server and on a child, which it watches against the limits."""

import json
import marshal
import os
import socket
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import psutil

from autograder.engine.launch import start_module
from autograder.engine.protocol import Settings
from autograder.engine.worker import scratch
from spikekit.checks.calls.asking import Stopped
from spikekit.checks.calls.codec import Json

T = TypeVar("T")
POLL_SECONDS = 0.05
CRASHED = "crashed, ran out of memory or ended the program"


class OutOfTime(Stopped):
    pass


class Server:
    def __init__(self, settings: Settings) -> None:
        self.scratch, self.limits = Path(settings.scratch), settings.limits
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        self._control, self._process = start_module(
            "autograder.engine.sandbox.server", settings, stderr=self._errors
        )

    def fork(self, channel: socket.socket) -> int:
        with suppress(ConnectionError):
            socket.send_fds(self._control, [b"."], [channel.fileno()])
            if pid := self._control.recv(4, socket.MSG_WAITALL):
                return int.from_bytes(pid)
        self._errors.seek(0)
        last_words = self._errors.read().decode(errors="replace").strip().rpartition("\n")[2]
        raise RuntimeError(f"the warm server stopped. {last_words}")

    def kill_child(self) -> None:
        self._control.sendall(b".")
        if not self._control.recv(1):
            raise RuntimeError("the warm server stopped")

    def close(self) -> None:
        self._control.close()
        self._process.kill()
        self._process.wait()
        self._errors.close()


class Child:
    """One run of a submission. Any method may raise Stopped, after which it must be closed."""

    def __init__(self, server: Server, files: dict[str, bytes]) -> None:
        self._server, self._limits = server, server.limits
        scratch.reset(server.scratch, files, self._limits)
        self._channel, theirs = socket.socketpair()
        with theirs:
            self._process = psutil.Process(server.fork(theirs))
        self._channel.settimeout(POLL_SECONDS)
        self._pending = bytearray()
        self._looked_at, self._cpu = time.monotonic(), 0.0
        self._grader = os.getppid()
        self.seconds = 0.0  # in all
        self.begin_step(self._limits.wall_seconds)
        try:
            self.receive()
        except Stopped:  # no student code has run yet
            self.close()
            raise RuntimeError("a process could not be confined") from None

    def begin_step(self, seconds: float) -> None:
        self._allowed, self._deadline = seconds, self.seconds + seconds
        self._wall_left, self._bytes_left = self._limits.wall_seconds, self._limits.reply

    def send(self, message: Any) -> None:
        self._enforce_deadline()  # a call that keeps calling back never leaves us waiting
        data = marshal.dumps(message)
        rest = memoryview(len(data).to_bytes(4) + data)
        while rest:
            rest = rest[self._watching(self._channel.send, rest) :]

    def receive(self) -> Json:
        searched = 0
        while (end := self._pending.find(b"\n", searched)) < 0:
            searched = len(self._pending)
            if not (data := self._watching(self._channel.recv, 1 << 16)):
                raise Stopped(CRASHED)
            self._pending += data
            self._bytes_left -= len(data)
            if self._bytes_left < 0:
                raise Stopped(f"sent back more than {self._limits.reply >> 20} MB")
        line = self._pending[:end]
        del self._pending[: end + 1]
        try:
            return json.loads(line.decode())
        except (ValueError, RecursionError):
            raise Stopped(CRASHED) from None

    def close(self) -> None:
        self._channel.close()
        self._server.kill_child()
        scratch.empty(self._server.scratch)

    def _watching(self, operation: Callable[[Any], T], argument: Any) -> T:
        while True:
            try:
                result = operation(argument)
            except TimeoutError:
                self._inspect(waited=POLL_SECONDS)
                self._enforce_deadline()
            except ConnectionError:
                raise Stopped(CRASHED) from None
            else:
                # No deadline here: if we fell behind, this time may belong to later statements.
                if time.monotonic() - self._looked_at >= POLL_SECONDS:
                    self._inspect(waited=0)
                return result

    def _enforce_deadline(self) -> None:
        if self.seconds > self._deadline:
            raise OutOfTime(f"ran past the time limit of {self._allowed:g} s")

    def _inspect(self, waited: float) -> None:
        if os.getppid() != self._grader:
            raise SystemExit  # nobody is waiting for the result
        try:
            with self._process.oneshot():
                cpu, threads = sum(self._process.cpu_times()[:2]), self._process.num_threads()
                is_asleep = self._process.status() == psutil.STATUS_SLEEPING
        except psutil.NoSuchProcess:
            raise Stopped(CRASHED) from None
        # Waiting for a core is neither work nor sleep, so a busy machine costs nothing.
        self.seconds += max(cpu - self._cpu, waited if is_asleep else 0)
        self._cpu, self._wall_left = cpu, self._wall_left - waited
        if threads > self._limits.threads:
            raise Stopped(f"started more than {self._limits.threads} threads")
        if scratch.is_overfull(self._server.scratch, self._limits):
            raise Stopped(f"wrote more than {self._limits.disk >> 20} MB, or too many files")
        if self._wall_left < 0:
            raise RuntimeError("the machine is too busy to run the submission; grade it again")
        self._looked_at = time.monotonic()
