"""Packs what a master's test comes to: by value where we know how, and else by its text, as Otter compares it."""

import hashlib
import re
from numbers import Complex, Number
from typing import Any

import numpy as np
import pandas as pd

from gdkit.values.packing import MAX_CHARACTERS, Packer

TABLES = pd.Series | pd.DataFrame | pd.Index | pd.api.extensions.ExtensionArray
BY_VALUE = Number | str | list | tuple | set | frozenset | np.ndarray | np.bool_ | TABLES
AN_ADDRESS = " at 0x..."


class PackerOfTests(Packer):
    def __init__(self) -> None:
        super().__init__()
        self.tables_around = 0

    def pack(self, value: Any) -> Any:
        if isinstance(value, Number) and not isinstance(value, Complex):  # such as a Decimal, or SymPy's Float
            return float(value)  # type: ignore[arg-type]
        if isinstance(value, BY_VALUE) or type(value) is dict or self.tables_around:
            return super().pack(value)
        if value is None and not self.inside:  # inside a list it goes by its text, or NaN would pass for it
            return None
        return self.pack_other(value, "")

    def pack_collection(self, value: Any) -> Any:
        is_a_table = isinstance(value, TABLES)
        self.tables_around += is_a_table
        packed = super().pack_collection(value)
        self.tables_around -= is_a_table
        return packed

    def pack_other(self, value: Any, description: str) -> Any:
        return self.tagged("text", text_of(value))


def text_of(value: Any) -> str:
    """Return its `repr` without addresses, which differ in every run. The end of a very long one is a digest."""
    text = re.sub(r" at 0x\w+", AN_ADDRESS, repr(value)).encode(errors="replace").decode()
    if len(text) <= MAX_CHARACTERS:
        return text
    return f"{text[:MAX_CHARACTERS]}... ({hashlib.sha256(text.encode()).hexdigest()})"
