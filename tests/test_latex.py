"""Every table compiles in a two-column article, fits it, and loses no row."""

import random

import pytest
from helpers import REFERENCE
from made_up import HOSTILE, make_run
from typesetting import trouble_with

from harness.analysis.result import analyse
from harness.report import latex
from harness.report.table import Judged, Table
from harness.report.table_files import write_tables
from harness.store.reader import Run

REFERENCE_RUNS = sorted(file.parent for file in REFERENCE.glob("*/run.json"))


def test_a_table_that_does_not_fit_is_noticed(tmp_path):
    wide = "\\begin{tabular}{l}" + "wide " * 30 + "\\\\ x" * 70 + "\\end{tabular}"
    text = f"\\begin{{table}}\\caption{{a}}\\label{{tab:a}}{wide}\\end{{table}}"
    (tmp_path / "a.tex").write_text(text)
    found = " ".join(trouble_with(["a"], tmp_path))
    assert "Overfull" in found and "Float too large" in found


@pytest.mark.parametrize("path", REFERENCE_RUNS, ids=lambda path: path.name)
def test_every_table_of_a_reference_run_fits(path, tmp_path):
    names = write_tables(analyse(Run(path)), tmp_path)
    assert trouble_with(names, tmp_path) == []
    for name in names:
        text = (tmp_path / f"{name}.tex").read_text()
        assert text.count("\\begin{table") == text.count("\\caption") == text.count("\\label") > 0


def test_a_users_text_compiles(tmp_path):
    run = make_run(tmp_path, {HOSTILE: 1, "é" * 300: 2, "x": HOSTILE}, checks={HOSTILE: "error"})
    assert trouble_with(write_tables(analyse(Run(run)), tmp_path), tmp_path) == []


def random_table(generator):
    def text(most):
        letters = generator.choice(
            ["abc def_", "WM@%#", "il.-/= ", "".join(map(chr, range(32, 127)))]
        )
        return "".join(generator.choices(letters, k=generator.randint(0, most)))

    count = generator.choice([2, 3, 8, 30])
    longest = [generator.choice([3, 12, 40, 400]) for _ in range(count)]
    columns = tuple(text(30) + str(number) for number in range(count))
    rows = [
        (
            f"R{row}R",
            *(generator.choice([cell, Judged(cell, "worse")]) for cell in map(text, longest[1:])),
        )
        for row in range(generator.choice([1, 5, 70]))
    ]
    numbers = tuple(name for name in columns[1:] if generator.random() < 0.5)
    return Table(text(200), columns, rows, numbers, footer=rows[:1])


def test_any_table_fits_and_keeps_its_rows(tmp_path):
    generator = random.Random(1)
    tables = [random_table(generator) for _ in range(20)]
    for number, table in enumerate(tables):
        text = latex.as_latex([table], f"t{number}")
        assert all(f"{row[0]} &" in text for row in table.rows)
        (tmp_path / f"t{number}.tex").write_text(text)
    assert trouble_with([f"t{number}" for number in range(len(tables))], tmp_path) == []


def test_the_matrix_has_a_column_for_each_system(tmp_path):
    run = make_run(tmp_path, {"read": 1e-6, "write": 2e-6}, noise=0)
    write_tables(analyse(Run(run)), tmp_path)
    text = (tmp_path / "cost-matrix.tex").read_text()
    assert "\\begin{table}" in text and "\\label{tab:made-up-cost-matrix}" in text
    assert "Benchmark & old & new \\\\" in text
    assert "1000 instructions & \\textbf{1.100$\\times$ $\\pm$0.1\\%} \\\\" in text
