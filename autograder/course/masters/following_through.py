"""Keeps what each of a master's answers holds in the solution, to stand in for one that a student gets wrong."""

import ast
import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, field

from autograder.course.masters import Block, Master
from autograder.course.masters.questions import code_in, names_for_students, work_in
from gdkit.feedback.mending.slices import needed_for, touched_by
from gdkit.running.caller import Caller
from gdkit.running.cell_tests import names_read_by
from gdkit.running.requests import Pickles
from gdkit.running.stand_ins import StandIn
from gdkit.running.statements import Statement, names_set_in

MOST_MB_FOR_ONE, MOST_MB_IN_ALL = 10, 30


@dataclass
class StandIns:
    by_question: dict[str, dict[str, StandIn]] = field(default_factory=dict)  # and then by name
    notices: list[str] = field(default_factory=list)

    @property
    def bytes_left(self) -> int:
        taken = sum(len(each.pickled) for names in self.by_question.values() for each in names.values())
        return MOST_MB_IN_ALL * 2**20 - taken

    def take(self, block: Block, master: Master, caller: Caller) -> None:
        """Take a question's names from a worker that has just run its solution and its tests."""
        found = self.by_question[block.name_of_check] = {}
        known = names_for_students(master) | names_in_tests(master.blocks)
        for name in sorted(names_that_it_leaves(block) & known):
            most = min(MOST_MB_FOR_ONE * 2**20, self.bytes_left)
            if defined := definition_of(name, known, caller):
                found[name] = defined
            elif pickled := caller.reply_to(Pickles(name, most), b""):
                found[name] = StandIn(pickled)
            elif name in names_read_after(block, master):
                self.notices.append(
                    f"A mistake in {block.name_of_check} can still cost points in later questions, because its "
                    f"`{name}` is too large or cannot be copied."
                )


def names_in_tests(blocks: Sequence[Block]) -> set[str]:
    return {name for block in blocks for test in block.tests for name in names_read_by(test.to_run)}


def names_that_it_leaves(block: Block) -> set[str]:
    """Return the names that its answer sets or changes, and those that its given code makes from them."""
    work = {statement.meaning for statement in work_in(block)}
    names: set[str] = set()
    for statement in code_in(block.cells, is_worked=True):
        if not statement.is_import and (statement.meaning in work or statement.reads & names):
            names |= touched_by(statement)
    return names


def names_read_after(block: Block, master: Master) -> set[str]:
    later = master.blocks[master.blocks.index(block) + 1 :]
    statements = code_in([cell for other in later for cell in other.cells], is_worked=True)
    return names_in_tests(later).union(*(statement.reads for statement in statements))


def definition_of(name: str, known: set[str], caller: Caller) -> StandIn | None:
    """Return the code of a function or a class, with the solution's helpers, which students do not have."""
    run = caller.run
    setters = run.setters.get(name, [])
    if not setters or not is_a_definition(setters[-1]):
        return None
    only_the_solutions = [each for each in run.statements_above if each.is_import or not touched_by(each) & known]
    needed = [*needed_for(setters[-1].reads - known, only_the_solutions), setters[-1]]
    reads = {read for statement in needed for read in statement.reads} - names_set_in(needed)
    with contextlib.suppress(RecursionError):
        return StandIn(
            source="\n".join(ast.unparse(each.node) for each in needed if each.node), reads=tuple(sorted(reads))
        )
    return None


def is_a_definition(statement: Statement) -> bool:
    match statement.node:
        case ast.FunctionDef() | ast.ClassDef() | ast.Assign(value=ast.Lambda()):
            return True
    return False
