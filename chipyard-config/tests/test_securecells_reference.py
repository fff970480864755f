"""The committed runs and the notebook. These guard the manual, and test no mechanism."""

from notebook_helpers import executed, saved


def test_securecells_draws_its_figures_and_tables(tmp_path):
    shown = executed("securecells", tmp_path)
    assert {name[:10] for name in saved(tmp_path, "figures/*.pdf")} == {
        "figure-3.6",
        "figure-3.7",
        "growth-wit",
    }
    assert saved(tmp_path, "tables/*.tex") == {"table-3.4", "table-3.5", "table-3.6"}
    assert "9,528" in shown
    assert "Left out" not in shown
