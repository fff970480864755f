"""Adds an experiment's cores to the user's own trees, or takes them out."""

import contextlib
from collections.abc import Iterator

from harness.build import tools
from harness.build.cache import Cache
from harness.model.installation import Installation
from harness.model.system import System
from harness.model.target import TargetSpec
from harness.support.errors import HarnessError
from harness.targets import Assignment, Installable, Target, make_target


def install(installation: Installation, undo: bool) -> str:
    """Returns a line for each file that changed."""
    targets = [target for target in _targets(installation) if isinstance(target, Installable)]
    if not targets:
        raise HarnessError("there is nothing to install into. Add target=chipyard or firesim.")
    tools.require(() if undo else set().union(*(target.needs() for target in targets)))
    cache, changes = Cache(), []
    for target in targets:
        with cache.in_use(), contextlib.closing(target):
            changes.append(target.install(cache, "remove" if undo else "add"))
    return "".join(changes)


def _targets(installation: Installation) -> Iterator[Target]:
    """Each with its systems, and with no programs."""
    users: dict[str, tuple[TargetSpec, dict[str, System]]] = {}
    for name, system in installation.systems.items():
        for spec in installation.targets_of(name):
            arch = (system.kernel or installation.kernel).arch
            key = repr((spec.kind, sorted(spec.settings.items()), arch))
            _, systems = users.setdefault(key, (spec, {}))
            systems[name] = system
    for spec, systems in users.values():
        yield make_target(spec.kind, Assignment(spec.settings, systems, installation.kernel, ()))
