"""A system: one thing compared, and the kernel or the core that it may run on."""

from typing import Annotated

from pydantic import Field, model_validator
from typing_extensions import Self

from harness.model import fields
from harness.model.formula import Formula
from harness.model.kernel import Kernel
from harness.model.program import Additions, Recipe
from harness.model.sample import Expected
from harness.model.target import TargetSpec

__all__ = ["Core", "Kernel", "Model", "System"]


class ChipyardCore(fields.Record):
    # Chipyard splits a name into several at its underscores, and FireSim at hyphens.
    config: Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9]*$")]
    firesim_config: Annotated[str, Field(pattern=r"^[A-Za-z][\w.]*$")] | None = None
    files: Recipe | None = None  # A tar of what must be added to the checkout.


class Core(fields.Record):
    """A processor design. Each recipe's first product is the one that is meant."""

    simulator: Recipe | None = None
    firmware: Recipe | None = None  # Starts a program that is not linked at the reset address.
    variant: fields.Name | None = None  # For the program NAME, run NAME.VARIANT where that exists.
    chipyard: ChipyardCore | None = None


class Model(fields.Record):
    """For a system that nothing runs: each metric as a formula of another system's metrics."""

    of: fields.Name
    metrics: Annotated[dict[str, Formula], Field(min_length=1)]


class System(fields.Record):
    description: str = ""
    baseline: fields.Name | None = None
    target: TargetSpec | None = None
    env: dict[fields.Variable, str] = {}
    build_with: Additions | None = None
    expect: dict[fields.Name, Expected] = {}  # By check. Each adds to that check's own `expect`.
    counters: fields.TargetPath | None = None
    breakdown: dict[str, fields.Regex] = {}  # A profile's kinds of work, by their functions.

    core: Core | None = None
    model: Model | None = None

    kernel: Kernel | None = None
    overlay: fields.Paths = ()
    patches: fields.Paths = ()
    config: fields.Paths = ()
    boot_args: fields.Texts = ()
    modules: fields.Names = ()
    setup: fields.Command | None = None
    boot_log_has: fields.Regexes = ()

    @model_validator(mode="after")
    def _model_stands_alone(self) -> Self:
        others = [key for key, value in self if value and key not in ("description", "model")]
        if self.model and others:
            raise ValueError(f"a system with a `model` is not run, so remove {', '.join(others)}")
        return self

    def boot_facts(self) -> dict[str, str]:
        return {
            "boot arguments": " ".join(self.boot_args),
            "modules": ", ".join(self.modules),
            "setup": self.setup or "",
        }

    def kernel_settings(self) -> list[str]:
        """The keys in use that only mean something on a target that boots."""
        keys = "kernel overlay patches config boot_args modules setup boot_log_has".split()  # noqa: SIM905
        return [key for key in keys if getattr(self, key)]
