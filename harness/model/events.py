"""What is counted beside a sample's own metrics. docs/events.md says what each one is."""

from typing import NamedTuple


class Event(NamedTuple):
    name: str  # In a sentence.
    # So many of them in an instruction are too few to matter, at about 1% of its time.
    negligible: float
    is_miss: bool = False

    @property
    def heading(self) -> str:
        return self.name[0].upper() + self.name[1:]


_OF_WORK = 1e-2
_CHEAP = 1e-3
_DEAR = 1e-4

INSTRUCTIONS = "instructions"
INSTRUCTIONS_BY_MODE = ("user_instructions", "kernel_instructions")
EVENTS = {
    INSTRUCTIONS: Event("instructions", 0),
    "user_instructions": Event("user instructions", _OF_WORK),
    "kernel_instructions": Event("kernel instructions", _OF_WORK),
    "kernel_entries": Event("kernel entries", _DEAR),
    "address_space_switches": Event("address-space switches", _DEAR),
    "tlb_flushes": Event("TLB flushes", _DEAR),
    "tlb_misses": Event("TLB misses", _CHEAP, is_miss=True),
    "page_walks": Event("page walks", _CHEAP, is_miss=True),
    "cache_misses": Event("cache misses", _CHEAP, is_miss=True),
    "l2_misses": Event("L2 misses", _DEAR, is_miss=True),
    "barriers": Event("barriers", _CHEAP),
    "atomics": Event("atomics", _CHEAP),
    "control_writes": Event("control writes", _CHEAP),
    "key_writes": Event("key writes", _CHEAP),
    "domain_writes": Event("domain writes", _CHEAP),
    "pointer_signs": Event("pointer signs", _CHEAP),
    "pointer_authentications": Event("pointer authentications", _CHEAP),
    "tag_reads": Event("tag reads", _CHEAP),
    "tag_writes": Event("tag writes", _CHEAP),
    "clock_reads": Event("clock reads", _DEAR),
}
# An event's unit tells it from a program's own metric of the same name.
EACH_OPERATION = "events/op"
IN_ALL = "events"  # Over the measured part of a program that counts no operations.

# It is worked out from the events, where that has been held to a core's RTL.
MODELLED_CYCLES = "modelled_cycles"
MODELLED_ERROR = 1.15  # Of the costs that the fit did not see, 95% were within this factor.


def is_event(metric: str, unit: str) -> bool:
    return metric in EVENTS and unit in (EACH_OPERATION, IN_ALL)


def negligible(metric: str, unit: str, instructions: float) -> float:
    """Real counters may lack the instructions, and it must still be above zero."""
    least = 1 if unit == IN_ALL else 1e-3
    return max(EVENTS[metric].negligible * instructions, least)
