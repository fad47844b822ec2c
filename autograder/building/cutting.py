"""Cuts a question's file into the student's stub, the solution's cell, and the public checks."""

import ast
import copy
import re
from collections.abc import Iterable

from autograder.course.questions import CodeQuestion
from autograder.course.slicing import Code, needed_for
from gdkit.judging.checks import KIND
from gdkit.running.cells import names_set_by
from gdkit.running.statements import Statement, set_by

PUBLIC_PARTS = ("judge", "mend_form", "sketch", "EXAMPLES", "TOLERANCE", "SLIPS")
ORDER_COUNTS = "# The order of the table's rows counts, and its index should count them from 0.\n"
TO_REPLACE = "raise NotImplementedError  # replace this line with your answer"


class Source:
    def __init__(self, question: CodeQuestion) -> None:
        self.question, self.code = question, Code(question.file, question.modules.libraries)
        self.reference = [each for each in self.code.statements if question.name in each.sets][-1]

    def not_given(self, names: Iterable[str]) -> list[Statement]:
        """What these names need, apart from the imports of the set-up cell."""
        given = names_set_by([self.question.facts.environment.given])
        return [each for each in self.code.needed(names) if not (each.is_import and each.sets <= given)]

    def solution(self) -> str:
        return self.code.text_of(self.not_given([self.question.name]))

    def stub(self) -> str:
        return ORDER_COUNTS * self.question.facts.order_counts + self.bare_stub()

    def bare_stub(self) -> str:
        node = self.reference.node
        if not isinstance(node, ast.FunctionDef | ast.ClassDef):
            return f"{self.question.name} = ...  # replace the dots with your answer"
        parts = self.parts_of(node)
        shown = [each for part in parts for each in ast.walk(outside_its_body(part))]
        needed = self.not_given({each.id for each in shown if isinstance(each, ast.Name)} - {self.question.name})
        data = {name for each in needed if not each.is_import for name in each.sets}
        above = self.code.text_of(self.without_secrets([each for each in needed if each.sets or each.reads & data]))
        return f"{above}\n\n\n".lstrip() + "\n\n".join(map(self.head_of, parts))

    def parts_of(self, node: ast.FunctionDef | ast.ClassDef) -> list[ast.stmt]:
        """A class shows its fields, its methods apart from the private ones, and the constants in their signatures."""
        members = node.body if isinstance(node, ast.ClassDef) else []
        public = [each for each in members if isinstance(each, ast.FunctionDef) and not re.match("_[^_]", each.name)]
        read = {getattr(part, "id", "") for each in public for part in ast.walk(outside_its_body(each))}
        return [
            node,
            *(each for each in members if each in public or isinstance(each, ast.AnnAssign) or set_by(each) & read),
        ]

    def head_of(self, node: ast.stmt) -> str:
        """Down to the end of its docstring, or else of its signature."""
        if not isinstance(node, ast.FunctionDef | ast.ClassDef):
            return " " * node.col_offset + ast.unparse(node)
        first, indent = min(each.lineno for each in [node, *node.decorator_list]), " " * node.col_offset
        if ast.get_docstring(node) and node.body[0].lineno > node.lineno:
            lines = self.code.lines_of(self.reference, first, node.body[0].end_lineno)
        else:
            lines = [indent + line for line in ast.unparse(outside_its_body(node)).split("\n")]
        body = " " * node.body[0].col_offset if node.body[0].lineno > node.lineno else f"{indent}    "
        return "\n".join(lines + [body + TO_REPLACE] * isinstance(node, ast.FunctionDef))

    def public(self) -> str:
        """Its public laws and pictures, and whatever they use."""
        public = [*(check for check in self.question.checks if not check.hidden), *self.question.with_role("picture")]
        names = [name for name, part in self.question.parts.items() if any(part is each for each in public)]
        is_judged = any(not check.judge for check in self.question.checks if not check.hidden)
        # A value's judge may hold the value, so it stays behind unless a public check needs it.
        code = self.code.text_of(self.without_secrets(self.code.needed([*names, *PUBLIC_PARTS * is_judged, "HINTS"])))
        return f"from gdkit.judging.checks import KIND as gdkit_kind\n{code}" if KIND in public else code

    def secrets(self) -> list[Statement]:
        """The reference and its helpers, apart from any that the handout's own text gives to students."""
        reached, given = needed_for([self.question.name], self.code.statements), set(self.question.facts.given)
        return [each for each in reached if each is self.reference or defines_code(each) and not each.sets <= given]

    def without_secrets(self, statements: list[Statement]) -> list[Statement]:
        for secret in filter(statements.__contains__, self.secrets()):
            user = next((each for each in reversed(statements) if each.reads & secret.sets), self.reference)
            message = f"this uses `{min(secret.sets)}`, which would hand the reference's code to students."
            advice = "Make a check `hidden=True`, or name a picture's parameter after the answer."
            raise self.code.problem(user, f"{message} {advice}")
        return statements


def outside_its_body(node: ast.stmt) -> ast.AST:
    if not isinstance(node, ast.FunctionDef | ast.ClassDef):
        return node
    head = copy.copy(node)
    head.body = []
    return head


def defines_code(statement: Statement) -> bool:
    return any(isinstance(each, ast.FunctionDef | ast.Lambda) for each in ast.walk(statement.node or ast.Pass()))


def require_no_reference(source: Source, handout: dict[str, str]) -> None:
    """Most of the reference's lines, or of a helper's, must not be found together in any file of the handout."""
    texts, stub = {name: squashed(text) for name, text in handout.items()}, squashed(source.stub())
    for secret in source.secrets():
        node = secret.node
        body = node.body[bool(ast.get_docstring(node)) :] if isinstance(node, ast.FunctionDef) else [node]
        lines = [line for part in body if part for line in source.code.lines_of(secret, part.lineno, part.end_lineno)]
        lines = [line for line in (squashed(line.partition("#")[0]) for line in lines) if line not in stub]
        whole = squashed(source.code.text_of([secret])) if secret is source.reference and defines_code(secret) else ""
        for name, text in texts.items():
            found = sum(len(line) for line in lines if line in text and len(line) > 12)
            if (whole and whole in text) or found > max(24, sum(map(len, lines)) / 2):
                raise source.code.problem(
                    secret, f"the code of `{min(secret.sets)}` also stands in the handout's {name}."
                )


def squashed(code: str) -> str:
    """The same, whether it stands as code or inside a string."""
    return re.sub(r"\\n|\\|\s", "", code)
