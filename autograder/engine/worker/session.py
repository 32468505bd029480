"""Runs a submission top to bottom and answers the tests' calls, restarting after any disaster."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass

from autograder.engine.worker.processes import CRASHED, Child, OutOfTime, Server
from spikekit.checks.calls.answering import CallBack
from spikekit.checks.calls.asking import Stopped, read_error
from spikekit.checks.calls.codec import Json
from spikekit.saved.statements import Statement

MALFORMED = (ValueError, TypeError, LookupError)


@dataclass(frozen=True)
class Failure:
    kind: str  # a built-in exception, or "" for a hang or crash
    why: str


class GaveUp(Exception):
    """No run of the submission reaches its end."""


class Session:
    def __init__(self, server: Server, program: list[Statement], files: dict[str, bytes]) -> None:
        self._server, self._limits = server, server.limits
        self._program, self._files = program, files
        self._child: Child | None = None
        self._seconds = 0.0  # used by children that are gone
        self._fatal: dict[int, Failure] = {}
        self._slow: set[str] = set()
        self.raised: dict[str, set[str]] = defaultdict(set)  # exception types, by blank
        self.doubts: list[str] = []  # reasons for a person to look

    def start(self) -> dict[int, Failure]:
        """Run the program, and return what was passed over, by position."""
        while True:
            self._child = Child(self._server, self._files)
            failures = self._run(self._child)
            if failures is not None:
                return dict(sorted((failures | self._fatal).items()))
            self.close()
            if len(self._fatal) > 2 * self._limits.restarts or self._is_out_of_time():
                raise GaveUp(f"{len(self._fatal)} statements hung or crashed, so none was graded")
            if len(self._fatal) == self._limits.restarts + 1:
                self.doubts.append(
                    f"{len(self._fatal)} statements hung or crashed, so only definitions were run"
                )

    def answer(self, name: str, request: list[Json], call_back: CallBack) -> Json:
        if self._is_out_of_time():
            overall = f"the submission used all of its {self._limits.total_seconds:g} s"
            self.doubts.append(overall)
            raise Stopped(f"was not run: {overall}")
        if not self._child:
            # What this run passes over is not reported: hidden inputs may have been seen by now.
            self.start()
        assert self._child
        limits = self._limits
        self._child.begin_step(limits.retry_seconds if name in self._slow else limits.step_seconds)
        try:
            reply = self._converse(self._child, (name, request), call_back)
        except Stopped as stopped:
            if isinstance(stopped, OutOfTime):
                self._slow.add(name)
            self.close()
            raise
        with suppress(*MALFORMED):
            self.raised[name].add(read_error(reply["error"]).kind)
        return reply

    def close(self) -> None:
        if child := self._child:
            self._child = None
            self._seconds += child.seconds
            child.close()

    def _is_out_of_time(self) -> bool:
        running = self._child.seconds if self._child else 0
        return self._seconds + running > self._limits.total_seconds

    def _run(self, child: Child) -> dict[int, Failure] | None:
        """The statements that raised, or None if one hung or crashed."""
        only_definitions = len(self._fatal) > self._limits.restarts
        chosen = {
            index: (statement.code, statement.text, statement.line)
            for index, statement in enumerate(self._program)
            if statement.code and index not in self._fatal
            if not only_definitions or statement.is_definition
        }
        child.send(list(chosen.values()))
        failures = {}
        for index in chosen:
            child.begin_step(self._limits.step_seconds)
            try:
                if failure := _failure(child.receive()):
                    failures[index] = failure
            except Stopped as stopped:
                self._fatal[index] = Failure("", f"it {stopped}")
                return None
            if self._is_out_of_time():
                raise GaveUp(f"running the file takes more than {self._limits.total_seconds:g} s")
        return failures

    def _converse(self, child: Child, order: Json, call_back: CallBack) -> Json:
        for _ in range(self._limits.callbacks):
            child.send(order)
            match child.receive():
                case {"callback": int(position), "arguments": arguments}:
                    order = call_back(position, arguments)
                case reply:
                    return reply
        raise Stopped(f"called the function it was given {self._limits.callbacks} times")


def _failure(reply: Json) -> Failure | None:
    if reply is None:
        return None
    try:
        error = read_error(reply)
    except MALFORMED:
        raise Stopped(CRASHED) from None
    if error.kind == "MemoryError":  # what it has already taken would starve the rest
        raise Stopped("ran out of memory")
    return Failure(error.kind, error.summary)
