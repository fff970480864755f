"""The scheduled Verilog does all that the plain Verilog does, and in the same cycles."""

from pathlib import Path
from typing import Any

import pytest
from helpers import REPOSITORY
from script import CODE
from test_rtl_ordinary import random_program
from test_rtl_random import PER_PROGRAM, Generator

from harness.build.cache import Cache
from harness.config.load import load_one
from harness.runner.plan import Plan

pytestmark = pytest.mark.rtl

WITH_PAGES = ["baseline", "securecells", "securecells-hardware"]
WITH_CELLS = ["securecells", "securecells-hardware", "securecells-no-sv39"]
EVERY_CORE = ["baseline", *WITH_CELLS]
CACHE = Cache()  # The user's own, as for `cores`.
Pairs = dict[str, tuple[Any, Any]]


@pytest.fixture(scope="module")
def pairs(cores: dict[str, Any]) -> Pairs:
    """Each core's scheduled simulator, and its plain one."""
    request = load_one([f"experiment={Path(__file__).with_name('plain-cores.yaml')}"])
    (target,) = Plan(request.experiment).targets
    return {
        name: (cores[name], type(cores[name])(built.products, cores[name].folder))
        for name, built in target.build(CACHE).items()
    }


def common_trace(pair: tuple[Any, Any], program: Path, *options: str) -> str:
    results = []
    for core in pair:
        trace = program.with_name("trace")
        done = core.run(program, f"--trace={trace}", *options)
        results.append([done.stdout, done.stderr, *trace.read_text().splitlines()])
    for scheduled, plain in zip(*results, strict=True):
        assert scheduled == plain
    return trace.read_text()


@pytest.mark.parametrize("name", EVERY_CORE)
def test_only_one_of_each_pair_is_scheduled(pairs: Pairs, name: str) -> None:
    """The build falls back on the plain Verilog, which would then be compared with itself."""
    scheduled, plain = (Path(core.simulator).read_bytes() for core in pairs[name])
    assert b"__block1" in scheduled and b"__block1" not in plain


@pytest.mark.parametrize("name", EVERY_CORE)
def test_the_training_program(pairs: Pairs, name: str) -> None:
    source = (REPOSITORY / "chipyard-config/simulator/training.S").read_text()
    assert " U " in common_trace(pairs[name], pairs[name][0].assemble(source))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", WITH_PAGES)
def test_floating_point_division_and_page_faults(pairs: Pairs, name: str, seed: int) -> None:
    program = pairs[name][0].assemble(random_program(seed), 0x80200000)
    trace = common_trace(pairs[name], program, f"--dram-latency={40 * seed}")
    assert " trap 13 " in trace


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("name", WITH_CELLS)
def test_random_operations_on_cells(pairs: Pairs, name: str, seed: int) -> None:
    generator = Generator(seed)
    for _ in range(PER_PROGRAM):
        generator.supervise()
        generator.add_operation()
    generator.script.finish()
    program = pairs[name][0].assemble(generator.script.source(), CODE)
    trace = common_trace(pairs[name], program)
    assert (" interrupt " in trace) == bool(generator.script.longest_period)
