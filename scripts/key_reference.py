"""Writes docs/keys.md from the records that validate an experiment.

Usage: key_reference.py

The page's outline is in key_reference.md.j2. A key's description is the docstring under its field.
Where the harness works a default out, that docstring ends with a paragraph "Default: ...".
"""

import ast
import functools
import inspect
import itertools
import pkgutil
import re
import textwrap
import typing
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
from key_types import alternatives, type_in_words
from pydantic import BaseModel
from pydantic.fields import FieldInfo

from harness.model import fields

TEMPLATE = Path(__file__).with_suffix(".md.j2")
PAGE = Path(__file__).parent.parent / "docs/keys.md"
WIDTH = 118


class Key(NamedTuple):
    name: str
    owner: type[BaseModel]  # The class whose body declares it.
    kind: str
    default: str
    description: str


@functools.cache
def docstrings(record: type[BaseModel]) -> dict[str, str]:
    """For each field in the class's own body. It is empty where the field has none."""
    (definition,) = ast.parse(inspect.getsource(record)).body
    assert isinstance(definition, ast.ClassDef)
    found = {}
    for statement, following in itertools.zip_longest(definition.body, definition.body[1:]):
        match statement, following:
            case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                found[name] = inspect.cleandoc(text)
            case ast.AnnAssign(ast.Name(name)), _:
                found[name] = ""
    return found


def as_yaml(value: Any) -> str:
    if isinstance(value, BaseModel | dict):
        pairs = [f"{key}: {as_yaml(item)}" for key, item in dict(value).items()]
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, float):
        return f"{value:g}"
    return fields.param_text(value)


def default_in_words(field: FieldInfo) -> str:
    if field.is_required():
        return "Required."
    if field.default in (None, "", (), {}):
        return ""
    return f"Default: `{as_yaml(field.default)}`."


def key_of(record: type[BaseModel], name: str) -> Key:
    field = record.model_fields[name]
    owner = next(base for base in record.__mro__ if name in docstrings(base))
    description, _, stated = docstrings(owner)[name].partition("\n\nDefault: ")
    if not description:
        raise ValueError(f"{owner.__name__}.{name} needs a docstring under it")
    annotation = typing.get_type_hints(owner, include_extras=True)[name]
    default = f"Default: {stated}" if stated else default_in_words(field)
    return Key(field.alias or name, owner, type_in_words(annotation), default, description)


def keys_of(place: str) -> list[Key]:
    """The place is a record's, as `model.check:Check`."""
    record = pkgutil.resolve_name(f"harness.{place}")
    return [key_of(record, name) for name in record.model_fields]


def wrapped(text: str, first: str = "", others: str = "") -> str:
    """Code is kept whole, since a `#` or a `-` at the start of a line would be Markdown."""
    line = " ".join(text.split())
    glued = re.sub(r"`[^`]*`", lambda code: code[0].replace(" ", "\0"), line)
    wrapper = textwrap.TextWrapper(
        WIDTH, first, others, break_long_words=False, break_on_hyphens=False
    )
    return wrapper.fill(glued).replace("\0", " ")


def entry(key: Key) -> str:
    heading = wrapped(f"**`{key.name}`**: {key.kind}. {key.default}", "- ", "  ")
    return f"{heading}\n\n{wrapped(key.description, '  ', '  ')}"


def entries(place: str, *listed_elsewhere: str) -> str:
    """The record's keys, except for those that it shares with the others."""
    elsewhere = [key for other in listed_elsewhere for key in keys_of(other)]
    return "\n\n".join(entry(key) for key in keys_of(place) if key not in elsewhere)


def shared(place: str, other: str) -> str:
    """The names of the keys that the record shares with the other."""
    theirs = keys_of(other)
    return alternatives([f"`{key.name}`" for key in keys_of(place) if key in theirs], "and")


def page() -> str:
    environment = jinja2.Environment(undefined=jinja2.StrictUndefined, keep_trailing_newline=True)
    environment.filters["wrapped"] = wrapped
    return environment.from_string(TEMPLATE.read_text()).render(entries=entries, shared=shared)


if __name__ == "__main__":
    PAGE.write_text(page())
