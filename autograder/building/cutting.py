"""Cuts a question's file into the student's stub, the solution's cell, and the public checks."""

import ast
import copy
import re
from collections.abc import Iterable

from autograder.course.question_files.questions import CodeQuestion
from autograder.course.question_files.slicing import Code, needed_for
from gdkit.judging.checks import KIND
from gdkit.running.cells import names_set_by
from gdkit.running.statements import Statement, names_set_in, set_by

FOR_JUDGING = ("judge", "mend_form", "sketch", "EXAMPLES", "TOLERANCE", "SLIPS")
ORDER_COUNTS = "# The order of the table's rows counts, and its index should count them from 0.\n"
TO_REPLACE = "raise NotImplementedError  # replace this line with your answer"

Definition = ast.FunctionDef | ast.ClassDef


class QuestionCode:
    def __init__(self, question: CodeQuestion) -> None:
        self.question = question
        self.code = Code(question.file, question.modules.libraries)
        self.reference = [statement for statement in self.code.statements if question.name in statement.sets][-1]

    def not_given(self, names: Iterable[str]) -> list[Statement]:
        """Return the statements that these names need, apart from the imports of the set-up cell."""
        given = names_set_by([self.question.facts.environment.given])
        return [each for each in self.code.needed(names) if not (each.is_import and each.sets <= given)]

    def solution(self) -> str:
        return self.code.text_of(self.not_given([self.question.name]))

    def stub(self) -> str:
        """Return the cell that students fill in."""
        note = ORDER_COUNTS if self.question.facts.order_counts else ""
        node = self.reference.node
        if not isinstance(node, Definition):
            return f"{note}{self.question.name} = ...  # replace the dots with your answer"
        parts = parts_to_show(node)
        heads = "\n\n".join(map(self.head_of, parts))
        return note + f"{self.needed_by_the_heads_of(parts)}\n\n\n".lstrip() + heads

    def needed_by_the_heads_of(self, parts: list[ast.stmt]) -> str:
        """Return the code that their decorators, defaults and type hints need."""
        needed = self.not_given(names_outside_the_bodies_of(parts) - {self.question.name})
        data = names_set_in(statement for statement in needed if not statement.is_import)
        setting_data = [statement for statement in needed if statement.sets or statement.reads & data]
        return self.code.text_of(self.without_secrets(setting_data))

    def head_of(self, node: ast.stmt) -> str:
        """Return a definition down to the end of its docstring, or else of its signature."""
        indent = " " * node.col_offset
        if not isinstance(node, Definition):
            return indent + ast.unparse(node)
        first_inside = node.body[0]
        is_on_one_line = first_inside.lineno == node.lineno
        if ast.get_docstring(node) and not is_on_one_line:
            first_line = min(part.lineno for part in [node, *node.decorator_list])
            lines = self.code.lines_of(self.reference, first_line, first_inside.end_lineno)
        else:
            lines = [indent + line for line in ast.unparse(outside_its_body(node)).split("\n")]
        if isinstance(node, ast.FunctionDef):
            inner_indent = f"{indent}    " if is_on_one_line else " " * first_inside.col_offset
            lines.append(inner_indent + TO_REPLACE)
        return "\n".join(lines)

    def public(self) -> str:
        """Return its public laws and pictures, and whatever they use."""
        checks = [check for check in self.question.checks if not check.hidden]
        public = {id(part) for part in [*checks, *self.question.with_role("picture")]}
        names = [name for name, part in self.question.names.items() if id(part) in public]
        # A value's judge may hold the value, so it stays behind unless a public check needs it.
        if any(not check.judge for check in checks):
            names += FOR_JUDGING
        code = self.code.text_of(self.without_secrets(self.code.needed([*names, "HINTS"])))
        if KIND in checks:
            return f"from gdkit.judging.checks import KIND as gdkit_kind\n{code}"
        return code

    def secrets(self) -> list[Statement]:
        """Return the reference and its helpers, apart from any that the handout's own text gives to students."""
        given = set(self.question.facts.handout_names)
        secrets = []
        for statement in needed_for([self.question.name], self.code.statements):
            is_a_secret_helper = defines_code(statement) and not statement.sets <= given
            if statement is self.reference or is_a_secret_helper:
                secrets.append(statement)
        return secrets

    def without_secrets(self, statements: list[Statement]) -> list[Statement]:
        """Return statements that are to be handed out. Raises Problem if a secret is among them."""
        for secret in self.secrets():
            if secret in statements:
                users = [statement for statement in statements if statement.reads & secret.sets]
                message = f"this uses `{min(secret.sets)}`, which would hand the reference's code to students."
                advice = "Make a check `hidden=True`, or name a picture's parameter after the answer."
                raise self.code.problem(users[-1] if users else self.reference, f"{message} {advice}")
        return statements


def parts_to_show(definition: Definition) -> list[ast.stmt]:
    """Return the definition and, of a class, its fields, its public methods and the constants in their signatures."""
    parts: list[ast.stmt] = [definition]
    if isinstance(definition, ast.ClassDef):
        methods = [member for member in definition.body if is_a_public_method(member)]
        in_signatures = names_outside_the_bodies_of(methods)
        for member in definition.body:
            if member in methods or isinstance(member, ast.AnnAssign) or set_by(member) & in_signatures:
                parts.append(member)
    return parts


def is_a_public_method(member: ast.stmt) -> bool:
    return isinstance(member, ast.FunctionDef) and not re.match("_[^_]", member.name)


def names_outside_the_bodies_of(nodes: list[ast.stmt]) -> set[str]:
    parts = [part for node in nodes for part in ast.walk(outside_its_body(node))]
    return {part.id for part in parts if isinstance(part, ast.Name)}


def outside_its_body(node: ast.stmt) -> ast.AST:
    if not isinstance(node, Definition):
        return node
    head = copy.copy(node)
    head.body = []
    return head


def defines_code(statement: Statement) -> bool:
    return any(isinstance(node, ast.FunctionDef | ast.Lambda) for node in statement.walk())
