"""An experiment as dicts, lists and `Text`: its short forms, and its way to OmegaConf and back."""

import re
from collections.abc import Callable
from typing import Any

import yaml
from omegaconf import DictConfig, OmegaConf

from harness.model.fields import ParamValue, Text, listed, param_text
from harness.model.kernel import SOURCE_KEYS

Tree = dict[str, Any]

COLLECTIONS = {"systems": "system", "workloads": "workload", "checks": "check"}
CHOICES = ("kernel", "target")


class Settled(str):
    """A stored run's text, which must not be read as a path or an interpolation again."""


def settled(value: ParamValue) -> str:
    return Settled(value) if isinstance(value, str) else Text(param_text(value))


def stands_alone(key: str, node: Any) -> bool:
    """Whether it is a whole `kernel` or `target`, as against changes to an inherited one."""
    if key not in CHOICES:
        return False
    return not isinstance(node, dict) or not node.keys().isdisjoint(("use", "kind", *SOURCE_KEYS))


def long_form(key: str, node: Any) -> Any:
    if key in CHOICES and isinstance(node, str):
        return {"use": node}
    if key == "repeats" and isinstance(node, str):
        return {"min": node, "max": node}
    if key in COLLECTIONS and all(isinstance(name, str) for name in listed(node)):
        return {name: {} for name in listed(node)}
    return node


def merge(base: Any, over: Any) -> Any:
    if not isinstance(base, dict) or not isinstance(over, dict):
        return over
    merged = dict(base)
    for key, value in over.items():
        if stands_alone(key, value):
            merged[key] = value
        else:
            merged[key] = merge(long_form(key, base.get(key)), value)
    return merged


def mapped(
    node: Any, change: Callable[[Any], Any], rename: Callable[[Any], Any] | None = None
) -> Any:
    """A copy, with each value changed, and with `rename` each key."""
    if isinstance(node, dict):
        keys = map(rename, node) if rename else node
        values = (mapped(value, change, rename) for value in node.values())
        return dict(zip(keys, values, strict=True))
    if isinstance(node, list):
        return [mapped(item, change, rename) for item in node]
    return None if node is None else change(node)


def mappings_in(node: Any) -> list[Tree]:
    values = node.values() if isinstance(node, dict) else ()
    return [value for value in values if isinstance(value, dict)]


def same_kind(old: str, new: str) -> str:
    """The new text, as if it had been written in the old one's place."""
    if isinstance(old, Text):
        return Text(new, old.file, old.line, old.quoted)
    return type(old)(new)


def escaped(text: str) -> str:
    """Hydra must not read `${` before the experiment is whole, and never where it is a shell's."""
    if "${" not in text:
        return text
    return same_kind(text, re.sub(r"(\\*)\$\{", r"\1\1\\${", text))


def _unescaped(value: Any) -> str:
    text = as_text(value)
    if "${" not in text:
        return text
    return same_kind(text, re.sub(r"(\\*)\1\\\$\{", r"\1${", text))


def as_text(value: Any) -> str:
    """What Hydra has read from the command line, where only quotes make a number a string."""
    if isinstance(value, Text | Settled):
        return value
    return Text(param_text(value), quoted=isinstance(value, str))


def to_config(tree: Tree) -> DictConfig:
    # Without the flag, OmegaConf takes no subclass of str.
    return OmegaConf.create(tree, flags={"allow_objects": True})


def to_tree(config: DictConfig) -> Tree:
    tree: Tree = mapped(OmegaConf.to_container(config), _unescaped)
    tree.pop("hydra", None)
    return tree


def _as_written(dumper: yaml.Dumper, text: Text) -> yaml.ScalarNode:
    tag = dumper.resolve(yaml.ScalarNode, text, (not text.quoted, False))  # type: ignore[no-untyped-call]
    return dumper.represent_scalar(tag, str(text), "|" if "\n" in text else None)


yaml.add_multi_representer(Text, _as_written)
