"""The files in templates/. Text put into an HTML template is escaped."""

import base64
import hashlib
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from gdkit.feedback.record import as_points, details_html, example_text, prose

TEMPLATES = Path(__file__).with_name("templates")

_ENVIRONMENT = jinja2.Environment(
    loader=jinja2.FileSystemLoader(TEMPLATES),
    autoescape=jinja2.select_autoescape(["html"]),
    undefined=jinja2.StrictUndefined,
    keep_trailing_newline=True,
    auto_reload=False,
)
_ENVIRONMENT.filters.update(
    prose=lambda text: Markup(prose(text)),
    details=lambda feedback: Markup(details_html(feedback, with_points=True)),
    points=as_points,
    example=example_text,
    digest=lambda script: f"sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}",
)


def render(template: str, /, **values: Any) -> str:
    return _ENVIRONMENT.get_template(template).render(values)
