"""A run as one file, for someone else."""

import gzip
import io
import shutil
import tarfile
import zlib
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from harness.support.errors import HarnessError

SUFFIX = ".tar.gz"

Contents = Mapping[str, Path | bytes]


def write_folder(contents: Contents, folder: Path) -> None:
    for name, source in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(source, Path):
            shutil.copy(source, folder / name)
        else:
            (folder / name).write_bytes(source)


def pack(contents: Contents, file: Path, top: str) -> None:
    """With no owners and no dates, so that it says nothing of this machine."""
    with (
        file.open("wb") as stream,
        gzip.GzipFile("", "wb", 6, stream, mtime=0) as compressed,
        tarfile.open(fileobj=compressed, mode="w") as archive,
    ):
        for name, source in contents.items():
            member = tarfile.TarInfo(f"{top}/{name}")
            if isinstance(source, bytes):
                member.size = len(source)
                archive.addfile(member, io.BytesIO(source))
                continue
            status = source.stat()
            member.size, member.mode = status.st_size, 0o755 if status.st_mode & 0o100 else 0o644
            with source.open("rb") as data:
                archive.addfile(member, data)


def unpack(file: Path, folder: Path) -> None:
    """It may be a stranger's, so only plain files come out, and only under `folder`."""
    refusal = f"{file} is not a whole archive from `harness export`"
    try:
        with tarfile.open(file, "r:gz") as archive:
            for member in archive:
                path = PurePosixPath(member.name)
                if member.isdir():
                    continue
                if not member.isreg() or path.is_absolute() or ".." in path.parts:
                    raise HarnessError(f"{refusal}: {member.name!r} is no plain file in it")
                if member.size > shutil.disk_usage(folder).free:
                    raise HarnessError(f"there is no room in {folder} to unpack {file}")
                copy, data = folder.joinpath(*path.parts[1:]), archive.extractfile(member)
                assert data
                copy.parent.mkdir(parents=True, exist_ok=True)
                with copy.open("wb") as output:
                    shutil.copyfileobj(data, output)
                copy.chmod(0o755 if member.mode & 0o100 else 0o644)
            while archive.fileobj.read(1 << 20):  # The checksum comes last.
                pass
    except (tarfile.TarError, EOFError, zlib.error, gzip.BadGzipFile, IsADirectoryError) as error:
        raise HarnessError(f"{refusal}: {error}. Fetch it again.") from None
    if not (folder / "run.json").exists():
        raise HarnessError(f"{refusal}: it has no run.json")
