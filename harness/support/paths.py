"""Where the shipped experiments, patches and sources are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent

DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent
EXPERIMENTS = DATA / "experiments"
