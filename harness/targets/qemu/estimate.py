"""Cycles from events, for the one architecture where that has been held to a core's RTL."""

from collections.abc import Mapping

from harness.model.architecture import RISCV64, Architecture

# Cycles for each event on Rocket. scripts/fit_cycles.py fits these, and prints their error.
ROCKET_PRICES = {
    "instructions": 1.21,
    "kernel_entries": 0,
    "address_space_switches": 876,
    "tlb_flushes": 32.2,
    "tlb_misses": 0,
    "page_walks": 5.24,
    "cache_misses": 37.4,
    "l2_misses": 80,  # Not fitted: it is the simulator's `dram_latency`.
    "barriers": 0,
    "atomics": 0,
    "control_writes": 2.13,
    "clock_reads": 96,
}


def is_possible(arch: Architecture, cpus: int) -> bool:
    return arch == RISCV64 and cpus == 1


def cycles(events: Mapping[str, float], prices: Mapping[str, float] = ROCKET_PRICES) -> float:
    return sum(price * events[name] for name, price in prices.items())
