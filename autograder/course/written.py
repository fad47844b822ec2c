"""Describes a question that a person marks, whether a file or a master asks it."""

from dataclasses import dataclass
from typing import Any


@dataclass
class WrittenQuestion:
    name: str
    heading: str
    text: str
    solution: str
    default_points: Any
    minutes: int = 10
    is_in_code: bool = False  # at least in part
    wants_a_figure: bool = False  # as its solution draws one
