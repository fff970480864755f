"""The paths in an experiment, so that it can be moved to another directory or machine."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel

from harness.model.fields import listed
from harness.model.kernel import Kernel

T = TypeVar("T")

# Text that is a path in some cases, and a name or a URL in others. A plug-in's is FILE.py:NAME.
_MAY_BE_PATHS = ("tarball", "git", "base_config", "family", "parser", "kind")


def records(node: Any) -> Iterator[BaseModel]:
    """A record, and all of those inside it."""
    if isinstance(node, BaseModel):
        yield node
        node = [getattr(node, name) for name in type(node).model_fields]
    if isinstance(node, dict):
        node = list(node.values())
    if isinstance(node, list | tuple):
        for child in node:
            yield from records(child)


def kernels(node: Any) -> list[Kernel]:
    return list(dict.fromkeys(one for one in records(node) if isinstance(one, Kernel)))


def rewritten(node: T, change: Callable[[str, Any], Any], field: str = "") -> T:
    """`change` sees each record and each value, innermost first, with its field's name."""
    result: Any = node
    if isinstance(node, BaseModel):
        names = type(node).model_fields
        result = node.model_copy(update={n: rewritten(getattr(node, n), change, n) for n in names})
    elif isinstance(node, dict):
        result = {key: rewritten(value, change) for key, value in node.items()}
    elif isinstance(node, tuple):
        result = tuple(rewritten(item, change, field) for item in node)
    changed: T = change(field, result)
    return changed


def _path_in(field: str, value: Any) -> Path | None:
    if isinstance(value, Path):
        return value
    if field not in _MAY_BE_PATHS or not isinstance(value, str) or value[:1] not in ("/", "<"):
        return None
    return Path(value.rpartition(":")[0] if ".py:" in value else value)


def paths(node: Any) -> Iterator[tuple[str, Path]]:
    """Each with its field's name."""
    for record in records(node):
        for field in type(record).model_fields:
            for item in listed(getattr(record, field)):
                path = _path_in(field, item)
                if path:
                    yield field, path


def moved(node: T, moves: Mapping[Path, Path], staying: tuple[str, ...] = ()) -> T:
    """What was under a key is under its value. The fields in `staying` are left alone."""
    deepest_first = sorted(moves, key=lambda old: -len(old.parts))

    def change(field: str, value: Any) -> Any:
        path = _path_in(field, value)
        if not path or field in staying:
            return value
        old = next(filter(path.is_relative_to, deepest_first), None)
        new = moves[old] / path.relative_to(old) if old else path
        if isinstance(value, Path):
            return new
        return f"{new}:{value.rpartition(':')[2]}" if ".py:" in value else str(new)

    return rewritten(node, change)


def with_kernels(node: T, replacements: Mapping[Kernel, Kernel]) -> T:
    return rewritten(node, lambda _, v: replacements.get(v, v) if isinstance(v, Kernel) else v)
