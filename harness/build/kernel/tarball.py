"""Fetching, verifying and unpacking a source tarball."""

import http.client
import time
import urllib.request
from pathlib import Path

from harness.build.debian import DOWNLOAD_SECONDS
from harness.build.tools import build_environment
from harness.support import progress
from harness.support.errors import HarnessError
from harness.support.files import file_digest
from harness.support.process import capture
from harness.support.threads import stop_if_cancelled


def fetch_verified(location: str, sha256: str, download_to: Path) -> Path:
    file = Path(location) if location.startswith("/") else _download(location, download_to)
    found = file_digest(file)
    if found != sha256:
        raise HarnessError(
            f"{location} has the checksum {found}, not {sha256}. "
            "Correct `sha256` only if you trust this file."
        )
    return file


def _download(url: str, file: Path) -> Path:
    deadline = time.monotonic() + DOWNLOAD_SECONDS
    try:
        with urllib.request.urlopen(url, timeout=60) as reply, file.open("wb") as output:
            size = int(reply.headers.get("Content-Length", 0))
            with progress.task(f"Downloading {url}", size) as task:
                while chunk := reply.read1(1 << 20):
                    stop_if_cancelled()
                    if time.monotonic() > deadline:
                        raise TimeoutError(f"not finished within {DOWNLOAD_SECONDS} s")
                    output.write(chunk)
                    task.advance(len(chunk))
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise HarnessError(
            f"cannot download {url}: {getattr(error, 'reason', error)}. "
            "If you can get the file another way, give its path, as in kernel.tarball=PATH."
        ) from None
    return file


def extract(tarball: Path, folder: Path, *options: str) -> None:
    argv = ["tar", "--extract", "--no-same-owner", "--force-local", "--file", str(tarball)]
    environment = build_environment(XZ_OPT="--threads=0")
    capture([*argv, *options], f"unpacking {tarball.name}", 1800, cwd=folder, env=environment)


def unpack_source(tarball: Path, tree: Path) -> None:
    outer = tree.with_name("unpacked")
    outer.mkdir()
    extract(tarball, outer)
    tops = [top for top in (outer, *outer.iterdir()) if (top / "Kconfig").is_file()]
    if not tops:
        raise HarnessError(f"{tarball} is not a Linux source tarball: it has no Kconfig")
    tops[0].rename(tree)
