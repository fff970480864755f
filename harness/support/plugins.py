"""Finds a target, a workload family or a parser: a shipped name, or `FILE.py:NAME`."""

import functools
import importlib
import importlib.util
import sys
from collections.abc import Mapping
from typing import Any

from harness.support.errors import HarnessError, suggest


def find(kind: str, name: str, shipped: Mapping[str, str]) -> Any:
    if ".py:" in name:
        return _from_file(kind, *name.rsplit(":", 1))
    if name not in shipped:
        raise HarnessError(f"unknown {kind} '{name}'. {suggest(name, shipped)}")
    module, attribute = shipped[name].split(":")
    return getattr(importlib.import_module(module), attribute)


@functools.cache
def _from_file(kind: str, path: str, attribute: str) -> Any:
    spec = importlib.util.spec_from_file_location(f"harness_plugin_{abs(hash(path))}", path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
        if not callable(found := getattr(module, attribute)):
            raise TypeError("it is neither a function nor a class")
        return found
    except Exception as error:  # The user's code may raise anything.
        raise HarnessError(f"cannot load the {kind} {attribute} from {path}: {error!r}") from None
