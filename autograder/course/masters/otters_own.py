"""Takes a master's own use of Otter out of a cell, since the build's first and last cells do those jobs."""

import ast

from gdkit.running.cells import statements_in
from gdkit.running.statements import Statement


def without_otters_own(source: str) -> str:
    """Leave out what sets Otter up. From a call that makes a zip or a PDF on, all goes, as the rest speaks of that."""
    lines: dict[int, str] = dict(enumerate(source.split("\n"), 1))
    statements = [statement for statement in statements_in([("", source)]) if statement.node]
    ours = [statement for statement in statements if exports(statement) or sets_otter_up(statement)]
    for statement in ours:
        assert statement.node
        last = max(lines, default=0) if exports(statement) else statement.node.end_lineno or statement.line
        lines = {number: text for number, text in lines.items() if not statement.line <= number <= last}
        beside = [each.node for each in statements if each.line == statement.line and each not in ours]
        if beside:  # as in `import numpy, otter`
            lines[statement.line] = "; ".join(ast.unparse(node) for node in beside if node)
    kept = "\n".join(lines[number] for number in sorted(lines))
    has_only_comments_left = ours and not statements_in([("", kept)])
    return "" if has_only_comments_left else kept


def exports(statement: Statement) -> bool:
    for node in statement.walk():
        match node:
            case ast.Call(ast.Attribute(ast.Name("grader"), "export" | "to_pdf")):
                return True
            case ast.Call(ast.Name("export_notebook") | ast.Attribute(attr="export_notebook")):
                return True
    return False


def sets_otter_up(statement: Statement) -> bool:
    match statement.node:
        case ast.Import([ast.alias(module)]) | ast.ImportFrom(str(module)):
            return module.partition(".")[0] == "otter"
        case ast.Assign([ast.Name("grader")], ast.Call(ast.Name("Notebook") | ast.Attribute(attr="Notebook"))):
            return True
    return False
