"""How long a plan's simulations of Linux will take, going by what its workloads declare."""

from collections import defaultdict
from collections.abc import Iterator

from harness.runner.plan import Placement, Plan, Step
from harness.targets import Pace, Slow
from harness.targets.on_core.pace import BOOT_INSTRUCTIONS, in_words


def lines(plan: Plan) -> Iterator[str]:
    for target in plan.targets:
        pace = target.pace() if isinstance(target, Slow) else None
        placements = [one for one in plan.placements if one.target is target and one.steps]
        if pace and placements:
            yield from _on_one_target(placements, pace, plan.experiment.repeats.min)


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
        yield f"Simulating {repeats} of each, {at_once} at a time, takes {whole}{partial}"
