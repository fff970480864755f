"""Boots a real machine into a kernel once, and always finds the way back to its own."""

import contextlib
import os
import re
import shlex
import subprocess
from collections.abc import Iterator
from pathlib import Path

from harness.build.cache import Cache, Facts, key_of
from harness.build.kernel.compiled import OwnConfig
from harness.build.kernel.product import BootableKernel
from harness.model.fields import Command, Record, Seconds
from harness.model.system import System
from harness.support import process, progress
from harness.support.errors import HarnessError, last_lines
from harness.targets import boot_arguments, kernel_log
from harness.targets.remote.machine import TRANSFER_SECONDS, Machine, Rebooted, Unreachable, packed

_MARK = "harness.boot="
# Unless it is told to, a kernel that panics stays down.
_FALL_BACK = "panic=5"
_SERVICES_SECONDS = 300
_ADDED_BY_GRUB = re.compile(r"(BOOT_IMAGE|initrd)=")


class BootSettings(Record):
    reboot: bool = False
    """If this is true, the harness may install each system's kernel on the machine and reboot into
    it. Otherwise it refuses a system that needs a boot."""

    boot_timeout: Seconds = 600
    """A boot fails if it takes longer than this, from asking for the reboot to logging in again."""

    power_cycle: Command | None = None
    """The harness runs this command on its own machine to reset the other one after a hang, as in
    `ipmitool -H bmc1 -E power reset`. The run records the command, without
    [the secrets that it can recognise](experiments.md#secrets)."""

    console: Command | None = None
    """This command prints the machine's serial console. Its output goes in the run's `logs/`, where
    it can explain a panic."""

    all_modules: bool = False
    """If this is true, every module in the machine's config is built, which takes hours. Otherwise
    only the modules that the machine has loaded are built."""


class BootFailed(Exception):
    """The kernel did not come up, and the machine answers again."""


class Booter:
    def __init__(self, machine: Machine, settings: BootSettings) -> None:
        self.machine = machine
        self.settings = settings
        self.own: dict[str, str] = {}  # What the machine says of itself in its own kernel.
        self.has_installed = self.is_rebooting = self.has_cycled = False

    def open(self) -> None:
        machine = self.machine
        if machine.about["boot"] == Path("/proc/sys/kernel/random/boot_id").read_text().strip():
            raise HarnessError(
                f"{machine.name} is the machine that the harness runs on, which it never reboots. "
                "Name another, or use target=qemu."
            )
        self._grub("checking that it can be booted safely", "check")
        if self._runs_ours():
            progress.note(f"{machine.name} still runs a kernel of an interrupted run.")
            self.has_installed = True
            self._go_home()
        self.own = machine.about

    def own_config(self, cache: Cache) -> OwnConfig:
        config = self._grub("reading the kernel's config", "config")

        def keep(out: Path) -> Facts:
            (out / "machine.config").write_text(config)
            (out / "lsmod").write_text(self._grub("listing modules", "modules"))
            return {}

        # Modules come and go. The first list is kept, so that a run can be resumed.
        entry = cache.entry("machines", {"host": self.machine.name, "config": config}, keep)
        modules = None if self.settings.all_modules else entry.path / "lsmod"
        return OwnConfig(entry.path / "machine.config", modules)

    def boot(self, kernel: BootableKernel, system: System) -> None:
        """Raises `BootFailed`, unless the machine then surely runs this kernel."""
        name = key_of(kernel.facts)[:12]
        mark = f"{_MARK}{os.urandom(6).hex()}"
        self._install(kernel, name)
        usual, for_init = boot_arguments.split([self.own["arguments"]])
        added, for_programs = boot_arguments.split(system.boot_args)
        words = [word for word in usual if not _ADDED_BY_GRUB.match(word)]
        words += [_FALL_BACK, *added, mark]
        words += [*for_init, *for_programs[1:]] if for_init else for_programs
        self._grub("setting the next boot", "arm", name, " ".join(map(_for_grub, words)))
        was_reset = self._reboot()
        about = self.machine.about
        if was_reset:
            raise BootFailed(
                f"the kernel did not come up within {self.settings.boot_timeout:g} s "
                "(target.boot_timeout), so the power was cycled"
            )
        if mark not in about["arguments"].split():
            raise BootFailed(
                f"the kernel did not come up, and {self.machine.name} fell back to its own. It may "
                "have panicked; target.console would record why"
            )
        if not kernel.is_running(about["version"]):
            raise BootFailed(f"the machine runs another kernel than was built: {about['version']}")
        # Until then, a late service could disturb a sample, or set the governor again.
        started = f"timeout {_SERVICES_SECONDS} systemctl is-system-running --wait"
        self.machine.attempt(f"! command -v systemctl || {started}", timeout=_SERVICES_SECONDS + 60)
        fault = kernel_log.unmatched(system.boot_log_has, self._log())
        if fault:
            raise BootFailed(fault)

    def require_arguments_taken(self, name: str, system: System) -> None:
        """In the boot that the machine is in."""
        command = shlex.join([*self.machine.sudo, "sh", "-c", boot_arguments.HANDED_ON])
        handed_on = self.machine.ask(command, "reading init's arguments")
        boot_arguments.require_taken(name, system, handed_on, self._log())

    def _log(self) -> list[str]:
        return self.machine.ask(shlex.join([*self.machine.sudo, "dmesg"]), "dmesg").splitlines()

    def recover(self, lost: Unreachable) -> None:
        if self.has_cycled:  # In vain, or the machine would have answered.
            raise lost
        if not self.settings.power_cycle:
            hint = "With target.power_cycle, the harness would reset it and go on."
            raise HarnessError(f"{lost} {hint}") from None
        progress.note(f"{self.machine.name} does not answer. Cycling its power ...")
        process.capture(["sh", "-c", self.settings.power_cycle], "target.power_cycle", 600)
        self.has_cycled = True
        self._await_boot()
        self.has_cycled = False

    def close(self) -> None:
        self._go_home()
        self._grub("removing our kernels", "remove")
        self.has_installed = False
        release = self.machine.about["release"]
        if self.own and release != self.own["release"]:
            progress.note(
                f"Warning: {self.machine.name} ran Linux {self.own['release']}, and now runs "
                f"{release}, which is its GRUB's default."
            )

    @contextlib.contextmanager
    def watched(self, log: str) -> Iterator[None]:
        if not self.settings.console:
            yield
            return
        argv = ["sh", "-c", self.settings.console]
        with process.spawn_logged(argv, Path(log), stdin=subprocess.PIPE):
            yield

    def told_by_console(self, log: Path) -> str:
        """What to add to the message of a crash."""
        if not self.settings.console:
            return ""
        console = log.read_text(errors="replace")
        messages = [kernel_log.PREFIX.sub("", line) for line in console.splitlines()]
        telling = kernel_log.complaint_in(messages) or last_lines(console)
        return f". The console is in the run's logs/{log.name}:\n{telling}"

    def _runs_ours(self) -> bool:
        return _MARK in self.machine.about["arguments"]

    def settle(self) -> None:
        """The run may have been stopped in the middle of a boot."""
        if self.is_rebooting:
            self._await_boot()

    def _go_home(self) -> None:
        self._grub("taking our entry out of GRUB", "disarm")
        if self._runs_ours():
            with progress.task(f"Booting {self.machine.name} into its own kernel"):
                self._reboot()
        if self._runs_ours():
            raise HarnessError(f"{self.machine.name} booted our kernel again. Check its GRUB.")

    def _install(self, kernel: BootableKernel, name: str) -> None:
        self.has_installed = True
        if self.machine.attempt(f"test -e /boot/harness/{name}/whole").status:
            command = self.machine.script("grub.sh", "install", name, kernel.release, as_root=True)
            files = packed(kernel.to_install())
            self.machine.ask(command, "installing a kernel", files, TRANSFER_SECONDS)

    def _reboot(self) -> bool:
        """Returns whether the power had to be cycled."""
        machine = self.machine
        later = "trap '' HUP; PATH=$PATH:/usr/sbin:/sbin; (sleep 1; reboot) >/dev/null 2>&1 &"
        with contextlib.suppress(Rebooted):
            # Time for this boot, for one after a power cycle, and for its services to start.
            machine.keep_through_a_boot(2 * self.settings.boot_timeout + _SERVICES_SECONDS)
            machine.ask(shlex.join([*machine.sudo, "sh", "-c", later]), "rebooting")
            try:
                self._await_boot()
            except Unreachable as lost:
                self.recover(lost)
                return True
        return False

    def _await_boot(self) -> None:
        self.is_rebooting = True
        about = self.machine.await_answer(self.settings.boot_timeout, self.machine.about["boot"])
        self.machine.adopt_boot(about)
        self.is_rebooting = False

    def _grub(self, what: str, *arguments: str) -> str:
        return self.machine.ask(self.machine.script("grub.sh", *arguments, as_root=True), what)


def _for_grub(word: str) -> str:
    """GRUB itself puts double quotes around a word that has a space."""
    return "'" + word.replace('"', "").replace("'", "'\\''") + "'"
