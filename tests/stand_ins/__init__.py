"""A folder that stands in for a checkout of Chipyard, with FireSim in it."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

from helpers import processes_in, processes_with

HERE = Path(__file__).parent
EM_RISCV, RESET_ADDRESS = 243, 0x8000_0000


class Checkout:
    def __init__(self, root, simulator=""):
        self.root, self.deploy = root, root / "sims/firesim/deploy"
        self.simulator = simulator
        for folder in (root / "generators", root / "sims/verilator", self.deploy):
            folder.mkdir(parents=True)
        (root / "generators/Own.scala").write_text("class RocketConfig\n")
        variables = f"PYTHON='{sys.executable}' STAND_INS='{HERE}' SIMULATOR='{simulator}'"
        (root / "env.sh").write_text(f"export {variables}\n")
        shutil.copy(HERE / "Makefile", root / "sims/verilator")
        (self.deploy.parent / "sourceme-manager.sh").write_text(
            ". ../../env.sh\nexport DEPLOY=$PWD/deploy PATH=$PWD/deploy:$PATH FIRESIM_SOURCED=1"
        )
        (self.deploy / "firesim").write_text(
            '#!/bin/sh\nexec "$PYTHON" "$STAND_INS/firesim.py" "$@"'
        )
        (self.deploy / "firesim").chmod(0o755)
        shutil.copy(HERE / "ssh", self.deploy)  # First on the manager's PATH.

    @contextlib.contextmanager
    def run_hosts(self):
        """Starts each simulation whose folder is written to `screen`, apart from the harness."""
        os.mkfifo(self.deploy / "screen")
        serve = 'while read -r slot; do (cd "$slot" && exec bash sim-run.sh) & done <>screen'
        env = os.environ | {"SIMULATOR": self.simulator}
        with subprocess.Popen(
            ["sh", "-c", serve], cwd=self.deploy, env=env, start_new_session=True
        ) as hosts:
            try:
                yield
            finally:
                os.killpg(hosts.pid, signal.SIGKILL)

    def simulations(self, text):
        """The processes on the run hosts that have this in their arguments."""
        return set(processes_in(self.deploy / "hosts")) & set(processes_with(text))

    def calls(self):
        file = self.deploy / "calls"
        return file.read_text().split() if file.exists() else []

    def farms(self):
        return list(self.deploy.glob("farm-*"))

    def files(self):
        return {file: file.read_bytes() for file in self.root.rglob("*") if file.is_file()}


def make_program(file):
    """simulate.py finds the true machine and entry at the file's end."""
    subprocess.run(["gcc", "-o", file, HERE / "program.c"], check=True, timeout=120)
    image = bytearray(file.read_bytes())
    image += image[18:20] + image[24:32]
    image[18:20], image[24:32] = EM_RISCV.to_bytes(2, "little"), RESET_ADDRESS.to_bytes(8, "little")
    file.write_bytes(image)
