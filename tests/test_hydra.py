"""What someone who knows Hydra expects of it."""

import json
import os

import pytest
import yaml
from helpers import harness

from harness.config.load import Multirun, amended, load_one
from harness.support.errors import HarnessError

STUDY = """
target: local
systems: {a: {}, b: {env: {N: 1}}}
workloads:
  w: {command: 'echo metric: time ${N:-1}.000 s', parser: metrics}
"""


def test_an_experiment_extends_another_and_overrides_its_choices(project):
    project.write("""
        defaults:
          - /experiment/hardening
          - _self_
          - override /kernel: linux-6.1
          - override /workload@workloads.nginx: apache
        workloads: {nginx: {params: {size: 5}}}
    """)
    experiment = project.load()
    assert experiment.kernel.debian == "linux-source-6.1"
    assert experiment.workloads["nginx"].parser == "ab"
    assert experiment.workloads["nginx"].params["size"] == (5,)
    assert project.load("workload@workloads.osbench=redis").workloads["osbench"].server
    assert list(project.load("+system@systems.third=unchanged").systems)[-1] == "third"


@pytest.mark.parametrize("entry", ["override /target: local", "/target: local", "target: local"])
def test_a_target_is_chosen_with_or_without_override(project, entry):
    project.write(f"defaults:\n  - {entry}\n" + STUDY.replace("target: local", ""))
    assert project.load().target.kind == "local"
    assert project.load("target=qemu").target.kind == "qemu"


def test_a_files_own_kernel_or_target_replaces_the_inherited_one(project):
    project.write("defaults: [/experiment/quickstart]\nkernel: {tree: .}\ntarget: local")
    experiment = project.load()
    assert (experiment.kernel.tree, experiment.kernel.debian_image) == (project.folder, None)
    assert experiment.target.kind == "local"


def test_a_base_beside_it_may_use_short_forms(project):
    base = "# @see the notes\nkernel: linux-6.1\nsystems: [a]\nworkloads: [nginx]\nrepeats: 3"
    project.write(base, "base.yaml")
    project.write("""
        defaults: [base, _self_]
        kernel: {make_args: V=1}
        workloads: {nginx: {params: {size: 1}}}
        repeats: {max: 9}
    """)
    experiment = project.load()
    assert experiment.kernel.debian == "linux-source-6.1"
    assert (experiment.repeats.min, experiment.repeats.max) == (3, 9)


def test_a_group_of_the_users_own_is_chosen_swept_and_follows_the_target(project):
    for name, effort in (("small", 2), ("big", 30)):
        project.write(f"# @package _global_\neffort: {effort}", f"size/{name}.yaml")
    for name in ("local", "qemu"):
        project.write(f"# @package _global_\ndescription: on {name}", f"note/{name}.yaml")
    entries = "defaults:\n  - size: ???\n  - note: ${target}\n  - override /target: local\n"
    project.write(entries + STUDY.replace("target: local", ""))
    assert project.load("size=big").effort == 30
    assert project.load("size=big", "target=qemu").description == "on qemu"
    requests = Multirun([f"experiment={project.file}", "size=glob(*)"]).requests()
    assert [request.experiment.effort for request in requests] == [30, 2]
    with pytest.raises(HarnessError, match="You must specify 'size'"):
        project.load()


def test_interpolation_follows_overrides_and_keeps_the_text(project, monkeypatch):
    monkeypatch.setenv("WHERE", "local")
    project.write("", "one.patch")
    project.write("""
        vars: {version: 5.10, patch: one}
        description: ${name}, seed ${seed}, Linux ${vars.version}, ${oc.env:UNSET_HERE,none}
        notes: \\${kept}
        target: ${oc.env:WHERE}
        systems:
          a: {env: {V: "${vars.version}", S: "${seed}"}, patches: "${vars.patch}.patch"}
          b: ${systems.a}
        workloads: {w: {command: "x ${seed} ${systems.a.env.V} ${oc.env:WHERE}"}}
    """)
    experiment = project.load("seed=7", "+systems.b.env.V=0755")
    assert experiment.description == "study, seed 7, Linux 5.10, none"
    assert (experiment.notes, experiment.target.kind) == (("${kept}",), "local")
    assert experiment.systems["a"].env == {"V": "5.10", "S": "7"}
    assert experiment.systems["b"].env == {"V": "0755", "S": "7"}
    assert experiment.systems["b"].patches == (project.folder / "one.patch",)
    assert experiment.workloads["w"].command == "x 7 5.10 local"
    assert project.load("seed=3", "effort=${seed}").effort == 3


@pytest.mark.parametrize(
    "command",
    [
        "echo ${HOME} ${#A} ${A:-${B}} ${A[@]} ${A%.*} \\${A} \\\\${A} ${ $${A} ???",
        "echo ${size} ${scale} ${now:-1} ${folder:0:3} ${seed:-4} \\${seed} ${target}",
        "seed=4; echo ${seed}",
        "for name in a b; do echo ${name}; done",
        "read -r suite < file; echo ${suite}",
        ". ./settings; echo ${name}",
        "node -e 'console.log(`${point.x}`)'",
    ],
)
def test_what_could_be_the_shells_is_left_to_it(project, command):
    workload = {"command": command, "env": {"SAME": command}, "params": {"size": 1, "scale": 2}}
    project.write(json.dumps({"systems": ["a"], "workloads": {"w": workload}}))
    for overrides in ([], ["workloads.w.timeout=9"], [f"workloads.w.command={command}"]):
        loaded = project.load(*overrides).workloads["w"]
        assert (loaded.command, loaded.env["SAME"]) == (command, command)


def test_a_stored_run_is_not_interpolated_again(project):
    project.write(STUDY + "description: \\${oc.env:HOME}\nnotes: ['\\${seed}']")
    stored = project.load()
    changed, _ = amended(stored, ["notes=${seed}", "systems.b.env.N=2"])
    assert (changed.description, changed.notes) == ("${oc.env:HOME}", (str(stored.seed),))
    assert changed.workloads == stored.workloads


def test_any_name_can_be_reached(project):
    project.write(STUDY.replace("a: {}", "linux-6.1: {}, 4k: {}, c++: {}, é: {}"))
    names = ("linux-6.1", "4k", "c++", "é")
    experiment = project.load(*(f"+systems.{name}.env.N={name}" for name in names))
    assert [experiment.systems[name].env["N"] for name in names] == list(names)
    swept = Multirun([f"experiment={project.file}", "+systems.4k.env.N=1,2"]).requests()
    assert [request.overrides[-1] for request in swept] == [f"+systems.4k.env.N={n}" for n in "12"]


def test_a_later_override_adjusts_the_name_that_an_earlier_one_gave(project):
    project.write(STUDY)
    system = project.load("+systems.c=runtime-hardening-on", "+systems.c.env.X=1").systems["c"]
    assert system.env == {"X": "1"} and system.boot_args


@pytest.mark.parametrize(
    ("addition", "overrides", "message"),
    [
        ("effort: ???", [], r"study.yaml:5: effort: it is \?\?\?"),
        ("vars:\n  n: ???\neffort: ${vars.n}", [], r"study.yaml:6: vars.n: it is \?\?\?"),
        ("description: ${sede}", [], "study.yaml:5: description: .*'sede' not found"),
        ("description: ${oc.env:UNSET_HERE}", [], "study.yaml:5: .*'UNSET_HERE' not found"),
        ("description: ${description}", [], "study.yaml:5: description: cannot resolve"),
        ("description: ${", [], "study.yaml:5: description: cannot resolve"),
        ("notebook: ${folder:notebook}/x", [], "Did you mean 'notebooks'"),
        ("hydra: {run: {dir: x}}", [], "hydra.run does not apply"),
        ("hydra: {searchpath: [nowhere]}", [], "study.yaml:5: there is no folder"),
        ("hydra: 3", [], "hydra"),
        ("hydra: {sweeper: null}", [], "`sweeper` take"),
        ("defaults:\n  - override hydra/job_logging: disabled", [], "does not apply"),
        ("defaults: [claims/mine]", [], "--config-dir"),
        ("", ["+hydra.sweeper.params={seed:1}"], "needs -m"),
        ("", ["+systems.b.use=unchanged"], "leave out `.use`"),
        ("", ["systems.b.env.N.x=1"], "'N' is a value"),
        ("defaults:\n  - override /hydra/launcher: submitit_slurm", [], "on the command line"),
        ("", ["hydra.run.dir=x"], "Use run_dir="),
        ("", ["hydra.searchpath=[pkg://no_such_package]"], "no package 'no_such_package'"),
        ("", ["workload@workloads.w=nginx"], "No match in the defaults list"),
    ],
)
def test_a_mistake_is_named(project, addition, overrides, message):
    project.write(STUDY + addition)
    with pytest.raises(HarnessError, match=message):
        project.load(*overrides)


def test_a_key_is_removed_only_if_it_has_the_value_given(project):
    project.write(STUDY)
    assert project.load("~systems.b.env.N=1").systems["b"].env == {}
    with pytest.raises(HarnessError, match="is 1 and not 2"):
        project.load("~systems.b.env.N=2")


def test_a_missing_value_can_be_given(project):
    project.write(STUDY + "effort: ???")
    assert project.load("effort=3").effort == 3


@pytest.mark.parametrize(
    ("key", "written", "override"),
    [
        ("target", "???", "target=local"),
        ("kernel", "???", "kernel=linux-6.1"),
        ("workloads", "???", "workloads=[syscalls]"),
        ("systems", {"b": "???"}, "systems.b=unchanged"),
    ],
)
def test_a_missing_name_is_named_and_can_be_given(project, key, written, override):
    project.write(json.dumps(yaml.safe_load(STUDY) | {key: written}))
    with pytest.raises(HarnessError, match=rf"{override.partition('=')[0]}: it is \?\?\?"):
        project.load()
    assert project.load(override)


def test_a_scale_and_a_list_of_names_may_be_interpolations(project):
    project.write("""
        vars: {scale: small, names: [syscalls]}
        scale: ${vars.scale}
        scales: {big: {effort: 9}}
        repeats: 3
        systems: {a: {env: {R: "${repeats}"}}}
        workloads: ${vars.names}
    """)
    experiment = project.load("vars.scale=big")
    assert (experiment.effort, list(experiment.workloads)) == (9, ["syscalls"])
    assert experiment.systems["a"].env == {"R": "3"}


def test_a_resolved_config_is_an_experiment_file(project):
    shown = harness("run", "experiment=quickstart", "seed=1", "--cfg", "job", "--resolve").stdout
    project.write(shown)
    assert project.load() == load_one(["experiment=quickstart", "seed=1"]).experiment


def test_a_table_of_figures_with_another_separator_is_refused(project):
    project.write("what;value\nnginx overhead;1,05", "published/mine.csv")
    project.write(STUDY + "description: ${published:mine,nginx}")
    with pytest.raises(HarnessError, match=r"mine\.csv needs commas"):
        project.load()


def test_cfg_prints_the_config_as_it_was_written(project):
    project.write(STUDY + "description: seed ${seed}\neffort: ???\nnotes: [5.10, off, 0755]")

    def shown(*more, **options):
        return harness("run", f"experiment={project.file}", "seed=7", *more, **options).stdout

    text = shown("--cfg", "job", "+workloads.nginx={}")
    assert all(line in text for line in ("- 5.10\n- off\n- 0755\n", "${seed}", "effort: ???"))
    assert yaml.safe_load(text)["workloads"]["nginx"]["parser"] == "wrk"
    assert shown("-c", "job", "--resolve", "-p", "description", "effort=1") == "seed 7\n"
    assert "sweeper" in yaml.safe_load(shown("--cfg", "hydra"))["hydra"]
    env = os.environ | {"MY_TOKEN": "made-up-0123456789"}
    secret = ("effort=1", "description=${oc.env:MY_TOKEN}")
    assert "made-up" not in shown("--cfg", "job", "--resolve", *secret, env=env)


def test_info_shows_where_each_part_came_from():
    shown = harness("run", "experiment=quickstart", "target=local", "--info").stdout
    assert all(text in shown for text in ("system/runtime-hardening-on", "target/local"))
    assert "python/object" not in shown


def test_a_sweep_may_stand_in_the_file(project):
    project.write(STUDY + "hydra:\n  sweeper:\n    params:\n      systems.b.env.N: 5.10,6.1")

    def values(*overrides):
        requests = Multirun([f"experiment={project.file}", *overrides]).requests()
        return [request.experiment.systems["b"].env["N"] for request in requests]

    assert values() == ["5.10", "6.1"]
    assert values("systems.b.env.N=3") == ["3"]


SWEEPER = """
    from hydra.core.config_store import ConfigStore
    from hydra.core.plugins import Plugins
    from hydra.plugins.sweeper import Sweeper

    node = {"_target_": "hydra_plugins.doubling.Doubling", "until": 0}
    ConfigStore.instance().store("doubling", node, group="hydra/sweeper")

    class Doubling(Sweeper):
        def __init__(self, until):
            self.until = until

        def setup(self, **context):
            self.launcher = Plugins.instance().instantiate_launcher(**context)

        def sweep(self, arguments):
            cost = 1
            while cost < self.until:
                (job,) = self.launcher.launch([[f"systems.b.env.N={round(2 * cost)}"]], 0)
                cost = job.return_value
"""


def test_a_sweeper_plug_in_chooses_each_run_by_the_last_ones_cost(project):
    project.write(STUDY)
    project.write(SWEEPER, "site/hydra_plugins/doubling.py")
    env = os.environ | {"PYTHONPATH": f"{project.folder}/site:{os.environ.get('PYTHONPATH', '')}"}
    arguments = project.arguments("repeats=2", "hydra/sweeper=doubling", "hydra.sweeper.until=7")
    harness(*arguments, "-m", env=env)
    runs = [json.loads(file.read_text()) for file in sorted(project.run_dir.glob("*/run.json"))]
    assert [run["overrides"][-1] for run in runs] == [f"systems.b.env.N={n}" for n in (2, 4, 8)]
    assert "systems.b.env.N=8" in (project.run_dir / "report.html").read_text()
    assert "needs -m" in harness(*arguments, env=env, status=2).stderr


@pytest.mark.parametrize("key", ["", "params:\n      "])
def test_a_plan_runs_no_code_that_a_sweeper_names(project, key):
    project.write(STUDY + f"hydra:\n  sweeper:\n    {key}_target_: builtins.print")
    with pytest.raises(HarnessError, match="has no plan"):
        Multirun([f"experiment={project.file}", "dry_run=true"]).requests()
