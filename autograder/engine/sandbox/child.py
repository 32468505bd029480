"""The process that runs one submission. It takes orders by marshal and replies only in JSON."""

import json
import marshal
import os
import random
import sys
from typing import Any

import numpy as np

from spikekit.checks.calls.answering import answer, describe
from spikekit.checks.calls.codec import Json
from spikekit.saved.shell import new_namespace
from spikekit.saved.statements import execute

# Bound now, so that a student who replaces json.dumps for their own ends loses nothing.
_to_json, _from_marshal = json.JSONEncoder().encode, marshal.loads


def serve(channel: int, scratch: str) -> None:
    orders, replies = os.fdopen(channel, "rb"), os.fdopen(channel, "wb")

    def receive() -> Any:
        return _from_marshal(orders.read(int.from_bytes(orders.read(4))))

    def send(message: Json) -> None:
        replies.write(_to_json(message).encode() + b"\n")
        replies.flush()

    def call_back(position: int, arguments: Json) -> Json:
        send({"callback": position, "arguments": arguments})
        return receive()

    namespace = _settle_in(scratch)
    send("ready")
    for code, text, line in receive():
        try:
            execute(code, text, line, namespace)
        except BaseException as error:
            send(describe(error, namespace))
        else:
            send(None)
    while True:
        name, request = receive()
        send(answer(namespace, name, request, call_back))


def _settle_in(scratch: str) -> dict[str, Any]:
    os.chdir(scratch)
    os.environ["HOME"] = os.environ["TMPDIR"] = scratch
    sys.path.insert(0, scratch)
    sys.argv = [""]
    # Code that forgets its seed still earns the same score every time.
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002
    vars(np.random.bit_generator)["randbits"] = random.Random(0).getrandbits
    return new_namespace()
