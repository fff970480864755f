"""Whether KVM can run a guest here."""

import fcntl
import os
from collections.abc import Sequence
from pathlib import Path

from harness.model.architecture import Architecture
from harness.targets import host

DEVICE = Path("/dev/kvm")
# From <linux/kvm.h>.
_CREATE_VM = 0xAE01
_CHECK_EXTENSION = 0xAE03


def obstacle(arch: Architecture, flags: Sequence[str] = (), device: Path = DEVICE) -> str | None:
    """`flags` are those of /proc/cpuinfo that the guest needs."""
    if not arch.is_native:
        return f"this machine is not {arch.name}"
    # In some virtual machines the device exists and QEMU accepts it, but no guest makes progress.
    if arch.kvm_flags and host.cpu_flags().isdisjoint(arch.kvm_flags):
        return f"the processor shows no {' or '.join(arch.kvm_flags)} flag"
    for flag in flags:
        if flag not in host.cpu_flags():
            return f"the processor lacks {flag}, which is in target.cpu_needs"
    try:
        with device.open("r+b", buffering=0) as kvm:
            return _what_it_lacks(kvm.fileno(), arch)
    except FileNotFoundError:
        return f"{device} does not exist; load the kvm module"
    except PermissionError:
        return f"you may not open {device}; join the group kvm"
    except OSError as error:  # As while another hypervisor has the processor.
        return f"{device} makes no virtual machine ({error.strerror})"


def _what_it_lacks(kvm: int, arch: Architecture) -> str | None:
    for name, number in arch.kvm_capabilities:
        if not fcntl.ioctl(kvm, _CHECK_EXTENSION, number):
            return f"it gives a guest no {name}"
    os.close(fcntl.ioctl(kvm, _CREATE_VM, 0))
    return None
