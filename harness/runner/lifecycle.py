"""A run from start to end: create its directory, build, record what was built, execute."""

import contextlib
import datetime
import errno
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from harness import __version__
from harness.build import tools
from harness.build.cache import Cache
from harness.runner import inputs, modelling
from harness.runner.execute import Executor, Part
from harness.runner.plan import Placement, Plan
from harness.store import secrets
from harness.store.manifest import Inputs, Manifest, Revision, SystemRecord
from harness.store.reader import Run
from harness.store.writer import RunWriter, require_unused
from harness.support import progress
from harness.support.errors import HarnessError
from harness.targets import BuiltSystem, Closable, Installable
from harness.targets.host import host_facts


@contextlib.contextmanager
def built(plan: Plan) -> Iterator[list[tuple[Placement, BuiltSystem]]]:
    """The products stay in the cache, safe from pruning, until the block ends."""
    tools.require(plan.needs())
    cache = Cache()
    with cache.in_use(), contextlib.ExitStack() as closing:
        for target in plan.targets:
            if isinstance(target, Closable):
                closing.callback(target.close)
        by_target = {id(target): target.build(cache) for target in plan.targets}
        yield [(p, by_target[id(p.target)][p.system]) for p in plan.placements]


def install(plan: Plan, undo: bool) -> str:
    """Returns a line for each file that changed."""
    if not (targets := [target for target in plan.targets if isinstance(target, Installable)]):
        raise HarnessError("there is nothing to install into. Add target=chipyard or firesim.")
    tools.require(() if undo else plan.needs())
    cache, changes = Cache(), []
    for target in targets:
        with cache.in_use(), contextlib.closing(target):
            changes.append(target.install(cache, "remove" if undo else "add"))
    return "".join(changes)


def create(
    plan: Plan,
    path: Path,
    overrides: Sequence[str],
    revision: Revision | None = None,
    roots: Mapping[str, Path] | None = None,
) -> None:
    """Writes a run that has measured nothing yet. `roots` names the folders of its inputs."""
    manifest = Manifest(
        checks_only=plan.checks_only,
        started=datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds"),
        harness=__version__,
        overrides=tuple(overrides),
        host=host_facts(),
        experiment=plan.experiment,
        revision=revision,
        inputs=Inputs(roots={name: str(folder) for name, folder in (roots or {}).items()}),
    )
    writer = RunWriter(path, str)
    with writer.exclusive():
        require_unused(path)
        writer.write_manifest(secrets.as_stored(manifest))


def finish(path: Path, plan: Plan | None = None) -> Run:
    """Runs what is missing. With no `plan`, it is that of the stored experiment."""
    is_new = plan is not None
    manifest = Run(path).manifest
    if manifest.status != "partial":
        progress.note(f"{path} has already finished.")
        return Run(path)
    plan = plan or Plan(secrets.with_secrets(manifest.experiment), manifest.checks_only)
    writer = RunWriter(path, secrets.scrubber(plan.experiment))
    with writer.exclusive():
        progress.note(f"The run is in {path}")
        writer.mend_torn_lines()
        try:
            if not manifest.is_built:
                manifest = _with_inputs_kept(plan, manifest, writer)
            with built(plan) as systems:
                manifest = _record(plan, systems, Run(path).manifest, writer)
                if manifest.launcher:
                    Executor(plan, Run(path), writer).set_unfinished_aside()
                all_well = Executor(plan, Run(path), writer).execute()
        except HarnessError as error:
            if is_new and not manifest.is_built and not is_full_disk(error):
                writer.discard()
            raise
        conclude(Run(path), writer, all_well)
    return Run(path)


def conclude(run: Run, writer: RunWriter, all_well: bool) -> None:
    ending = {
        "status": "complete" if all_well else "failed",
        "sample_count": sum(map(len, run.sample_lines())),
        "check_count": len(run.observations()),
    }
    writer.write_manifest(run.manifest.model_copy(update=ending))


def hand_to_cluster(path: Path, plan: Plan, writer: RunWriter, launcher: Sequence[str]) -> None:
    manifest = Run(path).manifest.model_copy(update={"launcher": tuple(launcher)})
    writer.write_manifest(manifest)
    if not manifest.is_built:
        _with_inputs_kept(plan, manifest, writer)


def finish_part(path: Path, part: Part) -> None:
    """On a cluster's node. It builds what the cache lacks, and must find the same systems."""
    manifest = Run(path).manifest
    plan = Plan(secrets.with_secrets(manifest.experiment), manifest.checks_only)
    writer = RunWriter(path, secrets.scrubber(plan.experiment))
    with writer.shared(), built(plan) as systems:
        _record(plan, systems, manifest.model_copy(update={"host": host_facts()}), writer)
        Executor(plan, Run(path), writer).execute_part(part)


def is_full_disk(error: BaseException) -> bool:
    full = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
    return full or "No space left" in str(error)


def _record(
    plan: Plan, systems: list[tuple[Placement, BuiltSystem]], manifest: Manifest, writer: RunWriter
) -> Manifest:
    own: dict[str, SystemRecord] = {}
    others: dict[str, SystemRecord] = {}
    for placement, system in systems:
        traits = placement.target.traits
        record = SystemRecord(
            target=placement.kind,
            fidelity=traits.fidelity,
            machine=traits.machine,
            deterministic=traits.deterministic,
            facts=secrets.scrubbed_facts(system.facts, writer.scrub),
            load=system.load,
        )
        if placement.is_own:
            own[placement.system] = record
        else:
            others[f"{placement.system} for {placement.probes[0].name}"] = record
    for name, model in plan.experiment.models().items():
        if model.of in own:
            own[name] = modelling.record(model, own[model.of])
    if manifest.is_built:
        _require_unchanged(manifest.systems | manifest.check_systems, own | others)
        return manifest
    for placement, system in systems:
        if config := system.products.get("kernel config"):
            writer.keep_kernel_config(placement.system, config)
    manifest = manifest.model_copy(update={"systems": own, "check_systems": others})
    writer.write_manifest(manifest)
    return manifest


def _with_inputs_kept(plan: Plan, manifest: Manifest, writer: RunWriter) -> Manifest:
    """Just before the build, during which the user may well go on editing."""
    roots = manifest.inputs.roots if manifest.inputs else {}
    found = inputs.find(plan, {name: Path(folder) for name, folder in roots.items()})
    inputs.keep(found, writer.path, secrets.scrubber(plan.experiment))
    manifest = manifest.model_copy(update={"inputs": found})
    writer.write_manifest(manifest)
    return manifest


def _require_unchanged(stored: dict[str, SystemRecord], current: dict[str, SystemRecord]) -> None:
    def flat(records: dict[str, SystemRecord]) -> dict[str, str]:
        return {
            f"{name}: {what}": text
            for name, record in records.items()
            for what, text in (
                {"fidelity": record.fidelity, "machine": record.machine} | record.facts
            ).items()
        }

    before, now = flat(stored), flat(current)
    changes = [
        f"    {what} was {before.get(what) or 'absent'}, and is {now.get(what) or 'absent'}"[:400]
        for what in before | now
        # A file that was not there at the start may be one that the workload wrote.
        if before.get(what) != now.get(what) and (what in before or ": file " not in what)
    ]
    if changes:
        raise HarnessError(
            "the systems have changed since the run began, and one run must measure one thing. "
            "Restore them, or start a new run.\n" + "\n".join(changes[:10])
        )
