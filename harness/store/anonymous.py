"""A run's files without the name of this machine, or its paths."""

import json
import re
import socket
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from harness.model import places
from harness.store.manifest import Manifest

HOME = "<home>"
# Only free text is searched, since a host may well have a system's or a workload's name.
_FREE_TEXT = ("stdout", "stderr", "failure", "detail", "outputs")


class Anonymiser:
    def __init__(self, names: Mapping[Path, str]) -> None:
        """`names` has what stands for each folder."""
        self.names = {path: name for path, name in names.items() if path.is_absolute()}
        texts = sorted((str(path) for path in self.names if path.name), key=len, reverse=True)
        self._paths = re.compile(rf"(?<![\w.-])({'|'.join(map(re.escape, texts))})(?![\w-]|\.\w)")
        hosts = {socket.gethostname(), socket.gethostname().partition(".")[0]} - {"localhost", ""}
        choices = "|".join(map(re.escape, sorted(hosts, key=len, reverse=True))) or "(?!)"
        self._host = re.compile(rf"(?<![\w.-])({choices})(?![\w-])")

    def without_paths(self, text: str) -> str:
        return self._paths.sub(lambda found: self.names[Path(found[1])], text)

    def free_text(self, node: Any) -> Any:
        if isinstance(node, dict):
            return {key: self.free_text(value) for key, value in node.items()}
        if isinstance(node, list):
            return list(map(self.free_text, node))
        return self._host.sub("<host>", self.without_paths(node)) if isinstance(node, str) else node

    def lines(self, file: Path) -> bytes:
        """A last line that was cut short is dropped."""
        kept = []
        for line in file.read_bytes().split(b"\n"):
            try:
                record = json.loads(line)
            except ValueError:
                continue
            record |= {key: self.free_text(record[key]) for key in _FREE_TEXT if key in record}
            kept.append(f"{json.dumps(record, separators=(',', ':'))}\n")
        return "".join(kept).encode()

    def manifest(self, manifest: Manifest) -> bytes:
        moves = {path: Path(name) for path, name in self.names.items()}
        experiment = places.moved(manifest.experiment, moves)
        tree = manifest.model_copy(update={"experiment": experiment}).model_dump(mode="json")
        tree["overrides"] = list(map(self.without_paths, tree["overrides"]))
        for record in (*tree["systems"].values(), *tree["check_systems"].values()):
            facts = record["facts"].items()
            record["facts"] = {self.without_paths(k): self.without_paths(v) for k, v in facts}
        if inputs := tree["inputs"]:
            inputs["roots"] = {name: f"<{name}>" for name in inputs["roots"]}
        return json.dumps(tree, indent=1, ensure_ascii=False).encode()
