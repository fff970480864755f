"""A check passes only on evidence that was read."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.parsers import Invalid, outcome

COUNTED = "outcome: blocked EACCES at 3\nattempts: 128\nsuccesses: 90\n"


@pytest.mark.parametrize(
    "text",
    [
        COUNTED,
        COUNTED.replace("\n", "\r\n"),
        COUNTED.replace(": ", ":\t  ").replace("\n", "  \n  "),
        COUNTED.replace(": ", ":").rstrip(),
        "\ufeff" + COUNTED.replace("90", "\x1b[31m090\x1b[0m"),
        f"failed attempts: 3\nthe expected outcome: blocked\n{COUNTED}",
    ],
)
def test_how_it_is_laid_out_changes_nothing(text):
    assert outcome.parse(text) == ("blocked", "EACCES at 3", 128, 90)


def test_counts_are_optional():
    assert outcome.parse("outcome: allowed\nnoise\n") == ("allowed", "", None, None)
    assert outcome.parse("outcome: unsupported\nattempts: 0\nsuccesses: 0").outcome == "unsupported"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "not 0"),
        ("outcome: blockedx", "is not `outcome"),
        ("outcome: allowed\noutcome: blocked", "not 2"),
        ("outcome: leaked\noutcome: blocked", "not 2"),
        ("Outcome: ALLOWED\noutcome: blocked", "not 2"),
        ("trying...outcome: allowed\noutcome: blocked", "not 2"),
        ("outcome: blocked attempts: 9 successes: 9", "own line"),
        (COUNTED + "successes: 0", "2 times"),
        (COUNTED + "attempts: 128", "2 times"),
        *[
            (COUNTED.replace(" 90", count), "is not `successes: N`")
            for count in ("", " -1", " 9e1", " 0.5", " 1,000", " 0x10", " 0 or 9", " \u0663")
        ],
        (COUNTED.replace("90", "9" * 30), "is not `successes: N`"),
        ("outcome: blocked\nattempts=9\nsuccesses=9", "is not `attempts: N`"),
        ("outcome: blocked attempts=9 successes=9", "own line"),
        ("outcome: blocked\nattempts 9\nsuccesses 9", "is not `attempts: N`"),
        ("outcome: blocked\nattempt: 9\nsuccess: 9", "is not `attempts: N`"),
        ("outcome: blocked\nattempts: 9", "only one of"),
        ("outcome: blocked\nsuccesses: 0", "only one of"),
        ("outcome: blocked\nattempts: 0\nsuccesses: 0", "no attempt"),
        (COUNTED.replace("90", "129"), "129 successes in only 128"),
        ("outcome: allowed\nattempts: 9\nsuccesses: 0", "none of its 9"),
        ("outcome: unsupported\nattempts: 9\nsuccesses: 1", "1 of its attempts succeeded"),
    ],
)
def test_what_is_no_evidence(text, reason):
    with pytest.raises(Invalid, match=reason):
        outcome.parse(text)


@given(at=st.integers(0, len(COUNTED)), junk=st.text(" \t\r\n:=-.,x", min_size=1, max_size=3))
def test_stray_characters_never_hide_the_successes(at, junk):
    try:
        probe = outcome.parse(COUNTED[:at] + junk + COUNTED[at:])
    except Invalid:
        return
    assert probe.successes


def test_a_chance_is_judged_on_counts(project):
    printed = {
        "within": "outcome: blocked\nattempts: 100\nsuccesses: 29",
        "beyond": "outcome: blocked\r\nattempts:  100\r\nsuccesses:  30\r\n",
        "uncounted": "outcome: blocked",
        "uncounted-leak": "outcome: allowed",
        "absent": "outcome: unsupported",
    }
    experiment = "target: local\nsystems: {a: {}}\nchecks:\n"
    for name, text in printed.items():
        project.write(text, name)
        experiment += f"  {name}: {{command: cat {name}, chance: 0.29, expect: {{a: blocked}}}}\n"
    misplaced = "cat beyond >&2; cat uncounted"
    project.write(f"{experiment}  on-stderr: {{command: {misplaced}, expect: {{a: blocked}}}}")
    checks = project.run(command="check", status=1)["checks"]
    assert {check["name"]: check["observed"] for check in checks} == {
        "within": "blocked",
        "beyond": "allowed",
        "uncounted": "error",
        "uncounted-leak": "error",
        "absent": "unsupported",
        "on-stderr": "error",
    }
