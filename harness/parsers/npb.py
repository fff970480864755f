"""The result block of a NAS Parallel Benchmark."""

from harness.model.sample import Metrics, Params
from harness.parsers import Invalid
from harness.parsers.printed import amount
from harness.parsers.text import Lines, anywhere, field
from harness.parsers.tool import Tool, by_landmarks, numbers
from harness.parsers.units import rate, seconds

_HEADING = r"([\w-]{2,8}) Benchmark Completed"


def _read(lines: Lines) -> Metrics:
    time = field(r"Time in seconds ?= ?(\S+)", lines)
    mops = field(r"Mop/s total ?= ?(\S+)", lines)
    verification = field(r"Verification ?= ?(.{1,40})", lines)
    if not (time and mops and verification):
        why = anywhere(r"ERROR|MPI_ABORT was invoked", lines)
        raise Invalid(f"NPB reported {why}" if why else "the output holds no complete NPB result")
    # A short run's time rounds to 0.00, and then only the rate says anything.
    metrics = {"mops_total": rate(amount(mops), "Mop/s"), "time_seconds": seconds(amount(time))}
    if verification != "SUCCESSFUL":
        printed = metrics if verification in ("UNSUCCESSFUL", "NOT PERFORMED") else {}
        raise Invalid(f"NPB's verification says {verification}", printed=printed)
    if not metrics["mops_total"].value:
        raise Invalid("NPB's timer saw no time pass, so it gives no rate")
    return metrics


def _settings(lines: Lines) -> Params:
    name = field(_HEADING, lines) or field(r"NAS Parallel .{0,80} (\w\w) Benchmark$", lines)
    named = {"benchmark": name and name.lower(), "class": field(r"Class ?= ?(\w)$", lines)}
    return {key: value for key, value in named.items() if value} | numbers(
        lines, threads=r"Total threads ?= ?(\d{1,9})$", ranks=r"Total processes ?= ?(\d{1,9})$"
    )


_LANDMARKS = ("NAS Parallel Benchmarks", _HEADING, "Mop/s total ?=")
parse = Tool("NPB", _read, by_landmarks(*_LANDMARKS), _settings)
