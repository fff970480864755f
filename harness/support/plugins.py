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
    if name in shipped:
        return pkgutil.resolve_name(shipped[name])
    if ".py:" not in name:
        raise HarnessError(f"unknown {kind} '{name}'. {suggest(name, shipped)}")
    path, attribute = name.rsplit(":", 1)
    try:
        if not dry_run.is_on():
            return _from_file(path, attribute)
        ast.parse(Path(path).read_bytes(), path)  # All that can be told without running it.
    except Exception as error:  # The user's code may raise anything.
        raise HarnessError(f"cannot load the {kind} {attribute} from {path}: {error!r}") from None
    return pkgutil.resolve_name(stand_in or next(iter(shipped.values())))


@functools.cache
def _from_file(path: str, attribute: str) -> Any:
    spec = importlib.util.spec_from_file_location(f"harness_plugin_{abs(hash(path))}", path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    found = getattr(module, attribute)
    if not callable(found):
        raise TypeError("it is neither a function nor a class")
    return found
