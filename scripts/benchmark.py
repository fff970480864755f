"""Measures the harness itself, and prints the table in docs/performance.md.

Usage: benchmark.py [help] [local] [quickstart] [kernel] [cold]   (default: all but cold)
"""

import contextlib
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from harness.build.cache import Cache
from harness.build.kernel.sources import find_source
from harness.config.load import load_one
from harness.support import progress

HARNESS = (sys.executable, "-m", "harness")
DEADLINE_SECONDS = 7200

Row = tuple[str, str, str]


class Timing(NamedTuple):
    seconds: float
    first_boot: float
    peak_mb: float


def timed(argv: Sequence[str]) -> float:
    started = time.perf_counter()
    with subprocess.Popen(argv, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as child:
        output, _ = child.communicate(timeout=DEADLINE_SECONDS)
    if child.returncode:
        sys.exit(f"{argv} failed:\n{output.decode()}")
    return time.perf_counter() - started


def watched(arguments: Sequence[str], run_dir: Path, cache: Path | None = None) -> Timing:
    """Also watches the harness's own memory, and for the first console log, made as QEMU starts."""
    env = os.environ | ({"HARNESS_CACHE": str(cache)} if cache else {})
    started = time.perf_counter()
    first_boot = peak_kib = 0.0
    argv = [*HARNESS, *arguments, f"run_dir={run_dir}"]
    with subprocess.Popen(argv, env=env, stdout=subprocess.DEVNULL) as child:
        while child.poll() is None:
            elapsed = time.perf_counter() - started
            if elapsed > DEADLINE_SECONDS:
                child.kill()
            if not first_boot and any(log.stat().st_size for log in run_dir.glob("logs/*")):
                first_boot = elapsed
            with contextlib.suppress(OSError):
                status = Path(f"/proc/{child.pid}/status").read_text()
                peak_kib = max([peak_kib, *map(float, re.findall(r"VmHWM:\s+(\d+)", status))])
            time.sleep(0.02)
    if child.returncode:
        sys.exit(f"{argv} failed")
    return Timing(time.perf_counter() - started, first_boot, peak_kib * 1024 / 1e6)


def help_time(_: Path) -> Iterator[Row]:
    for words in (["--help"], ["run", "--help"]):
        seconds = statistics.median(timed([*HARNESS, *words]) for _ in range(11))
        yield f"`harness {' '.join(words)}`", "0.3 s", f"{seconds:.3f} s"


def local_sample(scratch: Path) -> Iterator[Row]:
    """The slope between a short and a long run, so that start-up is left out of both tools."""
    few, many = 500, 4500
    file = scratch / "true.yaml"
    file.write_text("target: local\nsystems: [a, b]\nworkloads: {nothing: {command: /bin/true}}\n")

    def ours(samples: int) -> float:
        run_dir = tempfile.mkdtemp(dir=scratch)
        overrides = [f"experiment={file}", f"repeats={samples // 2}", f"run_dir={run_dir}"]
        return timed([*HARNESS, "run", *overrides])

    def hyperfine(*options: str) -> Callable[[int], float]:
        common = ["hyperfine", "--style=none", *options]
        return lambda samples: timed([*common, f"--runs={samples}", "/bin/true"])

    tools = {"ours": ours, "default": hyperfine(), "no shell": hyperfine("--shell=none")}
    rounds = [
        {name: (tool(many) - tool(few)) / (many - few) for name, tool in tools.items()}
        for _ in range(5)
    ]
    ms = {name: 1000 * statistics.median(one[name] for one in rounds) for name in tools}
    for name, label in (("default", "hyperfine"), ("no shell", "`hyperfine --shell=none`")):
        measured = f"{ms['ours'] / ms[name]:.2f}× ({ms['ours']:.2f} ms and {ms[name]:.2f} ms)"
        yield f"A `local` sample, against {label}", "1.5×", measured


def quickstart(scratch: Path) -> Iterator[Row]:
    cold, warm = (
        watched(["run", "experiment=quickstart"], scratch / name, scratch / "cache")
        for name in ("cold", "warm")
    )
    yield "`quickstart`, empty cache", "90 s", f"{cold.seconds:.0f} s"
    yield "`quickstart`, warm", "90 s", f"{warm.seconds:.0f} s"
    yield "From the command to the first boot, warm", "3 s", f"{warm.first_boot:.1f} s"
    yield "Peak memory in `quickstart`", "300 MB", f"{max(cold.peak_mb, warm.peak_mb):.0f} MB"


def kernel_edit(scratch: Path) -> Iterator[Row]:
    cache, tree = Cache(), scratch / "linux"
    request = load_one(["experiment=hardening"])
    with cache.in_use(), find_source(cache, request.experiment.kernel).open() as source:
        shutil.copytree(source, tree, symlinks=True)
    file = scratch / "tree.yaml"
    file.write_text("kernel: {tree: linux}\nsystems: [a]\nworkloads: {w: {command: 'true'}}\n")

    def edit() -> None:
        with (tree / "mm/memory.c").open("a") as edited:
            edited.write(f"long benchmark_edit_{time.time_ns()};\n")  # New to ccache too.

    edit()  # Or the cache could have this kernel already, and the tree would not be built.
    first = watched(["run", f"experiment={file}", "repeats=1"], scratch / "first")
    edit()
    seconds = timed([*HARNESS, "build", f"experiment={file}"])
    yield "`harness build` after an edit to `mm/memory.c`", "45 s", f"{seconds:.0f} s"
    yield "Peak memory in a run that builds a kernel", "300 MB", f"{first.peak_mb:.0f} MB"


def cold_runs(scratch: Path) -> Iterator[Row]:
    for name in ("midas", "mechanisms"):
        run = watched(
            ["run", f"experiment={name}", "seed=1"], scratch / name, scratch / f"{name}-cache"
        )
        yield f"`{name}`, empty cache", "Half the release's", progress.duration(run.seconds)


BENCHMARKS = {
    "help": help_time,
    "local": local_sample,
    "quickstart": quickstart,
    "kernel": kernel_edit,
    "cold": cold_runs,
}


def main(names: Sequence[str]) -> None:
    if not set(names) <= set(BENCHMARKS):
        sys.exit(__doc__)
    print("| What | Goal | Measured |\n|---|---|---|")
    for name in names or [name for name in BENCHMARKS if name != "cold"]:
        with tempfile.TemporaryDirectory(dir="/var/tmp") as scratch:
            for row in BENCHMARKS[name](Path(scratch)):
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
