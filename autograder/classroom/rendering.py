"""Markdown and maths as HTML that needs no script. Any HTML in the text stays text."""

import html
import re
from collections.abc import Container, Sequence
from typing import Any
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

# A macro could expand without end, and a per cent sign would hide all that follows it.
LEFT_AS_TYPED = re.compile(r"\\(\w*(command|environment|def|Operator)|let)\b|(?<!\\)%")


def as_mathml(latex: str, options: dict[str, Any] | None = None) -> str:
    as_typed = f"<code>{html.escape(latex)}</code>"
    if LEFT_AS_TYPED.search(latex):
        return as_typed
    try:
        root = convert_to_element(latex, display="block" if not options or options["display_mode"] else "inline")
    except Exception:  # it promises nothing for faulty LaTeX
        return as_typed
    for element in root.iter():  # its own serialiser would let tags in the text through
        element.text = html.unescape(element.text or "")
        element.attrib = {key: value for key, value in element.items() if key not in ("href", "style", "class", "id")}
    return ElementTree.tostring(root, "unicode")


def image(renderer: Any, tokens: Sequence[Token], position: int, options: Any, env: dict[str, Any]) -> str:
    name = str(tokens[position].attrs["src"]).removeprefix("attachment:")
    if name in env["pictures"]:
        return f'<img src="pictures/{html.escape(name)}" alt="a picture in the answer">'
    return f"<em>[A picture that cannot be shown here: {html.escape(name[:200])}]</em>"


MARKDOWN = MarkdownIt("commonmark", dict(html=False)).enable(["table", "strikethrough"]).disable(["link", "autolink"])
MARKDOWN.use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True, renderer=as_mathml)
MARKDOWN.use(amsmath_plugin, renderer=as_mathml).add_render_rule("image", image)


def as_html(markdown: str, pictures: Container[str] = ()) -> str:
    return MARKDOWN.render(markdown, dict(pictures=pictures))
