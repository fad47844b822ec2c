"""Markdown and maths as HTML that needs no script. Any HTML in the text stays text."""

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


def as_mathml(latex: str, options: dict[str, Any] | None = None) -> str:
    """Render one formula. One that cannot be shown truly is shown as it was typed."""
    is_a_block = not options or options["display_mode"]
    as_typed = f'<code style="white-space: pre-wrap">{html.escape(latex)}</code>'
    if HIDES_THE_REST.search(latex) or len(latex) > MOST_CHARACTERS:
        return as_typed
    if options and "\\\\" in latex and not re.match(r"\s*\\begin\{(align|gather|equation|multline)\*?\}", latex):
        latex = rf"\begin{{gathered}}{latex}\end{{gathered}}"  # or its lines would run together
    try:
        return TO_MATHML.convert_with_local_state(latex, displaystyle=is_a_block)
    except LatexError:
        return as_typed


def maths_in_brackets(state: StateInline, only_looking: bool) -> bool:
    r"""Read \(...\) and \[...\]. The plugin for these drops the words that follow a block on its line."""
    if not (match := IN_BRACKETS.match(state.src, state.pos, state.posMax)):
        return False
    if not only_looking:
        token = state.push("math_inline" if match["inline"] else "math_inline_double", "math", 0)
        token.content = match["inline"] or match["block"]
    state.pos = match.end()
    return True


def formula(renderer: Any, tokens: Sequence[Token], position: int, options: Any, env: Any) -> str:
    token = tokens[position]
    return as_mathml(token.content, dict(display_mode=token.type != "math_inline"))


def image(renderer: Any, tokens: Sequence[Token], position: int, options: Any, env: dict[str, Any]) -> str:
    name = str(tokens[position].attrs["src"]).removeprefix("attachment:")
    if name not in env["pictures"]:
        return f"<em>[A picture that cannot be shown here: {html.escape(name[:200])}]</em>"
    if name.endswith(".json"):
        return f'<span class="plotly" data-name="{html.escape(name)}"><em>[A Plotly figure]</em></span>'
    return f'<img src="{html.escape(env["pictures"][name])}" alt="a picture in the answer">'


MARKDOWN = MarkdownIt("commonmark", dict(html=False, breaks=True)).enable(["table", "strikethrough"])
MARKDOWN.disable(["link", "autolink", "reference"])
MARKDOWN.inline.ruler.before("escape", "maths_in_brackets", maths_in_brackets)
MARKDOWN.use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True)
MARKDOWN.use(amsmath_plugin, renderer=as_mathml).add_render_rule("image", image)
for kind in ("math_inline", "math_inline_double", "math_block"):
    MARKDOWN.add_render_rule(kind, formula)


def as_html(markdown: str, pictures: Mapping[str, str] | None = None) -> str:
    """`pictures` has the address of each that may be shown, by its name."""
    return MARKDOWN.render(markdown, dict(pictures=pictures or {}))
