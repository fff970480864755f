"""A user's own binaries of a suite, which run in place of the program that a workload builds."""

from pathlib import Path
from typing import Any

from harness.model.fields import Text, listed

Files = set[Path | None]  # None is the command line.


def choose_implementation(written: Any) -> Any:
    """Applies `with_upstream` if there is an `upstream`, and `upstream_only` if there is none."""
    if not isinstance(written, dict):
        return written
    tree = dict(written)
    changes, reserved = _take(tree, "with_upstream"), _take(tree, "upstream_only")
    if tree.get("upstream") is None:
        if isinstance(tree.get("params"), dict):
            _refuse_reserved(tree["params"], reserved)
        return tree
    home = _files([key for key in written if key == "with_upstream"])
    if "build" in changes:  # A recipe may come from any file, so its origin says nothing.
        tree.pop("build", None)
    return _with_defaults_changed(tree, changes, home)


def _take(tree: dict[str, Any], key: str) -> dict[str, Any]:
    node = tree.pop(key, None)
    if not isinstance(node, dict | None):
        raise ValueError(f"`{key}` takes `key: value` pairs")
    return node or {}


def _files(node: Any) -> Files:
    """Where the texts in a tree were written."""
    if isinstance(node, dict | list):
        return set().union(*map(_files, node.values() if isinstance(node, dict) else node))
    return {node.file} if isinstance(node, Text) else set()


def _with_defaults_changed(tree: dict[str, Any], changes: dict[str, Any], home: Files) -> Any:
    """What was set away from `home`, the workload's own file, is the user's choice and stays."""
    changed = dict(tree)
    for key, change in changes.items():
        value = tree.get(key)
        if isinstance(value, dict) and isinstance(change, dict):
            changed[key] = _with_defaults_changed(value, change, home)
        elif _files(value) <= home:
            changed[key] = change
    return changed


def _refuse_reserved(params: dict[str, Any], reserved: dict[str, Any]) -> None:
    for name, values in params.items():
        for value in listed(values):
            if value in listed(reserved.get(name, [])):
                raise ValueError(
                    f"{name}={value} needs upstream binaries. "
                    "Name their directory in this workload's `upstream`."
                )
