"""Does an isolation mechanism hold, and what does it cost?

`load` and `compare` read stored runs. They import pandas on first use, so that the command
line starts quickly.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from harness.analysis.frames import compare, load

__all__ = ["__version__", "compare", "load"]
__version__ = "0.1.0"


def __getattr__(name: str) -> object:
    if name in ("load", "compare"):
        from harness.analysis import frames

        return getattr(frames, name)
    raise AttributeError(f"module 'harness' has no attribute {name!r}")
