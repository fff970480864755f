"""A run's files without the name of this machine, its paths or any secret."""

import json
import re
import socket
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from harness.model import places
from harness.model.experiment import Experiment
from harness.model.sample import Params
from harness.model.target import TargetSpec
from harness.store import homes, texts
from harness.store.homes import HOME, PATH_END, PATH_START
from harness.store.manifest import Manifest
from harness.store.secrets import Redaction, scrubbed_facts

# Only free text is searched, since a host may well have a system's or a workload's name.
_FREE_TEXT = ("stdout", "stderr", "failure", "detail", "outputs")

# A target's settings that say where the user's machines are. A reviewer names their own, and
# decides afresh whether those may be rebooted or paid for.
_PLACE_SETTINGS = """
    host load_host server_address ssh_config directory reboot power_cycle console checkout hosts
    build_host simulation_directory bitstreams start_paid_hosts
""".split()  # noqa: SIM905


def other_hosts(manifest: Manifest, experiment: Experiment) -> set[str]:
    names = [job.node for job in manifest.jobs]
    for record in places.records(experiment):
        if isinstance(record, TargetSpec):
            names += (record.settings.get(key, "") for key in ("host", "load_host"))
    return {str(name) for name in names if name}


class Anonymiser:
    def __init__(
        self,
        names: Mapping[Path, str],
        hosts: Collection[str],
        home: str,
        redaction: Redaction[Any],
    ) -> None:
        """`names` has what stands for each folder, and `hosts` the machines besides this one."""
        self.redaction = redaction
        self.home = home or str(Path.home())  # Of whoever made the run.
        names = dict.fromkeys((Path.home(), Path(home)), HOME) | dict(names)
        self.names = {path: name for path, name in names.items() if path.is_absolute()}
        folders = sorted((str(path) for path in self.names if path.name), key=len, reverse=True)
        self._paths = re.compile(f"{PATH_START}({'|'.join(map(re.escape, folders))}){PATH_END}")
        self._home = re.compile(f"{PATH_START}{re.escape(self.home)}{PATH_END}")
        own = socket.gethostname()
        hosts = {own, own.partition(".")[0], *hosts} - {"localhost", ""}
        choices = "|".join(map(re.escape, sorted(hosts, key=len, reverse=True))) or "(?!)"
        self._host = re.compile(rf"(?<![\w.-])({choices})(?![\w-])")

    def without_paths(self, text: str) -> str:
        named = self._paths.sub(lambda found: self.names[Path(found[1])], text)
        return homes.renamed(named, lambda _: HOME)

    def text(self, text: str) -> str:
        return self._host.sub("<host>", self.without_paths(self.redaction.scrub(text)))

    def _setting(self, text: str) -> str:
        """A rerun puts the reviewer's home there. Root's names nobody, and may be a guest's."""
        return text if self.home in ("/", "/root") else self._home.sub(HOME, text)

    def _in_experiment(self, text: str, place: texts.Place) -> str:
        return self._setting(text) if place.is_free_text else text

    def _params(self, params: Params) -> Params:
        return {
            name: self._setting(self.redaction.label(value)) if isinstance(value, str) else value
            for name, value in params.items()
        }

    def free_text(self, node: Any) -> Any:
        return texts.rewritten(node, lambda text, _: self.text(text))

    def lines(self, file: Path) -> bytes:
        """A last line that was cut short is dropped."""
        kept = []
        for line in file.read_bytes().split(b"\n"):
            try:
                record = json.loads(line)
            except ValueError:
                continue
            record |= {key: self.free_text(record[key]) for key in _FREE_TEXT if key in record}
            if "params" in record:
                record["params"] = self._params(record["params"])
            kept.append(f"{json.dumps(record, separators=(',', ':'))}\n")
        return "".join(kept).encode()

    def _override(self, text: str) -> str:
        key, _, value = text.partition("=")
        names = [*key.split("."), *re.findall(r"(\w+)\s*:", value)]
        is_private = "target" in key and any(name in _PLACE_SETTINGS for name in names)
        return f"{key}=<elsewhere>" if is_private else self.without_paths(text)

    def manifest(self, manifest: Manifest, experiment: Experiment) -> bytes:
        moves = {path: Path(name) for path, name in self.names.items()}
        experiment = texts.rewritten(places.moved(experiment, moves), self._in_experiment)
        tree = manifest.model_dump(mode="json")
        tree["experiment"] = experiment.model_dump(mode="json")
        tree["overrides"] = list(map(self._override, tree["overrides"]))
        tree["launcher"], tree["home"] = [], HOME
        if manifest.revision:
            tree["revision"]["subject"] = self.without_paths(manifest.revision.subject)
        tree["jobs"] = [self.free_text(job) | {"node": ""} for job in tree["jobs"]]
        members = [*tree["experiment"]["systems"].values(), *tree["experiment"]["checks"].values()]
        for owner in (tree["experiment"], *members):
            for key in _PLACE_SETTINGS:
                (owner["target"] or {}).pop(key, None)
        for record in (*tree["systems"].values(), *tree["check_systems"].values()):
            record["facts"] = scrubbed_facts(record["facts"], self.without_paths)
        if manifest.inputs:
            tree["inputs"]["roots"] = {name: f"<{name}>" for name in manifest.inputs.roots}
        return json.dumps(tree, indent=1, ensure_ascii=False).encode()
