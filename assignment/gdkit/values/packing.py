"""Turns whatever an answer returns into plain data that can leave its process, and that back into real values."""

import datetime
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain, islice
from numbers import Complex, Integral, Real
from typing import Any

import numpy as np
import pandas as pd

MAX_ITEMS = 5_000  # that a generator may yield
MAX_NUMBERS = 250_000  # in one array or table
MAX_CHARACTERS = 100_000
MAX_DEPTH = 16
BEYOND_64_BITS = 2**63
TOO_LARGE = f"which is over the limit of {MAX_NUMBERS:,} values"
EXACT_AS_A_FLOAT = 2**52
Labelled = pd.Series | pd.DataFrame
# By NumPy's letter for a kind: the type whose entries `tolist` turns into Python's own floats, times and durations.
PLAIN_TYPES: dict[str, Any] = dict(f=float, M="datetime64[us]", m="timedelta64[us]")


class Endless(Exception):
    """An iterable went on far longer than any right answer does."""


@dataclass(eq=False, repr=False)
class Other:
    """This stands for a value that cannot be compared, and equals nothing."""

    description: str

    def __repr__(self) -> str:
        return self.description


@dataclass(frozen=True, repr=False)
class Text:
    """This stands for an object that is compared by its `repr`."""

    text: str

    def __repr__(self) -> str:
        return self.text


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
    """A packer turns values into numbers, text, booleans, None and lists.

    Anything else is tagged: it becomes a dict from its kind to its parts, such as `{"complex": [0.0, 1.0]}`.
    """

    def __init__(self) -> None:
        self.has_tagged = False
        self.inside: list[int] = []  # the ids of the collections around the value in hand

    def tagged(self, kind: str, *parts: Any) -> dict[str, Any]:
        self.has_tagged = True
        return {kind: list(parts)}

    def pack(self, value: Any) -> Any:
        # The commonest results come first, for speed.
        if type(value) is float:
            return value
        if type(value) is int and abs(value) < BEYOND_64_BITS:
            return value
        if isinstance(value, np.ndarray) and value.size <= MAX_NUMBERS and value.dtype.char in "dl":
            return value.tolist()
        if isinstance(value, float | str | np.generic) or not isinstance(value, Iterable):
            return self.pack_single(value)
        if id(value) in self.inside or len(self.inside) >= MAX_DEPTH:
            return self.pack_other(value, f"a {type(value).__name__} that holds itself, or is nested too deeply")
        self.inside.append(id(value))
        packed = self.pack_collection(value)
        self.inside.pop()
        return packed

    def pack_each(self, items: Iterable[Any]) -> list[Any]:
        return list(map(self.pack, items))

    def pack_collection(self, value: Any) -> Any:
        if isinstance(value, list | tuple) and len(value) <= MAX_NUMBERS:
            return self.pack_each(value)
        if isinstance(value, np.ndarray | pd.Series | pd.DataFrame | pd.Index) and value.size > MAX_NUMBERS:
            return self.pack_other(value, f"a {type(value).__name__} of shape {value.shape}, {TOO_LARGE}")
        if isinstance(value, np.ndarray):
            plain_type = PLAIN_TYPES.get(value.dtype.kind, value.dtype)
            return self.pack(value.astype(plain_type).tolist())
        if isinstance(value, pd.DataFrame):
            return self.pack_table(value)
        if isinstance(value, pd.Series):
            return self.tagged("series", self.pack(value.index), self.pack(entries_of(value)))
        if isinstance(value, pd.Index | pd.api.extensions.ExtensionArray):
            return self.pack(entries_of(value))
        if not isinstance(value, Mapping | Set | Sequence) or len(value) > MAX_NUMBERS:
            return self.pack_single(value)
        if isinstance(value, Mapping):
            return self.tagged("dict", self.pack_each(value), self.pack_each(value[key] for key in value))
        if isinstance(value, Set):
            return self.tagged("set", *sorted(self.pack_each(value), key=repr))
        return self.pack_each(value)

    def pack_table(self, table: pd.DataFrame) -> Any:
        if all(kind in (np.float64, np.int64) for kind in table.dtypes.array):  # much quicker than by column
            columns = table.to_numpy(object).T.tolist()
        else:
            columns = self.pack_each(entries_of(column) for _, column in table.items())
        return self.tagged("table", self.pack(table.columns), self.pack(table.index), columns)

    def pack_single(self, value: Any) -> Any:
        if isinstance(value, float):
            return float(value)
        if value is None:
            return None
        if isinstance(value, bool | np.bool_):
            return bool(value)
        if value is pd.NA or value is pd.NaT:
            return float("nan")
        if isinstance(value, datetime.timedelta | np.timedelta64):
            return self.tagged("duration", pd.Timedelta(value).total_seconds())
        if isinstance(value, Integral):
            whole = int(value)
            return whole if abs(whole) < BEYOND_64_BITS else self.tagged("integer", hex(whole))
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
        if isinstance(value, Text):
            return self.tagged("text", value.text)
        return self.pack_other(value, f"a value of type {type(value).__name__}")

    def pack_other(self, value: Any, description: str) -> Any:
        return self.tagged("other", description)


def entries_of(value: Any) -> np.ndarray:
    """Return a column as an array. Where NumPy lacks its type, each entry stays what it is."""
    return value.to_numpy() if isinstance(value.dtype, np.dtype) else np.asarray(value.astype(object))


def unpacked(data: Any, with_labels: bool = True) -> Any:
    """Return the value that was packed. Without labels, a Series or a DataFrame comes as lists of its values."""
    try:
        return unpack(data, with_labels)
    except (TypeError, ValueError, LookupError, OverflowError, RecursionError):  # a worker may send anything
        return Other("a value that cannot be read")


def unpack(data: Any, with_labels: bool) -> Any:
    if isinstance(data, list):
        return [unpack(item, with_labels) if isinstance(item, list | dict) else item for item in data]
    if not isinstance(data, dict):
        return data
    [(kind, parts)] = data.items()
    match kind, unpack(parts, with_labels):
        case "table", [columns, index, values] if with_labels:
            return table_of(values, as_index(index), as_index(columns))
        case "table", [_, _, values]:
            return list(map(list, zip(*values)))
        case "series", [index, values] if with_labels:
            return pd.Series(values, as_index(index), dtype=None if values else float)
        case "series", [_, values]:
            return values
        case "dict", [keys, values]:
            return dict(zip(map(as_key, keys), values))
        case "set", items:
            return set(map(as_key, items))
        case "text", [str(text)]:
            return Text(text)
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


def table_of(columns: list[list[Any]], index: pd.Index, names: pd.Index) -> pd.DataFrame:
    if set(map(type, chain.from_iterable(columns))) == {float}:  # one array is much quicker
        return pd.DataFrame(np.array(columns).T, index, names)
    table = pd.DataFrame(dict(enumerate(columns)), index=index)
    table.columns = names
    return table


def as_index(labels: list[Any]) -> pd.Index:
    """Return an index of these labels. One of one level is the same, whether or not pandas made it a MultiIndex."""
    keys = []
    for label in labels:
        has_one_level = isinstance(label, list) and len(label) == 1
        keys.append(as_key(label[0] if has_one_level else label))
    return pd.Index(keys)


def as_key(value: Any) -> Any:
    return tuple(map(as_key, value)) if isinstance(value, list) else value


def as_a_judge_gets_it(value: Any) -> Any:
    return unpacked(Packer().pack(value))


def parts_of(value: Any) -> Iterator[Any]:
    """Yield every number, text and so on inside a value. A Series or a DataFrame is yielded too, before its parts."""
    if isinstance(value, Labelled):
        yield value
        value = value.astype(object).to_numpy()
    if isinstance(value, np.ndarray | np.generic):
        yield from parts_of(value.tolist())
    elif isinstance(value, dict):
        yield from parts_of(list(value.values()))
    elif isinstance(value, list | tuple | set):
        for item in value:
            yield from parts_of(item)
    else:
        yield value


def as_array(value: Any, or_complex: bool = False) -> np.ndarray | None:
    """Return the value as an array of floats, or None if it is ragged or holds anything but numbers.

    Example: `assert as_array(value) is not None, "a list of numbers"`
    """
    try:
        array = np.array(value)
    except ValueError:
        return None
    if or_complex and array.dtype.kind == "c":
        return array
    return array.astype(float, copy=False) if array.dtype.kind in "fi" else None


def as_expected(value: Any) -> Any:
    """Return the value as a judge would get it, but as one array if it is all floats or all integers."""
    if isinstance(value, np.ndarray) and value.dtype == np.float64:
        return value
    value = as_a_judge_gets_it(value)
    numbers = as_array(value)
    if numbers is None:
        return value
    kinds = set(map(type, parts_of(value)))
    if kinds <= {float}:
        return numbers
    if kinds == {int} and abs(numbers).max() < EXACT_AS_A_FLOAT:
        return numbers.astype(int)
    return value


def is_numbered(value: Any) -> bool:
    """Say whether it is a table whose index only counts its rows."""
    return isinstance(value, Labelled) and value.index.tolist() == list(range(len(value)))
