"""Makes a course's questions of a master's blocks."""

import ast
from collections.abc import Iterable
from dataclasses import dataclass, field

from autograder.course.masters import Block, Cell, CellTest, Master
from autograder.course.questions import WrittenQuestion
from autograder.course.slicing import changed_by
from gdkit.judging.checks import Check, in_order
from gdkit.judging.questions import Facts, Question
from gdkit.running.calls import Convention
from gdkit.running.cells import statements_in
from gdkit.running.statements import Statement, dependencies_of, setters_in

NONE_IS_PUBLIC = Check("no_public_test", "Has no public test, so it is judged only when your work is graded", in_order)
ROUNDING = 1e-6  # as a typical size, which lets a result be 1e-12 where 0 is due


@dataclass(eq=False, kw_only=True)
class MastersQuestion(Question):
    tests: dict[str, CellTest]  # by the name of their check
    changes: set[str]  # the names that its solution sets, or changes in place
    handed_out: set[str]  # the meaning of each statement that students are given
    public: Question = field(init=False)

    @property
    def default_points(self) -> dict[str, float]:
        return {check.name: self.tests[check.name].points for check in self.checks}

    def is_answered_in(self, statements: Iterable[Statement]) -> bool:
        """Say whether a statement of the student's own sets or changes a name that the solution does."""
        for statement in statements:
            changed = statement.sets.union(changed_by(statement.node or ast.Pass()))
            if changed & self.changes and not statement.is_stub and statement.meaning not in self.handed_out:
                return True
        return not self.changes

    @property
    def public_code(self) -> str:
        """This defines its public checks in the students' test file."""
        public = [check for check in self.checks if not check.hidden]
        lines = [
            f"{each.name} = Check({each.name!a}, {each.title!a}, in_order, advice={each.advice!a})" for each in public
        ]
        return "\n".join(["from gdkit.judging.checks import Check, in_order", "", *lines])


def question_of(block: Block, master: Master) -> MastersQuestion | WrittenQuestion:
    if block.is_manual:
        return written_question(block)
    tests = {f"test_{number}": test for number, test in enumerate(block.tests, 1)}
    checks = {
        name: Check(name, test.title, in_order, hidden=test.is_hidden, advice=test.advice)
        for name, test in tests.items()
    }
    has_hidden = any(test.is_hidden for test in block.tests)
    if all(test.is_hidden for test in block.tests):
        checks[NONE_IS_PUBLIC.name] = NONE_IS_PUBLIC
        tests[NONE_IS_PUBLIC.name] = CellTest(block.number, "", False, 0, "", True)
    facts = Facts(
        convention=Convention(is_tested_by_cells=True),
        may_change_arguments=True,
        typical_size=ROUNDING,
        has_labels=True,
        answer_names=tuple(sorted(names_answered_in(block))),
        has_hidden_checks=has_hidden,
        all_or_nothing=block.all_or_nothing,
        builds_on=tuple(builds_on(block, master)),
    )
    handed_out = {each.meaning for each in code_in(master.cells, is_worked=False)}
    return MastersQuestion(
        block.name, checks, facts, tests=tests, changes=names_changed_in(block), handed_out=handed_out
    )


def written_question(block: Block) -> WrittenQuestion:
    text = [as_markdown(cell, cell.for_students) for cell in block.cells if not cell.is_an_answer]
    solution = [as_markdown(cell, cell.worked) for cell in block.cells if cell.is_an_answer]
    points = 1 if block.points is None else block.points
    is_in_code = any(cell.is_an_answer and cell.kind == "code" for cell in block.cells)
    return WrittenQuestion(block.name, block.name, "\n\n".join(text), "\n\n".join(solution), points, 0, is_in_code)


def as_markdown(cell: Cell, source: str | None) -> str:
    return f"```python\n{source}\n```" if source and cell.kind == "code" else source or ""


def code_in(cells: list[Cell], is_worked: bool) -> list[Statement]:
    sources = [cell.worked if is_worked else cell.for_students for cell in cells if cell.kind == "code"]
    return statements_in(("", source or "") for source in sources)


def work_in(block: Block) -> list[Statement]:
    """Return the statements that the solution has and students do not."""
    handed_out = {each.meaning for each in code_in(block.cells, is_worked=False)}
    return [each for each in code_in(block.cells, is_worked=True) if each.meaning not in handed_out]


def names_answered_in(block: Block) -> set[str]:
    return {name for each in work_in(block) if not each.is_import for name in each.sets}


def names_changed_in(block: Block) -> set[str]:
    """Return the names that its solution sets, or changes in place."""
    return names_answered_in(block).union(*(changed_by(each.node) for each in work_in(block) if each.node))


def names_read_by(statement: Statement) -> set[str]:
    nodes = ast.walk(statement.node or ast.Pass())
    return {
        node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)
    } & statement.reads


def builds_on(block: Block, master: Master) -> list[str]:
    earlier = master.blocks[: master.blocks.index(block)]
    setters = setters_in(code_in([cell for each in earlier for cell in each.cells], is_worked=True))
    read, own = set[str](), set[str]()
    for statement in work_in(block):
        read |= names_read_by(statement) - own
        own |= statement.sets
    used = read.union(*(each.reads for each in dependencies_of(read, setters)))
    used -= {name for name, theirs in setters.items() if any(each.is_import for each in theirs)}
    return [each.name for each in earlier if each.name and used & (names_changed_in(each) | {each.name})]
