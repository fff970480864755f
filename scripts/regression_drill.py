"""Does the gate, the dashboard and bisect find a real regression, and nothing else?

It makes a git history of Linux 5.10 in a scratch directory. Twenty commits move code and data about
and cost nothing, one adds 2% to getppid(), one adds a TLB flush and next to no instructions, and
one does not build. Each commit gets a fresh seed.
"""

import argparse
import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from harness.build.cache import Cache
from harness.build.kernel.sources import find_source
from harness.config.load import load_one
from harness.support.git import git

HARMLESS_FILES = """
    kernel/fork.c mm/memory.c fs/open.c fs/read_write.c kernel/signal.c fs/pipe.c fs/select.c
    net/socket.c net/unix/af_unix.c net/ipv4/udp.c net/ipv4/tcp.c fs/exec.c mm/mmap.c fs/namei.c
    fs/stat.c kernel/exit.c mm/page_alloc.c mm/filemap.c kernel/pid.c fs/file.c
""".split()  # noqa: SIM905
BREAKAGE_AFTER, REGRESSION_AFTER, FLUSH_AFTER = 10, 12, 16
SLOWER = "Add five instructions to getppid"
FLUSHING = "Flush a page in fstat"
BROKEN = "Break the build"
UNUSED_CODE = """
static volatile char drill_data_{number}[{size}] = {{ 1 }};
int drill_{number}(void)
{{
	asm volatile(".fill {size}, 1, 0x90");
	return drill_data_{number}[1];
}}
"""
EXPERIMENT = "kernel: {git: linux, revision: HEAD}\nsystems: [linux]\nworkloads: [syscalls]\n"


def commit(tree: Path, subject: str) -> tuple[str, str]:
    identity = ("-c", "user.name=drill", "-c", "user.email=drill@example.invalid")
    git(tree, *identity, "commit", "--quiet", "--all", "--no-gpg-sign", "--message", subject)
    return git(tree, "rev-parse", "HEAD"), subject


def make_history(tree: Path) -> list[tuple[str, str]]:
    request = load_one(["experiment=hardening"])
    with find_source(Cache(), request.experiment.kernel).open() as source:
        shutil.copytree(source, tree, symlinks=True)
    git(tree, "init", "--quiet")
    git(tree, "add", "--all", "--force")
    history = [commit(tree, "Linux 5.10")]
    system_calls = tree / "kernel/sys.c"
    original = system_calls.read_text()
    for number, name in enumerate(HARMLESS_FILES, 1):
        with (tree / name).open("a") as file:
            file.write(UNUSED_CODE.format(number=number, size=397 * number))
        history.append(commit(tree, f"Add unused code and data to {name}"))
        if number == BREAKAGE_AFTER:
            system_calls.write_text(f"{original}#error The next commit removes this.\n")
            history.append(commit(tree, BROKEN))
            system_calls.write_text(original)
        if number == REGRESSION_AFTER:
            start = "SYSCALL_DEFINE0(getppid)\n{\n\tint pid;\n"
            nops = '\n\tasm volatile("nop; nop; nop; nop; nop");\n'
            system_calls.write_text(original.replace(start, start + nops))
            history.append(commit(tree, SLOWER))
        if number == FLUSH_AFTER:
            stat = tree / "fs/stat.c"
            start = "\tint error = vfs_fstat(fd, &stat);\n"
            flush = '\n\tasm volatile("invlpg (%0)" : : "r"(statbuf));\n'
            stat.write_text(stat.read_text().replace(start, start + flush))
            history.append(commit(tree, FLUSHING))
    return history


def harness(folder: Path, *arguments: str) -> Any:
    argv = [sys.executable, "-m", "harness", *arguments, "--json"]
    with (folder / "log").open("a") as log:
        done = subprocess.run(argv, cwd=folder, stdout=subprocess.PIPE, stderr=log, timeout=7200)
    if not done.stdout:
        sys.exit(f"harness {arguments[0]} failed. See {folder}/log.")
    return json.loads(done.stdout)


def surest_rises(comparisons: list[Any]) -> str:
    """Of the headlines, and of the rest."""
    rises = []
    for is_headline in (True, False):
        alike = (c for c in comparisons if c["headline"] == is_headline)
        worst = max(alike, key=lambda c: c["corrected_interval"][0])
        name = f"{worst['metric']} of {worst['params']['test']}"
        rises.append(f"{name} is at least {worst['corrected_interval'][0]:.4f}×")
    return ", and ".join(rises)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new directory, which takes 2 GB")
    folder = parser.parse_args().folder.resolve()
    if folder.exists():
        parser.error(f"{folder} exists. Name a new directory.")
    history = make_history(folder / "linux")
    (folder / "syscalls.yaml").write_text(EXPERIMENT)
    experiment = ("experiment=syscalls.yaml", "repeats=5")
    alarms, previous = [], ""
    for name, subject in (one for one in history if one[1] != BROKEN):
        run = f"runs/{name[:12]}"
        harness(folder, "run", *experiment, f"kernel.revision={name}", f"run_dir={run}")
        if previous:
            gate = harness(folder, "compare", previous, run, "--fail-above", "1")
            alarms += [] if gate["passed"] else [name]
            print(f"{subject}: {surest_rises(gate['comparisons'])}", flush=True)
        previous = run
    marks = harness(folder, "dashboard", "runs", "--out", "site")["changes"]
    commits = {subject: name for name, subject in history}
    culprits = [commits[SLOWER], commits[FLUSHING]]
    searches = [(history[0][0], f"{commits[FLUSHING]}~"), (commits[SLOWER], history[-1][0])]
    suspects = []
    for number, ends in enumerate(searches, 1):
        found = harness(folder, "bisect", *ends, *experiment, f"run_dir=bisection-{number}")
        print(f"bisect tried: {[trial['verdict'] for trial in found['trials']]}")
        suspects += found["suspects"]
    answers = {
        "The gate fails on": alarms,
        "The dashboard marks": sorted({mark["after"]["commit"] for mark in marks}),
        "bisect names": suspects,
    }
    for question, names in answers.items():
        print(f"{question}: {[dict(history)[name] for name in names]}")
    return 0 if all(sorted(names) == sorted(culprits) for names in answers.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
