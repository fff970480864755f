"""The command line's overrides. Hydra reads and applies them."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from hydra.core.override_parser import types
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.errors import HydraException

from harness.config import composing, quoting, trees
from harness.config.trees import COLLECTIONS, Tree
from harness.model.fields import Text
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
        return Override(
            self.sign, self.key, quoting.one_value(written), f"{self.sign}{self.key}={written}"
        )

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


def encoded(name: str) -> str:
    """Hydra's keys have no way to write a name such as `linux-6.1` or `c++`."""
    if re.fullmatch(r"[A-Za-z_][\w-]*|0|[1-9]\d*", name, re.ASCII):
        return name
    return trees.same_kind(name, f"${os.fsencode(name).hex()}")


def decoded(key: str) -> str:
    name = re.sub(r"\$((?:[0-9a-f]{2})*)", lambda hex_: os.fsdecode(bytes.fromhex(hex_[1])), key)
    return trees.same_kind(key, name)


def batches(overrides: Sequence[Override]) -> Iterator[list[Override]]:
    """None of a batch touches what an earlier one of it sets, since that could be a name."""
    batch: list[Override] = []
    for override in overrides:
        if any(
            one.key.startswith(override.key) or override.key.startswith(one.key) for one in batch
        ):
            yield batch
            batch = []
        batch.append(override)
    if batch:
        yield batch


def apply(tree: Tree, overrides: Sequence[Override]) -> None:
    lines, touched = [], {}
    for override in overrides:
        steps = _made_ready(tree, override)
        touched[steps[0]] = tree[steps[0]]
        key = ".".join(["job", *map(encoded, steps)])
        if override.sign != "~":
            lines.append(f"++{key}={trees.escaped(override.quoted)}")
        elif isinstance(override.value(), str):  # It is compared with a text.
            lines.append(f"~{key}={quoting.in_quotes(override.value())}")
        else:
            lines.append(f"~{key}")
    before = {"job": trees.mapped(touched, trees.escaped, rename=encoded)}
    after = trees.to_tree(composing.compose(before, [], "command line", lines).job)
    for key in touched.keys() - after.keys():
        del tree[key]
    tree |= trees.mapped(after, trees.as_text, rename=lambda key: decoded(trees.as_text(key)))


def _made_ready(tree: Tree, override: Override) -> list[str]:
    """The steps to its key, along which there are then mappings, and at the end room for it."""
    parts, steps = override.key.split("."), list[str]()
    node = tree
    while True:
        # A name may hold dots itself.
        lengths = [n for n in range(1, len(parts) + 1) if ".".join(parts[:n]) in node]
        length = max(lengths, default=1)
        key, parts = Text(".".join(parts[:length])), parts[length:]
        if key not in node:
            _require_meant(override, key, node, steps)
        steps.append(key)
        node[key] = trees.long_form(key, node.get(key))
        if not parts:
            break
        if isinstance(node[key], list) and parts[0].isdecimal():
            return steps + parts
        node[key] = node[key] or {}
        if not isinstance(node[key], dict):
            raise HarnessError(f"{override.key}: '{key}' is a value, with no keys inside it")
        node = node[key]
    value = override.value()
    are_mappings = isinstance(value, dict) and isinstance(node[key], dict)
    if override.sign != "~" and (not are_mappings or trees.stands_alone(key, value)):
        node[key] = None  # Hydra would merge the two.
    return steps


def _require_meant(override: Override, key: str, node: Tree, steps: list[str]) -> None:
    parent = steps[-1] if steps else "the experiment"
    problem = f"{override.key}: there is no '{key}' in {parent}. {suggest(key, node)}"
    if override.sign == "~":
        raise HarnessError(problem)
    if not override.sign and parent in _OPEN_MAPPINGS:
        raise HarnessError(f"{problem} To add it, write +{override.key}=...")
