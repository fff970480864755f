"""Counts a guest's events with `guest/plugin`, which QEMU loads."""

import contextlib
import json
import os
from collections.abc import Iterator
from pathlib import Path

from harness.build import recipes
from harness.build.cache import Cache, Entry
from harness.build.tools import Need
from harness.model.job import Counted, Execution
from harness.model.program import Recipe
from harness.support import linux
from harness.support.paths import DATA
from harness.targets.guest.initramfs import MEASURED
from harness.targets.qemu import estimate

_PLUGIN = Recipe(
    name="events-plugin",
    inputs=(DATA / "guest/plugin", MEASURED),
    command=(
        "$CC -std=gnu2x -O3 -Wall -Wextra -Wno-missing-field-initializers -fvisibility=hidden "
        "-shared -fPIC -o events.so *.c"
    ),
    products=("events.so",),
)


def needs() -> set[Need]:
    return recipes.needs(_PLUGIN, None)


def build(cache: Cache) -> Entry:
    return recipes.build_recipe(cache, _PLUGIN, None)


class Counter:
    """The plug-in in one boot."""

    def __init__(self, plugin: Path, has_estimate: bool, stack: contextlib.ExitStack) -> None:
        def opened(descriptor: int) -> int:
            stack.callback(os.close, descriptor)
            return descriptor

        library = opened(os.open(plugin, os.O_RDONLY))  # QEMU would split a path at a comma.
        self._output = opened(linux.memory_file("harness-events"))
        self.descriptors = [library, self._output]
        self.options = ["-plugin", f"/proc/self/fd/{library},output={self._output}"]
        self._has_estimate = has_estimate
        self._bytes_read = 0

    def _new_records(self) -> Iterator[bytes]:
        size = os.fstat(self._output).st_size - self._bytes_read
        whole_lines = os.pread(self._output, size, self._bytes_read).split(b"\n")[:-1]
        for line in whole_lines:
            self._bytes_read += len(line) + 1
            yield line

    def with_events(self, execution: Execution, step: int) -> Execution:
        """The plug-in has written a step's line before the guest reports that step."""
        if execution.fault:
            return execution
        records = map(json.loads, self._new_records())
        record = next((one for one in records if one["step"] == step), None)
        if not record:
            return execution._replace(fault="QEMU's plug-in counted no events for it")
        events = record["events"]
        instructions = events["user_instructions"] + events["kernel_instructions"]
        if instructions < 0 or record["operations"] < 0:
            return execution._replace(fault="it subtracted more than it went on to measure")
        cycles = (
            estimate.cycles(events | {"instructions": instructions}) if self._has_estimate else None
        )
        return execution._replace(
            seconds=record["all_instructions"] / 1e9,
            idle_share=record["idle_ns"] / max(record["idle_ns"] + instructions, 1),
            is_idle_share_measured=True,
            counted=Counted(events, record["operations"], cycles),
        )
