"""How long a plan's simulations of Linux will take, going by what its workloads declare."""

from collections import defaultdict
from collections.abc import Iterator

from harness.runner.plan import Placement, Plan, Step
from harness.targets import Pace, Slow
from harness.targets.on_core.pace import BOOT_INSTRUCTIONS, in_words

_PROBE_INSTRUCTIONS = 2e6  # To start a shell and one small program.


def lines(plan: Plan) -> Iterator[str]:
    for target in plan.targets:
        pace = target.pace() if isinstance(target, Slow) else None
        placed = [one for one in plan.placements if one.target is target]
        measured = [one for one in placed if one.steps]
        probes = [program for one in placed for program in one.check_programs]
        if pace and measured:
            rounds = plan.experiment.repeats.min + plan.experiment.profile
            yield from _on_one_target(measured, pace, rounds)
        if pace and probes:
            instructions = sum(one.instructions or _PROBE_INSTRUCTIONS for one in probes)
            yield f"Simulating the checks takes {in_words(instructions, pace)} or more"


def _instructions(step: Step) -> float | None:
    effort = step.program.env["HARNESS_EFFORT"]
    declared = step.program.instructions
    return declared and declared * (int(effort) if effort.isdecimal() else 1)


def _on_one_target(placements: list[Placement], pace: Pace, repeats: int) -> Iterator[str]:
    samples: defaultdict[str, list[float | None]] = defaultdict(list)
    for step in (step for placement in placements for step in placement.steps):
        samples[step.workload].append(_instructions(step))
    total = BOOT_INSTRUCTIONS * len(placements) * pace.boots
    if pace.boots:
        yield f"Simulating a boot takes {in_words(BOOT_INSTRUCTIONS, pace)}"
    for workload, sizes in samples.items():
        known = [size for size in sizes if size]
        total += sum(known)
        if known:
            line = f"Simulating {workload} takes {in_words(max(known), pace)} for each sample"
            is_over = max(known) > pace.most_instructions
            yield line + ", which is more than target.max_cycles allows" * is_over
        else:
            yield (
                f"Simulating {workload} takes {in_words(1e9, pace)} for each billion instructions. "
                "Give its `instructions` for an estimate."
            )
    at_once = min(placements[0].target.traits.side_by_side, len(placements) * repeats)
    if total:
        partial = "" if all(map(all, samples.values())) else ", and more for those with no estimate"
        whole = in_words(total * repeats / at_once, pace)
        yield f"Simulating each {repeats} times, {at_once} at a time, takes {whole}{partial}"
