"""A real sshd on loopback, and a relay in front of it whose connections can be cut."""

import contextlib
import getpass
import os
import select
import socket
import subprocess
import threading
from pathlib import Path

from helpers import wait_until


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def new_key(file, kind="ed25519"):
    """Returns the public key."""
    subprocess.run(["ssh-keygen", "-q", "-t", kind, "-N", "", "-C", "", "-f", file], check=True)
    return Path(f"{file}.pub").read_text().strip()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Relay:
    def __init__(self, port):
        self.to = port
        self.server = socket.create_server(("127.0.0.1", 0))
        self.port = self.server.getsockname()[1]
        self.peers, self.abandoned = {}, []
        self.connections = 0
        self.is_open = self.is_running = True
        self.lock = threading.Lock()
        self.thread = threading.Thread(target=self._serve)
        self.thread.start()

    def _serve(self):
        while self.is_running:
            with self.lock:
                for ready in select.select([self.server, *self.peers], [], [], 0.02)[0]:
                    self._accept() if ready is self.server else self._pass_on(ready)
            os.sched_yield()

    def _accept(self):
        near = self.server.accept()[0]
        with contextlib.suppress(OSError):
            if self.is_open:
                far = socket.create_connection(("127.0.0.1", self.to))
                for side in (near, far):
                    side.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self.peers |= {near: far, far: near}
                self.connections += 1
                return
        near.close()

    def _pass_on(self, source):
        with contextlib.suppress(OSError, KeyError):
            if data := source.recv(1 << 16):
                self.peers[source].sendall(data)
                return
        if other := self.peers.pop(source, None):
            del self.peers[other]
            source.close(), other.close()

    def cut(self, tell_server=True):
        """Without `tell_server`, sshd goes on believing in its connections."""
        with self.lock:
            for side in self.peers:
                is_far = side.getsockname()[1] != self.port
                self.abandoned.append(side) if is_far and not tell_server else side.close()
            self.peers = {}

    def close(self):
        self.is_running = False
        self.thread.join()
        self.cut()
        for one in (self.server, *self.abandoned):
            one.close()


class Client:
    """An ssh config of its own, so that the user's keys and hosts are never touched."""

    def __init__(self, folder):
        self.folder = folder
        self.config, self.known_hosts = folder / "config", folder / "known hosts"
        self.key = new_key(folder / "id")

    def configure(self, port, host_key, user, more=""):
        self.known_hosts.write_text(f"the-machine {host_key}\n")
        self.config.write_text(
            f"{more}\nHost *\n  HostName 127.0.0.1\n  Port {port}\n  User {user}\n"
            f"  IdentityFile {self.folder}/id\n  IdentityAgent none\n  HostKeyAlias the-machine\n"
            f'  UserKnownHostsFile "{self.known_hosts}"\n  GlobalKnownHostsFile /dev/null\n'
        )

    def overrides(self, host="lab"):
        return [f"target.host={host}", f"target.ssh_config={self.config}"]

    def run(self, command, check=True):
        argv = ["ssh", "-F", self.config, "-o", "BatchMode=yes", "lab", command]
        done = subprocess.run(argv, capture_output=True, text=True, timeout=300, check=check)
        return done.stdout.strip()


class Server(Client):
    def __init__(self, folder):
        super().__init__(folder)
        self.port, self.scratch = free_port(), folder / "scratch space"
        self.host_key = new_key(folder / "host")
        self.relay = Relay(self.port)
        self.configure()
        if os.geteuid() == 0:
            Path("/run/sshd").mkdir(exist_ok=True)
        options = {
            "ListenAddress": f"127.0.0.1:{self.port}",
            "HostKey": folder / "host",
            "AuthorizedKeysFile": folder / "id.pub",
            "PidFile": "none",
            "StrictModes": "no",
            "PasswordAuthentication": "no",
            "KbdInteractiveAuthentication": "no",
            "PermitUserRC": "no",
            # An empty home, so that no login script of the user's runs.
            "SetEnv": f"HOME={folder}",
        }
        flags = [f"-o{name}={value}" for name, value in options.items()]
        argv = ["/usr/sbin/sshd", "-D", "-f", "/dev/null", "-E", folder / "log", *flags]
        self.daemon = subprocess.Popen(argv)
        wait_until(lambda: is_listening(self.port), 60)

    def configure(self, more=""):
        super().configure(self.relay.port, self.host_key, getpass.getuser(), more)

    def overrides(self, host="lab"):
        return [*super().overrides(host), f"target.directory={self.scratch}"]

    def close(self):
        self.relay.close()
        self.daemon.terminate()
        self.daemon.wait(60)
