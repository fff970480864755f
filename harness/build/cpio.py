"""Writes the `newc` archives that Linux unpacks as its first root. Equal files give equal bytes."""

import os
import shutil
import stat
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from harness.support.errors import HarnessError


class CpioWriter:
    def __init__(self, output: BinaryIO) -> None:
        self.output = output
        self.folders = {PurePosixPath()}

    def _header(self, name: str, mode: int, size: int) -> None:
        if size >= 1 << 32:
            raise HarnessError(f"{name} is too large for a guest: the limit is 4 GiB a file")
        encoded = os.fsencode(name) + b"\0"
        fields = (0, mode, 0, 0, 1, 0, size, 0, 0, 0, 0, len(encoded), 0)
        header = b"070701" + b"".join(b"%08x" % field for field in fields) + encoded
        self.output.write(header + b"\0" * (-len(header) % 4))

    def add_folder(self, name: str) -> None:
        path = PurePosixPath(name)
        if path not in self.folders:
            self.add_folder(str(path.parent))
            self.folders.add(path)
            self._header(name, stat.S_IFDIR | 0o755, 0)

    def add_bytes(self, name: str, data: bytes, mode: int = stat.S_IFREG | 0o644) -> None:
        self.add_folder(str(PurePosixPath(name).parent))
        self._header(name, mode, len(data))
        self.output.write(data + b"\0" * (-len(data) % 4))

    def add_file(self, name: str, source: Path) -> None:
        self.add_folder(str(PurePosixPath(name).parent))
        with source.open("rb") as file:
            status = os.fstat(file.fileno())
            mode = 0o755 if status.st_mode & 0o100 else 0o644
            self._header(name, stat.S_IFREG | mode, status.st_size)
            shutil.copyfileobj(file, self.output)
        self.output.write(b"\0" * (-status.st_size % 4))

    def add_tree(self, root: Path) -> None:
        for path in sorted(root.rglob("*")):
            name = str(path.relative_to(root))
            if path.is_symlink():
                self.add_bytes(name, os.fsencode(path.readlink()), stat.S_IFLNK | 0o777)
            elif path.is_dir():
                self.add_folder(name)
            elif path.is_file():
                self.add_file(name, path)

    def finish(self) -> None:
        self._header("TRAILER!!!", 0, 0)
        self.output.flush()
