"""Which commas of an override part the values of a sweep."""

import pytest
from helpers import requests_of
from hypothesis import given
from hypothesis import strategies as st

from harness.config import overrides
from harness.config.load import load_one
from harness.support.errors import HarnessError

KEY = "systems.tuned.boot_args"


@pytest.fixture
def runs(project):
    """Each run's value, which what the run records of itself must give again."""
    project.write("systems: [tuned]\nworkloads: {w: {command: x}}")

    def value_in(request):
        return request.experiment.systems["tuned"].boot_args

    def values(written, sweep=True):
        requests = requests_of([f"experiment={project.file}", f"{KEY}={written}"], sweep)
        again = [load_one(request.overrides) for request in requests]
        assert list(map(value_in, again)) == list(map(value_in, requests))
        return [value_in(request)[0] for request in requests]

    return values


@pytest.mark.parametrize(
    ("written", "values"),
    [
        ("mitigations=off,mitigations=auto", ["mitigations=off", "mitigations=auto"]),
        ("quiet,pti=on, pti=off", ["quiet", "pti=on", "pti=off"]),
        ("quiet nopti,quiet", ["quiet nopti", "quiet"]),
        ("quiet pti=on,quiet pti=off", ["quiet pti=on", "quiet pti=off"]),
        ("root=LABEL=a,root=LABEL=b", ["root=LABEL=a", "root=LABEL=b"]),
        ('mine="a, b",mine="c"', ['mine="a, b"', 'mine="c"']),
        ("pti=on,'mitigations=auto,nosmt'", ["pti=on", "mitigations=auto,nosmt"]),
        (r"isolcpus=1\,2,isolcpus=3", ["isolcpus=1,2", "isolcpus=3"]),
        ("pti=on,'quiet'", ["pti=on", "quiet"]),
        ("5.10,0755,1e3,true,7", ["5.10", "0755", "1e3", "true", "7"]),
        ("choice(5.10,6.1,é)", ["5.10", "6.1", "é"]),
        (",pti=on", ["", "pti=on"]),
        ("a; b,c && d", ["a; b", "c && d"]),
        ("'console=ttyS0,115200'", ["console=ttyS0,115200"]),
        ("x=f(1,2)", ["x=f(1,2)"]),
    ],
)
def test_a_sweep_is_a_sweep_whatever_its_values_hold(runs, written, values):
    assert runs(written) == values


@pytest.mark.parametrize(
    ("written", "error"),
    [
        ("console=ttyS0,115200", "one value or two"),
        ("mitigations=off,mitigations=auto,nosmt", "'mitigations=auto,nosmt' could be"),
        ("isolcpus=1,2 nohz=on", "one value or two"),
        ('mine="a,mine=b', "no partner"),
        ("choice(pti=on,pti=off)", "with quotes"),
        ("[pti=on],[pti=off]", "with quotes"),
    ],
)
def test_a_comma_in_doubt_is_refused(runs, written, error):
    with pytest.raises(HarnessError, match=error):
        runs(written)


@pytest.mark.parametrize("written", ["console=ttyS0,115200", "isolcpus=1,2 nohz=on", "a=1,b=2"])
def test_without_a_sweep_it_is_one_value(runs, written):
    assert runs(written, sweep=False) == [written]


def test_a_forgotten_flag_is_noticed(runs):
    with pytest.raises(HarnessError, match="Add -m"):
        runs("mitigations=off,mitigations=auto", sweep=False)


@given(st.text("ab=, '\"\\()[]", max_size=12), st.booleans())
def test_any_text_is_read_or_refused(written, sweep):
    try:
        assert overrides.read(f"{KEY}={written}", sweep).parsed()
    except HarnessError as error:
        assert KEY in str(error)
