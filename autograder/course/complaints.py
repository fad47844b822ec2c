"""Gathers what an instructor is to be told of their course."""

from dataclasses import dataclass, field

from autograder.course.masters import Fault, Master
from autograder.problems import Problem


@dataclass
class Complaints:
    master: Master | None
    faults: list[Fault] = field(default_factory=list)  # of a master, which stop its build but not a zip that was built
    notices: list[str] = field(default_factory=list)

    def refuse(self, message: str) -> None:
        """Raise Problem. A master's faults are listed together, once all are known."""
        if not self.master:
            raise Problem(message)
        self.faults.append(Fault(self.master.config.cell, message))
