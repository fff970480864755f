"""Finds the kernel arguments that Linux passed over, as it does with any that it does not know."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence

from harness.build.kernel import unpacking
from harness.build.kernel.product import BootableKernel
from harness.build.tools import Need
from harness.model.system import System
from harness.support.errors import HarnessError, suggest
from harness.targets import kernel_log

# It prints the name of each argument that Linux handed on to init.
HANDED_ON = "cat /proc/1/cmdline /proc/1/environ | tr '\\0' '\\n' | cut -d= -f1"

_WORD = re.compile(r'(?:[^\s"]|"[^"]*")+')
_REJECTION = re.compile(
    r"unknown|unrecogni[sz]ed|unsupported|not supported|invalid|malformed|ignor|failed to set"
    r"|switching to auto|not compiled|any effect|no effect",
    re.IGNORECASE,
)
# Linux reads these straight from its command line, and then hands them on as if it had not.
_READ_EARLY = {
    *("acpi_rsdp", "clearcpuid", "crashkernel", "edd", "efi", "forcepae", "no387", "no5lvl"),
    *("nofxsr", "nokaslr", "nopti", "nospec_store_bypass_disable", "nospectre_v2", "noxsave"),
    *("noxsaveopt", "noxsaves", "pti", "spec_store_bypass_disable", "spectre_v2", "tsx"),
    *("spectre_v2_user", "split_lock_detect", "dis_ucode_ldr"),
}
# Every module takes these.
_OF_ANY_MODULE = {"dyndbg", "async_probe"}


class Argument:
    def __init__(self, word: str) -> None:
        self.word = word
        self.name, _, self.value = (part.strip('"') for part in word.partition("="))
        # Linux takes a hyphen and an underscore for the same.
        module, dot, self.parameter = self.name.replace("-", "_").partition(".")
        self.module = module if dot else None


def split(boot_args: Iterable[str]) -> tuple[list[str], list[str]]:
    """The words for the kernel, and the rest from `--` on, which are for programs."""
    words = _WORD.findall(" ".join(boot_args))
    end = words.index("--") if "--" in words else len(words)
    return words[:end], words[end:]


def for_kernel(boot_args: Iterable[str]) -> list[Argument]:
    return [Argument(word) for word in split(boot_args)[0]]


def module_options(system: System, module: str) -> list[str]:
    """As `modprobe` takes them from the kernel's command line."""
    own = [one for one in for_kernel(system.boot_args) if one.module == module]
    return [one.word.partition(".")[2] for one in own]


def needs(systems: Mapping[str, System], prebuilt: Iterable[str]) -> set[Need]:
    arguments = (one for name in prebuilt for one in for_kernel(systems[name].boot_args))
    return unpacking.NEEDS if any(argument.module for argument in arguments) else set()


def refusal(system: str, argument: Argument, why: str) -> HarnessError:
    return HarnessError(
        f"systems.{system}.boot_args: the kernel did not take `{argument.word}`, so it would be "
        f"measured as free. {why}"
    )


def require_known_parameters(
    name: str, system: System, kernel: BootableKernel, loaded: Collection[str] | None
) -> None:
    """Of a name with a dot, Linux never says a word. `loaded` is None where any module may be."""
    for argument in for_kernel(system.boot_args):
        module = argument.module
        if not module or module == "sysctl":
            continue
        parameters = kernel.module_parameters(module)
        if parameters is None:
            is_for_programs = loaded is None and module in ("systemd", "rd", "udev", "modprobe")
            if not is_for_programs and not kernel.has_argument(argument.name):
                raise refusal(name, argument, "It has no such parameter. Check its config too.")
        elif loaded is not None and module not in loaded:
            raise refusal(name, argument, f"Add {module} to the system's `modules`.")
        elif argument.parameter not in parameters | _OF_ANY_MODULE:
            nearest = suggest(argument.parameter, sorted(parameters))
            raise refusal(name, argument, f"The module has no such parameter. {nearest}")


def require_taken(name: str, system: System, printed: str, log: Iterable[str]) -> None:
    """`printed` is the output of `HANDED_ON`, and `log` the messages of that boot."""
    handed_on = set(printed.splitlines())
    messages = kernel_log.own_messages(log)
    for argument in for_kernel(system.boot_args):
        for message in messages:
            if _rejects(message, argument):
                raise refusal(name, argument, f"It said:\n    {message}")
        if argument.name in _READ_EARLY:
            _require_valid_early(name, argument, messages)
        elif argument.name in handed_on and not _is_proved(argument, system, messages):
            raise refusal(
                name,
                argument,
                "Check its spelling, its value and the kernel's config. If it is meant for a "
                "program, or your patch reads the command line itself, put it after `--`.",
            )


def _rejects(message: str, argument: Argument) -> bool:
    if not _REJECTION.search(message):
        return False
    short_name = argument.name.removeprefix("sysctl.")
    quoted = "|".join(map(re.escape, filter(None, (short_name, argument.value))))
    forms = [
        rf"([`'\"(]|unknown: )({quoted})['\")=]",
        rf"[Pp]arameter {re.escape(argument.name)}\b",
    ]
    if argument.value:
        value = re.escape(argument.value)
        forms += [rf"\b{re.escape(argument.name)}={value}(?!\w)", rf": {value} selected"]
    return bool(re.search("|".join(forms), message))


def _require_valid_early(system: str, argument: Argument, messages: Sequence[str]) -> None:
    """Of the early ones, this alone falls back on its default without a word."""
    if argument.name == "pti" and argument.value not in ("on", "off", "auto"):
        raise refusal(system, argument, "Its values are on, off and auto.")
    if argument.word == "pti=on" and not any("page tables isolation" in m for m in messages):
        raise refusal(system, argument, "Its config lacks page-table isolation.")


def _is_proved(argument: Argument, system: System, messages: Sequence[str]) -> bool:
    """Whether a message that the system's `boot_log_has` asks for names it."""
    asked_for = (m for m in messages if any(re.search(p, m) for p in system.boot_log_has))
    return any(argument.name.lower() in message.lower() for message in asked_for)
