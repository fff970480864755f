"""How fast stored runs load, and the dashboard builds. The runs are made up, in the real format."""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness.config.load import load_one
from harness.store.manifest import Manifest, Revision, SystemRecord

SYSTEMS = ("baseline", "variant")
LOAD = "import sys, harness; assert len(harness.load(sys.argv[1])) == int(sys.argv[2])"


def manifest_for(folder: Path, points: int) -> Manifest:
    workload = {"command": "true", "params": {"point": list(range(points))}}
    study = {"target": "local", "systems": SYSTEMS, "workloads": {"work": workload}}
    (folder / "study.yaml").write_text(json.dumps(study))
    request = load_one([f"experiment={folder}/study.yaml"])
    record = SystemRecord(
        target="qemu", fidelity="instruction-count", machine="any", deterministic=True, facts={}
    )
    return Manifest(
        status="complete",
        started="2026-01-01T00:00:00+00:00",
        harness="0",
        overrides=(),
        host={},
        experiment=request.experiment,
        systems=dict.fromkeys(SYSTEMS, record),
    )


def write_run(path: Path, manifest: Manifest, blocks: int, level: float = 1) -> None:
    (path / "blocks").mkdir(parents=True)
    (path / "run.json").write_text(manifest.model_dump_json())
    points = manifest.experiment.workloads["work"].points()
    for block in range(1, blocks + 1):
        lines = []
        for system, params in ((system, params) for system in SYSTEMS for params in points):
            value = level * random.lognormvariate(-15, 0.002)
            sample = {"block": block, "system": system, "workload": "work", "params": params}
            rest = {
                "seed": block,
                "position": 1,
                "failure": None,
                "idle_share": 0.0,
                "metrics": {"seconds_per_op": {"value": value, "unit": "s", "better": "lower"}},
                "stdout": f"metric: seconds_per_op {value} s\n",
                "stderr": "",
            }
            lines.append(f"{json.dumps(sample | rest, separators=(',', ':'))}\n")
        (path / f"blocks/{block:07}.jsonl").write_text("".join(lines))


def timed(label: str, *arguments: str) -> None:
    """A whole process, with its start and its imports."""
    started = time.monotonic()
    child = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{label} failed")
    print(
        f"{label}: {time.monotonic() - started:.1f} s, {usage.ru_maxrss / 1000:.0f} MB", flush=True
    )


def loading(folder: Path) -> None:
    for samples, points in ((10**6, 500), (10**6, 1), (10**7, 500)):
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            blocks = samples // points // len(SYSTEMS)
            write_run(Path(scratch), manifest_for(folder, points), blocks)
            timed(
                f"Loading {samples:,} samples in {blocks:,} blocks",
                "-c",
                LOAD,
                scratch,
                str(samples),
            )


def dashboard(folder: Path) -> None:
    """Each run has 100 metrics, 50 costs and five repetitions. All step once, halfway through."""
    manifest = manifest_for(folder, 50)
    for runs in (1000, 10_000):
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            for n in range(runs):
                revision = Revision(
                    commit=f"{n:040x}", subject="A commit", committed=n, depth=n, has_changes=False
                )
                own = manifest.model_copy(update={"revision": revision})
                write_run(Path(scratch, f"runs/{n}"), own, 5, 1.05 if n >= runs // 2 else 1)
            command = ("harness", "dashboard", f"{scratch}/runs", "--out", f"{scratch}/site")
            timed(f"A dashboard of {runs:,} runs", "-m", *command)


def main() -> None:
    parts = {"loading": loading, "dashboard": dashboard}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=" or ".join(parts))
    chosen = parser.parse_args().parts or parts
    if unknown := set(chosen) - set(parts):
        parser.error(f"there is no part {min(unknown)}")
    random.seed(1)
    with tempfile.TemporaryDirectory() as folder:
        for name in chosen:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
