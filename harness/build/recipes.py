"""Runs a declared recipe through the cache."""

import contextlib
import re
import shutil
from pathlib import Path

from harness.build import debian_inputs
from harness.build.cache import Cache, Entry, Facts
from harness.build.kernel import sources
from harness.build.tools import (
    Need,
    build_environment,
    cpu_count,
    package_version,
    packages,
    tool_identity,
    tools,
)
from harness.model.architecture import Architecture, host_architecture
from harness.model.program import Recipe
from harness.support import progress
from harness.support.errors import HarnessError
from harness.support.files import digest, files_under
from harness.support.process import run_logged

# Static, so that a program does not depend on the host's C library being the guest's.
CFLAGS = "-O2 -static -pthread -Wall -Wextra"


def _compiles_c(recipe: Recipe) -> bool:
    return bool(re.search(r"(?<![\w-])(CC|CXX|cc|gcc|make)\b|-linux-\w+-gcc\b", recipe.command))


def _compiles_cxx(recipe: Recipe) -> bool:
    return bool(re.search(r"(?<![\w-])CXX\b", recipe.command))


def _tools(recipe: Recipe, arch: Architecture | None) -> list[str]:
    prefix = arch.cross_compile if arch else ""
    compilers = ["gcc", "ld"] if _compiles_c(recipe) else []
    compilers += ["g++"] if _compiles_cxx(recipe) else []
    return [*recipe.tools, *(prefix + name for name in compilers)]


def _c_library(arch: Architecture | None) -> str:
    return f"libc6-dev-{arch.debian}-cross" if arch and not arch.is_native else "libc6-dev"


def needs(recipe: Recipe, arch: Architecture | None) -> set[Need]:
    own = tools(*_tools(recipe, arch)) | packages(recipe.packages)
    if _compiles_c(recipe):
        is_cross = arch and not arch.is_native
        own |= packages([_c_library(arch)]) if is_cross else tools("/usr/include/stdio.h")
    own |= sources.needs(recipe.kernel) if recipe.kernel else set()
    own |= debian_inputs.SOURCE_NEEDS if recipe.debian_source else set()
    own |= debian_inputs.SYSROOT_NEEDS if recipe.libraries else set()
    return own.union(*(needs(used, arch) for used in recipe.uses))


def _from_debian(cache: Cache, recipe: Recipe, arch: Architecture | None) -> dict[str, Entry]:
    """By the variable that names each one's tree."""
    found = {}
    if name := recipe.debian_source:
        where = (recipe.suite, arch or host_architecture())
        found["SOURCE"] = debian_inputs.source_package(cache, name, *where)
    if recipe.libraries:
        where = (recipe.suite, arch or host_architecture())
        found["SYSROOT"] = debian_inputs.sysroot(cache, recipe.libraries, *where)
    return found


def build_recipe(cache: Cache, recipe: Recipe, arch: Architecture | None) -> Entry:
    """The entry's `bin` holds the products. With no architecture, they are for the host."""
    settings = {"CC": f"{arch.cross_compile if arch else ''}gcc", "CFLAGS": CFLAGS}
    if arch and not arch.is_native:
        settings["GOARCH"] = arch.go
    if _compiles_cxx(recipe):
        settings["CXX"] = f"{arch.cross_compile if arch else ''}g++"
    libraries = [*recipe.packages, *([_c_library(arch)] if _compiles_c(recipe) else [])]
    toolchain = {name: tool_identity(name) for name in _tools(recipe, arch)}
    toolchain |= {name: f"{name} {package_version(name)}" for name in libraries}
    source = sources.find_source(cache, recipe.kernel) if recipe.kernel else None
    inputs: dict[str, object] = {
        "name": recipe.name,
        "command": recipe.command,
        "products": recipe.products,
        "inputs": [(path.name, digest(path)) for path in recipe.inputs],
        "settings": settings,
        "toolchain": toolchain,
        "kernel": source and source.content,
    }
    trees = _from_debian(cache, recipe, arch)
    inputs |= {variable: entry.facts for variable, entry in trees.items()}
    used = [build_recipe(cache, one, arch) for one in recipe.uses]
    if used:
        inputs["uses"] = [entry.path.name for entry in used]

    def make(out: Path) -> Facts:
        with (
            progress.task(f"Building {recipe.name}"),
            cache.workspace("recipe", inputs, keep=False) as work,
            source.open() if source else contextlib.nullcontext() as tree,
        ):
            _copy_inputs([*(entry.path / "bin" for entry in used), *recipe.inputs], work)
            places = {"KERNEL_SOURCE": str(tree)} if tree else {}
            places |= {variable: str(entry.path / "tree") for variable, entry in trees.items()}
            run_logged(
                ["/bin/sh", "-ec", recipe.command],
                f"building {recipe.name}",
                cache.new_log("recipe", inputs),
                recipe.timeout,
                cwd=work,
                env=build_environment(**settings, **places, JOBS=str(cpu_count())),
            )
            (out / "bin").mkdir()
            for product in recipe.products:
                if not (work / product).is_file():
                    raise HarnessError(
                        f"the recipe {recipe.name} did not make its product '{product}'. "
                        "Its command must leave that file in the directory where it starts."
                    )
                shutil.copy(work / product, out / "bin")
        made_with = "; ".join(toolchain.values()) or "the shell"
        own = {f"program {recipe.name}": f"[{digest(out / 'bin')[:12]}] built with {made_with}"}
        entries = (*used, *trees.values())
        return {key: text for entry in entries for key, text in entry.facts.items()} | own

    return cache.entry("recipes", inputs, make)


def _copy_inputs(paths: list[Path], work: Path) -> None:
    """A file keeps its name; a directory gives its contents."""
    for path in paths:
        for file in files_under(path):
            copy = work / (file.relative_to(path) if path.is_dir() else file.name)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, copy)
            copy.chmod(copy.stat().st_mode | 0o200)
