"""Stands in for FireSim's manager. It keeps to that one's habits, the awkward ones too.

It appends each task to `calls`. A file `farm-TAG` stands for paid hosts, and a folder in `hosts`
for a run host. These files steer it:

    TASK.fails         The task fails at once.
    TASK.intruder      Someone else starts a simulation on the first host during the task.
    runworkload.breaks It fails once the simulations have started.
"""

import argparse
import contextlib
import json
import os
import shlex
import shutil
import signal
import sys
import time
from pathlib import Path

import yaml

HERE = Path(__file__).parent


class Run:
    def __init__(self, arguments):
        runtime, hwdb, recipes = (load(path) for path in (arguments.c, arguments.a, arguments.r))
        assert isinstance(hwdb, dict) and isinstance(recipes, dict)
        assert all(("agfi" in entry) != ("bitstream_tar" in entry) for entry in hwdb.values())
        meta, self.target = runtime["metasimulation"], runtime["target_config"]
        self.is_meta = meta["metasimulation_enabled"]
        assert self.target["default_hw_config"] in (recipes if self.is_meta else hwdb)
        self.plusargs = meta["metasimulation_only_plusargs"].split() * self.is_meta
        self.plusargs += self.target["plusarg_passthrough"].split()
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
            sizes = {"paid": sum({"f2.6xlarge": 1, "f2.12xlarge": 2}[k] * n for k, n in hosts)}
        else:
            specs = {k: v for spec in self.farm["run_farm_host_specs"] for k, v in spec.items()}
            kind = "num_metasims" if self.is_meta else "num_fpgas"
            sizes = {host: specs[spec][kind] for host, spec in hosts}
        return [Path(f"hosts/{host}/sim_slot_{n}") for host in sizes for n in range(sizes[host])]

    def placed(self):
        assert len(self.jobs) <= len(self.slots()), "there are too few slots"
        return list(zip(self.jobs, self.slots(), strict=False))

    def admit_intruder(self, task):
        if Path(f"{task}.intruder").exists():
            theirs = self.slots()[0].with_name("theirs")
            start(theirs, "exec -a './FireSim +permissive +permissive-off +prog0=theirs' sleep 600")
            while not drivers_in(theirs):
                time.sleep(0.02)

    def builddriver(self):
        self.admit_intruder("builddriver")

    def launchrunfarm(self):
        self.paid.touch()

    def terminaterunfarm(self):
        assert "-q" in sys.argv, "it would prompt"
        self.paid.unlink(missing_ok=True)
        kill_drivers(Path("hosts/paid"))  # They go with their hosts.

    def infrasetup(self):
        for job, slot in self.placed():
            if not self.is_meta:
                kill_drivers(slot.parent)  # No simulation outlasts the flashing.
            shutil.rmtree(slot, ignore_errors=True)
            slot.mkdir(parents=True)
            source = f"workloads/{self.workload['benchmark_name']}/{job['bootbinary']}"
            shutil.copy(source, slot / "program")
        self.admit_intruder("infrasetup")

    def runworkload(self):
        """It has no time limit, and copies a simulation's logs only once that has ended."""
        stamp = time.strftime("%Y-%m-%d--%H-%M-%S")
        results = Path(f"results-workload/{stamp}-{self.workload['benchmark_name']}")
        self.admit_intruder("runworkload")
        running = {job["name"]: slot for job, slot in self.placed()}
        arguments = ["+permissive", *self.plusargs, "+permissive-off", "+prog0=program"]
        driver = shlex.join([sys.executable, str(HERE / "driver.py"), *arguments])
        errors = "metasim_stderr.out" if self.is_meta else "&1"
        for slot in running.values():
            start(slot, f"{driver} >uartlog 2>{errors}; touch ended")
        while running:
            time.sleep(0.1)
            if Path("runworkload.breaks").exists() and all(map(drivers_in, running.values())):
                sys.exit("Fatal error: the stand-in lost its connection")
            for name in [name for name, slot in running.items() if (slot / "ended").exists()]:
                self.copy_back(running.pop(name), results / name)
        print(f"FireSim Simulation Exited Successfully. See results in:\n{results}")

    def copy_back(self, slot, folder):
        folder.mkdir(parents=True)
        for name in self.workload["common_simulation_outputs"]:
            (folder / name).write_bytes((slot / name).read_bytes().replace(b"\n", b"\r\n"))

    def kill(self):
        """By name, so whoever started them."""
        for slot in self.slots():
            kill_drivers(slot.parent)


def start(folder, command):
    """Not as our child: on a run host, nothing that ends the manager ends a simulation."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "sim-run.sh").write_text(command)
    Path("screen").write_text(f"{folder.resolve()}\n")


def drivers_in(folder):
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            is_there = (process / "cwd").readlink().is_relative_to(folder.resolve())
            if is_there and b"+prog0=" in (process / "cmdline").read_bytes():
                found.append(int(process.name))
    return found


def kill_drivers(host):
    for pid in drivers_in(host):
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)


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
