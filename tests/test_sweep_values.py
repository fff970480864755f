"""Which commas of an override part the values of a sweep."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.config import overrides
from harness.support.errors import HarnessError

KEY = "systems.tuned.boot_args"


def runs(written, sweep=True):
    return [override for (override,) in overrides.parse([f"{KEY}={written}"], sweep)]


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
        ("pti=on,null", ["pti=on", None]),
        (",pti=on", ["", "pti=on"]),
        ("a; b,c && d", ["a; b", "c && d"]),
        ("'console=ttyS0,115200'", ["console=ttyS0,115200"]),
        ("x=f(1,2)", ["x=f(1,2)"]),
    ],
)
def test_a_sweep_is_a_sweep_whatever_its_values_hold(written, values):
    swept = runs(written)
    assert [override.value for override in swept] == values
    # What a run records of itself must give that run again.
    again = [overrides.parse([override.text], sweep=False)[0][0] for override in swept]
    assert [override.value for override in again] == values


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
def test_a_comma_in_doubt_is_refused(written, error):
    with pytest.raises(HarnessError, match=error):
        runs(written)


@pytest.mark.parametrize("written", ["console=ttyS0,115200", "isolcpus=1,2 nohz=on", "a=1,b=2"])
def test_without_a_sweep_it_is_one_value(written):
    assert [override.value for override in runs(written, sweep=False)] == [written]


def test_a_forgotten_flag_is_noticed():
    with pytest.raises(HarnessError, match="Add -m"):
        runs("mitigations=off,mitigations=auto", sweep=False)


@given(st.text("ab=, '\"\\()[]", max_size=12), st.booleans())
def test_any_text_is_read_or_refused(written, sweep):
    try:
        assert runs(written, sweep)
    except HarnessError as error:
        assert KEY in str(error)
