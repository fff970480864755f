"""Finds out when each signal changes, from a run of the design with a probe in its top module."""

import re
from dataclasses import dataclass
from pathlib import Path

from .netlist import SIGNAL, TEST, Netlist


@dataclass(frozen=True)
class Activity:
    """Each value has a bit for each sampled cycle."""

    changes: dict[str, int]
    truths: dict[str, int]
    samples: int


def with_probe(verilog: str, netlist: Netlist) -> str:
    names = _watched(netlist)
    steps = [f"now[{number}] = {_digest(netlist, name)};" for number, name in enumerate(names)]
    # The compiler is slow on one long function, and Verilator divides only between blocks.
    blocks = [steps[start : start + 200] for start in range(0, len(steps), 200)]
    looks = ["\n".join(["always @(posedge clock) if (looking) begin", *b, "end"]) for b in blocks]
    probe = Path(__file__).with_name("probe.v").read_text()
    probe = "\n".join([f"localparam SIGNALS = {len(names)};", probe, *looks])
    top = re.compile(r"^module Top\(.*?(?=^endmodule)", re.MULTILINE | re.DOTALL)
    return top.sub(lambda found: f"{found[0]}{probe}\n", verilog)


def read(text: str, netlist: Netlist) -> Activity:
    samples, *words = text.split()
    names = _watched(netlist)
    changes = dict(zip(names, (int(word, 16) for word in words[0::2]), strict=True))
    truths = dict(zip(names, (int(word, 16) for word in words[1::2]), strict=True))
    return Activity(changes, truths, int(samples))


def _watched(netlist: Netlist) -> list[str]:
    return [*netlist.inputs, *netlist.nodes]


def _digest(netlist: Netlist, name: str) -> str:
    """A word that nearly always changes with the signal. A memory's changes when it is written."""
    signal = netlist.signals[name]
    if signal.depth:
        tests = " | ".join(TEST.findall(netlist.nodes[name].text)) or "1"
        written = SIGNAL.sub(lambda found: netlist.signals[found[0]].path, tests)
        return f"({written}) ? cycle : 0"
    if signal.width <= 64:
        return signal.path
    return " ^ ".join(f"64'({signal.path} >> {low})" for low in range(0, signal.width, 64))
