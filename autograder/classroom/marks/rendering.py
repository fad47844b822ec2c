"""Renders Markdown and maths as HTML that needs no script. Any HTML in the text stays text."""

import html
import re
from collections.abc import Mapping, Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from math_core import LatexError, LatexToMathML
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

TO_MATHML = LatexToMathML(allow_unreliable_rendering=True, fancy_error=False)
HIDES_THE_REST = re.compile(r"(?<!\\)%")  # as a comment
MOST_CHARACTERS = 3000  # of one formula, which also bounds how deeply it nests
IN_BRACKETS = re.compile(r"\\\\?\((?P<inline>.{1,500}?)\\\\?\)|\\\\?\[(?P<block>.{1,3000}?)\\\\?\]", re.DOTALL)
OWN_ENVIRONMENT = re.compile(r"\s*\\begin\{(align|gather|equation|multline)\*?\}")
LINE_BREAK = "\\\\"
LONGEST_NAME_SHOWN = 200  # of a picture


def as_mathml(latex: str, is_a_block: bool = True, gathers_lines: bool = False) -> str:
    """Render one formula. One that cannot be shown truly is shown as it was typed."""
    as_typed = f'<code style="white-space: pre-wrap">{html.escape(latex)}</code>'
    if HIDES_THE_REST.search(latex) or len(latex) > MOST_CHARACTERS:
        return as_typed
    if gathers_lines and LINE_BREAK in latex and not OWN_ENVIRONMENT.match(latex):
        latex = rf"\begin{{gathered}}{latex}\end{{gathered}}"  # or its lines would run together
    try:
        return TO_MATHML.convert_with_local_state(latex, displaystyle=is_a_block)
    except LatexError:
        return as_typed


def read_maths_in_brackets(state: StateInline, only_looking: bool) -> bool:
    r"""Read \(...\) and \[...\]. The plugin for these drops the words that follow a block on its line."""
    match = IN_BRACKETS.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    if not only_looking:
        kind = "math_inline" if match["inline"] else "math_inline_double"
        token = state.push(kind, "math", 0)
        token.content = match["inline"] or match["block"]
    state.pos = match.end()
    return True


def render_formula(renderer: Any, tokens: Sequence[Token], position: int, options: Any, env: Any) -> str:
    """Render a formula that stood between dollars or brackets."""
    token = tokens[position]
    return as_mathml(token.content, is_a_block=token.type != "math_inline", gathers_lines=True)


def render_image(renderer: Any, tokens: Sequence[Token], position: int, options: Any, env: dict[str, Any]) -> str:
    """Render one of the answer's own pictures. Any other is only named."""
    name = str(tokens[position].attrs["src"]).removeprefix("attachment:")
    addresses = env["pictures"]
    if name not in addresses:
        return f"<em>[A picture that cannot be shown here: {html.escape(name[:LONGEST_NAME_SHOWN])}]</em>"
    if name.endswith(".json"):
        return f'<span class="plotly" data-name="{html.escape(name)}"><em>[A Plotly figure]</em></span>'
    return f'<img src="{html.escape(addresses[name])}" alt="a picture in the answer">'


def markdown_parser(keeps_line_breaks: bool) -> MarkdownIt:
    """Return a parser of Markdown with tables and maths, and without HTML or links."""
    parser = MarkdownIt("commonmark", dict(html=False, breaks=keeps_line_breaks))
    parser.enable(["table", "strikethrough"])
    parser.disable(["link", "autolink", "reference"])
    parser.inline.ruler.before("escape", "maths_in_brackets", read_maths_in_brackets)
    parser.use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True)
    parser.use(amsmath_plugin, renderer=as_mathml)
    parser.add_render_rule("image", render_image)
    for kind in ("math_inline", "math_inline_double", "math_block"):
        parser.add_render_rule(kind, render_formula)
    return parser


FOR_STUDENTS_TEXT = markdown_parser(keeps_line_breaks=True)  # as working is often typed a step to a line
FOR_AUTHORS_TEXT = markdown_parser(keeps_line_breaks=False)


def as_html(markdown: str, pictures: Mapping[str, str] | None = None) -> str:
    """Render a student's Markdown. `pictures` has the address of each picture that may be shown, by its name."""
    return FOR_STUDENTS_TEXT.render(markdown, dict(pictures=pictures or {}))


def authors_text_as_html(markdown: str) -> str:
    """Render a question or its model answer, whose wrapped lines run on as they do in Jupyter."""
    return FOR_AUTHORS_TEXT.render(markdown, dict(pictures={}))
