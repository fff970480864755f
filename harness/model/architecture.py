"""What differs between processor architectures. Its fragments are in `kernel/configs/NAME/`."""

import platform
from dataclasses import dataclass

from harness.support.errors import HarnessError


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
    kvm_flags: tuple[str, ...] = ()  # The host needs one of them.
    kvm_capabilities: tuple[tuple[str, int], ...] = ()  # And these, numbered as in <linux/kvm.h>.
    instruction_count_boot_args: tuple[str, ...] = ()
    one_counted_cpu_boot_args: tuple[str, ...] = ()
    any_qemu_runs_kvm: bool = False  # So the host's does.
    qemu_firmware: tuple[tuple[str, str], ...] = ()  # Options, each with a path in QEMU's packages.
    suite: str = "bookworm"  # The Debian release of a guest's packages.
    left_out: tuple[str, ...] = ()  # Of those packages' files.
    core: str | None = None  # The shipped system whose core runs its Linux on the RTL.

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
    # It calls itself a Zen 2, since on qemu64's own family Linux turns almost no mitigation on.
    # An Intel model's cost few instructions, and some go by the alignment of unchanged code.
    emulated_cpu="qemu64,+smap,+smep,+rdrand,family=23,model=49,stepping=0",
    console="ttyS0",
    kvm_flags=("vmx", "svm"),
    any_qemu_runs_kvm=True,
    qemu_firmware=(("-L", "usr/share/seabios"), ("-L", "usr/share/qemu")),
    # The time-stamp counter ticks once for each instruction, so there is nothing to calibrate.
    instruction_count_boot_args=(
        *("tsc=reliable", "tsc_early_khz=1000000", "no_timer_check"),
        "cryptomgr.notests",  # Those are a third of the boot of Debian's kernel.
    ),
    # Calibrating the local timer is a busy wait, and most of a boot. One CPU can use the HPET.
    one_counted_cpu_boot_args=("noapictimer",),
)

ARMV7 = Architecture(
    name="armv7l",
    debian="armhf",
    go="arm",
    triplet="arm-linux-gnueabihf",
    kernel="arm",
    kernel_image="arch/arm/boot/zImage",
    qemu="qemu-system-arm",
    qemu_package="qemu-system-arm",
    machine="virt,highmem=off",  # A kernel with no LPAE cannot reach a device above 4 GiB.
    emulated_cpu="cortex-a15",
    console="ttyAMA0",
)

ARM64 = Architecture(
    name="aarch64",
    debian="arm64",
    go="arm64",
    triplet="aarch64-linux-gnu",
    kernel="arm64",
    kernel_image="arch/arm64/boot/Image",
    qemu="qemu-system-aarch64",
    qemu_package="qemu-system-arm",
    machine="virt,mte=on",
    # QEMU's own hash signs a pointer 20 times as fast as the architecture's cipher.
    emulated_cpu="max,pauth-impdef=on,sve=off,sme=off,lpa2=off",
    console="ttyAMA0",
    kvm_capabilities=(("memory tags (MTE)", 205),),
)

RISCV64 = Architecture(
    name="riscv64",
    debian="riscv64",
    go="riscv64",
    triplet="riscv64-linux-gnu",
    kernel="riscv",
    kernel_image="arch/riscv/boot/Image",
    qemu="qemu-system-riscv64",
    qemu_package="qemu-system-riscv",
    machine="virt",
    # It is a Rocket: RV64GC with Sv39. QEMU's own would let Linux choose five levels.
    emulated_cpu="sifive-u54",
    console="ttyS0",
    qemu_firmware=(("-bios", "usr/lib/riscv64-linux-gnu/opensbi/generic/fw_dynamic.bin"),),
    suite="trixie",  # The first that has this architecture.
    # iconv's modules are most of a small root, which a simulated core is slow to unpack.
    left_out=("usr/lib/riscv64-linux-gnu/gconv",),
    core="rocket",
)

ARCHITECTURES = {one.name: one for one in (X86_64, ARMV7, ARM64, RISCV64)}


def host_architecture() -> Architecture:
    if platform.machine() not in ARCHITECTURES:
        raise HarnessError(f"this machine is {platform.machine()}, which the harness does not know")
    return ARCHITECTURES[platform.machine()]
