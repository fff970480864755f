"""A system: one thing compared, and the kernel or the core that it may run on."""

from typing import Annotated

from harness.model.fields import (
    Command,
    Name,
    OneOrMany,
    Paths,
    Record,
    Regex,
    TargetPath,
    Texts,
    Variable,
)
from harness.model.kernel import SOURCE_KEYS, Kernel, Tarball
from harness.model.program import Recipe
from harness.model.target import TargetSpec

__all__ = ["SOURCE_KEYS", "Core", "Kernel", "System", "Tarball"]


class Core(Record):
    """A processor design. Each recipe's first product is the one that is meant."""

    simulator: Recipe
    firmware: Recipe | None = None  # Starts a program that is not linked at the reset address.
    variant: Name | None = None  # For the program NAME, run NAME.VARIANT where that exists.


class System(Record):
    description: str = ""
    baseline: Name | None = None
    target: TargetSpec | None = None
    env: dict[Variable, str] = {}
    counters: TargetPath | None = None

    core: Core | None = None

    kernel: Kernel | None = None
    overlay: Paths = ()
    patches: Paths = ()
    config: Paths = ()
    boot_args: Texts = ()
    modules: Annotated[tuple[Name, ...], OneOrMany] = ()
    setup: Command | None = None
    boot_log_has: Annotated[tuple[Regex, ...], OneOrMany] = ()

    def kernel_settings(self) -> list[str]:
        """The keys in use that only mean something on a target that boots."""
        keys = "kernel overlay patches config boot_args modules setup boot_log_has".split()  # noqa: SIM905
        return [key for key in keys if getattr(self, key)]
