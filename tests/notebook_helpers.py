import nbformat
from helpers import REPOSITORY
from typesetting import trouble_with

from harness.report.execution import execute


def executed(name, folder, **parameters):
    """What it shows. Its files go in `folder`."""
    notebook = nbformat.read(REPOSITORY / f"notebooks/{name}.ipynb", as_version=4)
    (cell,) = (cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", []))
    cell.source += "".join(f"\n{key} = {value!r}" for key, value in parameters.items())
    (folder / "empty").mkdir()
    execute(notebook, str(folder / "empty"), {"HARNESS_SAVE_TO": str(folder)})
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert not [output for output in outputs if output.get("name") == "stderr"]
    tables = [f"tables/{file.name}" for file in folder.glob("tables/*.tex")]
    assert not tables or trouble_with(tables, folder) == []
    return str(outputs)


def saved(folder, pattern):
    return {file.stem.removeprefix("notebook-") for file in folder.glob(pattern)}
