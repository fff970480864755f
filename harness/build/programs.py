"""What programs need on a target: their recipes' products, and their files."""

import codecs
import os
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from harness.build import named_files, recipes
from harness.build.cache import Cache, Entry, Facts
from harness.build.tools import Need
from harness.build.upstream import Upstream
from harness.model.architecture import Architecture
from harness.model.program import Program, Recipe
from harness.support.errors import HarnessError
from harness.support.files import digest, files_under
from harness.support.process import SEARCH_PATH


class Programs:
    def __init__(self, programs: Sequence[Program], arch: Architecture | None) -> None:
        self.arch = arch
        self.recipes = list(dict.fromkeys(r for program in programs for r in program.build))
        self.packages = sorted({name for program in programs for name in program.packages})
        self.built: dict[Recipe, Entry] = {}
        self.upstream = Upstream(programs)
        # For each directory, the files that go along to another machine, and those that are run.
        self.files: dict[Path, set[Path]] = {}
        self.listed: set[Path] = set()
        self.named: set[Path] = set()
        self.uses = sorted({(p.directory, p.files, _with_variables(p)) for p in programs})
        for directory, listed, command in self.uses:
            listed_files = set(_listed_files(directory, listed))
            self.listed |= listed_files
            named = set(named_files.named_inside(directory, command))
            self.named |= named
            self.files.setdefault(directory, set()).update(listed_files, named)
            for file in named:
                _require_unix_line_ends(file)

    def needs(self) -> set[Need]:
        return set().union(*(recipes.needs(recipe, self.arch) for recipe in self.recipes))

    def build(self, cache: Cache) -> Facts:
        self.built = {r: recipes.build_recipe(cache, r, self.arch) for r in self.recipes}
        facts = {key: text for entry in self.built.values() for key, text in entry.facts.items()}
        for directory, files in self.files.items():
            # A file that a command only names may be its output, which differs after a run.
            for file in sorted(f for f in files if f in self.listed or _is_code(f)):
                name, content = f"file {file.relative_to(directory)}", f"[{digest(file)[:12]}]"
                # Two directories may each have a file of this name.
                facts[name] = f"{facts[name]}, {content}" if name in facts else content
        return facts | self.upstream.facts()

    def host_executables(self) -> Facts:
        """What the commands may run on this machine, from outside their own directories."""
        found = sorted(self._host_executables().items())
        return {f"file {word}": f"[{digest(path)[:12]}]" for word, path in found}

    def _host_executables(self) -> dict[str, Path]:
        found: dict[str, Path] = {}
        for directory, _, command in self.uses:
            for word in set(named_files.words(command)) - found.keys():
                name = str(directory / word) if "/" in word else word
                path = shutil.which(name, path=SEARCH_PATH)
                if path and Path(path) not in self.files[directory] and os.access(path, os.R_OK):
                    found[word] = Path(path)
        return found

    def read_here(self) -> set[Path]:
        """Every file of this machine that the commands seem to read, going by their words."""
        named = (named_files.read_by(directory, command) for directory, _, command in self.uses)
        executables = self._host_executables().values()
        return set().union(*named, executables, self.upstream.binaries)

    def products(self) -> dict[str, Path]:
        return {name: self.bin_of(one) / name for one in self.built for name in one.products}

    def bin_of(self, recipe: Recipe) -> Path:
        return self.built[recipe].path / "bin"


def _is_code(file: Path) -> bool:
    if not file.exists():  # An earlier run of the sweep removed its own scratch file.
        return False
    return bool(file.stat().st_mode & 0o100) or file.suffix in (".sh", ".py", ".lua", ".pl")


def _require_unix_line_ends(file: Path) -> None:
    if not file.stat().st_mode & 0o100:
        return
    with file.open("rb") as script:
        first_line = script.readline(200)
    if not first_line.removeprefix(codecs.BOM_UTF8).startswith(b"#!"):
        return
    if first_line.endswith(b"\r\n") or first_line.startswith(codecs.BOM_UTF8):
        raise HarnessError(
            f"{file} has Windows line ends or a byte-order mark, so Linux cannot run it. "
            "Convert it with dos2unix."
        )


def _with_variables(program: Program) -> str:
    def value(match: re.Match[str]) -> str:
        return program.env.get(match[1], match[0])

    return re.sub(r"\$\{?(\w+)\}?", value, program.as_written())


def _listed_files(directory: Path, names: Iterable[str]) -> Iterator[Path]:
    if not directory.is_dir():
        raise HarnessError(f"{directory} is not a directory, so no command can run in it")
    for name in names:
        if Path(name).is_absolute() or ".." in Path(name).parts:
            raise HarnessError(f"files: '{name}' must be inside {directory}. Set `directory`.")
        path = directory / name
        try:
            matches = [path] if path.exists() else sorted(directory.glob(name))
        except ValueError as error:
            raise HarnessError(f"files: '{name}': {error}") from None
        if not matches:
            raise HarnessError(f"files: nothing in {directory} matches '{name}'")
        for match in matches:
            yield from files_under(match)
