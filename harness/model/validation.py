"""Turns a tree into a record, or into errors that name the file, the line and the fix."""

import typing
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from harness.model.fields import Text, texts_in
from harness.support.errors import HarnessError, suggest

R = TypeVar("R", bound=BaseModel)

MAX_ERRORS_SHOWN = 8
_EXPECTED = {
    "dict_type": "`key: value` pairs",
    "model_type": "`key: value` pairs",
    "string_type": "one text",
    "path_type": "a path",
    "int_parsing": "a whole number",
    "float_parsing": "a number",
    "bool_parsing": "true or false",
}


def validate(record: type[R], tree: Any, prefix: str = "") -> R:
    try:
        return record.model_validate(tree)
    except ValidationError as error:
        lines = dict.fromkeys(_explain(record, tree, prefix, found) for found in _causes(error))
        raise HarnessError("\n".join(list(lines)[:MAX_ERRORS_SHOWN])) from None


def _causes(error: ValidationError) -> list[ErrorDetails]:
    """Drops the errors that only follow from another."""
    errors = error.errors()[:100]
    deeper = {found["loc"][:n] for found in errors for n in range(len(found["loc"]))}
    misspelt_in = {found["loc"][:-1] for found in errors if found["type"] == "extra_forbidden"}
    return [
        found
        for found in errors
        if not (found["type"] == "too_short" and found["loc"] in deeper)
        and not (found["type"] == "missing" and found["loc"][:-1] in misspelt_in)
    ]


def _explain(record: type[BaseModel], tree: Any, prefix: str, found: ErrorDetails) -> str:
    steps = [step for step in found["loc"] if step not in ("[key]", "[named]", "[declared]")]
    kind, written = found["type"], found["input"]
    origin, parent = _walk(tree, steps)
    if kind == "extra_forbidden":
        key = str(steps.pop())
        message = f"unknown key '{key}'. {_hint(key, _keys_at(record, steps), parent)}"
    elif kind == "missing":
        message = f"`{steps.pop()}` is required"
    elif kind == "value_error":
        message = str(found["ctx"]["error"])
        origin = _origin_of_quoted(message, written) or origin
    elif kind == "too_short":
        message = "give at least one"
    elif kind == "literal_error":
        allowed = found["ctx"]["expected"].split("'")[1::2]
        message = f"unknown value '{written}'. {suggest(str(written), allowed)}"
    else:
        expected = _EXPECTED.get(kind)
        message = f"expected {expected}" if expected else found["msg"].replace("Input s", "s")
        shown = {dict: "a mapping", list: "a list", type(None): "nothing"}.get(type(written))
        message += f", but found {shown or repr(str(written)[:80])}"
    where = ".".join(str(step) for step in [prefix, *steps] if step != "" and isinstance(step, str))
    return ": ".join(filter(None, [origin, where, message]))


def _origin_of_quoted(message: str, node: Any) -> str:
    """Of the first text that a message quotes, under the dotted path that it may start with."""
    for step in message.partition(": ")[0].split("."):
        node = node.get(step, node) if isinstance(node, dict) else node
    quoted = [text for text in texts_in(node) if f"'{text}'" in message]
    return min(quoted, key=lambda text: message.index(f"'{text}'")).origin if quoted else ""


def _hint(key: str, known: list[str], parent: Any) -> str:
    params = parent.get("params") if isinstance(parent, dict) else None
    if isinstance(params, dict) and key in params:
        return f"It is a parameter: put it under `params`, as params.{key}."
    return suggest(key, known)


def _walk(tree: Any, steps: Sequence[int | str]) -> tuple[str, Any]:
    """Where the deepest step was written, and the mapping that holds it."""
    origin, parent, node = "", None, tree
    for step in steps:
        if isinstance(node, dict) and step in node:
            key = next(key for key in node if key == step)
            origin = key.origin if isinstance(key, Text) else origin
            parent, node = node, node[step]
        elif isinstance(node, list) and isinstance(step, int):
            node = node[step]
    return node.origin if isinstance(node, Text) else origin, parent


def _records_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in typing.get_args(annotation):
        yield from _records_in(argument)


def _keys_at(record: type[BaseModel], steps: Sequence[int | str]) -> list[str]:
    names_to_skip = 0
    for step in steps:
        if names_to_skip:
            names_to_skip -= 1
        elif step in record.model_fields:
            field = record.model_fields[str(step)]
            names_to_skip = str(field.annotation).count("dict[")
            record = next(_records_in(field.annotation), record)
    return [field.alias or name for name, field in record.model_fields.items()]
