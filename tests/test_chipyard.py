"""The chipyard and firesim targets, against stand-ins for Chipyard's makefile and the manager."""

import json
import signal

import pytest
from helpers import harness, one, processes_in, processes_with, wait_until
from stand_ins import Checkout, make_program

STUDY = """
    repeats: 1
    systems:
      base: {core: {chipyard: {config: RocketConfig}}}
    workloads:
      w: {command: program $n, params: {n: [5, 6, 7]}, parser: metrics, metric: given}
"""
MINE = """
    repeats: 1
    systems:
      mine:
        core:
          chipyard:
            config: MineConfig
            files: {inputs: mine, command: tar -cf mine.tar generators, products: mine.tar}
    workloads: {w: {command: program 1}}
"""
FPGA = "target.bitstreams.base=/built.tar.gz"
CLOUD = ["target.platform=f2", "target.cloud={f2.12xlarge:1}", "target.bitstreams.base=agfi-0"]
PAID = [*CLOUD, "target.start_paid_hosts=true"]
SIMULATION = "stand-in-program"
OURS, THEIRS = "+prog0=program", "+prog0=theirs"
BATCH = ["builddriver", "infrasetup", "runworkload"]


@pytest.fixture
def checkout(project, tmp_path_factory):
    make_program(project.folder / "program")
    project.write(STUDY)
    checkout = Checkout(tmp_path_factory.mktemp("checkout") / "chipyard")
    with checkout.run_hosts():
        yield checkout


def on(kind, checkout):
    return f"target={kind}", f"target.checkout={checkout.root}"


def reasons(result):
    return {failure["params"]["n"]: failure["reason"] for failure in result["failures"]}


def values(result, metric="given"):
    return [m["value"] for m in result["measurements"] if m["metric"] == metric]


def test_run_binary_over_ssh_reads_each_ending(project, checkout, sshd):
    overrides = ["workloads.w.params.n=[5,fail,hang]", "workloads.w.timeout=10", *sshd.overrides()]
    overrides += on("chipyard", checkout)
    assert "no space" in harness(*project.arguments(*overrides), status=2).stderr
    result = project.run(*overrides, f"target.directory={sshd.folder}", status=1)
    assert (values(result), values(result, "seed")) == ([5], [project.stored()[0]["seed"]])
    assert result["measurements"][0]["fidelity"] == "cycle-accurate"
    assert "exit code = 3" in " ".join(reasons(result)["fail"].split())
    assert "timed out after 10 s" in reasons(result)["hang"]
    assert not set(processes_with(SIMULATION)) & set(processes_in(checkout.root))
    assert not list(checkout.root.rglob("harness-*"))


@pytest.mark.parametrize("target", [["chipyard"], ["firesim", FPGA]])
def test_a_time_out_in_cycles_is_a_failure(project, checkout, target):
    overrides = [*on(target[0], checkout), *target[1:], "workloads.w.params.n=5"]
    result = project.run(*overrides, "target.max_cycles=100", status=1)
    assert "100" in reasons(result)[5] and "FAILED" in reasons(result)[5]


@pytest.mark.parametrize("target", [["chipyard"], ["firesim", FPGA, "target.hosts={a:2}"]])
def test_a_limit_beyond_32_bits_is_the_one_that_holds(project, checkout, target):
    overrides = [*on(target[0], checkout), *target[1:], "target.max_cycles=5000000000"]
    result = project.run(*overrides, "workloads.w.params.n=[3000000000,6000000000]", status=1)
    assert values(result) == [3_000_000_000]
    assert "5000000000" in reasons(result)[6_000_000_000]


def test_installing_needs_nothing_of_the_workloads(project, checkout):
    project.write(MINE)
    project.write("class MineConfig", "mine/generators/Mine.scala")
    (project.folder / "program").unlink()
    install = ["install", f"experiment={project.file}", *on("chipyard", checkout)]
    install += ["+workloads.w.parser=gone.py:parse", "+workloads.w.env.KEY='${oc.env:NOT_SET}'"]
    install += ["+workloads.w.build={inputs:gone,tools:gone,command:gone,products:gone}"]
    install += ["+systems.mine.build_with.inputs=gone", "+checks.c.command=gone"]
    assert harness(*install).stdout == "added generators/Mine.scala\n"
    assert harness(*install, "--undo").stdout == "removed generators/Mine.scala\n"


def test_installing_is_repeatable_and_reversible_and_spares_edits(project, checkout):
    project.write(MINE)
    source = project.write("class MineConfig", "mine/generators/new/Mine.scala")
    project.write("module mine;", "mine/generators/new/mine.v")
    before, there = checkout.files(), on("chipyard", checkout)
    install = ["install", f"experiment={project.file}", *there]
    assert "`harness install`" in harness(*project.arguments(*there), status=2).stderr
    assert harness(*install).stdout.count("added") == 2
    assert "Nothing" in harness(*install).stdout
    source.write_text("class MineConfig extends Config")
    assert harness(*install).stdout == "added generators/new/Mine.scala\n"
    (checkout.root / "generators/empty").mkdir()
    project.write("class MineConfig", "mine/generators/empty/Renamed.scala")
    source.unlink()
    assert "removed generators/new/Mine.scala" in harness(*install).stdout
    harness(*install, "--undo")
    assert checkout.files() == before and not (checkout.root / "generators/new").exists()
    assert (checkout.root / "generators/empty").exists()

    harness(*install)
    assert one(project.run(*there)["measurements"], metric="cycles")["value"] == 1234
    (edited := checkout.root / "generators/new/mine.v").write_text("my edit")
    assert "generators/new/mine.v" in harness(*install, status=2).stderr
    assert "kept" in harness(*install, "--undo").stdout
    assert edited.read_text() == "my edit"


@pytest.mark.parametrize("mode", [FPGA, "target.metasimulation=verilator"])
def test_firesim_batches_to_its_slots_and_trusts_only_the_logs(project, checkout, mode):
    overrides = [mode, "target.hosts={a:1,b:2}", "workloads.w.params.n=[5,fail,6,7]"]
    result = project.run(*on("firesim", checkout), *overrides, status=1)
    assert values(result) == [5, 6, 7]
    assert "(code = 3)" in reasons(result)["fail"]
    assert checkout.calls() == BATCH * 2
    assert not list((checkout.deploy / "workloads").iterdir())


def test_firesim_s_deadline_ends_only_what_hangs_and_keeps_its_log(project, checkout):
    (checkout.deploy / "runworkload.intruder").touch()
    overrides = [FPGA, "target.hosts={a:2}", "workloads.w.params.n=[hang,5]"]
    result = project.run(*on("firesim", checkout), *overrides, "workloads.w.timeout=1", status=1)
    assert values(result) == [5] and "timed out after 1 s" in reasons(result)["hang"]
    assert checkout.simulations(THEIRS) and not checkout.simulations(OURS)
    (log,) = checkout.deploy.glob("results-workload/*/job0/uartlog")
    assert "last words" in log.read_text()


def test_a_failed_manager_leaves_only_others_simulations(project, checkout):
    (checkout.deploy / "runworkload.intruder").touch()
    (checkout.deploy / "runworkload.breaks").touch()
    overrides = [FPGA, "target.hosts={a:1,b:1}", "workloads.w.params.n=hang"]
    result = project.run(*on("firesim", checkout), *overrides, status=1)
    assert "lost its connection" in reasons(result)["hang"]
    assert checkout.simulations(THEIRS) and not checkout.simulations(OURS)


def test_a_killed_harness_leaves_only_others_simulations(project, checkout):
    (checkout.deploy / "runworkload.intruder").touch()
    with project.started(*on("firesim", checkout), FPGA, "workloads.w.params.n=hang") as run:
        wait_until(lambda: checkout.simulations(SIMULATION))
        run.kill()
        wait_until(lambda: not checkout.simulations(OURS))
    assert checkout.simulations(THEIRS)


@pytest.mark.parametrize("last_task", BATCH[:2])
def test_a_host_that_is_in_use_is_refused(project, checkout, last_task):
    (checkout.deploy / f"{last_task}.intruder").touch()
    arguments = project.arguments(*on("firesim", checkout), FPGA, "target.hosts={a:1,b:1}")
    said = harness(*arguments, status=2).stderr
    assert "Run host a: It is in use" in said and "Run host b" not in said
    assert checkout.calls()[-1] == last_task and checkout.simulations(THEIRS)


def test_a_host_that_cannot_be_asked_is_not_taken_for_free(project, checkout):
    (checkout.deploy / "b.down").touch()
    arguments = project.arguments(*on("firesim", checkout), FPGA, "target.hosts={a:1,b:1}")
    assert "Run host b: ssh: " in harness(*arguments, status=2).stderr
    assert "infrasetup" not in checkout.calls()


def test_a_bitstream_is_built_on_request_and_once(project, checkout):
    there = [*on("firesim", checkout), "workloads.w.params.n=5"]
    assert "build_bitstream=true" in harness(*project.arguments(*there), status=2).stderr
    project.run(*there, "target.build_bitstream=true")
    project.run(*there, "run_dir=again")
    assert checkout.calls().count("buildbitstream") == 1
    other = project.arguments(*there, "target.frequency=30", "run_dir=other")
    assert "no bitstream" in harness(*other, status=2).stderr
    (checkout.root / "generators/New.scala").write_text("class Untracked")
    assert "no bitstream" in harness(*project.arguments(*there, "run_dir=new"), status=2).stderr


def test_a_bitstream_s_place_is_not_exported_and_a_password_is_refused(project, checkout):
    there = [*on("firesim", checkout), "workloads.w.params.n=5"]
    for place, why in (
        ("ssh://me:hunter2@lab/b.tar.gz", "password"),
        ("b.tar.gz", "an absolute path"),
        ("agfi-0", "platform=f2 takes an AGFI"),
    ):
        arguments = project.arguments(*there, f"target.bitstreams.base='{place}'")
        assert why in harness(*arguments, status=2).stderr
    project.run(*there, "target.bitstreams.base='ssh://me@vault/b.tar.gz'")
    harness("export", project.run_dir, "--out", project.folder / "out")
    assert "vault" not in (project.folder / "out/run.json").read_text()


def test_systems_with_settings_of_their_own_share_one_farm(project, checkout):
    own = f"{{use:firesim,checkout:{checkout.root},metasimulation:verilator,max_cycles:9999}}"
    other = f"+systems.other={{core:{{chipyard:{{config:RocketConfig}}}},target:{own}}}"
    overrides = ["target.metasimulation=verilator", "target.simulation_directory=~/runs", other]
    result = project.run(*on("firesim", checkout), *overrides, "workloads.w.params.n=5")
    assert values(result) == [5, 5]


def test_paid_hosts_start_only_when_told_and_are_released_after_a_failure(project, checkout):
    there = on("firesim", checkout)
    assert "start_paid_hosts" in harness(*project.arguments(*there, *CLOUD), status=2).stderr
    assert not checkout.calls()
    (fails := checkout.deploy / "infrasetup.fails").touch()
    assert "told to fail" in harness(*project.arguments(*there, *PAID), status=2).stderr
    assert checkout.calls() == ["launchrunfarm", *BATCH[:2], "terminaterunfarm"]
    fails.unlink()
    assert values(json.loads(harness("resume", project.run_dir, "--json").stdout)) == [5, 6, 7]
    assert checkout.calls().count("launchrunfarm") == 2 and not checkout.farms()
    (checkout.deploy / "terminaterunfarm.fails").touch()
    stuck = harness(*project.arguments(*there, *PAID, "run_dir=other"), status=2).stderr
    assert checkout.farms()[0].name.removeprefix("farm-") in stuck


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_paid_hosts_are_released_however_the_harness_ends(project, checkout, number):
    with project.started(*on("firesim", checkout), *PAID, "workloads.w.params.n=hang") as run:
        wait_until(lambda: checkout.simulations(SIMULATION))
        assert checkout.farms()
        run.send_signal(number)
        wait_until(lambda: not checkout.farms() and not checkout.simulations(SIMULATION))


def test_a_program_that_cannot_run_there_fails_alone(project, checkout):
    project.write("junk", "junk")
    long = "x" * 200
    more = ["+workloads.junk.command=junk", f"workloads.w.params.n=[5,{long}]"]
    result = project.run(*on("firesim", checkout), FPGA, *more, status=1)
    assert values(result) == [5]
    assert "not a whole ELF" in one(result["failures"], workload="junk")["reason"]
    assert "more than the 128 bytes" in one(result["failures"], workload="w")["reason"]
