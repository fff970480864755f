"""A QEMU guest that stands in for a real machine: Debian on a disk, booted by GRUB."""

import shlex
import shutil
import struct
import subprocess
import sys

from helpers import FIXTURES, wait_until
from sshd import Client, Relay, free_port, new_key

from harness.build import guest_root
from harness.build.cache import Cache
from harness.build.cpio import CpioWriter
from harness.build.kernel.prebuilt import prebuilt_kernel
from harness.model.architecture import X86_64
from harness.model.kernel import Kernel

PACKAGES = """
    bash busybox-static coreutils dash diffutils findutils grep grub-pc-bin grub2-common gzip
    initramfs-tools-core kmod libc-bin mawk openssh-server sed tar util-linux
""".split()  # noqa: SIM905
GRUB_MODULES = "biosdisk part_msdos ext2 normal linux loadenv search test configfile password"
START, SIZE = 1 << 20, 2 << 30
# QEMU drops what it has not read when the socket closes, so this waits for the second prompt.
RESET = """
import socket, sys
monitor = socket.socket(socket.AF_UNIX)
monitor.settimeout(120)
monitor.connect(sys.argv[1])
monitor.sendall(b"system_reset\\n")
said = b""
while said.count(b"(qemu) ") < 2:
    said += monitor.recv(4096) or sys.exit("the monitor closed")
"""


def call(*argv):
    subprocess.run(argv, check=True, timeout=900, stdout=subprocess.DEVNULL)


class GuestMachine(Client):
    def __init__(self, folder):
        super().__init__(folder)
        self.root, port = folder / "root", free_port()
        guest_root.extract(Cache(), folder, folder / "log", X86_64, "bookworm", PACKAGES)
        host_key = self._configure()
        self._install_kernel()
        self._make_disk()
        self.relay = Relay(port)
        self.configure(self.relay.port, host_key, "root", "ConnectTimeout 10")
        self.qemu = subprocess.Popen(
            [
                *("qemu-system-x86_64", "-nodefaults", "-display", "none", "-m", "1024"),
                # With a thread for each processor, a busy host makes the guest lock up at boot.
                *("-accel", "tcg,thread=single", "-cpu", "Nehalem,+rdrand", "-smp", "2,threads=2"),
                *("-drive", f"file={folder}/disk,format=raw,if=virtio,cache=unsafe"),
                *("-nic", f"user,model=virtio,restrict=on,hostfwd=tcp:127.0.0.1:{port}-:22"),
                *("-serial", f"file:{folder}/console"),
                *("-monitor", f"unix:{folder}/monitor,server,nowait"),
            ]
        )
        try:
            wait_until(lambda: self.run("echo up", check=False), 400)
        except BaseException:
            self.close()
            raise

    def _configure(self):
        """What the packages' own scripts would do. Returns the host's key."""
        root, ours = self.root, FIXTURES / "machine"
        for folder in ("root/.ssh", "boot/grub", "proc", "sys", "dev", "run", "tmp", "var/tmp"):
            (root / folder).mkdir(parents=True, exist_ok=True)
        for name in ("etc/inittab", "etc/start", "boot/grub/grub.cfg"):
            shutil.copy(ours / name.rpartition("/")[2], root / name)
        texts = {
            "etc/passwd": "root::0:0::/root:/bin/sh\nsshd:*:100:100::/run/sshd:/bin/false\n",
            "etc/group": "root:x:0:\n",
            "etc/ssh/sshd_config": "StrictModes no\nPasswordAuthentication no\n",
            "etc/initramfs-tools/conf.d/small": "MODULES=dep\nCOMPRESS=gzip\nCOMPRESSLEVEL=1\n",
            "root/.ssh/authorized_keys": self.key,
            "boot/grub/grubenv": "# GRUB Environment Block\n".ljust(1024, "#"),
        }
        for name, text in texts.items():
            (root / name).write_text(text)
        for link, name in (("sbin/init", "busybox"), ("sbin/reboot", "busybox")):
            (root / link).symlink_to(f"/bin/{name}")
        (root / "usr/bin/awk").symlink_to("mawk")
        return new_key(root / "etc/ssh/ssh_host_ed25519_key")

    def _install_kernel(self):
        kernel = prebuilt_kernel(Cache(), Kernel(debian_image="linux-image-cloud-amd64"))
        shutil.copy(kernel.folder / "image", self.root / "boot/vmlinuz")
        shutil.copy(kernel.folder / "config", self.root / f"boot/config-{kernel.release}")
        shutil.copytree(kernel.folder / "modules", self.root / "lib/modules" / kernel.release)
        call("/sbin/depmod", "-b", self.root, kernel.release)
        with (self.root / "boot/initrd").open("wb") as file:
            writer = CpioWriter(file)
            writer.add_file("init", FIXTURES / "machine/init")
            writer.add_file("busybox", self.root / "bin/busybox")
            writer.add_folder("dev"), writer.add_folder("root")
            modules = kernel.modules_in_load_order(["virtio_pci", "virtio_blk"])
            for number, data in enumerate(modules.values()):
                writer.add_bytes(f"{number}.ko", data)
            writer.finish()

    def _make_disk(self):
        disk, grub = self.folder / "disk", self.root / "usr/lib/grub/i386-pc"
        core = self.folder / "core.img"
        prefix = ("--prefix", "(hd0,msdos1)/boot/grub")
        call(
            "grub-mkimage", "-d", grub, "-O", "i386-pc", "-o", core, *prefix, *GRUB_MODULES.split()
        )
        options = ("-E", f"offset={START}", "-d", self.root)
        call("/sbin/mke2fs", "-qt", "ext4", *options, disk, f"{SIZE >> 10}k")
        partition = struct.pack("<B3xB3xII", 0x80, 0x83, START // 512, SIZE // 512)
        with disk.open("r+b") as file:
            file.write((grub / "boot.img").read_bytes()[:446] + partition.ljust(64, b"\0"))
            file.write(b"\x55\xaa" + core.read_bytes())
            file.truncate(START + SIZE)

    def overrides(self, host="lab"):
        reset = self.folder / "reset.py"
        reset.write_text(RESET)
        commands = {
            "power_cycle": [sys.executable, reset, self.folder / "monitor"],
            "console": ["tail", "-n0", "-f", self.folder / "console"],
        }
        own = [f"target.{key}={shlex.join(map(str, argv))}" for key, argv in commands.items()]
        return [*super().overrides(host), *own]

    def state(self):
        return self.run("cat /proc/cmdline; nproc; ls /boot /boot/grub /lib/modules")

    def close(self):
        self.relay.close()
        self.qemu.kill()
        self.qemu.wait(60)
