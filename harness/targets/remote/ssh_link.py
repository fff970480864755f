"""A link through the user's own OpenSSH. One connection carries every command."""

import contextlib
import re
import shlex
import tempfile
import time
from pathlib import Path

from harness.support import process
from harness.support.errors import HarnessError, last_lines
from harness.targets.remote.link import SSH_FAILED, Channel, Dropped, Link

LOGIN_SECONDS = 300

# What ssh says of a host key that it refuses. The first that matches tells the most.
_BAD_KEYS = {
    "REVOKED HOST KEY": "is revoked",
    "IDENTIFICATION HAS CHANGED": "has changed",
    "Host key verification failed": "is not known",
}


def login(name: str, config: Path | None, *options: str) -> list[str]:
    """The command by which the user logs in."""
    if config:
        options = ("-F", str(config), *options)
    return ["ssh", *options, destination(name)]


def destination(name: str) -> str:
    has_port = re.search(r"^[^:]*:\d+$|\]", name)  # ssh takes that only in a URL.
    return f"ssh://{name}" if has_port else name


class SshLink(Link):
    def __init__(self, name: str, config: Path | None) -> None:
        self.name = name
        self.config = config
        self.socket = ""
        self.connection = contextlib.ExitStack()

    def start(self, command: str, data: bytes | None, shown: str = "") -> Channel:
        """Connects first, unless it has. A connection that was lost stays so until `close`."""
        if not self.socket:
            self._connect()
        # The command's own failure must not pass for ssh's.
        script = f"trap '[ $? != {SSH_FAILED} ] || exit {SSH_FAILED - 1}' EXIT; {command}"
        # Without the proxy that fails, ssh would connect by itself once the socket is dead.
        options = ["-S", self.socket, "-o", "ProxyCommand=false"]
        argv = login(self.name, Path("/dev/null"), *options)
        argv.append(f"exec sh -c {shlex.quote(script)}")  # The login shell may be fish or csh.
        return Channel(argv, data, shown or command, self.name)

    def close(self) -> None:
        self.socket = ""
        self.connection.close()

    def _connect(self) -> None:
        with contextlib.ExitStack() as stack:
            # Not in TMPDIR, since a socket's path must be short.
            temporary = tempfile.TemporaryDirectory(prefix="harness-ssh-", dir="/tmp")
            folder = Path(stack.enter_context(temporary))
            socket = folder / "socket"
            argv = login(self.name, self._write_config(folder), "-M", "-N", "-S", str(socket))
            master = stack.enter_context(process.spawn_logged(argv, folder / "log"))
            deadline = time.monotonic() + LOGIN_SECONDS
            while not socket.exists():  # ssh makes it once it has logged in.
                if process.has_ended(master, 0.02):
                    raise self._failure((folder / "log").read_text(errors="replace"))
                if time.monotonic() > deadline:
                    raise Dropped(f"the login took more than {LOGIN_SECONDS} s")
            self.socket = str(socket)
            self.connection = stack.pop_all()

    def _write_config(self, folder: Path) -> Path:
        """A file, since ssh hands that on to its jump hosts, and options it does not."""
        theirs = "~/.ssh/config /etc/ssh/ssh_config"
        if self.config:
            theirs = str(folder / "theirs")  # A name that needs no quoting, and is no pattern.
            Path(theirs).symlink_to(self.config.absolute())
        template = Path(__file__).with_name("ssh_config").read_text()
        (folder / "config").write_text(template.format(theirs=theirs))
        return folder / "config"

    def _failure(self, said: str) -> Exception:
        """`Dropped`, unless trying again cannot help."""
        for sign, state in _BAD_KEYS.items():
            if sign in said:
                command = shlex.join(login(self.name, self.config))
                return HarnessError(
                    f"the host key of {self.name} {state}, so nothing was sent. Find out if it is "
                    f"right, and log in once with `{command}`. ssh said:\n{last_lines(said)}"
                )
        if re.search(r"Permission denied \(|Too many authentication failures", said):
            return HarnessError(
                f"{self.name} accepts none of your keys. Add yours with `ssh-add`, or name it as "
                f"the host's IdentityFile. No password is ever used. ssh said:\n{last_lines(said)}"
            )
        return Dropped(" ".join(last_lines(said, 3).split()).rstrip(".") or "it closed")
