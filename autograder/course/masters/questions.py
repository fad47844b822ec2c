"""Makes a course's questions of a master's blocks."""

import ast
from collections.abc import Iterable
from dataclasses import dataclass, field

from autograder.course.drawn import FullQuestion
from autograder.course.masters import Block, Cell, Master, Test
from autograder.course.written import WrittenQuestion
from gdkit.feedback.mending.slices import changed_by
from gdkit.judging.checks import Check
from gdkit.judging.judges import as_on_the_solution
from gdkit.judging.questions import Facts
from gdkit.running.calls import Convention
from gdkit.running.cell_tests import CellTest
from gdkit.running.cell_tests import names_read_by as names_tested_by
from gdkit.running.cells import statements_in
from gdkit.running.dependencies import dependencies_of, setters_in
from gdkit.running.statements import Statement, names_set_in
from gdkit.values.glances import Glance

NONE_IS_PUBLIC = Check(
    "no_public_test", "Has no public test, so it is judged only when your work is graded", as_on_the_solution
)


@dataclass(eq=False, kw_only=True)
class MastersQuestion(FullQuestion):
    tests: dict[str, Test]  # by the name of their check
    changes: set[str]  # the names that its solution sets, or changes in place
    handed_out: set[str]  # the meaning of each statement that students are given
    solutions: dict[str, Glance] = field(default_factory=dict)  # what the names that its tests read hold there

    @property
    def default_points(self) -> dict[str, float]:
        return {check.name: self.tests[check.name].points for check in self.checks}

    def is_answered_in(self, statements: Iterable[Statement]) -> bool:
        """Say whether a statement of the student's own sets or changes a name that the solution does."""
        for statement in statements:
            changed = statement.sets.union(changed_by(statement.node))
            if changed & self.changes and not statement.is_stub and statement.meaning not in self.handed_out:
                return True
        return not self.changes

    @property
    def public_code(self) -> str:
        """This defines its public checks in the students' test file."""
        lines = ["from gdkit.judging.checks import Check", "from gdkit.judging.judges import as_on_the_solution", ""]
        for check in self.checks:
            if not check.hidden:
                arguments = f"{check.name!a}, {check.title!a}, as_on_the_solution, advice={check.advice!a}"
                lines.append(f"{check.name} = Check({arguments})")
        return "\n".join(lines)


def questions_in(master: Master) -> dict[str, MastersQuestion | WrittenQuestion]:
    found: dict[str, MastersQuestion | WrittenQuestion] = {}
    for block in master.own_questions:
        if block.is_manual:
            found[block.name] = written_question(block)
        if block.tests:
            found[block.name_of_check] = tested_question(block, master)
    return found


def tested_question(block: Block, master: Master) -> MastersQuestion:
    tests = {f"test_{number}": test for number, test in enumerate(block.tests, 1)}
    checks = {}
    for name, test in tests.items():
        checks[name] = Check(name, test.title, as_on_the_solution, hidden=test.is_hidden, advice=test.advice)
    if all(test.is_hidden for test in block.tests):
        checks[NONE_IS_PUBLIC.name] = NONE_IS_PUBLIC
        tests[NONE_IS_PUBLIC.name] = Test(block.number, CellTest(""), points=0)
    facts = Facts(
        convention=Convention(runs_tests=True),
        is_a_value=not asks_only_for_code(block, master),
        changed_names=tuple(sorted(names_changed_in(block) & names_for_students(master))),
        may_change_arguments=True,
        has_labels=True,
        answer_names=tuple(sorted(names_answered_in(block))),
        handed_out=handed_out_for(block, master),
        has_hidden_checks=any(test.is_hidden for test in block.tests),
        all_or_nothing=block.all_or_nothing,
        builds_on=tuple(builds_on(block, master)),
    )
    handed_out = {each.meaning for each in code_in(master.cells, is_worked=False)}
    return MastersQuestion(
        block.name_of_check,
        list(checks.values()),
        facts,
        tests=tests,
        changes=names_changed_in(block),
        handed_out=handed_out,
    )


def asks_only_for_code(block: Block, master: Master) -> bool:
    """Say whether its answer is functions or classes that every test uses, and that no later cell replaces."""
    names = names_answered_in(block)
    work = [statement.node for statement in work_in(block) if not statement.is_import]
    later = [cell for other in master.blocks[master.blocks.index(block) + 1 :] for cell in other.cells]
    are_definitions = all(isinstance(node, ast.FunctionDef | ast.ClassDef) for node in work)
    are_always_used = all(names & names_tested_by(test.to_run) for test in block.tests)
    return are_definitions and are_always_used and names.isdisjoint(names_set_in(code_in(later, is_worked=True)))


def names_for_students(master: Master) -> set[str]:
    """Return the names of data in the handout's code, and not its modules or a solution's own helpers."""
    return names_set_in(statement for statement in code_in(master.cells, is_worked=False) if not statement.is_import)


def handed_out_for(block: Block, master: Master) -> tuple[str, ...]:
    """Return the code that students get from the check before to this one's, if it holds a `...` to replace."""
    worked = {each.meaning for each in code_in([cell for cell in block.cells if not cell.is_a_prompt], is_worked=True)}
    to_replace = [each for each in code_in(block.cells, is_worked=False) if each.meaning not in worked]
    if not any(each.holds_dots or "..." in each.source for each in to_replace):
        return ()
    cells: list[Cell] = []
    for earlier in master.blocks[: master.blocks.index(block)]:
        has_a_check = earlier.tests or earlier.question_file
        cells = [] if has_a_check else cells + earlier.cells
    return tuple(cell.for_students for cell in cells + block.cells if cell.is_run and cell.for_students)


def written_question(block: Block) -> WrittenQuestion:
    text = [as_markdown(cell, cell.for_students) for cell in block.cells if not cell.is_an_answer]
    solution = [as_markdown(cell, cell.worked) for cell in block.cells if cell.is_a_solution]
    points = 1 if block.points is None else block.points
    is_in_code = any(cell.is_an_answer and cell.kind == "code" for cell in block.cells)
    return WrittenQuestion(
        block.name, block.name, "\n\n".join(text), "\n\n".join(solution), points, minutes=0, is_in_code=is_in_code
    )


def as_markdown(cell: Cell, source: str | None) -> str:
    if not source:
        return ""
    return f"```python\n{source}\n```" if cell.kind == "code" else source


def code_in(cells: list[Cell], is_worked: bool) -> list[Statement]:
    """Return the statements in these cells, as the solution has them or as students get them."""
    sources = [cell.source(is_worked) for cell in cells if cell.is_run]
    return statements_in(("", source or "") for source in sources)


def work_in(block: Block) -> list[Statement]:
    """Return the statements that the solution has and students do not."""
    handed_out = {each.meaning for each in code_in(block.cells, is_worked=False)}
    return [each for each in code_in(block.cells, is_worked=True) if each.meaning not in handed_out]


def names_answered_in(block: Block) -> set[str]:
    return names_set_in(statement for statement in work_in(block) if not statement.is_import)


def names_changed_in(block: Block) -> set[str]:
    """Return the names that its solution sets, or changes in place."""
    names = names_answered_in(block)
    for statement in work_in(block):
        names.update(changed_by(statement.node))
    return names


def names_read_by(statement: Statement) -> set[str]:
    names = [node for node in statement.walk() if isinstance(node, ast.Name)]
    return {node.id for node in names if isinstance(node.ctx, ast.Load)} & statement.reads


def builds_on(block: Block, master: Master) -> list[str]:
    """Return the earlier questions whose answers this one's solution uses, directly or through other cells."""
    earlier = master.blocks[: master.blocks.index(block)]
    above = code_in([cell for other in earlier for cell in other.cells], is_worked=True)
    used: set[str] = set()
    own: set[str] = set()
    for statement in work_in(block):
        used |= names_read_by(statement) - own
        own |= statement.sets
    used |= {name for test in block.tests for name in names_tested_by(test.to_run)} - own
    for statement in dependencies_of(used, setters_in(above)):
        used |= statement.reads
    used -= names_set_in(statement for statement in above if statement.is_import)
    questions = [other for other in earlier if other.name]
    return [other.name_of_check for other in questions if used & {other.name, *names_changed_in(other)}]
