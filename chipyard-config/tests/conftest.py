import subprocess
import tempfile
from pathlib import Path

import pytest
from helpers import REPOSITORY, with_toolchain

from harness.build.cache import Cache
from harness.config.load import load_one
from harness.runner.plan import Plan

INCLUDE = REPOSITORY / "chipyard-config/runtime/include"
RESET_ADDRESS = 0x80000000
# Unlike the other tests, these use the user's own cache: the cores take minutes to build.
CACHE = Cache()


class Core:
    def __init__(self, products, folder):
        self.simulator, self.firmware, self.folder = (
            products["simulator"],
            products["firmware"],
            folder,
        )

    def run(self, program, *options, arguments=(), status=0):
        argv = [self.simulator, f"--firmware={self.firmware}", "--max-cycles=5000000", *options]
        done = subprocess.run([*argv, program, *arguments], capture_output=True, timeout=900)
        assert done.returncode == status, (done.stdout[-300:], done.stderr)
        return done

    def assemble(self, source, start=RESET_ADDRESS):
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        (folder / "program.S").write_text(source)
        flags = ["-march=rv64gc", "-nostdlib", "-static", f"-I{INCLUDE}", "-Wl,-n"]
        argv = ["riscv64-unknown-elf-gcc", *flags, f"-Wl,-Ttext={start:#x}", "program.S"]
        done = subprocess.run(argv, cwd=folder, capture_output=True, text=True, timeout=120)
        assert done.returncode == 0, done.stderr
        return folder / "a.out"

    def run_source(self, source, *options, start=RESET_ADDRESS, status=0):
        program = self.assemble(source, start)
        done = self.run(program, *options, status=status)
        program.unlink()
        return done


@pytest.fixture(scope="session")
def cores(tmp_path_factory):
    """Every simulator, built as the shipped experiments build them."""
    request = load_one([f"experiment={Path(__file__).with_name('cores.yaml')}"])
    (target,) = Plan(request.experiment).targets
    folder = tmp_path_factory.mktemp("programs")
    firmware = request.experiment.systems["securecells"].core.firmware
    with CACHE.in_use(), with_toolchain(CACHE, firmware, None):
        yield {name: Core(built.products, folder) for name, built in target.build(CACHE).items()}


@pytest.fixture(params=["securecells", "securecells-hardware", "securecells-no-sv39"])
def core(cores, request):
    return cores[request.param]


@pytest.fixture
def users_cache(cores, monkeypatch):
    """For a test that runs the harness itself."""
    monkeypatch.setenv("HARNESS_CACHE", str(CACHE.root))
