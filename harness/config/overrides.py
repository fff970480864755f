"""The command line's overrides. Hydra reads them, and applies those of groups and of its own keys.

It cannot reach into what a name stands for, nor write a key such as `linux-6.1`.
"""

import re
from typing import Any, NamedTuple

from hydra.core.override_parser import types
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.errors import HydraException

from harness.config import quoting, trees
from harness.config.trees import COLLECTIONS, Tree
from harness.model.fields import Text
from harness.model.kernel import SOURCE_KEYS
from harness.support.errors import HarnessError, suggest

_OVERRIDE = re.compile(r"(\+\+|\+|~|)(\w[\w.+/@-]*)(?:=(.*))?", re.DOTALL)
# A key that is missing from one of these is more likely a slip than an addition.
_OPEN_MAPPINGS = (*COLLECTIONS, "claims", "params", "env", "expect", "vars")
_PATHS = ("run_dir", "repository", "config_dir")


class Override(NamedTuple):
    sign: str
    key: str
    quoted: str  # Its value, in Hydra's grammar.
    text: str

    def parsed(self) -> types.Override:
        try:
            return OverridesParser.create().parse_override(f"key={self.quoted}")
        except HydraException:
            raise HarnessError(
                f"cannot read {self.text}. Write a list as [a,b], a mapping as {{a:b}} and a sweep "
                "as a,b or range(1,5), with quotes around a value that holds punctuation."
            ) from None

    def is_swept(self) -> bool:
        return self.parsed().is_sweep_override()

    def with_value(self, swept: str) -> "Override":
        """A sweeper may have dropped our quotes, and a run records only those that it must."""
        written = {"True": "true", "False": "false"}.get(swept, swept)
        if not written.startswith(("'", '"', "[", "{")):
            written = re.sub(r"\\([\\()\[\]{}:=, \t])", r"\1", written)
            written = quoting.in_quotes(written) if "," in written else written
        elif re.fullmatch(r"'[^'\\,]+'", written) and quoting.one_value(written[1:-1]) == written:
            written = written[1:-1]
        quoted = quoting.one_value(written)
        return self._replace(quoted=quoted, text=f"{self.sign}{self.key}={written}")

    def for_hydra(self) -> str:
        if self.sign == "~" and self.quoted == "null":
            return f"~{self.key}"
        return f"{self.sign}{self.key}={self.quoted}"

    def value(self) -> Any:
        return trees.mapped(self.parsed().value(), trees.as_text, trees.as_text)


def read(argument: str, sweep: bool = False) -> Override:
    match = _OVERRIDE.fullmatch(argument)
    if not match or (match[3] is None and match[1] != "~"):
        hint = f" Did you mean experiment={argument}?" if "=" not in argument else ""
        raise HarnessError(f"'{argument}' is not an override of the form key=value.{hint}")
    sign, key, written = match.groups("null")
    if key in _PATHS or (key == "experiment" and not sweep):
        return Override(sign, key, quoting.in_quotes(written), argument)
    return Override(sign, key, quoting.for_hydra(key, written, sweep), argument)


def apply(tree: Tree, override: Override) -> None:
    node, key, parent = _place(tree, override)
    value = override.value()
    if override.sign == "~":
        if isinstance(value, str) and value != trees.as_text(node[key]):
            raise HarnessError(f"{override.text}: its value is {node[key]} and not {value}")
        is_a_source = parent == "kernel" and key in SOURCE_KEYS
        if is_a_source or (key == "command" and _is_among(tree, node, "workloads", "checks")):
            raise HarnessError(f"{override.text}: {parent} needs that. Replace it, or all of it.")
        del node[key]
        if _is_among(tree, node, "systems"):
            node.setdefault("env", {})  # An empty system would stand for its option again.
    elif key == "use" and len(node) > 1 and parent not in ("params", "env"):
        raise HarnessError(f"{override.text}: to replace {parent}, leave out `.use`")
    else:
        node[key] = trees.merge(node[key], value, str(key), parent)


def _is_among(tree: Tree, node: Any, *collections: str) -> bool:
    return any(node is one for key in collections for one in trees.mappings_in(tree.get(key)))


def _place(tree: Tree, override: Override) -> tuple[Any, Any, str]:
    """The mapping or the list that holds its key, that key, and the holder's own name."""
    parts = override.key.split(".")
    node: Any = tree
    key: Any
    parent = ""
    while True:
        if isinstance(node, list) and parts[0] in map(str, range(len(node))):
            key, parts = int(parts[0]), parts[1:]
        elif isinstance(node, dict):
            # A name may hold dots itself.
            lengths = [n for n in range(1, len(parts) + 1) if ".".join(parts[:n]) in node]
            length = max(lengths, default=1)
            key, parts = Text(".".join(parts[:length])), parts[length:]
            if key not in node:
                _require_meant(override, key, node, parent or "the experiment")
                node[key] = None
        else:
            raise HarnessError(f"{override.key}: '{parent}' is a value, with no '{parts[0]}' in it")
        if not parts:
            return node, key, parent
        node[key] = trees.long_form(key, node[key]) or {}
        node, parent = node[key], str(key)


def _require_meant(override: Override, key: str, node: Tree, parent: str) -> None:
    problem = f"{override.key}: there is no '{key}' in {parent}. {suggest(key, node)}"
    if override.sign == "~":
        raise HarnessError(problem)
    if not override.sign and parent in _OPEN_MAPPINGS:
        raise HarnessError(f"{problem} To add it, write +{override.key}=...")
