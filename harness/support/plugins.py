"""Finds a target, a workload family or a parser: a shipped name, or `FILE.py:NAME`."""

import ast
import functools
import importlib.util
import pkgutil
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from harness.support import dry_run
from harness.support.errors import HarnessError, suggest


def find(kind: str, name: str, shipped: Mapping[str, str], stand_in: str = "") -> Any:
    """A dry run loads no user's file. It gets `stand_in`, or the first that is shipped."""
    if ".py:" in name and dry_run.is_on():
        _require_python(kind, *name.rsplit(":", 1))
        return pkgutil.resolve_name(stand_in or next(iter(shipped.values())))
    if ".py:" in name:
        return _from_file(kind, *name.rsplit(":", 1))
    if name not in shipped:
        raise HarnessError(f"unknown {kind} '{name}'. {suggest(name, shipped)}")
    return pkgutil.resolve_name(shipped[name])


@functools.cache
def _require_python(kind: str, path: str, attribute: str) -> None:
    """All that can be told of a file without running it."""
    try:
        ast.parse(Path(path).read_bytes(), path)
    except (OSError, SyntaxError, ValueError, RecursionError) as error:
        raise HarnessError(f"cannot load the {kind} {attribute} from {path}: {error!r}") from None


@functools.cache
def _from_file(kind: str, path: str, attribute: str) -> Any:
    spec = importlib.util.spec_from_file_location(f"harness_plugin_{abs(hash(path))}", path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
        found = getattr(module, attribute)
        if not callable(found):
            raise TypeError("it is neither a function nor a class")
        return found
    except Exception as error:  # The user's code may raise anything.
        raise HarnessError(f"cannot load the {kind} {attribute} from {path}: {error!r}") from None
