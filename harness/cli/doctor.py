import argparse

from harness.build import debian, tools
from harness.build.cache import Cache
from harness.config.load import load_one
from harness.config.search_path import options
from harness.model.architecture import ARCHITECTURES
from harness.runner.plan import Plan
from harness.targets.qemu import kvm

_KVM_WORKS = "KVM: yes, for a guest of this architecture whose `cpu_needs` the processor meets."


def main(arguments: argparse.Namespace) -> int:
    asked = [arguments.overrides]
    if not arguments.overrides:
        asked = [[f"experiment={name}"] for name in options("experiment")]
    plans = {one.experiment.name: Plan(one.experiment) for one in map(load_one, asked)}
    missing = {name: tools.missing_packages(plan.needs()) for name, plan in plans.items()}
    everything = sorted({package for packages in missing.values() for package in packages})
    if arguments.packages:
        print(" ".join(everything))
        return 0
    for arch in filter(lambda arch: arch.is_native, ARCHITECTURES.values()):
        obstacle = kvm.obstacle(arch)
        print(f"KVM: no, {obstacle}. Guests count instructions." if obstacle else _KVM_WORKS)
    no_mirror = "none in apt's sources. Kernel sources come from kernel.org."
    print(f"Debian mirror: {'found' if debian.host_mirror() else no_mirror}")
    print(f"Cache: {Cache().root}")
    for name, packages in missing.items():
        print(f"{name}: {'needs ' + ', '.join(packages) if packages else 'ready'}")
        if any(target.traits.is_elsewhere for target in plans[name].targets):
            print("  That is for this machine. `harness build` tries the target's own.")
    if everything:
        print(f"\nTo install what is missing:\n    {tools.install_command(everything)}")
    return 2 if everything else 0
