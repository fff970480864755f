"""Which commit a run measures, for the dashboard and for `bisect`."""

from pathlib import Path

from harness.model.kernel import Kernel
from harness.runner.plan import Plan
from harness.store.manifest import Revision
from harness.support import dry_run
from harness.support.errors import HarnessError
from harness.support.git import answer, commit_in, git, repository_of


def local_repository(kernel: Kernel) -> Path | None:
    """The repository on this machine that the kernel's source is, if it is one."""
    folder = kernel.tree or Path(kernel.git or "")
    top = repository_of(folder) if folder.is_absolute() else None
    return top if kernel.git or top == folder.resolve() else None


def booted_kernels(plan: Plan) -> list[Kernel]:
    """The last system's first, since the baseline is the one that tends to stand still."""
    systems = plan.experiment.systems
    booting = {p.system for p in plan.placements if p.target.traits.boots_kernel}
    chosen = [systems[name] for name in reversed(systems) if name in booting]
    return list(dict.fromkeys(system.kernel or plan.experiment.kernel for system in chosen))


def followed_repository(plan: Plan, named: Path | None, file: Path) -> Path | None:
    """The one named, or else the kernel's, or else the one that holds the experiment's file."""
    if named:
        top = repository_of(named)
        if not top:
            raise HarnessError(f"repository={named} is not in a git repository that git can read")
        return top
    of_kernels = filter(None, map(local_repository, booted_kernels(plan)))
    return next(of_kernels, None) or repository_of(file.parent)


def revision_at(repository: Path, commit: str, has_changes: bool = False) -> Revision:
    committed, _, subject = git(repository, "log", "-1", "--format=%ct %s", commit).partition(" ")
    depth = git(repository, "rev-list", "--count", "--first-parent", commit)
    return Revision(
        commit=commit,
        subject=subject[:200],
        committed=int(committed or 0),
        depth=int(depth),
        has_changes=has_changes,
    )


def measured_revision(plan: Plan, named: Path | None, file: Path) -> Revision | None:
    repository = followed_repository(plan, named, file)
    # To compare or fetch files, git runs what the repository's config names.
    if not repository or dry_run.is_on():
        return None
    for kernel in booted_kernels(plan):
        if kernel.git and local_repository(kernel) == repository:
            name, changes = str(kernel.revision), None
            break
    else:  # A bare repository gives no answer.
        name, changes = "HEAD", answer(repository, "status", "--porcelain", "--untracked-files=no")
    commit = commit_in(repository, name)
    return revision_at(repository, commit, bool(changes)) if commit else None
