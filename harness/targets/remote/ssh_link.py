"""A link over ssh, through fabric. A host's key must already be known, and is never learnt."""

import base64
import contextlib
import logging
import os
import select
import shlex
import socket
import subprocess
from collections.abc import Iterator
from pathlib import Path

import fabric
import paramiko
from paramiko.pkey import UnknownKeyType

from harness.support import process
from harness.support.errors import HarnessError
from harness.targets.remote.link import Channel, Dropped
from harness.targets.remote.ssh_config import Host

ANSWER_SECONDS = 30
_FAULTS = (OSError, EOFError, paramiko.SSHException)

# Paramiko would otherwise print a traceback for each attempt to reach a machine that is booting.
logging.getLogger("paramiko").addHandler(logging.NullHandler())


class SshLink:
    def __init__(self, name: str, config: Path | None) -> None:
        self.name = name
        self.config = config
        self.connections: list[fabric.Connection] = []  # The jump hosts, and then the machine.
        self.proxies = contextlib.ExitStack()

    def start(self, command: str, outlives_us: bool = False) -> Channel:
        channel = self._session()
        with _as_dropped():
            # The login shell may be fish or csh.
            channel.exec_command(os.fsencode(f"exec sh -c {shlex.quote(command)}"))
        return _SshChannel(channel)

    def ping(self) -> None:
        if not self.connections:
            raise Dropped("the connection was closed")
        self._session().close()

    def close(self) -> None:
        while self.connections:
            with contextlib.suppress(*_FAULTS):
                self.connections.pop().client.close()
        self.proxies.close()

    def _session(self) -> paramiko.Channel:
        if not self.connections:
            self._connect()
        with _as_dropped():
            transport: paramiko.Transport = self.connections[-1].transport
            return transport.open_session(timeout=ANSWER_SECONDS)

    def _connect(self) -> None:
        machine = Host(self.name, self.config)
        try:
            for host in (*machine.jumps(), machine):
                self.connections.append(self._connection(host))
                self._open(self.connections[-1], host)
        except BaseException:
            self.close()
            raise

    def _connection(self, host: Host) -> fabric.Connection:
        seconds = int(host["connecttimeout"] or ANSWER_SECONDS)
        options = dict.fromkeys(("banner_timeout", "auth_timeout", "channel_timeout"), seconds)
        connection = fabric.Connection(
            host.address,
            host.user,
            host.port,
            config=fabric.Config(ssh_config=paramiko.SSHConfig(), lazy=True),
            gateway=self.connections[-1] if self.connections else None,
            connect_timeout=seconds,
            connect_kwargs={
                **options,
                "key_filename": host.identity_files(),
                "look_for_keys": False,
            },
        )
        connection.client.set_missing_host_key_policy(_Refuse(host))
        for kind, text in host.known_keys():
            with contextlib.suppress(ValueError, UnknownKeyType, paramiko.SSHException):
                key = paramiko.PKey.from_type_string(kind, base64.b64decode(text))
                connection.client.get_host_keys().add(host.key_name, kind, key)
        return connection

    def _open(self, connection: fabric.Connection, host: Host) -> None:
        if host["proxycommand"] and not connection.gateway:
            connection.connect_kwargs["sock"] = self._proxy(host.expanded(host["proxycommand"]))
        with _as_dropped(), _agent_of(host):
            try:
                connection.open()
            except paramiko.BadHostKeyException as error:
                key, keys = error.key, connection.client.get_host_keys()
                # Paramiko holds one key of each type, and the user may know several.
                if (key.get_name(), key.get_base64()) in host.known_keys():
                    connection.client.close()
                    del keys[host.key_name]
                    keys.add(host.key_name, key.get_name(), key)
                    return self._open(connection, host)
                raise HarnessError(
                    f"the host key of {host.name} has changed, to {key.fingerprint}, so nothing "
                    "was sent. If you know why, remove the old one with `ssh-keygen -R`, and log "
                    f"in once with `{_login(host)}`."
                ) from None
            except (paramiko.SSHException, ValueError) as error:
                # Paramiko tries each key as each type, and raises whatever came last.
                transport = connection.client.get_transport()
                if not (transport and transport.is_active() and transport.initial_kex_done):
                    raise Dropped(str(error)) from None
                if "timeout" in str(error):
                    raise
                raise HarnessError(
                    f"{host.name} accepts none of your keys for {host.user}. Add yours with "
                    "`ssh-add`, or name it as the host's IdentityFile. No password is ever used."
                ) from None

    def _proxy(self, command: str) -> socket.socket:
        """Paramiko's own would die of our Ctrl-C, and it spins when a proxy has ended."""
        ours, its = socket.socketpair()
        with its:
            self.proxies.enter_context(ours)
            argv = ["sh", "-c", command]
            proxy = process.spawn(argv, stdin=its, stdout=its, stderr=subprocess.DEVNULL)
            self.proxies.enter_context(proxy)
        return ours


class _Refuse(paramiko.MissingHostKeyPolicy):
    def __init__(self, host: Host) -> None:
        self.host = host

    def missing_host_key(self, client: object, hostname: str, key: paramiko.PKey) -> None:
        if key.get_base64() in self.host.revoked_keys():
            raise HarnessError(
                f"the host key of {self.host.name} is revoked in your known hosts: "
                f"{key.fingerprint}. Have its administrator replace it."
            )
        raise HarnessError(
            f"the host key of {self.host.name} is not known: {key.fingerprint}. Log in once with "
            f"`{_login(self.host)}`, and accept it if it is right."
        )


def _login(host: Host) -> str:
    return shlex.join([*host.ssh, host.destination])


@contextlib.contextmanager
def _agent_of(host: Host) -> Iterator[None]:
    """Paramiko finds an agent by the environment alone."""
    usual = os.environ.get("SSH_AUTH_SOCK", "")
    chosen = next(iter(host.options["identityagent"]), "SSH_AUTH_SOCK")
    os.environ["SSH_AUTH_SOCK"] = os.environ.get(chosen.removeprefix("$"), host.path(chosen))
    try:
        yield
    finally:
        os.environ["SSH_AUTH_SOCK"] = usual


@contextlib.contextmanager
def _as_dropped() -> Iterator[None]:
    try:
        yield
    except _FAULTS as error:
        raise Dropped(getattr(error, "strerror", None) or str(error) or "it closed") from None


class _SshChannel:
    def __init__(self, channel: paramiko.Channel) -> None:
        self.channel = channel

    def send(self, data: bytes) -> int:
        if self.channel.closed:  # The command has ended, and its status will say why.
            return len(data)
        with _as_dropped():
            return self.channel.send(data) if self.channel.send_ready() else 0

    def end_input(self) -> None:
        with _as_dropped():
            self.channel.shutdown_write()

    def receive(self, seconds: float) -> tuple[bytes, bytes]:
        channel = self.channel
        if channel.eof_received:
            channel.status_event.wait(seconds)
        else:
            select.select([channel], [], [], seconds)
        with _as_dropped():
            out = channel.recv(1 << 20) if channel.recv_ready() else b""
            return out, channel.recv_stderr(1 << 20) if channel.recv_stderr_ready() else b""

    def status(self) -> int | None:
        channel = self.channel
        has_ended = channel.exit_status_ready() and (channel.eof_received or channel.closed)
        if not has_ended or channel.recv_ready() or channel.recv_stderr_ready():
            return None
        if channel.exit_status < 0:
            raise Dropped("the connection was closed")
        return channel.exit_status

    def close(self) -> None:
        with contextlib.suppress(*_FAULTS):
            self.channel.close()
