"""Reading the text that people save, hashing, and writing so that a crash tears nothing."""

import bz2
import contextlib
import gzip
import hashlib
import io
import json
import lzma
import os
import re
import shutil
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, BinaryIO

import msgspec
import webencodings

from harness.support.errors import HarnessError

_UNPACKERS: dict[bytes, Callable[[BinaryIO], io.BufferedIOBase]] = {
    rb"\x1f\x8b": lambda file: gzip.GzipFile(fileobj=file),
    rb"BZh\d1AY&SY": bz2.BZ2File,
    rb"\xfd7zXZ\x00|\x5d\x00\x00": lzma.LZMAFile,
}
_OTHER_PACKING = re.compile(rb"\x28\xb5\x2f\xfd|LZIP\x01")  # zstd and lzip


def unpacked(file: io.BufferedReader) -> io.BufferedIOBase:
    """The file itself, unless gzip, bzip2 or xz made it."""
    for magic, unpacker in _UNPACKERS.items():
        if re.match(magic, file.peek(16)):
            return unpacker(file)
    return file


def read_unpacked(path: Path, limit: int) -> bytes:
    """To one byte past the limit."""
    try:
        with path.open("rb") as file:
            if _OTHER_PACKING.match(file.peek(16)):
                raise HarnessError(f"{path} is compressed with zstd or lzip. Unpack it.")
            return unpacked(file).read(limit + 1)
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        why = getattr(error, "strerror", None) or f"its compressed data is damaged ({error})"
        raise HarnessError(f"cannot read {path}: {why}") from None


def decode(data: bytes, errors: str) -> tuple[str, str]:
    """The text and its encoding's name: UTF-8, unless a byte-order mark says otherwise."""
    text, encoding = webencodings.decode(data, "utf-8", errors)
    return text, encoding.name


def read_whole(path: Path, limit: int) -> bytes:
    data = read_unpacked(path, limit)
    if len(data) > limit:
        raise HarnessError(f"{path} is larger than the limit of {limit:,} bytes")
    return data


def read_text(path: Path, limit: int) -> str:
    """A user's file, whatever its compression, byte-order mark and line ends."""
    try:
        text, _ = decode(read_whole(path, limit), "strict")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise HarnessError(f"{path}:{line}: this is not UTF-8 text. Save it as UTF-8.") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_mapping(path: Path, shape: Any, advice: str = "") -> Any:
    """JSON that the harness wrote, which must have that type. It is empty if there is no file."""
    try:
        stored = json.loads(path.read_bytes()) if path.is_file() else {}
        return msgspec.convert(stored, shape, dec_hook=lambda kind, value: kind(value))
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise HarnessError(f"{path} is damaged: {error}. {advice}".strip()) from None


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A new file, which takes the path's place once it is whole. A link there is replaced."""
    draft = path.with_name(f".draft-{os.urandom(8).hex()}")
    try:
        with draft.open("xb") as file:
            yield file
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_atomically(path: Path, content: str | bytes) -> None:
    data = content if isinstance(content, bytes) else content.encode(errors="backslashreplace")
    with replacing(path) as file:
        file.write(data)


def write_output(path: Path, text: str) -> None:
    """To a file that the user named, which may be a stream such as /dev/stdout."""
    if path.parent in (Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd")):
        path.write_text(text, encoding="utf-8")
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, text)


def copy_writable(source: Path, copy: Path) -> None:
    copy.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, copy)
    copy.chmod(copy.stat().st_mode | 0o200)


def own_folder(path: Path) -> Path:
    """A real folder, in place of any link that is there."""
    if path.is_symlink():
        path.unlink()
    path.mkdir(parents=True, exist_ok=True)
    return path


def files_under(path: Path, linked_folders: bool = True) -> list[Path]:
    """The file itself, or every file below a directory, in a fixed order."""
    if not path.is_dir():
        return [path]
    found: list[Path] = []
    for folder, folders, names in os.walk(path, followlinks=linked_folders):
        wanted = (name for name in folders if name not in (".git", "__pycache__"))
        folders[:] = [name for name in wanted if not leads_back(Path(folder, name), path)]
        found += (Path(folder, name) for name in names)
    return sorted(filter(Path.is_file, found))


def leads_back(folder: Path, top: Path) -> bool:
    """Whether it is a link from which a walk down from `top` would come to it again."""
    if not folder.is_symlink():
        return False
    target = folder.resolve()
    passed = (above for above in folder.parents if above.is_relative_to(top))
    return any(above.resolve().is_relative_to(target) for above in passed)


def file_digest(path: Path | str) -> str:
    total = hashlib.sha256()
    with open(path, "rb", 0) as file:  # noqa: PTH123 - called for 80,000 files; Path is slow
        while chunk := file.read(1 << 16):
            total.update(chunk)
    return total.hexdigest()


def digest(path: Path) -> str:
    """SHA-256 of a file, or of the names, contents and execute bits in a directory."""
    if not path.is_dir():
        return file_digest(path)
    total = hashlib.sha256()
    for file in files_under(path):
        executable = bool(file.stat().st_mode & 0o100)
        total.update(os.fsencode(f"{file.relative_to(path)}\0{executable}\0{file_digest(file)}\0"))
    return total.hexdigest()
