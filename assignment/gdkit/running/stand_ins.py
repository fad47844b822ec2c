"""Puts the solution's values and functions in the place of a failed answer, as one more statement of the notebook."""

import marshal
import pickle
from dataclasses import dataclass, field
from typing import Any

from gdkit.running.statements import Statement

PLACE = "the solution"


@dataclass
class StandIn:
    """This is what one of a solution's names holds: a value, or else the code that defines it."""

    pickled: bytes = b""
    source: str = ""
    reads: tuple[str, ...] = ()  # the notebook's names that the code needs


@dataclass(eq=False)
class Replacement(Statement):
    stand_ins: dict[str, StandIn] = field(default_factory=dict)

    def __str__(self) -> str:
        return "an earlier question's solution"

    @property
    def reads(self) -> frozenset[str]:
        return frozenset(name for each in self.stand_ins.values() for name in each.reads)


def replacement_with(stand_ins: dict[str, StandIn]) -> Replacement:
    parts = {name: (each.pickled, each.source) for name, each in stand_ins.items()}
    template = compile(f"__import__({__name__!r}, fromlist='_').put_in(globals(), b'')", PLACE, "exec")
    constants = tuple(marshal.dumps(parts) if each == b"" else each for each in template.co_consts)
    code = marshal.dumps(template.replace(co_consts=constants))
    return Replacement(PLACE, 1, code=code, sets=frozenset(stand_ins), stand_ins=stand_ins)


def put_in(notebook: dict[str, Any], packed: bytes) -> None:
    """Classes come before the values that may be their instances. A solution's helpers stay out of the notebook."""
    parts = marshal.loads(packed)
    own = dict(notebook)
    for source in dict.fromkeys(source for _, source in parts.values() if source):
        exec(compile(source, PLACE, "exec"), own)
    notebook.update({name: own[name] for name, (_, source) in parts.items() if source})
    values = {name: pickle.loads(pickled) for name, (pickled, source) in parts.items() if not source}
    own.update(values)
    notebook.update(values)
