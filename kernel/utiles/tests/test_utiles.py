"""The part of µTiles that needs no guest. The experiment `utiles-checks` has the rest."""

import re
import subprocess

import pytest
from helpers import REPOSITORY

from harness.config.load import load_one

UTILES = REPOSITORY / "kernel/utiles"


@pytest.fixture(scope="module")
def heap_exerciser(tmp_path_factory):
    program = tmp_path_factory.mktemp("heap") / "exerciser"
    includes = (f"-I{UTILES}/lib", f"-I{UTILES}/src/include/uapi")
    checked = ("-O1", "-pthread", "-fsanitize=undefined", "-fno-sanitize-recover")
    sources = (UTILES / "tests/heap_exerciser.c", UTILES / "lib/heap.c")
    subprocess.run(["gcc", *checked, *includes, "-o", program, *sources], check=True, timeout=300)
    return program


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_allocator_keeps_blocks_apart_and_merges_them_again(heap_exerciser, seed):
    done = subprocess.run([heap_exerciser, str(seed)], capture_output=True, text=True, timeout=300)
    assert (done.stdout, done.stderr) == ("sound\n", "")


def test_the_library_and_the_kernel_number_the_calls_alike():
    (patch,) = UTILES.glob("patches/0001-*")
    table = re.findall(r"^\+(\d+)\tcommon\t(\w+)", patch.read_text(), re.MULTILINE)
    header = (UTILES / "lib/calls.h").read_text()
    names, first = re.findall(r"SYS_(\w+)", header), re.search(r"= (\d+),", header)[1]
    assert len(table) == 13
    assert table == [(str(number), name) for number, name in enumerate(names, int(first))]


def test_every_probe_is_a_check():
    request = load_one(["experiment=utiles-checks"])
    sources = "".join(file.read_text() for file in UTILES.glob("checks/probe/*.c"))
    probes = set(re.findall(r'^\t\{ "([\w-]+)", \w+ \},$', sources, re.MULTILINE))
    assert len(probes) >= 15
    assert probes == {
        c.env["PROBE"] for c in request.experiment.checks.values() if "PROBE" in c.env
    }
