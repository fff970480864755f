"""The templates. Whatever goes into one is escaped."""

import functools
import html
import re
from pathlib import Path

import jinja2
from markupsafe import Markup

from harness.report.markup import as_html, printable
from harness.store import homes

TEMPLATES = Path(__file__).parent / "templates"


def _without_homes(value: object) -> object:
    """For what comes from no run, such as the reason why one was left out."""
    is_plain_text = isinstance(value, str) and not hasattr(value, "__html__")
    return homes.hidden(str(value)) if is_plain_text else value


def _with_code(text: str) -> Markup:
    """Messages quote a name in backticks, as a terminal needs."""
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", html.escape(homes.hidden(text))))


@functools.cache
def template(name: str) -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        auto_reload=False,
        finalize=_without_homes,
    )
    environment.filters.update(printable=printable, as_html=as_html, with_code=_with_code)
    return environment.get_template(name)
