"""A file that builds on another changes what that one means, however either is written."""

import pytest

from harness.support.errors import HarnessError

HOW = pytest.mark.parametrize("on_base", ["defaults: [base, _self_]\n", "use: base.yaml\n"])
REST = "\nsystems: [a]\nworkloads: [syscalls]"
OWN = "kernel: {debian: linux-source-5.10, suite: bullseye}\ntarget: {kind: local}"


@HOW
@pytest.mark.parametrize("systems", ["[a, b]", "{a: {}, b: fast}", "{a: {}, b: {use: fast}}"])
def test_keys_that_are_added_to_a_name_keep_what_it_stands_for(project, on_base, systems):
    for name in ("b", "fast"):
        project.write("env: {MODE: fast}", f"system/{name}.yaml")
    project.write(f"systems: {systems}\nworkloads: [syscalls]", "base.yaml")
    project.write(on_base + "systems: {b: {env: {MORE: 1}}}")
    assert project.load().systems["b"].env == {"MODE": "fast", "MORE": "1"}


@HOW
def test_the_same_holds_within_a_suite(project, on_base):
    project.write("env: {MODE: fast}", "system/b.yaml")
    project.write("suites: {full: {systems: [b]}}" + REST, "base.yaml")
    project.write(on_base + "suites: {full: {systems: {b: {env: {MORE: 1}}}}}")
    assert project.load("suite=full").systems["b"].env == {"MODE": "fast", "MORE": "1"}


@pytest.mark.parametrize("base", [OWN, "kernel: linux-5.10\ntarget: local"])
@pytest.mark.parametrize(
    "child",
    [
        "defaults: [base, _self_]\nkernel: linux-6.1\ntarget: qemu",
        "use: base.yaml\nkernel: linux-6.1\ntarget: qemu",
        "defaults: [base]\nkernel: {debian: linux-source-6.1}\ntarget: {kind: qemu}",
        "defaults: [base, _self_, override /kernel: linux-6.1, override /target: qemu]",
        "defaults: [_self_, base, override /kernel: linux-6.1, override /target: qemu]",
        "defaults: [base, /kernel/linux-6.1, /target: qemu]",
        "defaults: [base, kernel: [linux-6.1], optional target: qemu]",
    ],
)
def test_another_kernel_or_target_leaves_nothing_of_the_old_one(project, base, child):
    project.write(base + REST, "base.yaml")
    project.write(child)
    experiment = project.load()
    assert experiment.target.kind == "qemu"
    assert (experiment.kernel.debian, experiment.kernel.suite) == ("linux-source-6.1", "bookworm")
    assert "5.10" not in str(experiment.kernel.upstream)


def test_an_override_of_the_kernel_keeps_its_build_settings(project):
    project.write("kernel: {use: linux-5.10, make_args: V=1}" + REST, "base.yaml")
    project.write("defaults: [base, override /kernel: linux-6.1]")
    assert project.load().kernel.make_args == ("V=1",)


@HOW
def test_another_option_replaces_an_inherited_one(project, on_base):
    project.write("use: quickstart", "base.yaml")
    project.write(
        on_base
        + "systems: {hardened: {use: runtime-hardening-off}}\nworkloads: {nginx: {use: apache}}"
    )
    changed = project.load()
    assert changed.systems["hardened"] == changed.systems["baseline"].but(expect={})
    project.write("systems: [a]\nworkloads: [apache]")
    assert changed.workloads["nginx"] == project.load().workloads["apache"]


@pytest.mark.parametrize("on_base", ["defaults: [../base]", "use: ../base.yaml"])
def test_a_base_finds_the_options_that_it_would_by_itself(project, on_base):
    project.write("env: {FROM: beside}", "system/near.yaml")
    project.write("env: {FROM: its path}", "other/system/far.yaml")
    base = "hydra: {searchpath: [other]}\nsystems: [near, far]\nworkloads: [syscalls]"
    project.write(base, "base.yaml")
    project.write(on_base, "below/child.yaml")
    systems = project.load(f"experiment={project.folder}/below/child.yaml").systems
    assert [one.env["FROM"] for one in systems.values()] == ["beside", "its path"]


@HOW
def test_a_misspelt_parameter_of_an_inherited_workload_is_refused(project, on_base):
    project.write("use: quickstart", "base.yaml")
    project.write(on_base + "workloads: {nginx: {params: {sizes: 500}}}")
    with pytest.raises(HarnessError, match=r"study.yaml:2: .* Did you mean 'size'"):
        project.load()


@HOW
def test_a_part_of_a_recipe_is_merged_and_a_whole_one_replaces_it(project, on_base):
    recipe = "{command: make, products: one, tools: gcc}"
    project.write(f"systems: [a]\nworkloads: {{w: {{command: one, build: {recipe}}}}}", "base.yaml")
    project.write(on_base + "workloads: {w: {build: {command: make one}}}")
    (merged,) = project.load().workloads["w"].build
    assert (merged.command, merged.tools) == ("make one", ("gcc",))
    project.write(on_base + "workloads: {w: {build: {command: make, products: two}}}")
    assert project.load().workloads["w"].build[0].tools == ()


def test_a_workloads_own_list_of_systems_stays_a_list(project):
    project.write("command: 'true'\nsystems: [b]", "workload/w.yaml")
    project.write("systems: [a, b]\nworkloads: [w]")
    assert project.load().workloads["w"].systems == ("b",)


def test_an_empty_system_that_is_nearly_an_option_is_warned_of(project, capsys):
    project.write("systems: [baseline, runtime-hardenning-on]\nworkloads: [syscalls]")
    project.load()
    (warning,) = capsys.readouterr().err.splitlines()
    assert warning.endswith("Did you mean runtime-hardening-on?")


@pytest.mark.parametrize("both", ["use: base.yaml\ndefaults: [common]", "defaults: [common, user]"])
def test_use_and_defaults_together_keep_the_used_kernel_and_target(project, both):
    project.write("kernel: linux-6.1\ntarget: local" + REST, "base.yaml")
    project.write("use: base.yaml", "user.yaml")
    project.write("margin: 3", "common.yaml")
    project.write(both)
    loaded = project.load()
    assert (loaded.kernel.debian, loaded.target.kind, loaded.margin) == (
        "linux-source-6.1",
        "local",
        3,
    )


def test_a_later_layer_wins_over_a_choice_and_a_choice_over_self_before_it(project):
    project.write("# @package _global_\ntarget: local", "flavour/here.yaml")
    project.write("defaults: [_self_, kernel: linux-6.1, target: qemu]\nkernel: linux-6.12" + REST)
    loaded = project.load("+flavour=here")
    assert (loaded.kernel.debian, loaded.target.kind) == ("linux-source-6.1", "local")


def test_an_override_drops_the_old_options_own_settings_and_keeps_the_architecture(project):
    project.write("defaults: [kernel: linux-5.11]\nkernel: {arch: aarch64}" + REST, "base.yaml")
    project.write("defaults: [base, _self_, override kernel: linux-6.1]")
    assert (project.load().kernel.make_args, project.load().kernel.arch) == ((), "aarch64")
    assert project.load("kernel=linux-6.12").kernel.arch == "aarch64"


@HOW
@pytest.mark.parametrize(
    "base",
    [
        "systems: {b: {use: fast, env: {BASE: 1}}}",
        "defaults: [/system@systems.b: fast]\nsystems: {b: {env: {BASE: 1}}}",
    ],
)
def test_only_the_same_option_again_keeps_what_was_set_on_it(project, on_base, base):
    for name in ("b", "fast"):
        project.write(f"env: {{MODE: {name}}}", f"system/{name}.yaml")
    project.write(base + "\nworkloads: [syscalls]", "base.yaml")
    project.write(on_base + "systems: {b: {use: fast}}")
    assert project.load().systems["b"].env == {"MODE": "fast", "BASE": "1"}
    project.write(on_base + "systems: {b: {use: b}}")
    assert project.load().systems["b"].env == {"MODE": "b"}


def test_a_removed_key_does_not_come_back_from_the_systems_name(project):
    project.write("env: {MODE: fast}", "system/b.yaml")
    project.write("systems: [a, b]\nworkloads: [syscalls]")
    assert project.load().systems["b"].env == {"MODE": "fast"}
    assert project.load("~systems.b.env").systems["b"].env == {}


@pytest.mark.parametrize("key", ["kernel.debian", "workloads.syscalls.command"])
def test_what_a_default_would_replace_cannot_be_removed(project, key):
    project.write("kernel: linux-6.1" + REST)
    with pytest.raises(HarnessError, match="needs that"):
        project.load(f"~{key}")


def test_an_option_may_be_saved_as_yml(project):
    project.write("env: {MODE: fast}", "system/fast.yml")
    project.write("defaults: [fast]\nenv: {MORE: 1}", "system/b.yml")
    project.write("debian: linux-source-6.12", "kernel/new.yml")
    project.write("systems: [a, b]\nworkloads: [syscalls]")
    experiment = project.load("kernel=new")
    assert experiment.systems["b"].env == {"MODE": "fast", "MORE": "1"}
    assert experiment.kernel.debian == "linux-source-6.12"


def test_a_cases_command_can_be_removed(project):
    project.write("""
        systems: [a]
        workloads: {w: {command: usual, params: {n: x}, cases: {n: {x: {command: own}}}}}
    """)
    workload = project.load("~workloads.w.cases.n.x.command").workloads["w"]
    assert workload.at({"n": "x"}).command == "usual"
