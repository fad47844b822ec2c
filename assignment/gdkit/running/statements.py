"""Describes one top-level statement of a notebook: its code, and the names that it sets and uses."""

import ast
import contextlib
import marshal
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from types import CodeType

from gdkit.running.stubs import does_nothing

NOT_PYTHON = (SyntaxError, ValueError, RecursionError, MemoryError)
SIGNS = dict(system="!", run_line_magic="%", run_cell_magic="%%")  # by the method that IPython calls for each


@dataclass(eq=False)
class Statement:
    """A statement is what the grader runs at a time. One that cannot be compiled has no node and no code."""

    place: str
    line: int
    node: ast.stmt | None = None
    code: bytes = b""  # marshalled
    syntax_error: str = ""
    source: str = ""  # of a whole cell that has a syntax error
    sets: frozenset[str] = frozenset()
    mentions: frozenset[str] = frozenset()  # global names, and attributes too
    flags: int = 0  # that it was compiled with

    def __str__(self) -> str:
        """Name the statement as a student would know it."""
        with contextlib.suppress(RecursionError):
            if self.node:
                first_line = ast.unparse(self.node).splitlines()[0]
                return f"`{as_typed(self.node) or first_line:.100}` in {self.place}"
        return self.place

    @property
    def first_line(self) -> int:
        decorators = getattr(self.node, "decorator_list", [])
        return min([self.line, *(decorator.lineno for decorator in decorators)])

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    def walk(self) -> Iterator[ast.AST]:
        """Yield every node in it."""
        if self.node:
            yield from ast.walk(self.node)

    @cached_property
    def reads(self) -> frozenset[str]:
        """These are the notebook's names that it uses, now or when called."""
        return self.mentions & {node.id for node in self.walk() if isinstance(node, ast.Name)}

    @cached_property
    def meaning(self) -> str:
        """This is equal for the same code, whatever its comments and layout."""
        return ast.dump(self.node) if self.node else self.source

    @cached_property
    def holds_dots(self) -> bool:
        return any(isinstance(node, ast.Constant) and node.value is ... for node in self.walk())

    @cached_property
    def is_stub(self) -> bool:
        match self.node:
            case ast.FunctionDef():
                return does_nothing(body_of(self.code))
            case ast.ClassDef():
                methods = [code for code in code_inside(body_of(self.code)) if code.co_name != "__annotate__"]
                return bool(methods) and all(map(does_nothing, methods))
            case ast.Assign(value=ast.Constant(value)):
                return value is ...
        return False


def code_inside(code: CodeType) -> list[CodeType]:
    """Return the code of the functions and classes that this code defines."""
    return [constant for constant in code.co_consts if isinstance(constant, CodeType)]


def body_of(definition: bytes) -> CodeType:
    """Return the code inside a compiled `def` or `class`."""
    return code_inside(marshal.loads(definition))[-1]


def compile_node(place: str, node: ast.stmt, flags: int, is_shown: bool = False) -> CodeType:
    """Compile one statement. The value of one that `is_shown` goes to the display hook."""
    if is_shown:
        return compile(ast.Interactive([node]), place, "single", flags, dont_inherit=True)
    return compile(ast.Module([node], []), place, "exec", flags, dont_inherit=True)


def compiled(place: str, node: ast.stmt, flags: int, is_shown: bool = False) -> Statement:
    """Return the statement for a node. Some errors, such as a `return` outside a function, show only now."""
    try:
        code = compile_node(place, node, flags, is_shown)
    except NOT_PYTHON as error:
        line = getattr(error, "lineno", 0) or node.lineno
        sets = frozenset([node.name] if isinstance(node, ast.FunctionDef) else [])
        return Statement(place, line, syntax_error=f"line {line} gives {syntax_message(error)}", sets=sets)
    packed = marshal.dumps(code)
    return Statement(place, node.lineno, node, packed, sets=set_by(node), mentions=names_in(code), flags=flags)


def as_typed(node: ast.stmt) -> str:
    """Return a shell command or a magic as it was before IPython made a call of it, and nothing for other code."""
    match node:
        case ast.Expr(ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython")), method), arguments)) if method in SIGNS:
            words = [str(word.value) for word in arguments[:2] if isinstance(word, ast.Constant)]
            return SIGNS[method] + " ".join(words).strip()
    return ""


def syntax_message(error: BaseException) -> str:
    return f"{type(error).__name__}: {getattr(error, 'msg', 'too deeply nested')}"


def set_by(node: ast.stmt) -> frozenset[str]:
    """Return the names that a statement is written to set, with "*" for a star import."""
    names = set()
    pending: list[ast.AST] = [node]
    while pending:
        part = pending.pop()
        match part:
            case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Name(name, ast.Store()):
                names.add(name)
            case ast.alias(name, asname):
                names.add(asname or name.partition(".")[0])
            case ast.comprehension(_, source, conditions):  # its variable is its own
                pending += [source, *conditions]
            case _:
                pending += ast.iter_child_nodes(part)
    return frozenset(names)


def names_in(code: CodeType) -> frozenset[str]:
    """Return the global names and attributes in this code, and in the functions that it defines."""
    return frozenset(code.co_names).union(*map(names_in, code_inside(code)))


def names_set_in(statements: Iterable[Statement]) -> set[str]:
    return {name for statement in statements for name in statement.sets}


def answered_in(statements: Iterable[Statement], names: Iterable[str]) -> set[str]:
    """Return those of the names that are set to more than a stub. This goes by the text, and runs nothing."""
    wanted, answered = set(names), set[str]()
    for statement in statements:
        if statement.sets & wanted and not statement.is_stub:
            answered |= statement.sets & wanted
    return answered
