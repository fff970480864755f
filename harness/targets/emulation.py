"""Whether QEMU emulates the machine that the harness runs on, so that its times mean nothing."""

from pathlib import Path

from harness.build import recipes
from harness.build.cache import Cache
from harness.build.tools import Need
from harness.model.architecture import host_architecture
from harness.support.errors import ToolError
from harness.support.process import capture
from harness.targets import host

_AGENT = recipes.for_guest("agent")


def needs() -> set[Need]:
    return recipes.needs(_AGENT, host_architecture())


def is_suspected() -> bool:
    """QEMU made this machine, and KVM does not run it. Unlike the proof, this needs no compiler."""
    vendor = Path("/sys/class/dmi/id/sys_vendor")
    clocks = Path("/sys/devices/system/clocksource/clocksource0/available_clocksource")
    if "hypervisor" not in host.cpu_flags() or not vendor.exists():
        return False
    return vendor.read_text().strip() == "QEMU" and "kvm-clock" not in clocks.read_text()


def is_proved(cache: Cache) -> bool:
    if not host.is_guest():
        return False
    agent = recipes.build_recipe(cache, _AGENT, host_architecture()).path / "bin/agent"
    try:
        capture([agent, "emulated"], "the agent")
    except ToolError:
        return False
    return True
