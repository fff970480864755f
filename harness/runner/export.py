"""Packs a run, with all that it read and nothing that looks like a credential, for someone else."""

import json
import tempfile
from pathlib import Path

from harness.model import places
from harness.model.experiment import Experiment
from harness.model.kernel import Kernel
from harness.runner import inputs, kernel_packing
from harness.runner.anonymous import Anonymiser
from harness.runner.plan import stored_experiment
from harness.store import archive, links, logs
from harness.store.credential_files import WITHHELD, objection
from harness.store.manifest import Inputs, Manifest
from harness.store.reader import Run
from harness.store.secrets import Redaction
from harness.store.writer import line_files
from harness.support import progress
from harness.support.errors import HarnessError
from harness.support.files import file_digest, files_under

_SOURCES = "kernel-sources"
_LINK = "it is a link"


def built_sources(manifest: Manifest, experiment: Experiment) -> dict[Kernel, str]:
    """Each kernel that the run built, with its source's hash: for git, the commit."""
    found = {}
    for name, record in (manifest.check_systems | manifest.systems).items():
        system = experiment.systems.get(name.partition(" for ")[0])
        if system and record.facts.get("source hash"):
            found[system.kernel or experiment.kernel] = record.facts["source hash"]
    return found


def export(run: Run, out: Path, results_only: bool) -> dict[str, str]:
    """To an archive, or with another suffix to a directory. Either appears whole or not at all.

    Returns the files that it left out, each with the reason.
    """
    if out.exists() or out.is_symlink():
        raise HarnessError(f"{out} exists. Remove it, or choose another --out.")
    for _ in run.sample_lines():  # Names any damage now, and not at the reviewer's.
        pass
    run.observations(), run.profiles()
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".export-", dir=out.parent) as folder:
        scratch = Path(folder).absolute()
        packing = _Packing(run)
        if run.manifest.inputs and not results_only:
            packing.add_inputs(scratch)
        packing.add_results(with_logs=not results_only)
        if out.name.endswith(archive.SUFFIX):
            top = out.name.removesuffix(archive.SUFFIX) or "run"
            archive.pack(packing.contents, scratch / "draft", top)
        else:
            archive.write_folder(packing.contents, scratch / "draft")
        (scratch / "draft").rename(out)
    return packing.left_out


class _Packing:
    def __init__(self, run: Run) -> None:
        self.run = run
        # The run may hold secrets that were not known for such when it was stored.
        self.redaction = Redaction(run.manifest.experiment.data)
        self.manifest = self.redaction.manifest(run.manifest)
        self.experiment = stored_experiment(self.manifest)
        self.inputs = self.manifest.inputs or Inputs()
        self.contents: dict[str, Path | bytes] = {}
        self.left_out: dict[str, str] = {}
        self.credentials: dict[str, str] = {}  # Those of them that a rerun goes on without.

    def add_inputs(self, scratch: Path) -> None:
        never_kept = inputs.never_kept(self.inputs, self.run.path)
        for name in self.inputs.files:
            if name in never_kept:
                self.credentials[name] = never_kept[name]
            elif links.first_link(self.run.path, f"inputs/{name}"):
                self.left_out[name] = _LINK
            else:
                self._add_input(name)
        self._add_kernel_sources(scratch)
        self.left_out |= self.credentials
        if self.credentials:
            self.contents[WITHHELD] = json.dumps(self.credentials, indent=1).encode()

    def _add_input(self, name: str) -> None:
        file = inputs.as_it_was(self.inputs, self.run.path, name)
        if not file:
            self.left_out[name] = "it has changed, and the run has no copy"
            return
        # A release of Linux has test keys, and without a file it would not match its checksum.
        is_pinned = self.inputs.files[name] in (k.sha256 for k in places.kernels(self.experiment))
        reason = not is_pinned and objection(file, self.redaction.scrub)
        if reason:
            self.credentials[name] = reason
        else:
            self.contents[f"inputs/{name}"] = file

    def _add_kernel_sources(self, scratch: Path) -> None:
        """A kernel's tree or repository on this machine becomes a tarball."""
        packed, files = {}, dict(self.inputs.files)
        for kernel, content in built_sources(self.manifest, self.experiment).items():
            if not (kernel.tree or Path(kernel.git or "")).is_absolute():
                continue
            file = scratch / kernel_packing.tarball_name(content)
            name = f"{_SOURCES}/{file.name}"
            if not file.exists():
                with progress.task(f"Packing the kernel source {kernel.tree or kernel.git}"):
                    strays = kernel_packing.pack(kernel, content, file, self.redaction.scrub)
                self.credentials |= {f"{name}/{stray}": why for stray, why in strays.items()}
            self.contents[f"inputs/{name}"] = file
            files[name] = file_digest(file)
            gone = kernel.but(tree=None, git=None, revision=None)
            packed[kernel] = gone.but(tarball=str(file), sha256=files[name])
        if packed:
            self.experiment = places.with_kernels(self.experiment, packed)
            roots = self.inputs.roots | {_SOURCES: str(scratch)}
            self.manifest = self.manifest.but(inputs=self.inputs.but(roots=roots, files=files))

    def add_results(self, with_logs: bool) -> None:
        run = self.run.path
        anonymiser = Anonymiser(run, self.manifest, self.experiment, self.redaction)
        self.contents["run.json"] = anonymiser.run_json()
        for file in line_files(run):
            self.contents[str(file.relative_to(run))] = anonymiser.lines(file)
        texts = [*run.glob("systems/*/kernel.config")]
        if with_logs and (run / "logs").is_symlink():
            self.left_out["logs"] = _LINK
        elif with_logs and (run / "logs").is_dir():
            found = files_under(run / "logs", linked_folders=False)
            texts += (file for file in found if file.suffix not in logs.TRACES)
        for file in sorted(filter(Path.is_file, texts)):
            name = str(file.relative_to(run))
            if links.first_link(run, name):
                self.left_out[name] = _LINK
            else:
                self.contents[name] = logs.cleaned(file.read_bytes(), anonymiser.text)
