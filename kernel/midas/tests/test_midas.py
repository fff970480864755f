"""Midas, with no kernel built. `harness check experiment=midas` does the rest."""

import subprocess

import pytest
from helpers import REPOSITORY

from harness.config.load import load_one
from harness.runner.plan import Plan

CHECKS = REPOSITORY / "kernel/midas/checks"
MODES = ("midas", "midas-write", "midas-hybrid")


def experiment(*overrides):
    request = load_one(list(overrides))
    return request.experiment


@pytest.fixture(scope="module")
def probes(tmp_path_factory):
    program = tmp_path_factory.mktemp("probe") / "double-fetch"
    flags = ["-O2", "-Wall", "-Wextra", "-Werror", "-Wno-unused-parameter", "-D_GNU_SOURCE"]
    argv = ["gcc", *flags, f"-I{CHECKS}/src/lib", "-o", program, *CHECKS.glob("probe/*.c")]
    subprocess.run(argv, check=True, timeout=120)
    return subprocess.check_output([program], text=True, timeout=10).split()


def test_every_probe_is_a_check_that_gets_through_with_midas_off(probes):
    checks = experiment("experiment=midas").checks
    assert {*checks, "failing-allocations"} == set(probes)
    for name, check in checks.items():
        assert check.env == {"PROBE": name}
        assert check.expect["midas-off"] == "allowed"
        assert set(MODES) < set(check.expect)


def test_risc_v_has_every_check_but_those_of_what_its_kernel_lacks():
    x86, riscv = experiment("experiment=midas-checks"), experiment("experiment=midas-riscv-checks")
    lacking = {"entry-32", "iovecs-32", "staged-arguments-32", "copy-in-user", "huge-page"}
    assert riscv.checks == {name: one for name, one in x86.checks.items() if name not in lacking}
    assert riscv.systems == x86.systems


def test_risc_v_checks_stay_in_qemu_when_the_workloads_are_on_the_rtl():
    on_rtl = ("target=verilator", "+workloads.syscalls=syscalls")
    placements = Plan(experiment("experiment=midas-riscv-checks", *on_rtl)).placements
    assert {p.kind for p in placements if p.probes} == {"qemu"}
    assert {p.kind for p in placements if p.steps} == {"verilator"}


def test_the_modes_share_one_build_and_are_measured_against_unpatched_linux():
    midas = experiment("experiment=midas")
    builds = {(s.overlay, s.patches, s.config) for s in midas.systems.values()}
    assert len(builds) == 2
    assert not midas.systems["baseline"].kernel_settings()
    assert {p.system for p in Plan(midas).placements if p.steps} == {"baseline", *MODES}


def test_the_shipped_systems_hold_no_test_code(project):
    project.write("systems: [baseline, midas-hybrid]\nworkloads: syscalls")
    system = project.load().systems["midas-hybrid"]
    assert system.boot_args == ("midas=hybrid",)
    assert not [p for p in system.overlay + system.patches if p.is_relative_to(CHECKS)]


def test_every_claim_needs_hardware_and_is_measured_at_the_papers_scale():
    midas = experiment("experiment=midas", "scale=paper", "kernel=linux-5.11")
    assert midas.kernel.tarball.endswith("linux-5.11.tar.xz")
    for claim in midas.claims.values():
        assert claim.fidelity == "hardware"
        points = midas.workloads[claim.workload].points()
        assert any(claim.params.items() <= point.items() for point in points)


def test_the_stress_test_debugs_every_system_alike():
    stress = experiment("experiment=midas-stress")
    assert [file.name for file in stress.kernel.config] == ["debug.config"]
    assert not any(system.kernel for system in stress.systems.values())


def test_upstream_binaries_leave_its_claims_and_its_own_settings(tmp_path):
    arguments = ("experiment=midas", "workloads.osbench.notes=mine")
    ours = experiment(*arguments)
    theirs = experiment(*arguments, f"workloads.osbench.upstream={tmp_path}")
    assert theirs.claims == ours.claims
    before, after = ours.workloads["osbench"], theirs.workloads["osbench"]
    assert (after.params, after.systems, after.notes) == (before.params, before.systems, ("mine",))
    assert (before.parser, after.parser, after.build) == ("metrics", "osbench", ())
