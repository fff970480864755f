"""A kernel: where its source or its image comes from."""

import re
from typing import Annotated, Literal

from pydantic import model_validator
from typing_extensions import Self

from harness.model import fields
from harness.model.architecture import ARCHITECTURES
from harness.support.errors import suggest

Part = Literal["disks", "ipv6", "network"]  # Each is a fragment in kernel/configs/without/.
SOURCE_KEYS = ("debian", "tarball", "git", "tree", "debian_image", "image")


class Tarball(fields.Record):
    tarball: fields.Location
    sha256: fields.Sha256


class Kernel(fields.Record):
    """Where a kernel comes from, and the build settings that its systems share."""

    description: str = ""
    arch: str = "x86_64"

    debian: fields.Package | None = None
    debian_image: fields.Package | None = None
    suite: fields.Name = "bookworm"
    version: fields.Version | None = None
    upstream: Tarball | None = None
    tarball: fields.Location | None = None
    sha256: fields.Sha256 | None = None
    git: fields.Location | None = None
    revision: fields.Version | None = None
    tree: fields.ExistingPath | None = None
    image: fields.ExistingPath | None = None

    base_config: fields.BaseConfig = "tinyconfig"
    without: Annotated[tuple[Part, ...], fields.OneOrMany] = ()
    config: fields.Paths = ()
    make_args: fields.Texts = ()
    packages: fields.Packages = ()  # What else its build needs on the host.
    toolchain: fields.Packages = ()  # And what it takes from the cache instead.

    @property
    def prebuilt(self) -> bool:
        return bool(self.debian_image or self.image)

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        given = [key for key in SOURCE_KEYS if getattr(self, key)]
        if len(given) != 1:
            raise ValueError(f"give exactly one of {', '.join(SOURCE_KEYS)}, not {given}")
        if self.arch not in ARCHITECTURES:
            raise ValueError(f"unknown arch '{self.arch}'. {suggest(self.arch, ARCHITECTURES)}")
        if bool(self.tarball) != bool(self.sha256):
            raise ValueError("`tarball` and `sha256` go together; `sha256sum FILE` prints it")
        if bool(self.git) != bool(self.revision):
            raise ValueError("`git` and `revision` (a commit, tag or branch) go together")
        if self.version and not (self.debian or self.debian_image):
            raise ValueError("`version` pins a Debian package, and this kernel is not one")
        series = re.fullmatch(r"linux-source-(\d+\.\d+)", self.debian or "")
        if series and self.version and not re.match(rf"{series[1]}\b", self.version):
            raise ValueError(
                f"{self.version} is no version of {self.debian}. "
                f"Use kernel=linux-{series[1]}, or set kernel.version=null for the newest"
            )
        return self
