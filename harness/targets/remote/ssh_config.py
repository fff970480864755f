"""What the user's OpenSSH makes of a host's name, and the keys that it knows for it.

Asking `ssh -G` honours `Include`, `Match` and the system's own file, which paramiko does not.
"""

import contextlib
import functools
import os
import pwd
import re
import socket
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from harness.support.errors import HarnessError
from harness.support.process import ToolError, capture

MOST_JUMPS = 10


class Host:
    def __init__(self, name: str, config: Path | None) -> None:
        self.config = config
        self.ssh = ["ssh", *(["-F", str(config)] if config else [])]
        # A port can be given only in a URL.
        self.destination = f"ssh://{name}" if re.search(r"^[^:]*:\d+$|\]", name) else name
        printed = capture([*self.ssh, "-G", "--", self.destination], f"reading {name}'s ssh config")
        self.options: defaultdict[str, list[str]] = defaultdict(list)
        for key, _, value in (line.partition(" ") for line in printed.splitlines()):
            self.options[key].append(value)
        self.name = name
        self.address, self.user, self.port = self["hostname"], self["user"], int(self["port"])

    def __getitem__(self, key: str) -> str:
        value = next(iter(self.options[key]), "none")
        return "" if value == "none" else value

    def expanded(self, text: str) -> str:
        home = str(Path("~").expanduser())
        tokens = {"h": self.address, "p": str(self.port), "r": self.user, "d": home, "%": "%"}
        tokens["n"] = self["host"] or self.name
        tokens |= {"k": self["hostkeyalias"] or tokens["n"], "l": socket.gethostname()}
        tokens |= {"L": tokens["l"].partition(".")[0], "i": str(os.getuid())}
        with contextlib.suppress(KeyError):
            tokens["u"] = pwd.getpwuid(os.getuid()).pw_name
        text = re.sub(r"%(.)", lambda token: tokens.get(token[1], token[0]), text)
        return re.sub(r"^~(?=/)", lambda _: home, text)

    def path(self, text: str) -> str:
        """A file's name may also hold `${VARIABLE}`."""
        return re.sub(r"\$\{(\w+)\}", lambda name: os.environ.get(name[1], ""), self.expanded(text))

    def jumps(self, depth: int = 0) -> list["Host"]:
        """From the nearest. As for ssh, the first may have jumps of its own."""
        if depth > MOST_JUMPS:
            raise HarnessError(f"the ProxyJump of {self.name} leads back to itself")
        names = filter(None, self["proxyjump"].split(","))
        hosts = [Host(name.removeprefix("ssh://"), self.config) for name in names]
        return hosts and [*hosts[0].jumps(depth + 1), *hosts]

    def identity_files(self) -> list[str]:
        return [f for f in map(self.path, self.options["identityfile"]) if Path(f).is_file()]

    @property
    def key_name(self) -> str:
        return self.address if self.port == 22 else f"[{self.address}]:{self.port}"

    def known_keys(self) -> list[tuple[str, str]]:
        """Each with its type, in base64. Revoked keys and certificate authorities are left out."""
        revoked = self.revoked_keys()
        return [(w[1], w[2]) for w in self._known if w[0][0] != "@" and w[2] not in revoked]

    def revoked_keys(self) -> set[str]:
        return {words[3] for words in self._known if words[0] == "@revoked"}

    @functools.cached_property
    def _known(self) -> list[list[str]]:
        return [line.split() for line in self._known_lines() if line and line[0] != "#"]

    def _known_lines(self) -> Iterator[str]:
        for key in ("userknownhostsfile", "globalknownhostsfile"):
            # The list has no quotes, so a name with a space looks like two.
            for file in re.split(r" (?=[/~%])", self[key]):
                argv = ["ssh-keygen", "-F", self["hostkeyalias"] or self.key_name]
                with contextlib.suppress(ToolError):  # It is not there.
                    yield from capture([*argv, "-f", self.path(file)], "").splitlines()
