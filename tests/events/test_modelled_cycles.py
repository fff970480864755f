"""The estimate of Rocket's cycles, against the reference runs of its RTL."""

import runpy

import pytest
from helpers import REPOSITORY

from harness.analysis.result import analyse
from harness.model.architecture import ARCHITECTURES
from harness.model.events import MODELLED_ERROR
from harness.store.reader import Run
from harness.targets.qemu import estimate

REFERENCE = REPOSITORY / "results/reference"


@pytest.fixture(scope="module")
def fitted():
    script = runpy.run_path(REPOSITORY / "scripts/fit_cycles.py")
    prices, groups = script["study"]([REFERENCE / name for name in script["PAIRS"]])
    return prices, groups, list(script["table"](prices, groups))


def test_the_prices_and_the_manuals_errors_are_those_of_the_fit(fitted):
    prices, _, rows = fitted
    assert prices == estimate.ROCKET_PRICES
    assert "\n".join(rows) in (REPOSITORY / "docs/method.md").read_text()


def test_the_stated_error_holds_for_costs_that_the_fit_did_not_see(fitted):
    prices, groups, _ = fitted
    unseen = [cost for name, costs in groups.items() if name != "In the fit" for cost in costs]
    held = [1 / MODELLED_ERROR < cost.ratio(prices) < MODELLED_ERROR for cost in unseen]
    assert len(held) == 80
    assert sum(held) >= 0.95 * len(held)


def test_a_flush_is_worse_by_the_model_and_the_same_in_instructions():
    found = analyse(Run(REFERENCE / "cycles-patches-counted")).comparisons
    of_call = {c.metric: c for c in found if c.system == "flush" and "null-call" in c.point}
    assert of_call["seconds_per_op"].verdict == "same"
    modelled = of_call["modelled_cycles"]
    assert (modelled.verdict, modelled.fidelity) == ("worse", "modelled")


def test_only_one_risc_v_processor_has_an_estimate():
    machines = [(name, cpus) for name in ARCHITECTURES for cpus in (1, 2)]
    possible = [one for one in machines if estimate.is_possible(ARCHITECTURES[one[0]], one[1])]
    assert possible == [("riscv64", 1)]
