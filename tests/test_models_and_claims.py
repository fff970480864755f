"""Figures that no run timed, and claims about two systems' difference."""

import random

import pytest
from helpers import harness, one

import harness as library
from harness.model.formula import calculation

STUDY = """
    target: static
    repeats: 1
    systems:
      baseline: {env: {FIXED: "100", EACH: "10"}}
      batched: {env: {FIXED: "400", EACH: "5"}}
      guess:
        model: {of: baseline, metrics: {share: (cycles + 2 * 25) / cycles, cycles: cycles + 50}}
    workloads:
      sum:
        command: |
          echo "metric: cycles $((FIXED + EACH * size)) cycles"
          echo "metric: share 1 ratio"
          echo "metric: rate $((100000 - FIXED - EACH * size)) 1/s"
        parser: metrics
        params: {size: [10, 40, 100]}
"""
CLAIM = "source: s, fidelity: static, workload: sum, system: batched, tolerance: 1"


def test_a_model_is_labelled_and_never_compared(project):
    project.write(STUDY)
    report = project.run()
    guess = one(report["measurements"], system="guess", params={"size": 10}, metric="cycles")
    assert (guess["value"], guess["fidelity"], guess["headline"]) == (250, "modelled", True)
    share = one(report["measurements"], system="guess", params={"size": 10}, metric="share")
    assert (share["value"], share["unit"]) == (1.25, "ratio")
    assert {(c["system"], c["fidelity"]) for c in report["comparisons"]} == {("batched", "static")}
    assert any("guess was not run" in note for note in report["notes"])
    frame = library.load(project.run_dir)
    assert set(frame[frame.system == "guess"].fidelity) == {"modelled"}
    assert library.compare(project.run_dir, baseline="guess").empty


def test_resume_adds_the_modelled_samples_that_were_cut_off(project):
    project.write(STUDY)
    project.run()
    whole = project.stored()
    (block,) = project.run_dir.glob("blocks/*")
    lines = block.read_text().splitlines(keepends=True)
    last = max(number for number, line in enumerate(lines) if '"guess"' in line)
    block.write_text("".join(lines[:last]))
    manifest = project.run_dir / "run.json"
    manifest.write_text(manifest.read_text().replace('"complete"', '"partial"'))
    harness("resume", project.run_dir)
    assert project.stored() == whole


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("cycles + 50", "cycels + 50", "no metric 'cycels'. Did you mean"),
        ("{share:", "{shar:", "no metric 'shar'"),
        ("cycles + 50", "1 / (share - 1)", "has no value"),
        ("cycles + 50", "1e308 * 10", "no finite value"),
        ('echo "metric: share 1 ratio"', "exit 1", "baseline failed"),
    ],
)
def test_a_formula_with_no_value_is_a_failure(project, old, new, reason):
    project.write(STUDY.replace(old, new))
    report = project.run(status=1)
    assert reason in one(report["failures"], system="guess", params={"size": 10})["reason"]
    assert "guess" not in {measurement["system"] for measurement in report["measurements"]}


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ("cycles + 50", "\"__import__('os')\"", "is not a formula"),
        ("cycles + 50", "9 ** 9 ** 9", "is not a formula"),
        ("cycles + 50", "cycles +", "is not a formula"),
        ("of: baseline", "of: guess", "guess is a model"),
        ("of: baseline", "of: baselin", "unknown system 'baselin'"),
        ("model: {", "env: {A: b}\n        model: {", "is not run, so remove env"),
        ("batched: {", "batched: {baseline: guess, ", "guess is a model"),
        ("parser: metrics", "systems: guess", "guess is a model"),
        ("parser: metrics", "", "a time is not static"),
    ],
)
def test_mistakes_in_a_model(project, old, new, error):
    project.write(STUDY.replace(old, new))
    assert error in " ".join(harness(*project.arguments(), status=2).stderr.split())


def test_formulas_agree_with_python():
    draw, values = random.Random(1), {"a": 3.0, "b": -7.5}

    def formula(depth):
        if not depth:
            return draw.choice(["a", "-b", "2.0", "0.25"])
        text = f"{formula(depth - 1)} {draw.choice('+-*')} {formula(depth - 1)} / b"
        return draw.choice([text, f"({text})"])

    for text in (formula(draw.randrange(4)) for _ in range(300)):
        assert calculation(text)(values) == eval(text, {}, values)


def test_differences_and_crossovers(project):
    crossover = "of: crossover, along: size"
    claims = {
        "of: difference, params: {size: 10}, published: 250": (250, "reproduced"),
        "of: difference, published: 50": (50, "reproduced"),  # The mean of 250, 100 and -200.
        "of: difference, metric: cycels, published: 50": (None, "not-comparable"),
        f"{crossover}, published: 60": (60, "reproduced"),
        f"{crossover}, metric: rate, published: 70": (60, "differs"),
        f"{crossover}, metric: share, published: 60": (None, "differs"),
        f"{crossover}, metric: share, published: 600": (None, "not-comparable"),
    }
    lines = [f"      c{n}: {{{CLAIM}, {claim}}}\n" for n, claim in enumerate(claims)]
    project.write(f"{STUDY}    claims:\n{''.join(lines)}")
    judged = [(claim["measured"], claim["verdict"]) for claim in project.run()["claims"]]
    assert judged == list(claims.values())


@pytest.mark.parametrize(
    ("claim", "error"),
    [
        ("of: crossover", "go together"),
        ("along: size", "go together"),
        ("against: baseline", "`against` needs"),
        ("of: crossover, along: sise", "unknown parameter 'sise'"),
        ("of: crossover, along: size, params: {size: 10}", "cannot fix it"),
        ("of: difference, against: guess", "guess is a model"),
        ("of: difference, against: batched", "another system"),
        ("of: difference, against: nobody", "unknown system 'nobody'"),
    ],
)
def test_mistakes_in_a_claim(project, claim, error):
    project.write(f"{STUDY}    claims: {{c: {{{CLAIM}, published: 1, {claim}}}}}\n")
    assert error in " ".join(harness(*project.arguments(), status=2).stderr.split())


def test_choices_of_sizes_take_units(project):
    project.write(STUDY.replace("[10, 40, 100]}", "1KiB}\n        choices: {size: [1KiB, 2KiB]}"))
    assert project.load().workloads["sum"].choices["size"] == (1024, 2048)
