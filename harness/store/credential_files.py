"""Whether a file looks like a credential, by its name or by what it holds."""

import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from harness.store import links
from harness.store.scrubbing import Scrubber
from harness.store.secret_forms import find_unmistakable
from harness.support.files import decode, read_mapping, unpacked

Stream = IO[bytes] | io.BufferedIOBase

WITHHELD = "inputs/withheld.json"  # No input has this name, as each is below its root's folder.
BY_NAME = "it is named like a credential"
BY_CONTENT = "it holds what looks like a secret"

_NAME = re.compile(
    r"""(^|/)(
        \.env(rc|[._-](?!example$|sample$|template$|dist$)[^/]+)?
      | [._]netrc | \.(pgpass|pypirc|npmrc|htpasswd|git-credentials|s3cfg|boto|vault-token|my\.cnf)
      | id_(rsa|dsa|ecdsa|ed25519)(?![^/]*\.pub$)([._-][^/]*)? | ssh_host_\w+_key
      | [^/]+\.(env|key|p12|pfx|jks|keystore|kdbx|ppk|keytab|tfstate)
      | \.?(credentials|secrets)(\.(json|ya?ml|toml|ini|txt|env))?
      | \.?([\w-]+[_-])?(token|password|api[_-]?key)(\.txt)?
      | \.(ssh|aws|gnupg|azure)/.+(?<!\.pub) | \.kube/config | kubeconfig | \.docker/config\.json
    )$""",
    re.VERBOSE,
)
_CHUNK_BYTES = 4 << 20
_OVERLAP_BYTES = 16 << 10  # So that a secret across two chunks is whole in the second.
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, lzma.LZMAError, zlib.error, EOFError, OSError)


def _texts(stream: Stream) -> Iterator[str]:
    chunk = stream.read(_CHUNK_BYTES)
    _, encoding = decode(chunk[:2], "replace")
    tail = b""
    while chunk:
        if encoding != "utf-8":  # Not decoded as such, since a binary file may begin with a mark.
            chunk = chunk.replace(b"\0", b"")
        data = tail + chunk
        yield data.decode(errors="surrogateescape")
        tail, chunk = data[-_OVERLAP_BYTES:], stream.read(_CHUNK_BYTES)


def objection_to(name: str, stream: Stream, scrub: Scrubber) -> str | None:
    if _NAME.search(name):
        return BY_NAME
    return BY_CONTENT if any(map(scrub.find, _texts(stream))) else None


def objection_to_kernel_file(name: str, data: bytes, scrub: Scrubber) -> str | None:
    """Linux has examples of secrets in its comments, and does not build without those files."""
    if not name.endswith((".c", ".h", ".S")):
        return objection_to(name, io.BytesIO(data), scrub)
    text = data.decode(errors="surrogateescape")
    return BY_CONTENT if any(scrub.find_known(text)) or find_unmistakable(text) else None


def _members(file: Path) -> Iterator[tuple[str, Stream]]:
    """What an archive or a compressed file holds, one level deep."""
    if file.suffix == ".zip":
        with zipfile.ZipFile(file) as bundle:
            yield from ((name, bundle.open(name)) for name in bundle.namelist())
    elif ".tar" in file.suffixes or file.suffix == ".tgz":
        with tarfile.open(file) as tarball:
            for member in filter(tarfile.TarInfo.isreg, tarball):
                data = tarball.extractfile(member)
                assert data
                yield member.name, data
    elif file.suffix in (".gz", ".xz", ".bz2"):
        with file.open("rb") as packed:
            yield file.stem, unpacked(packed)


def objection(file: Path, scrub: Scrubber) -> str | None:
    """Why it must not leave this machine, if there is a reason."""
    if _NAME.search(str(file.resolve())):  # It may be a link with an innocent name.
        return BY_NAME
    with file.open("rb") as stream:
        reason = objection_to(str(file), stream, scrub)
    if reason:
        return reason
    try:
        for name, data in _members(file):
            if objection_to(name, data, scrub):
                return f"{name} in it looks like a credential"
    except (*_DAMAGE, RuntimeError):  # The last is for a zip file with a password.
        pass  # Its name misleads, and its bytes have been searched.
    return None


def known_secret_in(file: Path, scrub: Scrubber) -> str | None:
    """A quicker `objection`, which searches for the values alone."""
    with file.open("rb") as stream:
        is_found = scrub.known and any(any(scrub.find_known(text)) for text in _texts(stream))
    return BY_CONTENT if is_found else None


def withheld(run: Path) -> dict[str, str]:
    """The inputs that a run, or its archive, lacks for that, each with the reason."""
    return dict(read_mapping(links.unlinked(run, WITHHELD), dict[str, str]))
