"""Linux 5.10, really compiled and booted. `make test-kernels` runs these."""

import re
import shutil

import platformdirs
import pytest
from helpers import Project, harness, one, processes_in, wait_until

from harness.build.cache import Cache
from harness.build.kernel.sources import find_source
from harness.config.load import load_one
from harness.support.files import digest

pytestmark = pytest.mark.kernel_build

# A system call that warns for one argument and dereferences NULL for another.
FAULTY = """\
--- a/kernel/sys.c
+++ b/kernel/sys.c
@@ -{line},4 +{line},7 @@
 SYSCALL_DEFINE1(umask, int, mask)
 {{
+\tWARN_ON(mask == 0123);
+\tif (mask == 0321)
+\t\t*(volatile int *)0 = 0;
 \tmask = xchg(&current->fs->umask, mask & S_IRWXUGO);
 \treturn mask;
"""


@pytest.fixture(scope="module")
def own(tmp_path_factory, cache_root):
    """A user with a tree of their own. The usual cache lends its source and its ccache."""
    usual = Cache(platformdirs.user_cache_path("harness"))
    Cache().folder("logs")
    (cache_root / "ccache").symlink_to(usual.folder("ccache"))
    project = Project(tmp_path_factory.mktemp("kernel") / "mon noyau é")
    kernel = load_one(["experiment=hardening"]).experiment.kernel
    with usual.in_use(), find_source(usual, kernel).open() as source:
        shutil.copytree(source, project.folder / "linux", symlinks=True)
    project.write("")
    yield project
    for folder in (project.folder / "linux", cache_root / "workspaces"):
        shutil.rmtree(folder)


def study(project, patch="", config=""):
    harmless = "--- /dev/null\n+++ b/NOTE\n@@ -0,0 +1 @@\n+x\n"
    (project.folder / "my.patch").write_text(patch or harmless)
    project.write(config, "my.config")
    project.write("""
        kernel: {tree: linux}
        target: {accel: icount}
        repeats: 1
        systems: {mine: {patches: my.patch, config: my.config}}
        workloads:
          warns: {command: umask 123}
          oopses: {command: umask 321}
          symbols: {command: cat /proc/kallsyms | grep -c edited_in_place || true}
    """)
    shutil.rmtree(project.run_dir, ignore_errors=True)


def test_dropped_options_are_errors(own):
    options = ["HARDEND_USERCOPY=y", "SLAB_FREELIST_HARDENED=y", "CRC16=n", "NUMA_BALANCING=y"]
    study(own, config="".join(f"CONFIG_{option}\n" for option in options))
    said = harness(*own.arguments(), status=2).stderr
    assert re.search("my.config:1: .*no such option. Did you mean 'CONFIG_HARDENED_USERCOPY'", said)
    assert re.search("my.config:4: CONFIG_NUMA_BALANCING=y was dropped: .*depends on .*NUMA", said)
    assert re.search("my.config:3: CONFIG_CRC16=n was dropped: .*selected by EXT4_FS", said)
    assert "my.config:2" not in said


def test_a_kill_an_oops_an_edit_and_a_compile_error(own):
    tree = own.folder / "linux"
    line = (tree / "kernel/sys.c").read_text().split("SYSCALL_DEFINE1(umask")[0].count("\n") + 1
    study(own, FAULTY.format(line=line))
    before = digest(tree / "kernel"), sorted(tree.iterdir())
    with own.started() as child:
        wait_until(
            lambda: list(Cache().workspaces.glob("kernel-*/linux/.objects/init/main.o")), 900
        )
        assert processes_in(Cache().workspaces)
        child.kill()
    wait_until(lambda: not processes_in(Cache().workspaces), 10)
    harness("resume", own.run_dir, status=1, timeout=3600)
    reasons = {sample["workload"]: sample["failure"] for sample in own.stored()}
    assert re.search(r"WARNING: CPU.* kernel/sys.c:\d+ \w+_umask\+0x", reasons["warns"])
    assert re.search(
        r"(?s)NULL pointer dereference.*RIP: \S+_umask\+0x.*do_syscall_64", reasons["oopses"]
    )
    assert one(own.stored(), workload="symbols")["stdout"] == "0\n"
    assert (own.run_dir / "inputs/own/my.patch").read_text().count("WARN_ON") == 1
    assert (digest(tree / "kernel"), sorted(tree.iterdir())) == before

    config = (own.run_dir / "systems/mine/kernel.config").read_text()
    assert "# CONFIG_COREDUMP is not set" in config  # On by default, and off in tinyconfig.

    study(own)
    with (tree / "mm/memory.c").open("a") as file:
        file.write("int edited_in_place(void) { return 1 }\n")
    said = harness(*own.arguments(), status=2).stderr
    assert re.search(r"(?s)mm/memory.c:\d+:\d+: error: expected.*The whole log is /", said)

    source = (tree / "mm/memory.c").read_text()
    (tree / "mm/memory.c").write_text(source.replace("return 1 }", "return 1; }"))
    for log in Cache().root.glob("logs/kernel-*"):
        log.unlink()
    own.run()
    assert one(own.stored(), workload="symbols")["stdout"] == "1\n"
    assert (own.run_dir / "systems/mine/kernel.config").read_text() == config
    (log,) = Cache().root.glob("logs/kernel-*")
    assert log.read_text().count("  CC ") < 30
