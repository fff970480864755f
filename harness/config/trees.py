"""An experiment as dicts, lists and `Text`: its short forms, and how two are merged."""

from collections.abc import Callable
from typing import Any

import yaml

from harness.model.fields import Text, listed, param_text
from harness.model.kernel import SOURCE_KEYS

Tree = dict[str, Any]

COLLECTIONS = {"systems": "system", "workloads": "workload", "checks": "check"}
CHOICES = ("kernel", "target")
# What an experiment set for its kernel's build still holds when another source is chosen.
BUILD_SETTINGS = ("arch", "base_config", "config", "make_args", "packages", "toolchain", "without")


def stands_alone(key: str, node: Any) -> bool:
    """Whether it is a whole `kernel` or `target`, as against changes to an inherited one."""
    if key not in CHOICES:
        return False
    return not isinstance(node, dict) or not node.keys().isdisjoint(("use", "kind", *SOURCE_KEYS))


def is_open(node: Any) -> bool:
    """Whether it is a text that an override or an interpolation has yet to settle."""
    return isinstance(node, Text) and (node == "???" or "${" in node)


def long_form(key: str, node: Any) -> Any:
    if key in CHOICES and isinstance(node, str):
        return {"use": node}
    if key == "repeats" and isinstance(node, str):
        return {"min": node, "max": node}
    are_names = all(isinstance(name, str) for name in listed(node)) and not is_open(node)
    if key in COLLECTIONS and are_names:
        return {name: {} for name in listed(node)}
    return node


def merge(base: Any, over: Any, key: str = "", parent: str = "") -> Any:
    """Both stand at the key, in a mapping that is called `parent`."""
    if not isinstance(over, dict) or stands_alone(key, over):
        return over
    base = long_form(key, base)
    is_a_whole_recipe = "use" in over or over.keys() >= {"command", "products"}
    if key in ("build", "uses") and len(listed(base)) == 1 and not is_a_whole_recipe:
        (base,) = listed(base)  # A lone recipe has become a list when its name was expanded.
    if not isinstance(base, dict) or (parent in COLLECTIONS and "use" in over):
        return over
    return base | {name: merge(base.get(name), over[name], name, key) for name in over}


def with_choice(key: str, old: Any, name: Any) -> Tree:
    """Another option in place of a kernel or a target. What was set on top of one still holds."""
    old = long_form(key, old)
    if not isinstance(old, dict):
        old = {}
    elif "use" not in old and stands_alone(key, old):
        old = {setting: old[setting] for setting in BUILD_SETTINGS if setting in old}
    own = {setting: old[setting] for setting in old if setting != "use"}
    return own | {"use": name} if name else own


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


def mapping_at(node: Any, key: str) -> Tree:
    """Empty where there is something else, which validation will name."""
    found = node.get(key) if isinstance(node, dict) else None
    return found if isinstance(found, dict) else {}


def mappings_in(node: Any) -> list[Tree]:
    values = node.values() if isinstance(node, dict) else ()
    return [value for value in values if isinstance(value, dict)]


def same_kind(old: str, new: str) -> str:
    """The new text, as if it had been written in the old one's place."""
    if isinstance(old, Text):
        return Text(new, old.file, old.line, old.quoted)
    return new


def as_text(value: Any) -> str:
    """What Hydra has read from the command line, where only quotes make a number a string."""
    if isinstance(value, Text):
        return value
    return Text(param_text(value), quoted=isinstance(value, str))


def _as_written(dumper: yaml.Dumper, text: Text) -> yaml.ScalarNode:
    tag = dumper.resolve(yaml.ScalarNode, text, (not text.quoted, False))  # type: ignore[no-untyped-call]
    return dumper.represent_scalar(tag, str(text), "|" if "\n" in text else None)


yaml.add_multi_representer(Text, _as_written)
