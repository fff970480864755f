"""Usage: synthesise.py FILE.v... > area.txt. Sizes each core's MMU for a Xilinx 7-series FPGA.

It prints `CORE PART metric: NAME VALUE UNIT`, where CORE is the file's name without `.v`.
"""

import json
import os
import re
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# Chisel numbers modules as it likes, so each part is found by its parent and its instance name.
MMU = {"itlb": ("Frontend", "tlb"), "dtlb": ("DCache", "tlb"), "walker": ("RocketTile", "ptw")}
PARTS = MMU | {"pipeline": ("RocketTile", "core")}

UNITS = {"luts": "count lower", "flip_flops": "count lower", "block_ram": "B"}
# What each primitive takes. Memory and shift registers made of LUTs count as those LUTs.
COSTS = {
    r"LUT\d|INV|SRLC?\d+E": {"luts": 1},
    r"RAM(32|64)X1D": {"luts": 2},
    r"RAM(32|64)M|RAM128X1D": {"luts": 4},
    r"FD[CPRS]E": {"flip_flops": 1},
    r"RAMB18E1": {"block_ram": 18 * 1024 // 8},
    r"RAMB36E1": {"block_ram": 36 * 1024 // 8},
    r"CARRY4|MUXF[78]": {},  # Each slice has them beside its LUTs.
}


def module_of(verilog: Path, part: str) -> str:
    parent, instance = PARTS[part]
    body = re.search(rf"^module {parent}\(.*?^endmodule", verilog.read_text(), re.M | re.S)
    if not body or not (found := re.search(rf"^  (\w+) {instance} \(", body[0], re.M)):
        sys.exit(f"{verilog} has no {instance} in a module {parent}. It must hold one Rocket tile.")
    return found[1]


def cost_of(primitive: str) -> dict[str, int]:
    for pattern, cost in COSTS.items():
        if re.fullmatch(pattern, primitive):
            return cost
    sys.exit(f"yosys used the primitive {primitive}, which COSTS in synthesise.py lacks. Add it.")


def synthesise(verilog: Path, part: str) -> Counter[str]:
    report = Path(f"{verilog.stem}-{part}.json")
    # Without DSP blocks, multipliers count as LUTs too.
    script = (
        f"read_verilog -defer -DSYNTHESIS {verilog}; "
        f"synth_xilinx -top {module_of(verilog, part)} -flatten -noiopad -noclkbuf -nodsp; "
        f"tee -q -o {report} stat -json"
    )
    subprocess.run(["yosys", "-q", "-p", script], stdout=sys.stderr, check=True)
    used: Counter[str] = Counter()
    for primitive, count in json.loads(report.read_text())["design"]["num_cells_by_type"].items():
        used.update({resource: count * each for resource, each in cost_of(primitive).items()})
    return used


def main() -> None:
    with ThreadPoolExecutor(int(os.environ.get("JOBS", "1"))) as pool:
        cores = {
            verilog.stem: {part: pool.submit(synthesise, verilog, part) for part in PARTS}
            for verilog in map(Path, sys.argv[1:])
        }
    for core, results in cores.items():
        parts = {part: result.result() for part, result in results.items()}
        parts["mmu"] = sum((parts[part] for part in MMU), Counter())
        for part, used in parts.items():
            for resource, unit in UNITS.items():
                print(f"{core} {part} metric: {resource} {used[resource]} {unit}")


if __name__ == "__main__":
    main()
