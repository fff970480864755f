"""Roughly how long a simulation of Linux takes."""

CYCLES_PER_INSTRUCTION = 1.7  # Rocket's, over `syscalls` and `osbench`.
CYCLES_PER_SECOND = 350_000  # Our own simulator's.


def seconds_for(instructions: float, cycles_per_second: float = CYCLES_PER_SECOND) -> float:
    return instructions * CYCLES_PER_INSTRUCTION / cycles_per_second


def in_words(instructions: float) -> str:
    return about(seconds_for(instructions))


def about(seconds: float) -> str:
    for unit, size in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * size:
            return f"about {seconds / size:,.0f} {unit}"
    return f"about {max(seconds, 2):.0f} seconds"
