"""A machine with our files on it. Every command is safe to repeat, and is after a drop."""

import contextlib
import io
import itertools
import os
import shlex
import tarfile
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import Field

from harness.build import recipes
from harness.build.cache import Cache
from harness.build.tools import Need, tools
from harness.model.architecture import ARCHITECTURES
from harness.model.fields import ExistingPath, Record, Seconds, TargetPath
from harness.model.job import Execution
from harness.support import command_log, progress
from harness.support.errors import HarnessError, ToolError
from harness.support.paths import DATA
from harness.targets.remote.hold import LEASES, Change, Hold
from harness.targets.remote.link import Done, Dropped, Link, Overran
from harness.targets.remote.ssh_link import SshLink
from harness.targets.remote.steps import Result, Step, read_result

T = TypeVar("T")
HostName = Annotated[str, Field(pattern=r"^[\w\[][\w.@:%\[\]-]*$")]
Files = Mapping[str, Path | bytes]

SCRIPTS = DATA / "guest/machine"
AGENT = recipes.for_guest("agent")
GRACE_SECONDS = 60
TRANSFER_SECONDS = 3600
MOST_DROPS = 100
# A login script may print something first.
_MARK = "@harness"


class MachineSettings(Record):
    host: HostName | None = None
    """This is the machine to reach over ssh, as `NAME`, `USER@NAME` or `NAME:PORT`. The `ssh`
    target requires it. Without it, `chipyard` and `firesim` work on this machine."""

    ssh_config: ExistingPath | None = None
    """`ssh` reads this config file in place of your own, as with `ssh -F`. It refuses a file that
    other users can write to."""

    directory: TargetPath = "/var/tmp"
    """The harness makes its folder in this directory on the machine. The directory must allow
    programs to run, and must outlast a boot."""

    reconnect_timeout: Seconds = 300
    """The harness waits this long for a machine that has stopped answering."""

    def needs(self) -> set[Need]:
        return recipes.needs(AGENT, None) | (tools("ssh") if self.host else set())


class Unreachable(HarnessError):
    """It did not come back."""

    def __init__(self, machine: "Machine", why: str) -> None:
        super().__init__(
            f"{machine.name} {why}. When it is back, `harness resume` finishes the run."
        )
        self.machine = machine
        machine.is_lost = True


class Rebooted(HarnessError):
    """It came back, and whatever ran there is gone."""


class Machine:
    def __init__(self, settings: MachineSettings) -> None:
        self.settings = settings
        self.link = SshLink(settings.host, settings.ssh_config) if settings.host else Link()
        self.name = self.link.name
        self.about: dict[str, str] = {}  # From describe.sh.
        self.folder = ""
        self.is_lost = False
        self._hold: Hold | None = None
        self._numbers = itertools.count(1)
        self._running: set[str] = set()

    def open(self, cache: Cache) -> None:
        try:
            self.about = self.describe()
        except Dropped as error:
            raise HarnessError(
                f"cannot reach {self.name}: {error}. Check that `ssh {self.name}` works."
            ) from None
        if self.about["lacks"]:
            raise HarnessError(f"{self.name} lacks {self.about['lacks']}. Install them there.")
        arch = ARCHITECTURES.get(self.about["arch"])
        if not arch:
            raise HarnessError(f"{self.name} is {self.about['arch']}, which is not supported")
        agent = recipes.build_recipe(cache, AGENT, arch).path / "bin/agent"
        folder = f"{self.settings.directory}/harness-{os.urandom(6).hex()}"
        # A workload may give up root, and must then still reach its files.
        self.ask(f"mkdir -p -m 711 {shlex.quote(folder)}", "making target.directory")
        self.folder = folder
        self.put({"agent": agent} | {script.name: script for script in SCRIPTS.iterdir()})
        self.ask(f"mkdir -p {self.path('steps')} && {self.path('agent')} stop /", "our agent")
        self.attempt(self.script("sweep.sh", self.settings.directory))

    def close(self) -> None:
        """It tries once, since the run may be ending for want of the machine."""
        if self.folder and not self.is_lost:
            with contextlib.suppress(Dropped, HarnessError):
                self.stop_steps()
                self._once(f"rm -rf {shlex.quote(self.folder)} {self._lease}")
            self.folder = ""
        self.disconnect()

    def disconnect(self) -> None:
        if self._hold:
            self._hold.forget()
        self.link.close()

    def describe(self) -> dict[str, str]:
        done = self._once("sh", (SCRIPTS / "describe.sh").read_bytes(), GRACE_SECONDS)
        about = {}
        for line in done.out.decode(errors="replace").splitlines():
            name, _, value = line.partition(": ")
            about[name] = value.strip()
        if "lacks" not in about:  # As while it boots, when logins are refused.
            raise Dropped((done.err + done.out).decode(errors="replace").strip()[-300:])
        return about

    def path(self, name: str) -> str:
        """Quoted for a shell."""
        return shlex.quote(f"{self.folder}/{name}")

    def script(self, name: str, *arguments: str, as_root: bool = False) -> str:
        words = ["sh", f"{self.folder}/{name}", *arguments]
        return shlex.join([*self.sudo, *words] if as_root else words)

    @property
    def sudo(self) -> list[str]:
        return [] if self.about["user"] == "0" else ["sudo", "-n"]

    def put(self, files: Files, folder: str = "") -> None:
        place = shlex.quote(folder or self.folder)
        command = f"mkdir -p {place} && tar -xmof - -C {place}"
        self.ask(command, "copying files", packed(files), TRANSFER_SECONDS)

    def attempt(self, command: str, data: bytes = b"", timeout: float = 120) -> Done:
        return self._persist(lambda: self._once(command, data, timeout))

    def ask(self, command: str, what: str, data: bytes = b"", timeout: float = 120) -> str:
        done = self.attempt(command, data, timeout)
        if done.status:
            said = (done.out + done.err).decode(errors="replace")
            raise ToolError(f"{what} failed on {self.name}:", said)
        return done.out.decode(errors="replace")

    def run(self, step: Step) -> Result:
        """Exactly once, and under the change that is held."""
        return self.finish(step, self._new_place(step))

    def start(self, step: Step) -> str:
        """Returns the step's folder, quoted, for `finish`."""
        place = self._new_place(step)
        self._agent("start", step, place)
        return place

    def finish(self, step: Step, place: str) -> Result:
        done = self._agent("run", step, place)
        self._running.discard(place)
        if done.status:
            return Result(Execution(f"on {self.name}, {done.err.decode(errors='replace').strip()}"))
        return read_result(step, done.out)

    def _new_place(self, step: Step) -> str:
        command_log.log(step.shown or step.command, self.settings.host or "")
        place = self.path(f"steps/{next(self._numbers)}")
        self._running.add(place)
        return place

    def _agent(self, verb: str, step: Step, place: str) -> Done:
        command = f"exec {self.path('agent')} {verb} {place}"
        seconds = step.timeout + GRACE_SECONDS

        def wait() -> Done:
            if self._hold:
                self._hold.take(seconds)
            return self._once(command, step.encoded(), seconds)

        return self._persist(wait)

    def stop_steps(self) -> None:
        for place in list(self._running):
            self._once(f"{self.path('agent')} stop {place}")
            self._running.discard(place)

    @contextlib.contextmanager
    def holding(self, change: Change) -> Iterator[None]:
        hold = self._hold = Hold(self.link, self.folder, self.folder, change)
        try:
            self._persist(hold.take)
            yield
        finally:
            self._hold = None
            # After a drop, the machine undoes the change by itself.
            with contextlib.suppress(Dropped):
                if not self.is_lost:
                    self.stop_steps()
                    hold.release()
            hold.forget()

    @property
    def _lease(self) -> str:
        return f"{LEASES}.{self.folder.rpartition('/')[2]}"

    def keep_through_a_boot(self, seconds: float) -> None:
        """Until we next hold it, or for so long."""
        self.ask(f"umask 022; echo {seconds:.0f} >{self._lease} && sync", "keeping others off")

    def await_answer(self, timeout: float, old_boot: str | None = None) -> dict[str, str]:
        deadline = time.monotonic() + timeout
        why = "it did not go down"
        while time.monotonic() < deadline:
            self.disconnect()
            try:
                about = self.describe()
                if about["boot"] != old_boot:
                    return about
            except Dropped as error:
                why = str(error)
            time.sleep(1)
        raise Unreachable(self, f"did not answer within {timeout:g} s: {why}")

    def adopt_boot(self, about: dict[str, str]) -> None:
        self.about, self.is_lost = about, False
        self._running.clear()

    def _once(self, command: str, data: bytes = b"", timeout: float = GRACE_SECONDS) -> Done:
        channel = self.link.start(f"echo {_MARK}; {command}", data, shown=command)
        with contextlib.closing(channel):
            done = channel.wait(timeout)
        before, found, after = done.out.partition(f"{_MARK}\n".encode())
        return done._replace(out=after if found else before)

    def _persist(self, action: Callable[[], T]) -> T:
        drops = overruns = 0
        while True:
            try:
                return action()
            except Dropped as error:
                # A machine that answers, but never finishes a command, would be asked for ever.
                drops += 1
                overruns += isinstance(error, Overran)
                if drops > MOST_DROPS or overruns > 1:
                    raise Unreachable(self, f"keeps failing one command: {error}") from None
                progress.note(f"Lost {self.name} ({error}). Connecting again ...")
            about = self.await_answer(self.settings.reconnect_timeout)
            if about["boot"] != self.about["boot"]:
                self.adopt_boot(about)
                raise Rebooted(f"{self.name} rebooted by itself. Its kernel may have panicked.")


def packed(files: Files) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:", format=tarfile.GNU_FORMAT) as archive:
        for name, source in files.items():
            member = tarfile.TarInfo(name)
            if isinstance(source, Path):
                # What is private here stays so there.
                member.mode = (source.stat().st_mode & 0o755) | 0o600
                source = source.read_bytes()
            member.size = len(source)
            archive.addfile(member, io.BytesIO(source))
    return buffer.getvalue()
