"""The part of Capacity that needs no toolchain. The experiment `capacity-checks` has the rest."""

import re

from helpers import REPOSITORY

from harness.config.load import load_one

CAPACITY = REPOSITORY / "kernel/capacity"


def test_the_library_and_the_kernel_number_the_calls_alike():
    (patch,) = CAPACITY.glob("patches/0001-*")
    table = re.findall(r"^\+#define __NR_(capac_\w+) (\d+)", patch.read_text(), re.MULTILINE)
    header = (CAPACITY / "lib/internal.h").read_text()
    names, first = re.findall(r"SYS_(\w+)", header), re.search(r"= (\d+),", header)[1]
    assert len(table) == 6
    assert table == [(name, str(number)) for number, name in enumerate(names, int(first))]


def test_every_probe_and_program_is_a_check():
    request = load_one(["experiment=capacity-checks"])
    settings = [check.env for check in request.experiment.checks.values()]
    sources = "".join(file.read_text() for file in CAPACITY.glob("checks/probe/*.c"))
    probes = set(re.findall(r'^\t\{ "([\w-]+)", \w+.* \},$', sources, re.MULTILINE))
    programs = {file.stem for file in CAPACITY.glob("checks/programs/*.c")}
    assert probes - {"guesser"} == {env["PROBE"] for env in settings if "PROBE" in env}
    assert programs - {"protect"} == {env["PROGRAM"] for env in settings if "PROGRAM" in env}
