"""Roughly how long a simulation of Linux takes."""

from harness.targets import Pace

CYCLES_PER_INSTRUCTION = 2.2  # Rocket's, over `syscalls` and `osbench`.
BOOT_INSTRUCTIONS = 100e6  # With the smallest root.

OWN = Pace(550_000 / CYCLES_PER_INSTRUCTION, boots=False)
# Chipyard's manual puts its software simulators near 1 kHz.
CHIPYARD = Pace(1000 / CYCLES_PER_INSTRUCTION, boots=True)


def on_fpga(megahertz: float) -> Pace:
    return Pace(megahertz * 1e6 / CYCLES_PER_INSTRUCTION, boots=True)


def in_words(instructions: float, pace: Pace = OWN) -> str:
    seconds = instructions / pace.instructions_per_second
    for unit, size in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * size:
            return f"about {seconds / size:,.0f} {unit}"
    return f"about {max(seconds, 2):.0f} seconds"
