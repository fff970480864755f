"""Facts about the machine that the harness runs on. None names the machine or its user."""

import functools
import hmac
import os
import platform
import re
from pathlib import Path

from harness.build.tools import cpu_count
from harness.model.architecture import Architecture


@functools.cache
def _cpuinfo(field: str) -> str:
    found = re.search(rf"^{field}\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return found[1] if found else ""


def cpu_model() -> str:
    return _cpuinfo("model name") or platform.machine()


def identity(machine_id: Path = Path("/etc/machine-id")) -> str:
    """Tells this machine from its like. It is a keyed hash, as machine-id(5) asks.

    It is empty where there is no ID, as in most containers.
    """
    try:
        key = machine_id.read_bytes().strip()
    except OSError:
        return ""
    return hmac.new(key, b"harness", "sha256").hexdigest()[:12] if key else ""


def host_facts() -> dict[str, str]:
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    governor = Path("/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor")
    try:
        system = platform.freedesktop_os_release()["PRETTY_NAME"]
    except OSError:
        system = "unknown"
    return {
        "processor": f"{cpu_count()} × {cpu_model()}",
        "memory": f"{memory / 2**30:.0f} GiB",
        "identity": identity(),
        "governor": governor.read_text().strip() if governor.exists() else "none",
        "load at start": f"{os.getloadavg()[0]:.2f}",
        "operating system": system,
        "kernel": platform.release(),
        "python": platform.python_version(),
    }


def why_no_kvm(arch: Architecture, device: Path = Path("/dev/kvm")) -> str | None:
    if not arch.is_native:
        return f"this machine is not {arch.name}"
    # In some virtual machines the device exists and QEMU accepts it, but no guest makes progress.
    if arch.kvm_flags and not set(arch.kvm_flags) & set(_cpuinfo("flags").split()):
        return f"the processor shows no {' or '.join(arch.kvm_flags)} flag"
    if not device.exists():
        return f"{device} does not exist; load the kvm module"
    if not os.access(device, os.R_OK | os.W_OK):
        return f"you may not open {device}; join the group kvm"
    return None
