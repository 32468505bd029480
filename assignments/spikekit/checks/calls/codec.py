"""Turns values into JSON data and back. Only plain data survives the trip; nothing is pickled."""

import base64
import binascii
import math
import numbers
import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np

Json = Any
MAX_ELEMENTS = 10_000_000
SHORT_INTEGERS = range(-(2**63), 2**63)  # others go as hex: Python refuses very long decimals
PLAIN_KINDS = "biufcU"
PLAIN_TYPE = re.compile(rf"[<>|][{PLAIN_KINDS}]\d+")


@dataclass(frozen=True)
class Opaque:
    """Stands for an object that is not data, such as a function or a set."""

    type_name: str


class Table:
    """Stands for a pandas DataFrame, which the tests' side never has to import."""

    def __init__(self, columns: dict[Any, Any], rows: list[Any] | None) -> None:
        self.columns = columns
        self.rows = rows  # their labels, unless they are just numbered from 0

    def __repr__(self) -> str:
        return f"<table with the columns {[*self.columns]}>"

    def __array__(self, dtype: Any = None, copy: Any = None) -> np.ndarray:
        return np.array([*self.columns.values()], dtype).T


def encode(value: Any) -> Json:
    kind = type(value)
    if value is None or kind in (bool, float, str) or (kind is int and value in SHORT_INTEGERS):
        return value
    if isinstance(value, np.ndarray):
        return _encode_array(value)
    if kind is list and len(value) > 4 and _are_rows(value):
        return {"rows": _encode_array(np.array(value))}
    if isinstance(value, list | range):
        return _encode_list(list(value))
    if isinstance(value, tuple):
        return {"tuple": _encode_list(list(value))}
    if isinstance(value, dict):
        return {"dict": [[encode(key), encode(item)] for key, item in value.items()]}
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, np.bool_):
        return bool(value)
    if isinstance(value, numbers.Integral):
        return int(value) if int(value) in SHORT_INTEGERS else {"int": hex(int(value))}
    if isinstance(value, numbers.Real | Decimal):
        is_whole = not isinstance(value, float | np.floating) and value == math.floor(value)
        return encode(math.floor(value)) if is_whole else float(value)
    if isinstance(value, numbers.Complex):
        return {"complex": [float(value.real), float(value.imag)]}
    if kind is Table:
        return {"table": [encode(value.columns), encode(value.rows)]}
    if kind.__name__ == "DataFrame" and hasattr(value, "iloc") and value.columns.is_unique:
        rows = list(value.index)
        columns = {name: np.asarray(column) for name, column in value.items()}
        return encode(Table(columns, None if rows == [*range(len(rows))] else rows))
    if hasattr(kind, "__array__"):
        return _encode_array(value)
    return {"opaque": value.type_name if isinstance(value, Opaque) else kind.__name__}


def _are_rows(items: list[Any]) -> bool:
    first = items[0]
    if not (type(first) is np.ndarray and first.ndim and first.dtype.kind in "biuf"):
        return False
    return all(
        type(r) is np.ndarray and (r.shape, r.dtype) == (first.shape, first.dtype) for r in items
    )


def _encode_list(items: list[Any]) -> Json:
    # A simulator may return many thousands of numbers, too many to visit one by one.
    kinds = set(map(type, items))
    if kinds == {int} and min(items) in SHORT_INTEGERS and max(items) in SHORT_INTEGERS:
        return items
    if kinds in ({float}, {np.float64}, {np.int64}):
        return np.array(items).tolist()
    return [encode(item) for item in items]


def _encode_array(value: Any) -> Json:
    if np.ma.is_masked(value):
        value = value.astype(float).filled(np.nan)
    array = np.asarray(value)
    if array.dtype.kind == "O":
        return encode(array.tolist())
    if array.dtype.kind not in PLAIN_KINDS:
        return {"opaque": f"array of {array.dtype}"}
    return {"array": [array.dtype.str, [*array.shape], base64.b64encode(array.tobytes()).decode()]}


def decode(data: Json) -> Any:
    """The value that `data` encodes. Raises ValueError for anything `encode` cannot write."""
    try:
        return _decode(data)
    except (TypeError, OverflowError, RecursionError) as error:
        raise ValueError(f"not an encoded value: {error}") from None


def _decode(data: Json) -> Any:
    if type(data) is list:
        return data if set(map(type, data)) <= {int, float} else [*map(_decode, data)]
    if type(data) is not dict:
        return data
    [tagged] = data.items()
    match tagged:
        case "array", [str(dtype), list(shape), str(content)]:
            return _decode_array(dtype, shape, content)
        case "tuple", list(items):
            return tuple(map(_decode, items))
        case "dict", list(pairs):
            return {_decode(key): _decode(item) for key, item in pairs}
        case "int", str(digits):
            return int(digits, 16)
        case "rows", {"array": _} as table:
            return list(_decode(table))
        case "table", [{"dict": _} as columns, list() | None as rows]:
            return Table(_decode(columns), _decode(rows))
        case "complex", [float(real), float(imaginary)]:
            return complex(real, imaginary)
        case "opaque", str(type_name):
            return Opaque(type_name)
    raise ValueError("not an encoded value")


def _decode_array(dtype: str, shape: list[int], content: str) -> np.ndarray:
    if not PLAIN_TYPE.fullmatch(dtype):
        raise ValueError("not a plain data type")
    # An empty array can claim any shape, and walking it would exhaust memory.
    if math.prod(filter(None, shape[:65])) > MAX_ELEMENTS:
        raise ValueError("the array is too large")
    return np.frombuffer(binascii.a2b_base64(content), dtype).reshape(shape).copy()
