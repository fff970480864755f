"""The manual's first program is planned here, and run by `make test-rtl`."""

from helpers import REPOSITORY

from harness.config.load import load_one


def test_the_example_adds_its_source_to_the_shipped_recipe():
    folder = REPOSITORY / "chipyard-config/examples"
    request = load_one([f"experiment={folder}/vault.yaml"])
    (recipe,) = request.experiment.workloads["vault"].build
    assert (recipe.inputs, recipe.products[0]) == ((folder / "vault.c",), "program")
