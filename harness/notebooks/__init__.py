"""What the notebooks stand on: finding runs, narrowing them, and showing and saving the outcome."""

from harness.notebooks.output import Output
from harness.notebooks.runs import find_runs, measurements, outcomes, published
from harness.notebooks.study import Study

__all__ = ["Output", "Study", "find_runs", "measurements", "outcomes", "published"]
