"""Usage: python3 -m schedule VERILOG [ACTIVITY]. The Verilog must have been preprocessed.

Prints the design with a probe, whose run leaves activity.txt; or, given that file, the fast design.
"""

import sys
from pathlib import Path

from . import activity, netlist, plan, verilog
from .partition import Partition
from .writer import Writer

UNSUPPORTED_STATUS = 3


def rewritten(text: str, samples: str | None) -> str:
    logic = netlist.simplify(verilog.read(text))
    if samples is None:
        return activity.with_probe(text, logic)
    partition = Partition(logic, activity.read(samples, logic))
    partition.improve()
    return "\n".join(Writer(logic, plan.make(partition)).module())


def main(verilog_file: str, activity_file: str | None = None) -> None:
    samples = Path(activity_file).read_text() if activity_file else None
    try:
        print(rewritten(Path(verilog_file).read_text(), samples))
    except verilog.Unsupported as reason:
        print(f"schedule: cannot take {reason}", file=sys.stderr)
        sys.exit(UNSUPPORTED_STATUS)


if __name__ == "__main__":
    main(*sys.argv[1:])
