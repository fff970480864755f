"""What a target runs. Workloads and checks are both programs."""

from pathlib import Path
from typing import Annotated

from pydantic import field_validator

from harness.model.fields import (
    Command,
    ExistingPath,
    Name,
    OneOrMany,
    Packages,
    Paths,
    Record,
    Seconds,
    Texts,
    Variable,
)
from harness.model.kernel import Kernel


class Recipe(Record):
    """A build that the cache runs, in a copy of its inputs. Its products go on the PATH."""

    name: Name
    description: str = ""
    inputs: Paths = ()
    uses: Annotated[tuple["Recipe", ...], OneOrMany] = ()  # Their products are inputs too.
    tools: Texts = ()
    packages: Packages = ()
    kernel: Kernel | None = None  # Whose source the command may read.
    command: Command
    products: Annotated[tuple[Name, ...], OneOrMany]
    timeout: Seconds = 3600

    @field_validator("kernel")
    @classmethod
    def _has_source(cls, kernel: Kernel | None) -> Kernel | None:
        if kernel and kernel.prebuilt:
            raise ValueError("a prebuilt kernel has no source. Name one such as linux-5.10.")
        return kernel

    def with_used(self) -> list["Recipe"]:
        """Each after those that it uses."""
        return list(dict.fromkeys([*(r for used in self.uses for r in used.with_used()), self]))


class Program(Record):
    command: Command
    directory: ExistingPath = Path()
    files: Texts = ()
    env: dict[Variable, str] = {}
    build: Annotated[tuple[Recipe, ...], OneOrMany] = ()
    packages: Packages = ()
    timeout: Seconds = 600
