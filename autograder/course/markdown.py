"""Reads what an instructor may mark in Markdown: front matter, and blocks that only the solution has."""

import re
from typing import Any

import yaml

from autograder.course.sources import SourceFile

OUTLINE_KEYS = ("title", "notebook", "given")
TAGGED = r"""[^\n]*\btags *= *\[[^\]\n]*["']solution["'][^\n]*"""
SOLUTION = re.compile(
    rf"<!--\s*#region{TAGGED}\n(?P<region>.*?)<!--\s*#endregion\s*-->"
    r"|<!--\s*BEGIN SOLUTION\s*-->(?P<between>.*?)<!--\s*END SOLUTION\s*-->"
    r"|=== BEGIN MARK SCHEME ===(?P<scheme>.*?)=== END MARK SCHEME ==="
    rf"|^```(?P<language>\w*){TAGGED}(?P<code>\n.*?^```)",
    re.DOTALL | re.IGNORECASE | re.MULTILINE,
)
LOOKS_LIKE_ONE = re.compile(
    r"(<!--|^```|^:::|\btags *[=:])[^\n>]*\bsolution\b|(?-i:(BEGIN |END |# ?)SOLUTION\b|\bSOLUTION:|MARK SCHEME =)",
    re.IGNORECASE | re.MULTILINE,
)


def front_matter(file: SourceFile, *keys: str) -> tuple[dict[str, Any], str]:
    """Return its front matter, and the rest of its text with as many empty lines in that place."""
    match = re.match(r"\s*---[ \t]*\n(.*?)^---[ \t]*$\n?", file.text, re.DOTALL | re.MULTILINE)
    if not match:
        return {}, file.text
    with file.naming_the_line():
        details = dict(yaml.safe_load(match[1]) or {})
    if unknown := details.keys() - set(keys):
        raise file.problem(1, f"`{unknown.pop()}` is unknown; the choices are {', '.join(keys)}.")
    return details, "\n" * match[0].count("\n") + file.text[match.end() :]


def solution_in(block: re.Match[str]) -> str:
    if block["code"]:
        return f"```{block['language']}{block['code']}"
    text = block["region"] or block["between"] or block["scheme"] or ""
    return text.strip()


def for_the_solution(text: str) -> str:
    """Return the text with its solutions, but without their marks."""
    return SOLUTION.sub(lambda block: f"\n\n{solution_in(block)}\n\n", text)


def for_students(text: str, file: SourceFile) -> str:
    """Return the text without its solutions. Raises Problem if something like one is left."""
    text = SOLUTION.sub("\n", text)
    if stray := LOOKS_LIKE_ONE.search(text):
        advice = "Put it between <!-- BEGIN SOLUTION --> and <!-- END SOLUTION -->."
        line = file.text[: max(0, file.text.rfind(stray[0]))].count("\n") + 1
        raise file.problem(line, f"this looks like a solution, but students would receive it. {advice}")
    return text


def code_blocks(text: str) -> list[str]:
    return re.findall(r"(?ms)^```python3? *\n(.*?)^```", text)
