"""Facts about the machine that the harness runs on. None names the machine or its user."""

import functools
import hmac
import os
import platform
import re
from pathlib import Path

from harness.build.tools import cpu_count, operating_system
from harness.model.hardware import Hardware
from harness.support.paths import DATA
from harness.support.process import capture


@functools.cache
def _cpuinfo(field: str) -> str:
    found = re.search(rf"^{field}\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return found[1] if found else ""


def cpu_model() -> str:
    return _cpuinfo("model name") or platform.machine()


def cpu_flags() -> set[str]:
    return set((_cpuinfo("flags") or _cpuinfo("Features")).split())


@functools.cache
def is_guest() -> bool:
    """Whether this machine is itself a virtual one."""
    said = capture(["sh", DATA / "guest/machine/describe.sh"], "describing this machine")
    return "virtual: yes" in said.splitlines()


def hardware(processors: int, in_kvm: bool = False) -> Hardware:
    """So many of this machine's processors, or a guest that has them."""
    return Hardware(arch=platform.machine(), processors=processors, hypervisors=is_guest() + in_kvm)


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
    return {
        "processor": f"{cpu_count()} × {cpu_model()}",
        "memory": f"{memory / 2**30:.0f} GiB",
        "identity": identity(),
        "virtual machine": "yes" if is_guest() else "no",
        "governor": governor.read_text().strip() if governor.exists() else "none",
        "load at start": f"{os.getloadavg()[0]:.2f}",
        "operating system": operating_system(),
        "kernel": platform.release(),
        "python": platform.python_version(),
    }
