"""The settings of the `firesim` target, and the files that FireSim's manager reads."""

import functools
import json
import re
from typing import Annotated, Any, Literal, NamedTuple

import jinja2
from pydantic import AfterValidator, Field, model_validator
from typing_extensions import Self

from harness.model.fields import Name, Seconds
from harness.support.errors import suggest
from harness.support.paths import DATA
from harness.targets.chipyard.checkout import CheckoutSettings, Cycles, PathFromHome, from_home
from harness.targets.remote.machine import HostName
from harness.targets.remote.ssh_link import destination

Count = Annotated[int, Field(ge=1, le=1024)]
Tree = dict[str, Any]


class Platform(NamedTuple):
    manager: str
    config: str


PLATFORMS = {
    "f2": Platform("EC2", "BaseF2Config"),
    "rhsresearch_nitefury_ii": Platform("RHSResearchNitefuryII", "BaseNitefuryConfig"),
    "xilinx_alveo_u200": Platform("XilinxAlveoU200", "BaseXilinxAlveoU200Config"),
    "xilinx_alveo_u250": Platform("XilinxAlveoU250", "BaseXilinxAlveoU250Config"),
    "xilinx_alveo_u280": Platform("XilinxAlveoU280", "BaseXilinxAlveoU280Config"),
    "xilinx_vcu118": Platform("XilinxVCU118", "BaseXilinxVCU118Config"),
}
# The FPGAs and the metasimulations that each kind of EC2 host has room for.
CLOUD_SLOTS = {
    "f2.6xlarge": (1, 0),
    "f2.12xlarge": (2, 0),
    "f2.48xlarge": (8, 0),
    "z1d.3xlarge": (0, 1),
    "z1d.6xlarge": (0, 2),
    "z1d.12xlarge": (0, 8),
}
# In metasimulation, the verdict is in the second.
OUTPUTS = ("uartlog", "metasim_stderr.out")
# The driver reads +max-cycles with atoi, which would turn a larger number into another.
LARGEST_DRIVER_LIMIT = 2**31 - 1


def _bitstream(place: str) -> str:
    if re.match(r"\w+://([^/]*:[^/]*@|.*\?)", place):
        raise ValueError(
            "a run would record this URI's password or query. Copy the file to the manager's "
            "machine, and give its path."
        )
    if not re.fullmatch(r"agfi-[0-9a-f]+|(\w+://|/)\S+", place):
        raise ValueError("expected an AGFI, an absolute path or a URI")
    return place


class FiresimSettings(CheckoutSettings):
    metasimulation: Literal["verilator", "vcs"] | None = None
    """FireSim runs in this software simulator, which needs no bitstream.

    Default: none, so FireSim runs on FPGAs.
    """

    platform: str = "xilinx_alveo_u250"
    """This is FireSim's platform: `f2`, `rhsresearch_nitefury_ii`, `xilinx_alveo_u200`,
    `xilinx_alveo_u250`, `xilinx_alveo_u280` or `xilinx_vcu118`. FireSim's `vitis` is not supported.
    """

    hosts: Annotated[dict[HostName, Count], Field(min_length=1)] = {"localhost": 1}
    """These are your own run hosts, each with its number of slots."""

    simulation_directory: PathFromHome = "~/firesim-runs"
    """Simulations run in this directory on the run hosts. The path must start with `/` or `~/`, and
    hold no space."""

    cloud: dict[str, Count] = {}
    """These EC2 hosts take the place of `hosts`. Give the number of each type, as in
    `{f2.6xlarge: 2}`. This needs `platform: f2` and `start_paid_hosts`."""

    start_paid_hosts: bool = False
    """This allows the harness to use AWS, which charges for it. You need it for `cloud`, and to
    build a bitstream for `f2`."""

    setup_timeout: Seconds = 2 * 3600
    """Launching the hosts, building the driver and setting the hosts up may each take this long."""

    max_cycles: Cycles | None = None
    """A program fails if it takes more cycles than this. Under Linux, the limit is for each sample.
    The program's `timeout` applies too.

    Default: no limit, since on an FPGA each request to the host can wait for tens of millions of
    cycles.
    """

    bitstreams: dict[Name, Annotated[str, AfterValidator(_bitstream)]] = {}
    """This gives a ready bitstream for each system named. For `f2`, give an AGFI. For another
    platform, give an absolute path, or a URI with no password or query."""

    build_bitstream: bool = False
    """If this is true, the harness builds the bitstreams that are missing. A bitstream is used
    again until there is a change to the design, to Chipyard's commit, to any of its Scala or
    Verilog, or to `frequency` or `strategy`."""

    build_host: HostName = "localhost"
    """Bitstreams are built on this machine of yours, which has Vivado. No build farm is
    launched."""

    frequency: Annotated[float, Field(gt=0, le=300)] = 60
    """A bitstream is built for this clock frequency, in MHz."""

    strategy: Literal[
        "BASIC", "AREA", "TIMING", "EXPLORE", "CONGESTION", "NORETIMING", "DEFAULT"
    ] = "TIMING"
    """Vivado builds a bitstream with this strategy."""

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.platform not in PLATFORMS:
            hint = suggest(self.platform, PLATFORMS)
            raise ValueError(f"unknown platform '{self.platform}'. {hint}")
        fitting = [kind for kind in CLOUD_SLOTS if self._slots_of(kind)]
        for kind in self.cloud.keys() - fitting:
            raise ValueError(f"cloud: '{kind}' cannot run this. {suggest(kind, fitting)}")
        if self.cloud and ("hosts" in self.model_fields_set or self.platform != "f2"):
            raise ValueError("`cloud` needs platform=f2, and takes the place of `hosts`")
        if self.metasimulation and (self.build_bitstream or self.bitstreams):
            raise ValueError("a metasimulation needs no bitstream. Remove one of the two.")
        if any(b.startswith("agfi-") != (self.platform == "f2") for b in self.bitstreams.values()):
            raise ValueError("bitstreams: platform=f2 takes an AGFI, and the others a path or URI")
        is_paid = self.cloud or (self.build_bitstream and self.platform == "f2")
        if is_paid and not self.start_paid_hosts:
            raise ValueError("this uses AWS, which charges for it. Add start_paid_hosts=true.")
        return self

    def _slots_of(self, kind: str) -> int:
        return CLOUD_SLOTS[kind][bool(self.metasimulation)]

    @property
    def driver_limit(self) -> int | None:
        """`max_cycles`, if the driver can take it. Otherwise it is applied to the verdict alone."""
        fits = self.max_cycles and self.max_cycles <= LARGEST_DRIVER_LIMIT
        return self.max_cycles if fits else None

    @property
    def slots(self) -> int:
        in_cloud = sum(self._slots_of(kind) * count for kind, count in self.cloud.items())
        return in_cloud or sum(self.hosts.values())


class ManagerFiles(NamedTuple):
    settings: FiresimSettings
    root: str  # Chipyard's checkout.
    home: str  # Of the user who runs the manager.
    tag: str  # Names this run's workloads, simulations and farm, so that it ends no other.

    def render(self, file: str, **values: Any) -> bytes:
        """One of the templates in `guest/firesim`. Each value goes in as JSON, which is YAML."""
        text = (DATA / f"guest/firesim/{file}.j2").read_text()
        as_json = functools.partial(json.dumps, ensure_ascii=False)
        template = jinja2.Template(text, finalize=as_json, undefined=jinja2.StrictUndefined)
        values |= {"platform": PLATFORMS[self.settings.platform], "outputs": OUTPUTS}
        values["simulation_directory"] = from_home(self.settings.simulation_directory, self.home)
        return str(template.render(self._asdict() | values)).encode()


def shared_hosts(settings: FiresimSettings) -> bytes:
    """A line for each of the user's run hosts, as ssh takes it."""
    hosts = () if settings.cloud else settings.hosts
    return "".join(f"{destination(host)}\n" for host in hosts).encode()


def hardware_entry(bitstream: str) -> Tree:
    kind = "agfi" if bitstream.startswith("agfi-") else "bitstream_tar"
    return {kind: bitstream, "deploy_quintuplet_override": None, "custom_runtime_config": None}
