"""Makes a tarball of a kernel's tree or commit on this machine, for an export."""

import io
import re
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness.build.cache import Cache, key_of
from harness.build.kernel.tree_index import index_tree
from harness.model.kernel import Kernel
from harness.store.credential_files import objection_to_kernel_file
from harness.store.scrubbing import Scrubber
from harness.support.errors import HarnessError
from harness.support.git import git

Members = Iterator[tuple[tarfile.TarInfo, bytes]]

_TOP = "linux/"


def tarball_name(content: str) -> str:
    if not re.fullmatch(r"[0-9a-f]+", content):
        raise HarnessError(f"the run is damaged: {content[:80]!r} is no hash of a kernel's source")
    return f"{content[:12]}.tar.gz"


def _of_commit(repository: str, commit: str, scratch: Path) -> Members:
    """Read through a repository of our own, since another's config may name commands to run."""
    objects = git(repository, "rev-parse", "--path-format=absolute", "--git-path", "objects")
    hashing = git(repository, "rev-parse", "--show-object-format")
    with tempfile.TemporaryDirectory(dir=scratch) as own:
        git(own, "init", "--quiet", "--bare", "--template=", f"--object-format={hashing}")
        Path(own, "objects/info/alternates").write_text(f"{objects}\n")
        git(own, "archive", f"--prefix={_TOP}", "--output=source.tar", commit)
        with tarfile.open(Path(own, "source.tar")) as source:
            for member in source:
                data = source.extractfile(member) if member.isreg() else None
                yield member, data.read() if data else b""


def _of_tree(tree: Path, content: str, tarball: tarfile.TarFile) -> Members:
    index = index_tree(Cache(), tree, is_ours=False) if tree.is_dir() else {}
    if key_of(index) != content:
        raise HarnessError(
            f"the kernel tree {tree} has changed since the run. Restore it, or use --results-only."
        )
    for name in sorted(index):
        tarball.inodes.clear()  # type: ignore[attr-defined]  # A file's other name may be left out.
        member = tarball.gettarinfo(tree / name, _TOP + name)
        yield member, (tree / name).read_bytes() if member.isreg() else b""


def pack(kernel: Kernel, content: str, file: Path, scrub: Scrubber) -> dict[str, str]:
    """Returns the files that it left out, each with the reason."""
    left_out = {}
    with tarfile.open(file, "w:gz", compresslevel=6) as tarball:
        if kernel.tree:
            members = _of_tree(kernel.tree, content, tarball)
        else:
            members = _of_commit(str(kernel.git), content, file.parent.resolve())
        for member, data in members:
            reason = objection_to_kernel_file(member.name, data, scrub)
            if reason and not member.isdir():
                left_out[member.name.removeprefix(_TOP)] = reason
                continue
            member.uid = member.gid = 0
            member.uname = member.gname = ""
            tarball.addfile(member, io.BytesIO(data))
    return left_out
