"""What a kernel says that it does about each of its processor's vulnerabilities."""

import re
from pathlib import Path

from harness.build.cache import Facts
from harness.support.errors import HarnessError

FACT = "vulnerability"
FOLDER = Path("/sys/devices/system/cpu/vulnerabilities")
LISTING = f"grep -s . /dev/null {FOLDER}/* || true"

# The arguments that choose a mitigation, besides those named as a file of that folder is.
_SWITCHES = {
    *("mitigations", "pti", "nopti", "kpti", "nospectre_v1", "nospectre_v2", "spectre_bhi"),
    *("spec_store_bypass_disable", "nospec_store_bypass_disable", "spectre_v2_user", "ssbd"),
}


def of_this_machine() -> Facts:
    return {f"{FACT} {file.name}": file.read_text().strip() for file in sorted(FOLDER.glob("*"))}


def in_listing(listing: str) -> Facts:
    """From the output of `LISTING`."""
    lines = re.findall(rf"^{FOLDER}/(\w+):(.*)$", listing, re.MULTILINE)
    return {f"{FACT} {name}": state.strip() for name, state in lines}


def require_effect(system: str, ours: Facts, baseline: str, theirs: Facts) -> None:
    """Linux leaves out a mitigation that its processor does not need, which would read as free."""
    differing = {what for what in ours | theirs if ours.get(what) != theirs.get(what)}
    known = {what.split()[-1] for what in ours if what.startswith(f"{FACT} ")}
    if differing != {"boot arguments"} or not known:
        return
    words = set(ours["boot arguments"].split()) ^ set(theirs["boot arguments"].split())
    if not all(word.partition("=")[0] in _SWITCHES | known for word in words):
        return
    # `auto` only spells out the default, and isolation that is forced on does not show.
    is_unaffected = ours.get(f"{FACT} meltdown") == "Not affected"
    if is_unaffected and words & {"pti=on", "kpti=1", "kpti=on"}:
        return
    idle = sorted(word for word in words if not word.endswith("=auto"))
    if idle:
        raise HarnessError(
            f"{' '.join(idle)} has no effect here: {system} and {baseline} report the same "
            f"mitigations in {FOLDER}, so it would be measured as free. Check its value and the "
            "kernel's config, or choose a processor that needs it (in QEMU, with target.cpu)."
        )
