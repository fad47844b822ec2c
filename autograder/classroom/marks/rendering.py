"""Renders Markdown and maths as HTML that needs no script. Any HTML in the text stays text."""

import html
import re
from collections.abc import Mapping, Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.common.utils import escapeHtml
from markdown_it.token import Token
from math_core import LatexError, LatexToMathML

TO_MATHML = LatexToMathML(allow_unreliable_rendering=True, fancy_error=False)
HIDES_THE_REST = re.compile(r"(?<!\\)%")  # as a comment
MOST_CHARACTERS = 3000  # of one formula, which also bounds how deeply it nests
CODE_OR_MATHS = re.compile(
    r"""
      ^[ ]{0,3}(?P<fence>`{3,}(?=[^`\n]*$)|~{3,}) .*? (?:\n[ ]{0,3}(?P=fence)[`~]*[ ]*$|\Z)
    | (?<!`)(?P<ticks>`+)(?!`) (?:(?!\n\s*\n).){1,3000}? (?<!`)(?P=ticks)(?!`)
    | \\\$
    | \$\$ (?P<block>.{1,3000}?) \$\$
    | (?P<environment>\\begin\{(?P<name>[a-zA-Z]+\*?)\} .{0,3000}? \\end\{(?P=name)\})
    | \\\\?\[ (?P<in_square_brackets>.{1,3000}?) \\\\?\]
    | \\\\?\( (?P<in_round_brackets>.{1,500}?) \\\\?\)
    | (?<!\d)\$ (?P<inline>(?:\\.|(?!\n\s*\n)[^$\\]){1,3000}) \$(?!\d)  # a dollar beside a digit is a price
    """,
    re.DOTALL | re.MULTILINE | re.VERBOSE,
)
KINDS_OF_BLOCK = ("block", "environment", "in_square_brackets")
KINDS_OF_MATHS = (*KINDS_OF_BLOCK, "in_round_brackets", "inline")
STAND_IN = "\ufdd0"  # on both sides of a formula's number; it is no character, so no entity can spell it
STANDING_IN = re.compile(rf"{STAND_IN}(\d+){STAND_IN}")
CODE_AND_FIGURES = re.compile(r"(~{6}python\n(?:(?!~{6}).)*~{6})((?:\n\n!\[figure\]\([^)\s]*\))+)", re.DOTALL)
OWN_ENVIRONMENT = re.compile(r"\s*\\begin\{(align|gather|equation|multline)\*?\}")
LINE_BREAK = "\\\\"
LONGEST_NAME_SHOWN = 200  # of a picture


def as_mathml(latex: str, is_a_block: bool) -> str:
    """Render one formula. One that cannot be shown truly is shown as it was typed."""
    as_typed = f'<code style="white-space: pre-wrap">{html.escape(latex)}</code>'
    if HIDES_THE_REST.search(latex) or len(latex) > MOST_CHARACTERS:
        return as_typed
    if LINE_BREAK in latex and not OWN_ENVIRONMENT.match(latex):
        latex = rf"\begin{{gathered}}{latex}\end{{gathered}}"  # or its lines would run together
    try:
        return TO_MATHML.convert_with_local_state(latex, displaystyle=is_a_block)
    except LatexError:
        return as_typed


def render_text(renderer: Any, tokens: Sequence[Token], position: int, options: Any, env: dict[str, Any]) -> str:
    """Render words, with each formula back in its place."""

    def rendered(stand_in: re.Match[str]) -> str:
        formula = env["formulas"][int(stand_in[1])]
        kind = next(kind for kind in KINDS_OF_MATHS if formula[kind])
        return as_mathml(formula[kind], is_a_block=kind in KINDS_OF_BLOCK)

    return STANDING_IN.sub(rendered, escapeHtml(tokens[position].content))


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
    """Return a parser of Markdown with tables, and without HTML or links."""
    parser = MarkdownIt("commonmark", dict(html=False, breaks=keeps_line_breaks))
    parser.enable(["table", "strikethrough"])
    parser.disable(["link", "autolink", "reference"])
    parser.add_render_rule("image", render_image)
    parser.add_render_rule("text", render_text)
    return parser


FOR_STUDENTS_TEXT = markdown_parser(keeps_line_breaks=True)  # as working is often typed a step to a line
FOR_AUTHORS_TEXT = markdown_parser(keeps_line_breaks=False)


def rendered_by(parser: MarkdownIt, markdown: str, pictures: Mapping[str, str]) -> str:
    """Take the maths out before the Markdown is read, as Jupyter does, so that a `|` or a `-` in it means nothing."""
    formulas: list[re.Match[str]] = []

    def taken_out(found: re.Match[str]) -> str:
        if not any(found.group(*KINDS_OF_MATHS)):
            return found[0]
        formulas.append(found)
        return f"{STAND_IN}{len(formulas) - 1}{STAND_IN}"

    without_maths = CODE_OR_MATHS.sub(taken_out, markdown.replace(STAND_IN, "\ufffd"))
    page = parser.render(without_maths, dict(pictures=pictures, formulas=formulas))
    return STANDING_IN.sub(lambda in_code: html.escape(formulas[int(in_code[1])][0]), page)


def as_html(markdown: str, pictures: Mapping[str, str] | None = None) -> str:
    """Render a student's Markdown. `pictures` has the address of each picture that may be shown, by its name."""
    figures_first = CODE_AND_FIGURES.sub(r"\2\n\n\1", markdown)  # only here, since marks are tied to the text
    return rendered_by(FOR_STUDENTS_TEXT, figures_first, pictures or {})


def authors_text_as_html(markdown: str) -> str:
    """Render a question or its model answer, whose wrapped lines run on as they do in Jupyter."""
    return rendered_by(FOR_AUTHORS_TEXT, markdown, {})
