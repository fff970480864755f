"""ccache, set up so that it never gives a stale object."""

import shutil
from collections import Counter
from pathlib import Path

from harness.build.cache import Cache, key_of
from harness.build.kernel.tree_index import Index
from harness.build.kernel.workspace import BUILD_TOOLS, Workspace, file_name, headers_in
from harness.support.paths import DATA

COMMAND = "cached-cc"


class Ccache:
    """For one workspace, once it is up to date."""

    def __init__(self, cache: Cache, workspace: Workspace, index: Index, compiler: str) -> None:
        # On the PATH, since `make` compiles everything again if the command's own path changes.
        self.folder = workspace.folder / "bin"
        self.folder.mkdir(exist_ok=True)
        Path(shutil.copyfile(DATA / "kernel" / COMMAND, self.folder / COMMAND)).chmod(0o755)
        self.environment = {
            "CCACHE_DIR": str(cache.folder("ccache")),
            "CCACHE_COMPILERCHECK": f"string:{compiler}",
            "CCACHE_BASEDIR": str(workspace.source),
            "CCACHE_NOHASHDIR": "1",
            "CCACHE_NAMESPACE": unseen_by_ccache(index),
        }
        headers = (workspace.source / name for name in headers_in(index))
        if not any(b"incbin" in header.read_bytes() for header in filter(Path.is_file, headers)):
            self.environment["CCACHE_DEPEND"] = "1"


def unseen_by_ccache(index: Index) -> str:
    """A hash of what can change an object although no file that it was made from has changed."""
    headers = sorted(headers_in(index))
    counts = Counter(map(file_name, headers))
    namesakes = [name for name in headers if counts[file_name(name)] > 1]
    tools = {name: stamp for name, stamp in index.items() if BUILD_TOOLS.match(name)}
    return key_of({"command": COMMAND, "namesakes": namesakes, "tools": tools})
