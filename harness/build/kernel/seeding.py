"""Starts a new workspace as a copy of a finished one, so that `make` compiles only what differs."""

import contextlib

from harness.build.cache import Cache, Inputs, remove_tree
from harness.build.kernel.workspace import Workspace
from harness.support.process import capture

_SECONDS = 1800


def seed(cache: Cache, workspace: Workspace, family: Inputs) -> None:
    """`family` is what the two must have in common: source, settings and tools."""
    if workspace.was_compiled:
        return
    with contextlib.closing(cache.idle_workspaces("kernel", family)) as folders:
        donor = next((one for one in map(Workspace, folders) if one.is_finished), None)
        if donor:
            _copy(donor, workspace)


def _copy(donor: Workspace, workspace: Workspace) -> None:
    draft, old = workspace.folder / "seed", workspace.folder / "replaced"
    for leftover in (draft, old):
        remove_tree(leftover)
    draft.mkdir()
    # Sources are replaced and never written in place, so they can be shared. Objects cannot.
    sources = set(donor.source.iterdir()) - {donor.objects, donor.configuring}
    capture(["cp", "--archive", "--link", *sources, draft], "linking a kernel's source", _SECONDS)
    capture(["cp", "--archive", donor.objects, draft], "copying a kernel's objects", _SECONDS)
    with contextlib.suppress(FileNotFoundError):
        workspace.source.rename(old)
    draft.rename(workspace.source)
    remove_tree(old)
