"""Usage: simulate.py PROGRAM MAX_CYCLES. Stands in for a simulator.

It prints what the program prints, and on standard error `passed|failed|timeout CODE CYCLES`.
With $SIMULATOR, that runs the program, which is given no arguments, as on FireSim. Otherwise it is
really a program for this machine, marked as one for RISC-V. That takes as many cycles as its
argument says, and at least 1234.
"""

import ctypes
import os
import re
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

PR_SET_PDEATHSIG = 1


def end_with_the_simulator():
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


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
        done = subprocess.run([native], stderr=subprocess.PIPE, preexec_fn=end_with_the_simulator)
    cycles = max(1234, int(done.stderr or 0))
    return (done.returncode, cycles) if max_cycles > cycles else (None, max_cycles)


if __name__ == "__main__":
    code, cycles = run(sys.argv[1], int(sys.argv[2]) or 2**63)  # To Chipyard, 0 is no limit.
    print({None: "timeout", 0: "passed"}.get(code, "failed"), code, cycles, file=sys.stderr)
