"""Renders the files in templates/. Text put into an HTML template is escaped."""

import base64
import hashlib
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from gdkit.feedback.record import Feedback, as_points, details_html, example_text, prose_html

TEMPLATES = Path(__file__).with_name("templates")


def prose_markup(text: str) -> Markup:
    return Markup(prose_html(text))


def details_markup(feedback: Feedback) -> Markup:
    return Markup(details_html(feedback, with_points=True))


def script_digest(script: str) -> str:
    """Return the digest by which a page's Content-Security-Policy allows this script."""
    digest = hashlib.sha256(script.encode()).digest()
    return f"sha256-{base64.b64encode(digest).decode()}"


_ENVIRONMENT = jinja2.Environment(
    loader=jinja2.FileSystemLoader(TEMPLATES),
    autoescape=jinja2.select_autoescape(["html"]),
    undefined=jinja2.StrictUndefined,
    keep_trailing_newline=True,
    auto_reload=False,
)
_ENVIRONMENT.filters.update(
    prose=prose_markup, details=details_markup, points=as_points, example=example_text, digest=script_digest
)


def render(template: str, /, **values: Any) -> str:
    """Fill in the template of this name."""
    return _ENVIRONMENT.get_template(template).render(values)
