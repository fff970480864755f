"""What runs on a node: `python -m harness.runner.cluster.job RUN KIND FIRST LAST OUTCOME`."""

import json
import os
import signal
import socket
import sys
from pathlib import Path

from harness.runner import lifecycle
from harness.runner.execute import Part
from harness.support.errors import HarnessError
from harness.support.files import write_atomically


def main(run: str, kind: str, first: str, last: str, outcome: str) -> int:
    array, own = os.environ.get("SLURM_ARRAY_JOB_ID"), os.environ.get("SLURM_JOB_ID", "")
    name = f"{array}_{os.environ['SLURM_ARRAY_TASK_ID']}" if array else own
    record: dict[str, object] = {"job": name, "node": socket.gethostname()}
    write_atomically(Path(outcome), json.dumps(record))
    # Slurm warns of the time limit with this, and ends the job itself soon after.
    signal.signal(signal.SIGUSR2, lambda *_: None)
    try:
        lifecycle.finish_part(Path(run), Part(kind, int(first), int(last)))
        record["failure"] = None
    except (HarnessError, OSError) as error:
        record["failure"] = str(error)
    write_atomically(Path(outcome), json.dumps(record))
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
