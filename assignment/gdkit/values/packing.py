"""Turns whatever an answer returns into plain data that can leave its process, and that back into real values."""

import datetime
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from numbers import Complex, Integral, Real
from typing import Any

import numpy as np
import pandas as pd

MAX_ITEMS, MAX_NUMBERS, MAX_CHARACTERS, MAX_DEPTH = 5_000, 250_000, 100_000, 16
TOO_LARGE = f"which is over the limit of {MAX_NUMBERS:,} values"
EXACT_AS_A_FLOAT = 2**52
Labelled = pd.Series | pd.DataFrame


class Endless(Exception):
    """An iterable went on far longer than any right answer does."""


@dataclass(eq=False, repr=False)
class Other:
    """Stands for a value that cannot be compared, and equals nothing."""

    description: str

    def __repr__(self) -> str:
        return self.description

    @property
    def is_too_large(self) -> bool:
        return self.description.endswith(TOO_LARGE)


def collect(result: Any) -> Any:
    """Run a generator or any other iterable to its end."""
    is_iterable = isinstance(result, Iterable) or hasattr(type(result), "__getitem__")
    if isinstance(result, str | dict | pd.DataFrame) or not is_iterable:
        return result
    items = list(islice(result, MAX_ITEMS + 1))
    if len(items) > MAX_ITEMS:
        raise Endless(f"it was still yielding after {MAX_ITEMS:,} items")
    return items


class Packer:
    """Gives numbers, text, booleans, None and lists. Anything else is tagged: a dict from its kind to its parts."""

    def __init__(self) -> None:
        self.has_tagged = False
        self.inside: list[int] = []  # the ids of the collections around the value in hand

    def tagged(self, kind: str, *parts: Any) -> dict[str, Any]:
        self.has_tagged = True
        return {kind: list(parts)}

    def pack(self, value: Any) -> Any:
        if type(value) is float or (type(value) is int and abs(value) < 2**63):
            return value
        if isinstance(value, np.ndarray) and value.size <= MAX_NUMBERS and value.dtype.char in "dl":
            return value.tolist()
        if isinstance(value, float | str | np.generic) or not isinstance(value, Iterable):
            return self.pack_single(value)
        if id(value) in self.inside or len(self.inside) >= MAX_DEPTH:
            return self.tagged("other", f"a {type(value).__name__} that holds itself, or is nested too deeply")
        self.inside.append(id(value))
        packed = self.pack_collection(value)
        self.inside.pop()
        return packed

    def pack_collection(self, value: Any) -> Any:
        def each(items: Iterable[Any]) -> list[Any]:
            return list(map(self.pack, items))

        if isinstance(value, list | tuple) and len(value) <= MAX_NUMBERS:
            return each(value)
        if isinstance(value, np.ndarray | pd.Series | pd.DataFrame | pd.Index) and value.size > MAX_NUMBERS:
            what = f"a {type(value).__name__} of shape {value.shape}"
            return self.tagged("other", f"{what}, {TOO_LARGE}")
        if isinstance(value, np.ndarray):
            exact = dict(f=float, M="datetime64[us]", m="timedelta64[us]").get(value.dtype.kind, value.dtype)
            return self.pack(value.astype(exact).tolist())  # type: ignore[call-overload]
        if isinstance(value, pd.DataFrame):
            if all(kind in (np.float64, np.int64) for kind in value.dtypes.array):  # much quicker than by column
                columns = value.to_numpy(object).T.tolist()
            else:
                columns = each(entries_of(column) for _, column in value.items())
            return self.tagged("table", self.pack(value.columns), self.pack(value.index), columns)
        if isinstance(value, pd.Series):
            return self.tagged("series", self.pack(value.index), self.pack(entries_of(value)))
        if isinstance(value, pd.Index | pd.api.extensions.ExtensionArray):
            return self.pack(entries_of(value))
        if not isinstance(value, Mapping | Set | Sequence) or len(value) > MAX_NUMBERS:
            return self.pack_single(value)
        if isinstance(value, Mapping):
            return self.tagged("dict", each(value.keys()), each(value.values()))
        return self.tagged("set", *sorted(each(value), key=repr)) if isinstance(value, Set) else each(value)

    def pack_single(self, value: Any) -> Any:
        if isinstance(value, float):
            return float(value)
        if value is None or isinstance(value, bool | np.bool_):
            return None if value is None else bool(value)
        if value is pd.NA or value is pd.NaT:
            return float("nan")
        if isinstance(value, datetime.timedelta | np.timedelta64):
            return self.tagged("duration", pd.Timedelta(value).total_seconds())
        if isinstance(value, Integral):
            return int(value) if abs(int(value)) < 2**63 else self.tagged("integer", hex(int(value)))
        if isinstance(value, Real | Decimal):
            return float(value)
        if isinstance(value, Complex):
            return self.tagged("complex", float(value.real), float(value.imag))
        if isinstance(value, datetime.date | np.datetime64):
            return self.tagged("time", pd.Timestamp(value).isoformat())
        if isinstance(value, pd.Interval):
            return self.tagged("interval", self.pack(value.left), self.pack(value.right), value.closed)
        if isinstance(value, pd.Period):
            return self.tagged("period", value.ordinal, value.freqstr)
        if isinstance(value, str) and len(value) <= MAX_CHARACTERS:
            return str(value).encode(errors="replace").decode()
        return self.tagged("other", f"a value of type {type(value).__name__}")


def entries_of(value: Any) -> np.ndarray:
    """Return a column as an array. Where NumPy lacks its type, each entry stays what it is."""
    return value.to_numpy() if isinstance(value.dtype, np.dtype) else np.asarray(value.astype(object))


def unpacked(data: Any, with_labels: bool = True) -> Any:
    """Without labels, a Series or a DataFrame is its values."""
    try:
        return real(data, with_labels)
    except (TypeError, ValueError, LookupError, OverflowError, RecursionError):  # a worker may send anything
        return Other("a value that cannot be read")


def real(data: Any, with_labels: bool) -> Any:
    if isinstance(data, list):
        return [real(item, with_labels) if isinstance(item, list | dict) else item for item in data]
    if not isinstance(data, dict):
        return data
    [(kind, parts)] = data.items()
    match kind, real(parts, with_labels):
        case "table", [columns, index, values] if with_labels and {type(x) for each in values for x in each} == {float}:
            return pd.DataFrame(np.array(values).T, labels(index), labels(columns))
        case "table", [columns, index, values] if with_labels:
            table = pd.DataFrame(dict(enumerate(values)), index=labels(index))
            table.columns = labels(columns)
            return table
        case "table", [_, _, values]:
            return list(map(list, zip(*values)))
        case "series", [index, values]:
            return pd.Series(values, labels(index), dtype=None if values else float) if with_labels else values
        case "dict", [keys, values]:
            return dict(zip(map(as_key, keys), values))
        case "set", items:
            return set(map(as_key, items))
        case "integer", [digits]:
            return int(digits, 16)
        case "duration", [seconds]:
            return pd.Timedelta(seconds=seconds)
        case "time", [text]:
            return pd.Timestamp(text)
        case "complex", [real_part, imaginary_part]:
            return complex(real_part, imaginary_part)
        case "interval", [left, right, closed]:
            return pd.Interval(left, right, closed)
        case "period", [ordinal, frequency]:
            return pd.Period(ordinal=ordinal, freq=frequency)
    return Other(str(parts[0])[:200])


def as_key(value: Any) -> Any:
    return tuple(map(as_key, value)) if isinstance(value, list) else value


def labels(values: list[Any]) -> pd.Index:
    """An index of one level is the same, whether or not pandas made it a MultiIndex."""
    return pd.Index([as_key(each[0] if isinstance(each, list) and len(each) == 1 else each) for each in values])


def as_a_judge_gets_it(value: Any) -> Any:
    return unpacked(Packer().pack(value))


def parts_of(value: Any) -> Iterator[Any]:
    """Every number, text and so on inside it. A Series or a DataFrame comes before its own."""
    if isinstance(value, Labelled):
        yield value
        value = value.astype(object).to_numpy()
    if isinstance(value, np.ndarray | np.generic):
        yield from parts_of(value.tolist())
    elif isinstance(value, dict | list | tuple | set):
        for item in value.values() if isinstance(value, dict) else value:
            yield from parts_of(item)
    else:
        yield value


def as_array(value: Any, or_complex: bool = False) -> np.ndarray | None:
    """As floats, unless it is ragged or holds anything but numbers."""
    try:
        array = np.array(value)
    except ValueError:
        return None
    if or_complex and array.dtype.kind == "c":
        return array
    return array.astype(float, copy=False) if array.dtype.kind in "fi" else None


def as_expected(value: Any) -> Any:
    """One array if it is all floats or all integers, so that NumPy can compare it."""
    if isinstance(value, np.ndarray) and value.dtype == np.float64:
        return value
    value = as_a_judge_gets_it(value)
    kinds, numbers = set(map(type, parts_of(value))), as_array(value)
    if numbers is None or not (kinds <= {float} or kinds == {int} and abs(numbers).max() < EXACT_AS_A_FLOAT):
        return value
    return numbers.astype(int) if kinds == {int} else numbers


def is_numbered(value: Any) -> bool:
    """Say whether it is a table whose index only counts its rows."""
    return isinstance(value, Labelled) and value.index.tolist() == list(range(len(value)))
