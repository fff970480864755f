"""Reads YAML into dicts, lists and `Text`, within limits that are checked as it goes."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from harness.model.fields import Text
from harness.support.errors import HarnessError
from harness.support.files import read_text

MAX_BYTES = 1 << 20
MAX_DEPTH = 32
MAX_VALUES = 100_000
MAX_EXPANDED_BYTES = 16 << 20
TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH} levels"

Tree = dict[str, Any]

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def read_yaml(path: Path) -> Tree:
    text = read_text(path, MAX_BYTES)
    try:
        tree = _Builder(path, yaml.parse(text, _LOADER)).document()
    except yaml.MarkedYAMLError as error:
        number = error.problem_mark.line if error.problem_mark else 0
        if "nesting depth" in str(error.problem):  # libyaml reads ahead, and may see it first.
            raise HarnessError(f"{path}:{number + 1}: {TOO_DEEP}") from None
        line = [*text.split("\n"), ""][number]
        hint = " Indent with spaces, not tabs." if "\t" in line else ""
        if "\xa0" in text:
            hint += " The file has no-break spaces, as pasted text may. Replace them."
        raise HarnessError(
            f"{path}:{number + 1}: this is not valid YAML: {error.problem}.{hint}\n    {line[:200]}"
        ) from None
    except yaml.YAMLError:
        raise HarnessError(f"{path} is not a YAML file: it holds control characters") from None
    if not isinstance(tree, dict):
        raise HarnessError(f"{path} must hold `key: value` lines, such as `systems:`")
    return tree


def copy_tree(node: Any) -> Any:
    if isinstance(node, dict):
        return {key: copy_tree(value) for key, value in node.items()}
    return [copy_tree(item) for item in node] if isinstance(node, list) else node


class _Builder:
    def __init__(self, path: Path, events: Iterator[Any]) -> None:
        self.path = path
        self.events = events
        self.anchors: dict[str, Any] = {}
        self.values = 0
        self.size = 0

    def document(self) -> Any:
        documents = []
        for event in self.events:
            if isinstance(event, yaml.NodeEvent) and (node := self.node(event, 0)) is not None:
                documents.append(node)
                if len(documents) > 1:
                    raise self.error(event, "a second YAML document. Keep one to a file.")
        return documents[0] if documents else None

    def error(self, event: Any, problem: str) -> HarnessError:
        return HarnessError(f"{self.path}:{event.start_mark.line + 1}: {problem}")

    def count(self, event: Any, depth: int, size: int = 0) -> None:
        self.values += 1
        self.size += size
        if depth > MAX_DEPTH:
            raise self.error(event, TOO_DEEP)
        if self.values > MAX_VALUES or self.size > MAX_EXPANDED_BYTES:
            limit = f"{MAX_VALUES:,} values or {MAX_EXPANDED_BYTES >> 20} MiB"
            raise self.error(event, f"past the limit of {limit}, with aliases expanded")

    def node(self, event: Any, depth: int) -> Any:
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise self.error(event, f"*{event.anchor} names no finished anchor above it")
            return self.expand(self.anchors[str(event.anchor)], event, depth)
        self.count(event, depth, len(getattr(event, "value", "")))
        if event.tag not in (None, "!", "tag:yaml.org,2002:str"):
            raise self.error(event, f"the tag {event.tag} is not supported. Quote the value.")
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            value = self.scalar(event)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self.node(item, depth + 1) for item in self.children()]
        else:
            value = self.mapping(depth)
        if event.anchor:
            self.anchors[event.anchor] = value
        return value

    def expand(self, node: Any, event: Any, depth: int) -> Any:
        self.count(event, depth, len(node) if isinstance(node, str) else 0)
        if isinstance(node, dict):
            return {key: self.expand(value, event, depth + 1) for key, value in node.items()}
        if isinstance(node, list):
            return [self.expand(item, event, depth + 1) for item in node]
        return node

    def children(self) -> Iterator[Any]:
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            yield event

    def scalar(self, event: Any) -> Text | None:
        quoted = bool(event.style or event.tag)
        if not quoted and event.value in ("", "~", "null"):
            return None
        if "\0" in event.value:
            raise self.error(event, "a value cannot hold a NUL character")
        return self.text(event, quoted)

    def text(self, event: Any, quoted: bool = False) -> Text:
        return Text(event.value, self.path, event.start_mark.line + 1, quoted)

    def mapping(self, depth: int) -> Tree:
        own: Tree = {}
        merged: Tree = {}
        for event in self.children():
            if not isinstance(event, yaml.ScalarEvent):
                raise self.error(event, "a key must be a plain name")
            key = self.text(event)
            value = self.node(next(self.events), depth + 1)
            if key in own:
                raise self.error(event, f"the key '{key}' appears twice. Remove or rename one.")
            if key != "<<":
                own[key] = value
                continue
            for source in value if isinstance(value, list) else [value]:
                if not isinstance(source, dict):
                    raise self.error(event, "`<<` merges a mapping, such as `<<: *anchor`")
                merged = source | merged
        return merged | own
