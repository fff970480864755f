"""What programs need on a target: their recipes' products, and their files."""

import contextlib
import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from harness.build import recipes
from harness.build.cache import Cache, Entry, Facts
from harness.build.tools import Need
from harness.model.architecture import Architecture
from harness.model.program import Program, Recipe
from harness.support.errors import HarnessError
from harness.support.files import digest, files_under


class Programs:
    def __init__(self, programs: Sequence[Program], arch: Architecture | None) -> None:
        self.arch = arch
        self.recipes = list(dict.fromkeys(r for program in programs for r in program.build))
        self.packages = sorted({name for program in programs for name in program.packages})
        self.built: dict[Recipe, Entry] = {}
        # For each directory, the files that go along to another machine, and those that are run.
        self.files: dict[Path, set[Path]] = {}
        self.listed: set[Path] = set()
        uses = {(p.directory, p.files, _with_variables(p)) for p in programs}
        for directory, listed, command in sorted(uses):
            listed_files = set(_listed_files(directory, listed))
            self.listed |= listed_files
            self.files.setdefault(directory, set()).update(listed_files, _named(directory, command))

    def needs(self) -> set[Need]:
        return set().union(*(recipes.needs(recipe, self.arch) for recipe in self.recipes))

    def build(self, cache: Cache) -> Facts:
        self.built = {r: recipes.build_recipe(cache, r, self.arch) for r in self.recipes}
        facts = {key: text for entry in self.built.values() for key, text in entry.facts.items()}
        for directory, files in self.files.items():
            # A file that a command only names may be its output, which differs after a run.
            for file in sorted(f for f in files if f in self.listed or _is_code(f)):
                facts[f"file {file.relative_to(directory)}"] = f"[{digest(file)[:12]}]"
        return facts

    def products(self) -> dict[str, Path]:
        return {
            product: entry.path / "bin" / product
            for recipe, entry in self.built.items()
            for product in recipe.products
        }


def _is_code(file: Path) -> bool:
    return bool(file.stat().st_mode & 0o100) or file.suffix in (".sh", ".py", ".lua", ".pl")


def _with_variables(program: Program) -> str:
    def value(match: re.Match[str]) -> str:
        return program.env.get(match[1], match[0])

    return re.sub(r"\$\{?(\w+)\}?", value, program.command)


def _listed_files(directory: Path, names: Iterable[str]) -> Iterator[Path]:
    if not directory.is_dir():
        raise HarnessError(f"{directory} is not a directory, so no command can run in it")
    for name in names:
        if Path(name).is_absolute() or ".." in Path(name).parts:
            raise HarnessError(f"files: '{name}' must be inside {directory}. Set `directory`.")
        path = directory / name
        if not (matches := [path] if path.exists() else sorted(directory.glob(name))):
            raise HarnessError(f"files: nothing in {directory} matches '{name}'")
        for match in matches:
            yield from files_under(match)


def _named(directory: Path, command: str, depth: int = 0) -> Iterator[Path]:
    """The files of the directory that a command mentions, within quoted commands too."""
    lexer = shlex.shlex(command, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    with contextlib.suppress(ValueError):  # The shell will say what is wrong with its quotes.
        for word in lexer:
            for name in {word, word.partition("=")[2]}:
                with contextlib.suppress(OSError):
                    inside = not name.startswith("/") and ".." not in Path(name).parts
                    if inside and (directory / name).is_file():
                        yield directory / name
            if " " in word and depth < 2:
                yield from _named(directory, word, depth + 1)
