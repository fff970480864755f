"""What differs between processor architectures. Its fragments are in `kernel/configs/NAME/`."""

import platform
from dataclasses import dataclass


@dataclass(frozen=True)
class Architecture:
    name: str  # As `uname -m` prints it.
    debian: str
    go: str
    triplet: str
    kernel: str
    kernel_image: str
    qemu: str
    qemu_package: str
    machine: str
    emulated_cpu: str
    console: str
    kvm_flags: tuple[str, ...]
    instruction_count_boot_args: tuple[str, ...]

    @property
    def is_native(self) -> bool:
        return self.name == platform.machine()

    @property
    def cross_compile(self) -> str:
        return "" if self.is_native else f"{self.triplet}-"


X86_64 = Architecture(
    name="x86_64",
    debian="amd64",
    go="amd64",
    triplet="x86_64-linux-gnu",
    kernel="x86_64",
    kernel_image="arch/x86/boot/bzImage",
    qemu="qemu-system-x86_64",
    qemu_package="qemu-system-x86",
    machine="pc",
    # No ERMS: `rep movsb` counts once for each byte, which would inflate every copy.
    # RDRAND is how the seed reaches the guest.
    emulated_cpu="qemu64,+smap,+smep,+rdrand",
    console="ttyS0",
    kvm_flags=("vmx", "svm"),
    # The time-stamp counter ticks once for each instruction, so there is nothing to calibrate.
    instruction_count_boot_args=("tsc=reliable", "tsc_early_khz=1000000"),
)

ARCHITECTURES = {architecture.name: architecture for architecture in (X86_64,)}
