"""What a kernel's build takes from outside its source and the distribution's own tools.

Neither `make` nor ccache notices every change to these, so each state gets a build of its own.
For most kernels there is nothing, and the results here are empty.
"""

import functools
import re
import shlex
from collections.abc import Iterable, Mapping
from pathlib import Path

from harness.build import reads, tracing
from harness.build.cache import Cache, key_of
from harness.build.kernel.kconfig import Options
from harness.build.tools import build_environment
from harness.support.files import digest
from harness.support.process import capture

NEEDS = tracing.NEEDS

_TOOL_VARIABLE = re.compile(r"(HOST)?(CC|CXX|LD|AS|AR)|NM|OBJCOPY|OBJDUMP|STRIP|PAHOLE|RUSTC")
_SEARCHED_FOLDER = re.compile(r"(?<![\w-])-(?:[IBL]|isystem|iquote|idirafter)\s*(/[^\s,\"']+)")
_ABSOLUTE_PATH = re.compile(r"(?:^|[\s=,@\"']|-[A-Za-z]+)(/[^\s,=\"']+)")
_INITRAMFS_FILE = re.compile(rb"^file\s+\S+\s+(/\S+)", re.MULTILINE)


def behind_tools(
    cache: Cache, compiler: str, linker: str, variables: Mapping[str, str], search_path: str
) -> str:
    """A hash of what stands behind a wrapper or a private toolchain, and of the flags' files."""
    paths = list(_read_by(cache, _probe(compiler, linker, variables), search_path))
    if all(map(reads.is_from_distribution, paths)):
        paths = []  # The version and hash of the compiler and the linker stand for these.
    for value in (compiler, *variables.values()):
        paths += (path for path in _ABSOLUTE_PATH.findall(value) if Path(path).is_file())
        paths += _SEARCHED_FOLDER.findall(value)
    return _hash(map(Path, paths))


def _probe(compiler: str, linker: str, variables: Mapping[str, str]) -> str:
    """A script with a small compilation, in which each other tool starts too."""
    flags = " ".join(variables.get(name, "") for name in ("KCPPFLAGS", "KCFLAGS"))
    others = [linker, *(text for name, text in variables.items() if _TOOL_VARIABLE.fullmatch(name))]
    commands = [f"{compiler} -c empty.c", f"{compiler} {flags} -c empty.c"]
    commands += (f"{tool} --version" for tool in others)
    # A flag may make sense only in the tree. If it is wrong, the build will say so.
    return "".join(f"sh -c {shlex.quote(command)}\n" for command in commands) + "true"


@functools.cache  # A run's kernels mostly share their tools.
def _read_by(cache: Cache, script: str, search_path: str) -> list[str]:
    with cache.workspace("probe", {"script": script}, keep=False) as folder:
        (folder / "empty.c").touch()
        trace = tracing.Trace(folder)
        argv = trace.command(["/bin/sh", "-c", script], search_path)
        capture(argv, "trying the compiler", cwd=folder, env=build_environment())
        trace.read(folder)
        return reads.files_read(trace, (cache.root, cache.workspaces))


def named_in_config(options: Options) -> str:
    """A hash of the initramfs, firmware, keys and other files that options name on this host."""
    words = {name: option.value.strip('"').split() for name, option in options.items()}
    named = [word for value in words.values() for word in value if word.startswith("/")]
    # The others are paths on the machine that boots it, such as /sbin/init.
    paths = [Path(word) for word in named if reads.may_be_users_own(word)]
    for source in map(Path, words.get("INITRAMFS_SOURCE", [])):
        if source.is_absolute():
            paths += [source, *_listed_for_initramfs(source)]
    firmware = Path(*words.get("EXTRA_FIRMWARE_DIR", ["/lib/firmware"]))
    if firmware.is_absolute():
        paths += (firmware / name for name in words.get("EXTRA_FIRMWARE", []))
    return _hash(paths)


def _listed_for_initramfs(source: Path) -> list[Path]:
    if not source.is_file() or ".cpio" in source.suffixes:
        return []
    listed = _INITRAMFS_FILE.findall(source.read_bytes())
    return [Path(name.decode(errors="surrogateescape")) for name in listed]


def _hash(paths: Iterable[Path]) -> str:
    digests = {str(path): digest(path) for path in paths if path.is_file() or path.is_dir()}
    return key_of(digests)[:12] if digests else ""
