"""Packs a run, with all that it read, for someone else."""

import os
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness.build.cache import Cache, key_of, remove_tree
from harness.build.kernel.tree_index import index_tree
from harness.model import places
from harness.model.experiment import Experiment
from harness.model.kernel import Kernel
from harness.runner import inputs
from harness.store import archive, secrets
from harness.store.anonymous import HOME, Anonymiser, other_hosts
from harness.store.manifest import Inputs, Manifest
from harness.store.reader import Run
from harness.support import progress
from harness.support.errors import HarnessError
from harness.support.files import file_digest, files_under
from harness.support.git import git
from harness.support.paths import DATA

_SOURCES = "kernel-sources"


def built_sources(manifest: Manifest) -> dict[Kernel, str]:
    """Each kernel that the run built, with its source's hash: for git, the commit."""
    experiment, found = manifest.experiment, {}
    for name, record in (manifest.check_systems | manifest.systems).items():
        system = experiment.systems.get(name.partition(" for ")[0])
        if system and (content := record.facts.get("source hash")):
            found[system.kernel or experiment.kernel] = content
    return found


def export(run: Run, out: Path, results_only: bool) -> None:
    """To an archive, or with another suffix to a directory. Either appears whole or not at all."""
    if out.exists():
        raise HarnessError(f"{out} exists. Remove it, or choose another --out.")
    for _ in run.sample_lines():  # Names any damage now, and not at the reviewer's.
        pass
    run.observations(), run.profiles()
    out.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=".export-", dir=out.parent))
    try:
        contents = _contents(run, scratch, results_only)
        if out.name.endswith(archive.SUFFIX):
            archive.pack(
                contents, scratch / "draft", out.name.removesuffix(archive.SUFFIX) or "run"
            )
        else:
            archive.write_folder(contents, scratch / "draft")
        (scratch / "draft").rename(out)
    finally:
        remove_tree(scratch)


def _contents(run: Run, scratch: Path, results_only: bool) -> archive.Contents:
    manifest = run.manifest
    names = {Path.home(): HOME, Cache().root: "<cache>", DATA: f"<{inputs.SHIPPED}>"}
    names |= {run.path: "<run>"}
    contents: dict[str, Path | bytes] = {}
    if manifest.inputs and not results_only:
        contents |= dict(_input_files(run, manifest.inputs))
        manifest = _with_sources_packed(manifest, scratch)
        contents |= {f"inputs/{_SOURCES}/{file.name}": file for file in scratch.iterdir()}
    if manifest.inputs:
        names |= {Path(folder): f"<{name}>" for name, folder in manifest.inputs.roots.items()}
    names |= dict(_elsewhere(manifest.experiment, names))
    anonymiser = Anonymiser(names, other_hosts(manifest))
    contents["run.json"] = anonymiser.manifest(manifest)
    for pattern in ("blocks/*.jsonl", "checks.jsonl", "profiles.jsonl"):
        for file in sorted(run.path.glob(pattern)):
            contents[str(file.relative_to(run.path))] = anonymiser.lines(file)
    texts = [*run.path.glob("systems/*/kernel.config")]
    if not results_only and (run.path / "logs").is_dir():
        texts += (f for f in files_under(run.path / "logs") if f.suffix not in (".trace", ".vcd"))
    for file in sorted(texts):
        text = anonymiser.free_text(file.read_bytes().decode(errors="surrogateescape"))
        contents[str(file.relative_to(run.path))] = text.encode(errors="surrogateescape")
    return contents


def _elsewhere(experiment: Experiment, names: dict[Path, str]) -> Iterator[tuple[Path, str]]:
    """What the experiment names and the run did not read, or cannot hold."""
    for _, path in places.paths(experiment):
        if path.is_absolute() and not any(map(path.is_relative_to, names)):
            yield path, f"<elsewhere>/{path.name}"


def _input_files(run: Run, recorded: Inputs) -> Iterator[tuple[str, Path]]:
    scrub = secrets.scrubber(run.manifest.experiment)
    for name in recorded.files:
        if not (file := inputs.as_it_was(recorded, run.path, name)):
            progress.note(
                f"Warning: {name} is not packed. It has changed, and the run has no copy."
            )
        elif inputs.holds_secret(file, scrub):
            progress.note(f"Warning: {name} is not packed, since it holds a secret.")
        else:
            yield f"inputs/{name}", file


def _with_sources_packed(manifest: Manifest, scratch: Path) -> Manifest:
    """A kernel's tree or repository on this machine becomes a tarball."""
    assert manifest.inputs
    packed, files = {}, dict(manifest.inputs.files)
    for kernel, content in built_sources(manifest).items():
        if not (kernel.tree or Path(kernel.git or "")).is_absolute():
            continue
        file = scratch / f"{content[:12]}.tar.gz"
        if not file.exists():
            with progress.task(f"Packing the kernel source {kernel.tree or kernel.git}"):
                _pack_source(kernel, content, file)
        checksum = files[f"{_SOURCES}/{file.name}"] = file_digest(file)
        gone = {"tree": None, "git": None, "revision": None}
        packed[kernel] = kernel.model_copy(update=gone | {"tarball": str(file), "sha256": checksum})
    if not packed:
        return manifest
    roots = manifest.inputs.roots | {_SOURCES: str(scratch)}
    return manifest.model_copy(
        update={
            "experiment": places.with_kernels(manifest.experiment, packed),
            "inputs": manifest.inputs.model_copy(update={"roots": roots, "files": files}),
        }
    )


def _pack_source(kernel: Kernel, content: str, file: Path) -> None:
    if not (tree := kernel.tree):
        git(str(kernel.git), "archive", "--prefix=linux/", f"--output={file}", content)
        return
    index = index_tree(Cache(), tree, is_ours=False) if tree.is_dir() else {}
    if key_of(index) != content:
        raise HarnessError(
            f"the kernel tree {tree} has changed since the run. Restore it, or use --results-only."
        )
    with tarfile.open(file, "w:gz", compresslevel=6) as tarball:
        for name in sorted(index):
            tarball.add(os.path.join(tree, name), f"linux/{name}", filter=_unowned)  # noqa: PTH118


def _unowned(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return member
