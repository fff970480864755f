"""Rewrites the texts in a record, each with the place where it stands."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel

T = TypeVar("T")

SETTING = "setting"  # The field of whatever a target takes beside its kind.


class Place(NamedTuple):
    steps: tuple[str, ...] = ()
    field: str = ""  # The innermost record's.

    @property
    def name(self) -> str:
        """Of the variable, the parameter or the setting."""
        return self.steps[-1]

    def __str__(self) -> str:
        return ".".join(self.steps)


Change = Callable[[str, Place], str]

_TOP = Place()
# Their keys are a parameter's values, or may name a file.
_FIELDS_WITH_TEXT_IN_KEYS = ("cases", "facts")


def rewritten(node: T, change: Change, place: Place = _TOP) -> T:
    """Nothing is validated again. A path counts as a text."""
    result: Any = node
    if isinstance(node, str):
        result = change(node, place)
    elif isinstance(node, Path):
        result = Path(change(str(node), place))
    elif isinstance(node, BaseModel):
        result = _record(node, change, place)
    elif isinstance(node, dict):
        result = dict(_item(key, value, change, place) for key, value in node.items())
    elif isinstance(node, tuple | list):
        result = type(node)(rewritten(item, change, place) for item in node)
    changed: T = node if result == node else result
    return changed


def _record(record: BaseModel, change: Change, place: Place) -> BaseModel:
    settings = record.model_extra or {}
    changes = {}
    for name, value in record:
        inner = Place((*place.steps, name), SETTING if name in settings else name)
        if value and (changed := rewritten(value, change, inner)) is not value:
            changes[name] = changed
    return record.model_copy(update=changes) if changes else record


def _item(key: str, value: Any, change: Change, place: Place) -> tuple[str, Any]:
    value = rewritten(value, change, Place((*place.steps, str(key)), place.field))
    if place.field in _FIELDS_WITH_TEXT_IN_KEYS:
        key = change(key, place)
    return key, value
