"""The part of HAKC that needs no toolchain. The experiment `hakc-checks` has the rest."""

import re

from helpers import REPOSITORY

from harness.config.load import load_one

HAKC = REPOSITORY / "kernel/hakc"


def test_every_probe_is_a_check():
    request = load_one(["experiment=hakc-checks"])
    in_kernel = "".join(file.read_text() for file in HAKC.glob("src/**/test/*_probes.c"))
    probes = {name.replace("_", "-") for name in re.findall(r"PROBE\((\w+)\),", in_kernel)}
    probes |= set(re.findall(r'strcmp\(probe, "(.*)"', (HAKC / "checks/probe.c").read_text()))
    checks = request.experiment.checks.values()
    assert probes == {check.env["PROBE"] for check in checks if "PROBE" in check.env}
