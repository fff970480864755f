"""Runs the default kernel's own checkpatch.pl on the patches and C files under kernel/."""

import re
import subprocess
import sys

from harness.build.cache import Cache
from harness.build.kernel.sources import find_source
from harness.config.load import load_one
from harness.support.paths import DATA

# These patches are not on their way upstream, so they have no author's sign-off or maintainer.
# A macro that stands in for unsafe_get_user() must jump to its caller's label, as that does.
# A filter of system calls does mean "no such call" by ENOSYS.
IGNORED = "FILE_PATH_CHANGES,MACRO_WITH_FLOW_CONTROL,ENOSYS"
# Programs, and a toolchain with its tests, need C++ or what the kernel's style forbids.
NOT_KERNEL_CODE = re.compile(
    r"^kernel/\w+/(workloads|yardstick|tests)/"
    r"|capacity/(compiler|lib|musl|checks)/|hakc/src/scripts/.*\.h$"
)
OPTIONS = ("--no-tree", "--no-signoff", f"--ignore={IGNORED}", "--show-types", "--quiet")


def main() -> int:
    request = load_one(["experiment=hardening"])
    cache = Cache()
    failed = False
    with cache.in_use(), find_source(cache, request.experiment.kernel).open() as tree:
        for mode, pattern in (("--patch", "*.patch"), ("--file", "*.[ch]")):
            for file in sorted((DATA / "kernel").rglob(pattern)):
                name = file.relative_to(DATA)
                if NOT_KERNEL_CODE.search(str(name)):
                    continue
                print(f"checkpatch.pl {name}", flush=True)
                # Outside the checkout: it would take a tracked patch for a file to check as it is.
                argv = ["perl", "scripts/checkpatch.pl", *OPTIONS, mode, str(file)]
                failed |= subprocess.call(argv, cwd=tree, timeout=300) != 0
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
