"""What Capacity's toolchain refuses. What it accepts is tested in guests, by `capacity-checks`."""

import subprocess

import pytest
from helpers import with_toolchain

from harness.build.cache import Cache
from harness.build.recipes import build_recipe
from harness.config.load import load_one
from harness.model.architecture import ARM64

pytestmark = pytest.mark.toolchain

# The user's own, taken before the tests move it, since the toolchain takes minutes to build.
CACHE = Cache()


@pytest.fixture(scope="module")
def tools(tmp_path_factory):
    request = load_one(["experiment=capacity-checks"])
    (recipe,) = request.experiment.checks["forged-entry"].build[0].uses
    archive = build_recipe(CACHE, recipe, ARM64).path / "bin/capacity-toolchain.tar"
    folder = tmp_path_factory.mktemp("capacity")
    subprocess.run(["tar", "xf", archive], cwd=folder, check=True, timeout=300)
    with with_toolchain(CACHE, recipe, ARM64):
        yield folder / "toolchain/bin"


def compiled(compiler, folder, source, *options):
    (folder / "main.c").write_text(f"#include <capacity.h>\n{source}\n")
    argv = [compiler, *options, "-o", "main", "main.c"]
    return subprocess.run(argv, cwd=folder, capture_output=True, text=True, timeout=300)


REFUSED = {
    "has a pacga at 0x": 'int main(void) { __asm__("pacga x0, x1, x2" ::: "x0"); }',
    "Enter the domain in its caller": "DOM_PRIV_FUNC int main(void) { capac_enter(1, 0); }",
    "Use capac_malloc": "DOM_PRIV_FUNC int main(int n, char **v) { volatile char a[n]; a[0] = 1; }",
    "Set it at run time": '_Thread_local char *name = "x"; int main(void) { return *name; }',
    "compare-and-exchange": "char *at; int main(void) { __atomic_fetch_add(&at, 1, 0); }",
}


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("message", REFUSED)
def test_code_that_cannot_be_protected_is_refused(tools, tmp_path, message, level):
    done = compiled(tools / "capacity-cc", tmp_path, REFUSED[message], level)
    assert done.returncode == 1
    assert message in done.stderr
    assert not (tmp_path / "main").exists()
    assert compiled(tools / "plain-cc", tmp_path, REFUSED[message], level).returncode == 0


def test_a_gate_passes_the_scan(tools, tmp_path):
    done = compiled(tools / "capacity-cc", tmp_path, "int main(void) { capac_enter(14, 0); }")
    assert (done.returncode, done.stderr) == (0, "")


def test_the_scan_refuses_a_file_that_is_cut_short(tools, tmp_path):
    compiled(tools / "capacity-cc", tmp_path, "int main(void) {}")
    program = tmp_path / "main"
    for size in (2000, 10, 0):
        program.write_bytes(program.read_bytes()[:size])
        assert subprocess.call([tools / "capacity-scan", program], timeout=60) == 2
