"""Usage: driver.py PLUSARG... Stands in for FireSim's driver, with its limit and its slow host."""

import ctypes
import sys

import simulate

# Eight that the host skips, and eleven for each of the program's two lines and for its exit.
POLLS = 8 + 3 * 11

plusargs = dict(word.partition("=")[::2] for word in sys.argv[1:])
waiting = POLLS * int(plusargs.get("+fesvr-step-size", 2_004_765))
# As atoi's int, widened to 64 bits without a sign.
limit = ctypes.c_int32(int(plusargs.get("+max-cycles", -1))).value % 2**64

print("Commencing simulation.", file=sys.stderr, flush=True)
code, cycles = simulate.run(plusargs["+prog0"], limit - waiting)
verdicts = {None: "FAILED *** simulation timed out", 0: "PASSED ***"}
verdict = verdicts.get(code, f"FAILED *** (code = {code})")
print(f"Simulation complete.\n*** {verdict} after {cycles + waiting} cycles", file=sys.stderr)
