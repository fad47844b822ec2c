"""Where a written answer goes in a notebook, and how it is found again."""

import ast
import posixpath
import re
from collections.abc import Sequence
from urllib.parse import unquote

from gdkit.running.cells import statements_in

PLACEHOLDER = "*Double-click here, and write your answer in place of this line.*"
END = "<!-- end of the answer -->"
ANY_MARKER = re.compile(r"<!-- answer: ([\w.-]+) -->")
HEADING = re.compile(r"(?m)^### Question \d+: (.*) \([\d.]+ points?\)\s*$")
LAST_PART, OUR_CODE = re.compile(r"(?m)^## Hand it in\s*$"), re.compile(r"\b(grader\.check|hand_in)\(")

# In Markdown or in HTML. Its address is the last group that matched.
PICTURE = re.compile(
    r"""!\[[^\[\]\n]{0,200}\]\(\s*(?:<([^<>\n]{1,300})>|([^()\n"]{1,300}?))\s*(?:"[^"\n]{0,200}")?\s*\)"""
    r"""|<img\b[^<>]{0,200}?src=["']([^"'<>]{1,300})["'][^<>]{0,200}>"""
)
PICTURE_KINDS = dict(png="png", jpg="jpeg", jpeg="jpeg", gif="gif", webp="webp")  # not SVG, which can hold a script

Cell = tuple[bool, str]  # whether it is code, and its source


def marker(name: str) -> str:
    return f"<!-- answer: {name} -->"


def written_answer(cells: Sequence[Cell], name: str, prompt: str, or_code: bool = False) -> str | None:
    """All the text from the question's first cell to the next part of ours, less the prompt. None if that cell is gone.

    Students type under the prompt, add cells, and overwrite markers and headings. A short sentence can be valid
    Python, so `or_code` takes the code cells where there is nothing else.
    """
    titles = set(HEADING.findall(prompt))
    marked = [k for k, (_, source) in enumerate(cells) if marker(name) in source]
    headed = [k for k, (_, source) in enumerate(cells) if titles.intersection(HEADING.findall(source))]
    if not marked and not headed:
        return None
    start = marked[0] - (marked[0] - 1 in headed) if marked else headed[0]
    span = [(False, without_prompt(cells[start][1], name, prompt))]
    for is_code, source in cells[start + 1 :]:
        is_its_own = marker(name) in source or titles.intersection(HEADING.findall(source))
        if END in span[-1][1] or (not is_its_own and begins_another_part(is_code, source)):
            break
        span.append((is_code, source))
    words = [source for is_code, source in span if not is_code or marker(name) in source or is_prose(source)]
    return joined(words, name) or joined([source for _, source in span if or_code], name)


def joined(sources: list[str], name: str) -> str:
    text = "\n\n".join(source for source in sources if source.strip() != "...")  # which is a master's stub
    return text.partition(END)[0].replace(marker(name), "").replace(PLACEHOLDER, "").strip()


def without_prompt(source: str, name: str, prompt: str) -> str:
    above, mark, below = source.partition(marker(name))
    source = HEADING.split(above)[-1].rpartition(END)[2] + mark + below  # the cell may have been merged with others
    for line in filter(None, map(str.strip, prompt.split("\n"))):
        source = re.sub(rf"(?m)^[ \t]*{re.escape(line)}(?!\S)", "", source, count=1)
    return source.strip()


def begins_another_part(is_code: bool, source: str) -> bool:
    own = source.partition(END)[0]
    return any(sign.search(own) for sign in [ANY_MARKER, HEADING, LAST_PART, *[OUR_CODE] * is_code])


def is_prose(source: str) -> bool:
    """Words that were typed into a code cell: as comments, in quotes, or as sentences that are not Python."""
    statements = statements_in([("", source)])
    values = [getattr(each.node, "value", None) if isinstance(each.node, ast.Expr) else None for each in statements]
    return any(each.syntax_error for each in statements) or all(isinstance(each, ast.Constant) for each in values)


def file_of(picture: re.Match[str]) -> str:
    """Return the path from the notebook's folder to a linked picture, or nothing if it is not such a file."""
    path = posixpath.normpath(unquote(picture[picture.lastindex or 0]).replace("\\", "/"))
    is_beside_the_notebook = ":" not in path and not path.startswith(("/", "../"))
    return path if is_beside_the_notebook and path.rpartition(".")[2].lower() in PICTURE_KINDS else ""


def linked_files(text: str) -> list[str]:
    return list(filter(None, map(file_of, PICTURE.finditer(text))))
