"""The templates. Whatever goes into one is escaped."""

import functools
from pathlib import Path

import jinja2

from harness.report.markup import as_html, printable

TEMPLATES = Path(__file__).parent / "templates"


@functools.cache
def template(name: str) -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        auto_reload=False,
    )
    environment.filters.update(printable=printable, as_html=as_html)
    return environment.get_template(name)
