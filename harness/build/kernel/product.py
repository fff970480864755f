"""A kernel that is ready to boot."""

import lzma
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from harness.build.cache import Entry, Facts
from harness.support.errors import HarnessError, suggest


class BootableKernel(NamedTuple):
    """Its folder has `image` and, where known, `config`, `vmlinux` and `modules/`."""

    folder: Path
    facts: Facts

    @classmethod
    def of(cls, entry: Entry, facts: Facts | None = None) -> "BootableKernel":
        return cls(entry.path, (facts or {}) | entry.facts)

    def part(self, name: str) -> Path | None:
        return path if (path := self.folder / name).exists() else None

    def is_running(self, proc_version: str) -> bool:
        return all(word in proc_version.split() for word in self.facts["banner"].split())

    def modules_in_load_order(self, names: Iterable[str]) -> dict[str, bytes]:
        files = {
            path.name.partition(".ko")[0].replace("-", "_"): path
            for path in self.folder.glob("modules/*.ko*")
        }
        ordered: dict[str, bytes] = {}

        def visit(name: str) -> None:
            if name not in files:
                hint = suggest(name, files) if files else "Set its option to =m in a fragment."
                raise HarnessError(f"the kernel has no module '{name}'. {hint}")
            if name not in ordered:
                data = files[name].read_bytes()
                data = lzma.decompress(data) if files[name].suffix == ".xz" else data
                depends = re.search(rb"\0depends=([\w,-]*)\0", data)
                for other in re.findall(r"[\w-]+", depends[1].decode() if depends else ""):
                    visit(other.replace("-", "_"))
                ordered[name] = data

        for name in names:
            visit(name.replace("-", "_"))
        return ordered
