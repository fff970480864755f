"""The settings of the `firesim` target, and the files that FireSim's manager reads."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, NamedTuple, Self

import yaml
from pydantic import AfterValidator, Field, model_validator

from harness.model.fields import Name, Seconds
from harness.support.errors import suggest
from harness.targets.chipyard.checkout import CheckoutSettings, PathFromHome, from_home
from harness.targets.remote.machine import HostName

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
    platform: str = "xilinx_alveo_u250"
    hosts: Annotated[dict[HostName, Count], Field(min_length=1)] = {"localhost": 1}
    simulation_directory: PathFromHome = "~/firesim-runs"
    cloud: dict[str, Count] = {}
    start_paid_hosts: bool = False
    setup_timeout: Seconds = 2 * 3600

    bitstreams: dict[Name, Annotated[str, AfterValidator(_bitstream)]] = {}
    build_bitstream: bool = False
    build_host: HostName = "localhost"
    frequency: Annotated[float, Field(gt=0, le=300)] = 60
    strategy: Literal[
        "BASIC", "AREA", "TIMING", "EXPLORE", "CONGESTION", "NORETIMING", "DEFAULT"
    ] = "TIMING"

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
    def slots(self) -> int:
        in_cloud = sum(self._slots_of(kind) * count for kind, count in self.cloud.items())
        return in_cloud or sum(self.hosts.values())


class ManagerFiles(NamedTuple):
    settings: FiresimSettings
    root: str  # Chipyard's checkout.
    home: str  # Of the user who runs the manager.
    tag: str  # Names this run's workloads and its farm, so that it releases no other.

    def recipes(self, configs: Mapping[str, str]) -> bytes:
        """`configs` has each recipe's name, with its TARGET_CONFIG."""
        settings = self.settings
        common = {
            "PLATFORM": settings.platform,
            "TARGET_PROJECT": "firesim",
            "TARGET_PROJECT_MAKEFRAG": (
                f"{self.root}/generators/firechip/chip/src/main/makefrag/firesim"
            ),
            "DESIGN": "FireSim",
            "PLATFORM_CONFIG": PLATFORMS[settings.platform].config,
            "deploy_quintuplet": None,
            "platform_config_args": {
                "fpga_frequency": settings.frequency,
                "build_strategy": settings.strategy,
            },
            "post_build_hook": None,
            "metasim_customruntimeconfig": None,
            "bit_builder_recipe": f"bit-builder-recipes/{settings.platform}.yaml",
        }
        return as_yaml(
            {name: {"TARGET_CONFIG": config, **common} for name, config in configs.items()}
        )

    def build(self, recipes: Sequence[str]) -> bytes:
        """Always on a host of the user's: a build farm that we launched could be left running."""
        farm = {
            "default_build_dir": f"{self.home}/firesim-builds",
            "build_farm_hosts": [self.settings.build_host],
        }
        return as_yaml(
            {
                "build_farm": {
                    "base_recipe": "build-farm-recipes/externally_provisioned.yaml",
                    "recipe_arg_overrides": farm,
                },
                "builds_to_run": list(recipes),
                "agfis_to_share": None,
                "share_with_accounts": None,
            }
        )

    def runtime(self, hardware: str, workload: str, jobs: int) -> bytes:
        settings = self.settings
        limit = f"+max-cycles={settings.max_cycles}"
        return as_yaml(
            {
                "run_farm": self._cloud_farm() if settings.cloud else self._own_farm(),
                "metasimulation": {
                    "metasimulation_enabled": bool(settings.metasimulation),
                    "metasimulation_host_simulator": settings.metasimulation or "verilator",
                    "metasimulation_only_plusargs": f"+fesvr-step-size=128 {limit}",
                    "metasimulation_only_vcs_plusargs": "+vcs+initreg+0 +vcs+initmem+0",
                },
                "target_config": {
                    "topology": "no_net_config",
                    "no_net_num_nodes": jobs,  # A surplus job would be dropped without a word.
                    "link_latency": 6405,
                    "switching_latency": 10,
                    "net_bandwidth": 200,
                    "profile_interval": -1,
                    "default_hw_config": hardware,
                    "plusarg_passthrough": "" if settings.metasimulation else limit,
                },
                "workload": {
                    "workload_name": f"{workload}.json",
                    "terminate_on_completion": False,
                    "suffix_tag": None,
                },
            }
        )

    def _cloud_farm(self) -> Tree:
        hosts = [{kind: count} for kind, count in self.settings.cloud.items()]
        return {
            "base_recipe": "run-farm-recipes/aws_ec2.yaml",
            "recipe_arg_overrides": {
                "run_farm_tag": self.tag,
                "always_expand_run_farm": False,
                "run_farm_hosts_to_use": hosts,
            },
        }

    def _own_farm(self) -> Tree:
        settings = self.settings

        def spec(slots: int) -> Tree:
            fpgas, metasims = (0, slots) if settings.metasimulation else (slots, 0)
            return {"num_fpgas": fpgas, "num_metasims": metasims, "use_for_switch_only": False}

        sizes = sorted(set(settings.hosts.values()))
        return {
            "base_recipe": "run-farm-recipes/externally_provisioned.yaml",
            "recipe_arg_overrides": {
                "default_platform": f"{PLATFORMS[settings.platform].manager}InstanceDeployManager",
                "default_simulation_dir": from_home(settings.simulation_directory, self.home),
                "run_farm_hosts_to_use": [{h: f"slots_{n}"} for h, n in settings.hosts.items()],
                "run_farm_host_specs": [{f"slots_{n}": spec(n)} for n in sizes],
            },
        }

    def workload(self, name: str, jobs: Sequence[str]) -> bytes:
        tree = {
            "benchmark_name": name,
            "common_rootfs": None,  # Without it, the manager looks for a disk image.
            "common_simulation_outputs": OUTPUTS[: 1 + bool(self.settings.metasimulation)],
            "workloads": [{"name": job, "bootbinary": f"{job}.riscv"} for job in jobs],
        }
        return json.dumps(tree, indent=1).encode()


def hardware_entry(bitstream: str) -> Tree:
    kind = "agfi" if bitstream.startswith("agfi-") else "bitstream_tar"
    return {kind: bitstream, "deploy_quintuplet_override": None, "custom_runtime_config": None}


def as_yaml(tree: Tree) -> bytes:
    # Through JSON, so that our kinds of text are plain and nothing is written as an alias.
    return yaml.safe_dump(json.loads(json.dumps(tree)), sort_keys=False).encode()
