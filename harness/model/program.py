"""What a target runs. Workloads and checks are both programs."""

import shlex
from pathlib import Path
from typing import Annotated

from pydantic import Field, field_validator, model_validator
from typing_extensions import Self

from harness import shell
from harness.model import fields
from harness.model.kernel import Kernel, Tarball
from harness.model.upstream import choose_implementation


class Recipe(fields.Record):
    """A build that the cache runs, in a copy of its inputs. Its products go on the PATH."""

    name: fields.Name
    description: str = ""
    inputs: fields.Paths = ()
    uses: Annotated[tuple["Recipe", ...], fields.OneOrMany] = ()  # Their products are inputs too.
    tools: fields.Texts = ()
    packages: fields.Packages = ()
    toolchain: fields.Packages = ()  # From the cache, for it and for each recipe that uses it.
    kernel: Kernel | None = None  # Whose source the command may read.
    debian_source: fields.Package | None = None  # Likewise.
    upstream: Tarball | None = None  # Stands in for it once Debian has archived its suite.
    libraries: fields.Packages = ()  # Debian's, for the target's architecture.
    suite: fields.Name = "bookworm"  # Of the source and the libraries.
    per_system: bool = False  # It is built for each system, with that one's `build_with`.
    command: fields.Command
    products: fields.Names
    timeout: fields.Seconds = 3600

    @field_validator("kernel")
    @classmethod
    def _has_source(cls, kernel: Kernel | None) -> Kernel | None:
        if kernel and kernel.prebuilt:
            raise ValueError("a prebuilt kernel has no source. Name one such as linux-5.10.")
        return kernel

    def with_used(self) -> list["Recipe"]:
        """Each after those that it uses."""
        return list(dict.fromkeys([*(r for used in self.uses for r in used.with_used()), self]))


Recipes = Annotated[tuple[Recipe, ...], fields.OneOrMany]


class SystemRecipe(Recipe):
    """A recipe as it is planned for a system. No file describes one, and no run stores one."""

    env: tuple[tuple[str, str], ...] = ()  # The system's variables that it reads.
    withheld: frozenset[str] = frozenset()  # Those of any system that it does not seem to.


class Additions(fields.Record):
    """What a system adds to each recipe that is built for it alone."""

    inputs: fields.Paths = ()
    uses: Recipes = ()
    tools: fields.Texts = ()
    first: fields.Command | None = None  # It runs in the same shell, so it may set variables.

    def added_to(self, recipe: Recipe, system: str) -> Recipe:
        if not recipe.per_system:
            return recipe
        return recipe.but(
            name=f"{recipe.name}-{system}",
            inputs=recipe.inputs + self.inputs,
            uses=recipe.uses + self.uses,
            tools=recipe.tools + self.tools,
            command="\n".join(filter(None, [self.first, recipe.command])),
        )


class Program(fields.Record):
    command: fields.Command
    directory: fields.ExistingPath = Path()
    files: fields.Texts = ()
    env: dict[fields.Variable, str] = {}
    build: Recipes = ()
    packages: fields.Packages = ()
    timeout: fields.Seconds = 600

    # Under Linux on a simulated core.
    marks_set_up: bool = False  # It says where its set-up ends, and that part is left to QEMU.
    instructions: Annotated[float, Field(ge=1, le=1e18)] | None = None  # Roughly, for a dry run.

    upstream: fields.ExistingPath | None = None  # A directory of the user's own binaries.
    # The names that the one to run may have there, each with the variables' values that it is for.
    binaries: dict[str, dict[fields.Variable, str]] = {}
    # What a guest needs for a binary that is linked with a library, where a copy will not do.
    library_packages: dict[str, fields.Packages] = {}

    _choose_implementation = model_validator(mode="before")(choose_implementation)

    @model_validator(mode="after")
    def _can_use_upstream(self) -> Self:
        if self.upstream and not self.binaries:
            raise ValueError("it cannot use `upstream`, as it names no `binaries` to run")
        return self

    def as_written(self) -> str:
        """Its shell text, with nothing of the harness's around it."""
        return self.command

    def under(self, wrapper: str) -> Self:
        """With its command as the one argument of another program."""
        return self.but(command=shlex.join([wrapper, shell.for_sh(self.command)]))


class ServedProgram(Program):
    """A server and its client. Its command runs both, and a target may set them apart."""

    server: fields.Command
    client: fields.Command
    wrapper: str = ""

    def as_written(self) -> str:
        return f"{self.server}\n{self.client}"

    def with_client(self, client: str) -> Self:
        command = shlex.join(["with-server", shell.for_sh(self.server), shell.for_sh(client)])
        served = self.but(command=command, client=client)
        return served.under(self.wrapper) if self.wrapper else served

    def under(self, wrapper: str) -> Self:
        return super().under(wrapper).but(wrapper=wrapper)
