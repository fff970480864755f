"""Usage: simulate.py PROGRAM MAX_CYCLES. Stands in for a simulator.

It prints what the program prints, and on standard error `passed|failed|timeout CODE CYCLES`.
With $SIMULATOR, that runs the program, which is given no arguments, as on FireSim. Otherwise it is
really a program for this machine, marked as one for RISC-V.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path


def run(program, max_cycles):
    if simulator := os.environ.get("SIMULATOR"):
        done = subprocess.run([simulator, f"--max-cycles={max_cycles}", program], stderr=-1)
        ending = re.search(rb"exit code (\d+) after (\d+)", done.stderr)
        return tuple(map(int, ending.groups())) if ending else (None, max_cycles)
    image = bytearray(Path(program).read_bytes())
    image[18:20], image[24:32] = image[-10:-8], image[-8:]
    with tempfile.TemporaryDirectory() as folder:
        (native := Path(folder, "stand-in-program")).write_bytes(image)
        native.chmod(0o755)
        code = subprocess.run([native]).returncode
    return (code, 1234) if max_cycles > 1234 else (None, max_cycles)


code, cycles = run(sys.argv[1], int(sys.argv[2]))
print({None: "timeout", 0: "passed"}.get(code, "failed"), code, cycles, file=sys.stderr)
