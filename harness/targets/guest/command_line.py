"""The kernel's command line: a system's own arguments, then those that the harness relies on."""

from collections.abc import Sequence

from harness.targets import boot_arguments

# The records and the watch for an oops rely on these.
_ALWAYS = "loglevel=7 printk.devkmsg=on panic=-1 oops=panic random.trust_cpu=on"
_COST_NOTHING = ("console", "loglevel", "printk.devkmsg", "panic", "oops", "maxcpus")


class CommandLine:
    def __init__(self, first: Sequence[str], last: Sequence[str] = (), cpus: int = 1) -> None:
        """`first` and `last` are what the machine needs."""
        self.ours = [*first, *_ALWAYS.split(), *last]
        self.cpus = cpus

    def with_own(self, own: Sequence[str]) -> str:
        for_kernel, for_programs = boot_arguments.split(own)
        return " ".join([*for_kernel, *self.ours, *for_programs])

    def require_not_overridden(self, system: str, own: Sequence[str]) -> None:
        ours = {one.name: one for one in boot_arguments.for_kernel(self.ours)}
        for argument in boot_arguments.for_kernel(own):
            later = ours.get(argument.name, argument)
            if argument.name == "maxcpus" and argument.value != str(self.cpus):
                why = "The guest starts every processor. Set the system's target.cpus."
                raise boot_arguments.refusal(system, argument, why)
            if later.word != argument.word and argument.name not in _COST_NOTHING:
                why = f"The harness relies on `{later.word}`, which it adds."
                raise boot_arguments.refusal(system, argument, why)
