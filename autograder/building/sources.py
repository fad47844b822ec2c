"""Cuts a question's file into the student's stub, the solution's cell, and the public checks."""

import ast
import re
from collections.abc import Iterable

from autograder.course.questions import CodeQuestion, problem_at
from gdkit.checks import Check
from gdkit.running.cells import statements_in
from gdkit.running.statements import Statement, reached_from

IN_EVERY_NOTEBOOK = {"np", "pd", "Callable", "Iterable", "Vector", "model"}
PUBLIC_PARTS = ("judge", "mend_form", "sketch", "HINTS", "EXAMPLES")


class Source:
    def __init__(self, question: CodeQuestion) -> None:
        self.question = question
        self.lines = question.file.text.split("\n")
        self.statements = statements_in([(question.file.path, question.file.text)])
        self.reference = [each for each in self.statements if question.name in each.sets][-1]

    def text_of(self, statement: Statement) -> str:
        node = statement.node
        assert node
        if isinstance(node, ast.Import | ast.ImportFrom):
            return ast.unparse(node)
        return "\n".join(self.lines[statement.first_line - 1 : node.end_lineno])

    def joined(self, statements: Iterable[Statement]) -> str:
        text = ""
        for part in map(self.text_of, statements):
            is_import = part.startswith(("import ", "from ")) and text.rpartition("\n")[2].startswith(
                ("import ", "from ")
            )
            text += ("\n" if is_import else "\n\n\n") + part
        return text.strip()

    def needed(self, names: Iterable[str]) -> list[Statement]:
        """Apart from what the notebook's first cell imports."""
        reached = reached_from(names, self.statements)
        return [each for each in reached if not (each.is_import and each.sets <= IN_EVERY_NOTEBOOK)]

    def solution(self) -> str:
        return self.joined(self.needed([self.question.name]))

    def stub(self) -> str:
        node = self.reference.node
        assert isinstance(node, ast.FunctionDef)
        signature = [
            each.id
            for part in (node.args, node.returns or ast.Pass())
            for each in ast.walk(part)
            if isinstance(each, ast.Name)
        ]
        head = self.lines[node.lineno - 1 : node.body[0].end_lineno]
        body = " " * node.body[0].col_offset + "raise NotImplementedError  # replace this line with your answer"
        above = self.joined(self.handed_out(self.needed(signature)))
        return f"{above}\n\n\n".lstrip() + "\n".join([*head, body])

    def public(self) -> str:
        """In one file, that is its public laws and pictures, and whatever they use."""
        if self.question.public_source is not None:
            return self.question.public_source
        names = [key for key, part in self.question.parts.items() if isinstance(part, Check) and not part.hidden]
        names += [*PUBLIC_PARTS, *(picture.__name__ for picture in self.question.with_role("picture"))]
        reached = self.handed_out(reached_from(names, self.statements))
        return (
            f"{self.joined(reached)}\n\nfrom gdkit.authoring import Convention\nCONVENTION = {self.question.convention}"
        )

    def secrets(self) -> list[Statement]:
        """The reference and its helpers, apart from any that the question's own text gives to students."""
        reached = reached_from([self.question.name], self.statements)
        code = [each for each in reached if not each.is_import and self.defines_code(each)]
        is_given = re.compile(r"(?m)^(?:def |class )?(\w+)").findall(self.question.text).__contains__
        return [each for each in code if each is self.reference or not all(map(is_given, each.sets))]

    def defines_code(self, statement: Statement) -> bool:
        return any(isinstance(each, ast.FunctionDef | ast.Lambda) for each in ast.walk(statement.node or ast.Pass()))

    def handed_out(self, statements: list[Statement]) -> list[Statement]:
        for secret in set(statements).intersection(self.secrets()):
            user = next((each for each in reversed(statements) if each.reads & secret.sets), self.reference)
            message = f"this uses `{min(secret.sets)}`, which would hand the reference's code to students."
            raise problem_at(
                self.question.file,
                user.line,
                f"{message} Make a check `hidden=True`, or name a picture's parameter after the answer.",
            )
        return statements


def require_no_reference(source: Source, handout: dict[str, str]) -> None:
    """Most of the reference's lines, or of a helper's, must not be found together in any file of the handout."""
    squashed = {name: re.sub(r"\s", "", text) for name, text in handout.items()}
    for secret in source.secrets():
        node = secret.node
        body = node.body[bool(ast.get_docstring(node)) :] if isinstance(node, ast.FunctionDef) else [node]
        lines = [line for part in body if part for line in source.lines[part.lineno - 1 : part.end_lineno]]
        lines = [re.sub(r"#.*|\s", "", line) for line in lines]
        for name, text in squashed.items():
            found = sum(len(line) for line in lines if line in text and len(line) > 12)
            if found > max(24, sum(map(len, lines)) / 2):
                message = f"the code of `{min(secret.sets)}` also stands in the handout's {name}."
                raise problem_at(source.question.file, secret.line, message)
