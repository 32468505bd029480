"""The student's side of a call: runs their function and describes what happened, as JSON data."""

import dis
import functools
import linecache
import traceback
import types
from collections.abc import Callable
from typing import Any

import numpy as np

from spikekit.checks.calls.codec import Json, decode, encode

CallBack = Callable[[int, Json], Json]
Namespace = dict[str, Any]
LOAD_GLOBAL = dis.opmap["LOAD_GLOBAL"]


def answer(namespace: Namespace, name: str, request: list[Json], call_back: CallBack) -> Json:
    """Call `namespace[name]` with the arguments in `request`."""
    function = namespace.get(name)
    if not callable(function):
        return {"missing": True}
    arguments = [_argument(data, position, call_back) for position, data in enumerate(request)]
    originals = {i: arg.copy() for i, arg in enumerate(arguments) if isinstance(arg, np.ndarray)}
    reply: dict[str, Json] = {"uses": sorted(_functions_used(function, namespace, set()))}
    try:
        reply["value"] = encode(function(*arguments))
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # sys.exit() is an error like any other here
        reply["error"] = describe(error, namespace)
    reply["changed"] = [i for i, before in originals.items() if _changed(before, arguments[i])]
    reply["generators"] = [
        encode_generator(arg) for arg in arguments if isinstance(arg, np.random.Generator)
    ]
    return reply


def describe(error: BaseException, namespace: Namespace) -> dict[str, str]:
    """The nearest built-in type of an exception, its message, and the student's own line."""
    kind = next(base for base in type(error).__mro__ if base.__module__ == "builtins")
    summary = traceback.format_exception_only(error)[-1].strip()
    found = {"kind": kind.__name__, "summary": summary[:500], "line": "", "function": ""}
    for frame, number in traceback.walk_tb(error.__traceback__):
        if frame.f_globals is namespace:
            found["line"] = linecache.getline(frame.f_code.co_filename, number).strip()[:200]
            found["function"] = frame.f_code.co_name
    return found


def encode_generator(rng: np.random.Generator) -> Json:
    seeds: Any = rng.bit_generator.seed_seq
    return encode((rng.bit_generator.state, seeds.entropy, seeds.n_children_spawned))


def _argument(data: Json, position: int, call_back: CallBack) -> Any:
    match data:
        case {"generator": encoded}:
            state, entropy, spawned = decode(encoded)
            rng = np.random.default_rng(np.random.SeedSequence(entropy, n_children_spawned=spawned))
            rng.bit_generator.state = state
            return rng
        case {"callback": _}:
            return lambda *args, **kwargs: _returned(call_back(position, encode((args, kwargs))))
    return decode(data)


def _returned(response: Json) -> Any:
    if "refused" in response:
        raise ValueError(response["refused"])
    return decode(response["value"])


def _changed(before: np.ndarray, after: np.ndarray) -> bool:
    if before.shape != after.shape:
        return True
    if before.tobytes() == after.tobytes():
        return False
    # Normalising an already normal array in place moves only its last digits.
    return before.dtype.kind != "f" or not np.allclose(before, after, rtol=1e-12, atol=0)


def _functions_used(function: Any, namespace: Namespace, found: set[str]) -> set[str]:
    if isinstance(function, types.FunctionType):
        for name in globals_read(function.__code__):
            other = namespace.get(name)
            if name not in found and getattr(other, "__globals__", None) is namespace:
                found.add(name)
                _functions_used(other, namespace, found)
    return found


@functools.lru_cache(256)
def globals_read(code: types.CodeType) -> frozenset[str]:
    """The global names that a function mentions. Far quicker than `dis.get_instructions`."""
    names, argument = set(), 0
    for operation, low in zip(code.co_code[::2], code.co_code[1::2], strict=True):
        argument |= low
        if operation == LOAD_GLOBAL:
            names.add(code.co_names[argument >> 1])
        argument = argument << 8 if operation == dis.EXTENDED_ARG else 0
    inner = (constant for constant in code.co_consts if isinstance(constant, types.CodeType))
    return frozenset(names.union(*map(globals_read, inner)))
