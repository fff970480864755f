"""Stands in for FireSim's manager. It keeps to that one's habits, the awkward ones too.

It appends each task to `calls`, and fails a task for which there is a file `TASK.fails`. A file
`farm-TAG` stands for paid hosts, and the folder `slots` for the run hosts.
"""

import argparse
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import yaml

VERDICTS = {
    "passed": "*** PASSED *** after {2} cycles",
    "failed": "*** FAILED *** (code = {1}) after {2} cycles",
    "timeout": "*** FAILED *** simulation timed out after {2} cycles",
}


class Run:
    def __init__(self, arguments):
        runtime, hwdb, recipes = (load(path) for path in (arguments.c, arguments.a, arguments.r))
        assert isinstance(hwdb, dict) and isinstance(recipes, dict)
        assert all(("agfi" in entry) != ("bitstream_tar" in entry) for entry in hwdb.values())
        meta, self.target = runtime["metasimulation"], runtime["target_config"]
        self.is_meta = meta["metasimulation_enabled"]
        assert self.target["default_hw_config"] in (recipes if self.is_meta else hwdb)
        plusargs = self.target["plusarg_passthrough"] + " "
        plusargs += meta["metasimulation_only_plusargs"] * self.is_meta
        self.max_cycles = re.search(r"\+max-cycles=(\d+)", plusargs)[1]
        self.workload = json.loads(
            Path("workloads", runtime["workload"]["workload_name"]).read_text()
        )
        assert self.workload["common_rootfs"] is None
        self.jobs = self.workload["workloads"][: self.target["no_net_num_nodes"]]
        assert len(self.jobs) == self.target["no_net_num_nodes"]
        self.farm = runtime["run_farm"]["recipe_arg_overrides"]
        is_paid = "aws_ec2" in runtime["run_farm"]["base_recipe"]
        self.paid = Path(f"farm-{self.farm['run_farm_tag']}") if is_paid else None

    def slots(self):
        hosts = [item for host in self.farm["run_farm_hosts_to_use"] for item in host.items()]
        if self.paid:
            assert self.paid.exists(), "no hosts were found"
            return sum({"f2.6xlarge": 1, "f2.12xlarge": 2}[kind] * count for kind, count in hosts)
        specs = {k: v for spec in self.farm["run_farm_host_specs"] for k, v in spec.items()}
        return sum(specs[s]["num_metasims" if self.is_meta else "num_fpgas"] for _, s in hosts)

    def launchrunfarm(self):
        self.paid.touch()

    def terminaterunfarm(self):
        assert "-q" in sys.argv, "it would prompt"
        self.paid.unlink(missing_ok=True)
        if Path("slots/groups").exists():
            self.kill()  # They went with their hosts.

    def infrasetup(self):
        assert len(self.jobs) <= self.slots(), "there are too few slots"
        shutil.rmtree("slots", ignore_errors=True)
        for number, job in enumerate(self.jobs):
            Path(f"slots/{number}").mkdir(parents=True)
            source = f"workloads/{self.workload['benchmark_name']}/{job['bootbinary']}"
            shutil.copy(source, f"slots/{number}/program")

    def runworkload(self):
        """Simulations outlive it, as on a run host. It has no time limit, and always succeeds."""
        stamp = time.strftime("%Y-%m-%d--%H-%M-%S")
        results = Path(f"results-workload/{stamp}-{self.workload['benchmark_name']}")
        argv = [sys.executable, Path(__file__).with_name("simulate.py"), "program", self.max_cycles]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        running = {
            job["name"]: subprocess.Popen(argv, cwd=f"slots/{n}", start_new_session=True, **pipes)
            for n, job in enumerate(self.jobs)
        }
        Path("slots/groups").write_text(" ".join(str(one.pid) for one in running.values()))
        while running:
            time.sleep(0.1)
            for name in [name for name, one in running.items() if one.poll() is not None]:
                self.copy_back(results / name, *running.pop(name).communicate())
        Path("slots/groups").unlink()
        print(f"FireSim Simulation Exited Successfully. See results in:\n{results}")

    def copy_back(self, folder, printed, ending):
        verdict = VERDICTS[ending.split()[0]].format(*ending.split())
        logs = {"uartlog": f"Commencing simulation.\n{printed}", "metasim_stderr.out": ""}
        logs["metasim_stderr.out" if self.is_meta else "uartlog"] += (
            f"Simulation complete.\n{verdict}\n"
        )
        folder.mkdir(parents=True)
        for name in self.workload["common_simulation_outputs"]:
            (folder / name).write_bytes(logs[name].replace("\n", "\r\n").encode())

    def kill(self):
        for group in Path("slots/groups").read_text().split():
            if Path(f"/proc/{group}").exists():
                os.killpg(int(group), signal.SIGKILL)


def load(path):
    return yaml.safe_load(Path(path).read_text())


def buildbitstream(arguments):
    for name in load(arguments.b)["builds_to_run"]:
        assert "-" not in load(arguments.r)[name]["TARGET_CONFIG"]
        Path("built-hwdb-entries").mkdir(exist_ok=True)
        entry = {name: {"bitstream_tar": f"file:///{name}.tar.gz", "custom_runtime_config": None}}
        Path("built-hwdb-entries", name).write_text(yaml.safe_dump(entry))


parser = argparse.ArgumentParser()
parser.add_argument("task")
parser.add_argument("-q", action="store_true")
for flag in "carb":
    parser.add_argument(f"-{flag}", required=True)
arguments = parser.parse_args()
assert os.environ["FIRESIM_SOURCED"] == "1"
os.chdir(os.environ["DEPLOY"])
with Path("calls").open("a") as calls:
    print(arguments.task, file=calls)
if Path(f"{arguments.task}.fails").exists():
    sys.exit("Fatal error: the stand-in was told to fail")
if arguments.task == "buildbitstream":
    buildbitstream(arguments)
else:
    getattr(Run(arguments), arguments.task)()
