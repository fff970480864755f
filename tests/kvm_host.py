"""A machine with KVM: this one if it has it, and otherwise an emulated guest with AMD's SVM.

That guest sees this machine's files, so it has the same harness, tools and cache.
"""

import os
import shlex
import subprocess

from helpers import FIXTURES

from harness.build import debian_inputs, recipes
from harness.build.cache import Cache
from harness.build.cpio import CpioWriter
from harness.build.kernel.prebuilt import prebuilt_kernel
from harness.model.architecture import X86_64
from harness.model.kernel import Kernel
from harness.targets.qemu import kvm
from harness.targets.remote.machine import AGENT

IS_NESTED = kvm.obstacle(X86_64) is not None
# NumPy needs the second line.
CPU = "qemu64,+svm,+npt,+smap,+smep,+rdrand"
CPU += ",+ssse3,+sse4.1,+sse4.2,+popcnt"
MODULES = ["virtio_pci", "9pnet_virtio", "9p", "overlay", "kvm_amd"]
SECONDS = 3 * 3600


def run(script, folder):
    """In the folder, which alone keeps what it writes. Returns its status and standard error."""
    env = {name: os.environ[name] for name in ("HARNESS_CACHE", "HOME", "PATH")}
    env |= {"PYTHONPATH": os.environ.get("PYTHONPATH", ""), "LC_ALL": "C.UTF-8"}
    exports = shlex.join(["export", *(f"{name}={value}" for name, value in env.items())])
    job = f"{exports}; cd {shlex.quote(str(folder))}; ({script}) >out 2>err; echo $? >status"
    if IS_NESTED:
        _in_a_guest(job, folder)
    else:
        subprocess.run(["sh", "-c", job], check=True, timeout=SECONDS)
    return int((folder / "status").read_text()), (folder / "err").read_text()


def _in_a_guest(job, folder):
    cache = Cache()
    recipes.build_recipe(cache, AGENT, X86_64)  # Compiling is slow in there.
    kernel = prebuilt_kernel(cache, Kernel(debian_image="linux-image-amd64"))  # It has 9p.
    busybox = debian_inputs.sysroot(cache, ["busybox-static"], "bookworm", X86_64)
    with (folder / "initrd").open("wb") as file:
        writer = CpioWriter(file)
        writer.add_file("init", FIXTURES / "nested/init")
        writer.add_file("busybox", busybox.path / "tree/bin/busybox")
        writer.add_folder("dev")
        writer.add_bytes("job", os.fsencode(job))
        writer.add_bytes("folder", os.fsencode(folder))
        for number, data in enumerate(kernel.modules_in_load_order(MODULES).values()):
            writer.add_bytes(f"{number:02}.ko", data)
        writer.finish()
    share = "local,security_model=none,multidevs=remap"
    argv = [
        *("qemu-system-x86_64", "-nodefaults", "-display", "none", "-no-reboot"),
        *("-accel", "tcg,thread=multi", "-cpu", CPU, "-smp", "2", "-m", "3072"),
        *("-virtfs", f"{share},mount_tag=host,path=/,readonly=on"),
        *("-virtfs", f"{share},mount_tag=shared,path={folder}"),
        *("-kernel", kernel.folder / "image", "-initrd", folder / "initrd"),
        *("-append", "console=ttyS0 quiet panic=-1 mitigations=off"),
        *("-serial", f"file:{folder}/console"),
    ]
    subprocess.run(argv, check=True, timeout=SECONDS)
    assert (folder / "status").exists(), (folder / "console").read_text(errors="replace")
