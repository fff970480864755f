"""Stored runs with chosen figures, for tests of what reads runs."""

import json
import random

from harness.store.manifest import FORMAT

HOSTILE = "=1+1 <img src=x onerror=alert(1)> </script> & $x_1$ \\input{a} | *b* [c](d) 100% #1"


def make_run(path, levels, *, noise=0.001, repeats=5, seed=1, commit=None, checks=None, **changes):
    """`levels` has each point's value, or its failure's reason. The system `new` takes 10% more.

    A level may be a function of the block and the system, and is then taken as it is.
    """
    better, generator = changes.pop("better", "lower"), random.Random(seed)
    resolution = changes.pop("resolution", 1e-12)
    record = {"target": "qemu", "fidelity": "instruction-count", "machine": "qemu64"}
    record |= {"deterministic": True, "facts": {}} | changes.pop("record", {})
    check_fidelity = "hardware" if record["fidelity"] == "hardware" else "emulated"
    workloads = {"calls": {"command": "true", "params": {"test": list(levels)}}}
    experiment = {"name": "made-up", "seed": seed, "workloads": workloads}
    experiment["repeats"] = {"min": repeats, "max": repeats}
    experiment |= {"target": {"kind": "qemu"}, "kernel": {"image": "none"}}
    experiment |= {"systems": {"old": {}, "new": {}}} | changes.pop("experiment", {})
    manifest = {"format": FORMAT, "status": "complete", "started": "2026-01-01T00:00:00+00:00"}
    manifest |= {"harness": "0", "overrides": [], "host": {}, "experiment": experiment}
    manifest["systems"] = dict.fromkeys(experiment["systems"], record)
    manifest["sample_count"] = repeats * len(levels) * min(len(experiment["systems"]), 2)
    if commit is not None:
        manifest["revision"] = {"commit": f"{commit:02}" * 20, "subject": f"{commit} {HOSTILE}"}
        manifest["revision"] |= {"committed": 5, "depth": commit, "has_changes": False}
    (path / "blocks").mkdir(parents=True)
    (path / "run.json").write_text(json.dumps(manifest | changes))
    for block in range(1, repeats + 1):
        with (path / f"blocks/{block:07}.jsonl").open("w") as file:
            for factor, system in zip((1, 1.1), experiment["systems"], strict=False):
                for test, level in levels.items():
                    line = {"block": block, "system": system, "workload": "calls", "seed": block}
                    line |= {"params": {"test": test}, "position": 1, "idle_share": 0}
                    scale = 1 if callable(level) else factor
                    level = level(block, system) if callable(level) else level
                    line |= {"failure": level, "metrics": {}}
                    if not isinstance(level, str):
                        value = level * scale * generator.lognormvariate(0, noise)
                        metric = {"value": value, "unit": "s", "better": better}
                        metric["resolution"] = resolution
                        line |= {"failure": None, "metrics": {"time": metric}}
                    print(json.dumps(line), file=file)
    with (path / "checks.jsonl").open("w") as file:
        for name, observed in (checks or {}).items():
            line = {"name": name, "system": "new", "expected": "blocked", "observed": observed}
            line |= {"ok": observed == "blocked", "detail": HOSTILE, "target": "qemu"}
            line |= {"fidelity": check_fidelity, "attempts": None, "successes": None}
            print(json.dumps(line), file=file)
    return path
