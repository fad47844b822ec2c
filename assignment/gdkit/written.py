"""Marks where a written answer goes in a notebook, and finds it again."""

import ast
import posixpath
import re
from collections.abc import Sequence
from urllib.parse import unquote

from gdkit.running.cells import statements_in

PLACEHOLDER = "*Double-click here, and write your answer in place of this line.*"
END = "<!-- end of the answer -->"
QUESTION_NAME = r"\w(?:[\w .()-]*[\w.)-])?"
ANY_MARKER = re.compile(rf"<!-- answer: ({QUESTION_NAME}) -->")
HEADING = re.compile(r"(?m)^### Question \d+: (.*) \([\d.]+ points?\)\s*$")
LAST_PART = re.compile(r"(?m)^## Hand it in\s*$")
OUR_CODE = re.compile(r"\b(grader\.check|hand_in)\(")

# In Markdown or in HTML. Its address is the last group that matched.
PICTURE = re.compile(
    r"""!\[[^\[\]\n]{0,200}\]\(\s*(?:<([^<>\n]{1,300})>|([^()\n"]{1,300}?))\s*(?:"[^"\n]{0,200}")?\s*\)"""
    r"""|<img\b[^<>]{0,200}?src=["']([^"'<>]{1,300})["'][^<>]{0,200}>"""
)
PICTURE_KINDS = dict(png="png", jpg="jpeg", jpeg="jpeg", gif="gif", webp="webp")  # not SVG, which can hold a script

CodeOrText = tuple[bool, str]  # whether it is code, and its source


def marker(name: str) -> str:
    return f"<!-- answer: {name} -->"


def written_answer(cells: Sequence[CodeOrText], name: str, prompt: str, or_code: bool = False) -> str | None:
    """Return the text of a written answer without its prompt, or None if the question's first cell is gone.

    A short sentence can be valid Python, so `or_code` takes the code cells where there is nothing else.
    """
    span = cells_of_the_answer(cells, name, prompt)
    if span is None:
        return None
    words = []
    for is_code, source in span:
        if not is_code or marker(name) in source or is_prose(source):
            words.append(source)
    text = joined(words, name)
    if not text and or_code:
        return joined([source for _, source in span], name)
    return text


def cells_of_the_answer(cells: Sequence[CodeOrText], name: str, prompt: str) -> list[CodeOrText] | None:
    """Return the cells from the question's first to the next part of ours.

    Students type under the prompt, add cells, and overwrite markers and headings.
    """
    titles = set(HEADING.findall(prompt))
    marked, headed = [], []  # the positions of the cells with its marker, and of those with its heading
    for position, (_, source) in enumerate(cells):
        if marker(name) in source:
            marked.append(position)
        if titles.intersection(HEADING.findall(source)):
            headed.append(position)
    if not marked and not headed:
        return None
    start = (marked or headed)[0]
    if marked and start - 1 in headed:
        start -= 1
    span = [(False, without_prompt(cells[start][1], name, prompt))]
    for position in range(start + 1, len(cells)):
        if END in span[-1][1]:
            break
        if position not in marked + headed and begins_another_part(*cells[position]):
            break
        span.append(cells[position])
    return span


def joined(sources: list[str], name: str) -> str:
    text = "\n\n".join(source for source in sources if source.strip() != "...")  # which is a master's stub
    return text.partition(END)[0].replace(marker(name), "").replace(PLACEHOLDER, "").strip()


def without_prompt(source: str, name: str, prompt: str) -> str:
    above, mark, below = source.partition(marker(name))
    above = HEADING.split(above)[-1].rpartition(END)[2]  # the cell may have been merged with others
    source = above + mark + below
    for line in map(str.strip, prompt.split("\n")):
        if line:
            source = re.sub(rf"(?m)^[ \t]*{re.escape(line)}(?!\S)", "", source, count=1)
    return source.strip()


def begins_another_part(is_code: bool, source: str) -> bool:
    own = source.partition(END)[0]
    if is_code and OUR_CODE.search(own):
        return True
    return any(sign.search(own) for sign in (ANY_MARKER, HEADING, LAST_PART))


def is_prose(source: str) -> bool:
    """Say whether a code cell holds words: as comments, in quotes, or as sentences that are not Python."""
    statements = statements_in([("", source)])
    if any(statement.syntax_error for statement in statements):
        return True
    return all(is_a_constant(statement.node) for statement in statements)


def is_a_constant(node: ast.stmt | None) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def file_of(picture: re.Match[str]) -> str:
    """Return the path from the notebook's folder to a linked picture, or nothing if it is not such a file."""
    address = unquote(picture[picture.lastindex or 0])
    path = posixpath.normpath(address.replace("\\", "/"))
    is_beside_the_notebook = ":" not in path and not path.startswith(("/", "../"))
    is_a_picture = path.rpartition(".")[2].lower() in PICTURE_KINDS
    return path if is_beside_the_notebook and is_a_picture else ""


def linked_files(text: str) -> list[str]:
    """Return the paths of the pictures that a text links, of those that lie beside the notebook."""
    paths = map(file_of, PICTURE.finditer(text))
    return [path for path in paths if path]
