"""Gives each recipe those of a system's variables that it reads, and no others.

Most are meant for run time, and must not cost a build for each system. No trace shows a read of
the environment, so a recipe's text decides. `require_none_withheld` covers the scripts that only
the build reveals.
"""

import functools
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from harness.build.named_files import COMMENT, is_build_script, is_script, text_of
from harness.build.reads import is_from_distribution
from harness.model.program import Recipe, SystemRecipe
from harness.support.errors import HarnessError
from harness.support.files import files_under

_COMPILED = (".c", ".h", ".cc", ".cpp", ".cxx", ".hpp", ".S", ".s", ".go", ".java", ".scala")
_DOCUMENTS = (".yaml", ".yml", ".json", ".jsonl", ".md", ".rst", ".html", ".ipynb", ".csv", ".log")

_EXPANDED = re.compile(
    r"(?:\$[{(]?[#!]?|\b(?:ifn?def|printenv|origin|value)[ \t]+)(\w+)|^\s*(\w+)\s*[?+]=",
    re.MULTILINE,
)
_ARITHMETIC = re.compile(r"\(\((.*)\)\)")
# As in getenv("N"), os.environ.get("N"), ENVIRON["N"], $ENV{N}, env::var("N") and ${env.N}.
_LOOKED_UP = re.compile(
    r"""(?:env|environ)(?:\.get|\.fetch|::var\w*|!)?(?:\s*[(\[{]\s*\\?["']?|\.)(\w+)"""
    r"""|["'](\w+)["'] (?:not )?in os\.environ""",
    re.IGNORECASE,
)
_SET_OUTRIGHT = re.compile(r"^\s*(?:export |local |readonly )?(\w+)\s*:?=(?!.*\1)", re.MULTILINE)
_RUNS_OWN_PROGRAM = re.compile(r"(?:^|[;&|(`])[\s@]*\./|\bgo (?:run|generate)\b", re.MULTILINE)

# Compilers and linkers read these, and any command may lead to one.
_READ_BY_COMPILERS = """
    CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH LIBRARY_PATH COMPILER_PATH GCC_EXEC_PREFIX
    LD_RUN_PATH SOURCE_DATE_EPOCH CCC_OVERRIDE_OPTIONS PKG_CONFIG_PATH PKG_CONFIG_LIBDIR
"""
_READ_BY_TOOLS = {
    r"g?make|cmake|configure|meson|ninja|cargo|setup\.py|pip3?": """
        CC CXX CPP FC AS AR LD RANLIB CFLAGS CXXFLAGS CPPFLAGS FFLAGS ASFLAGS ARFLAGS LDFLAGS
        LDLIBS LOADLIBES LIBS TARGET_ARCH MAKEFLAGS GNUMAKEFLAGS MAKEFILES
    """,
    r"cmake": "CMAKE_BUILD_TYPE CMAKE_PREFIX_PATH CMAKE_TOOLCHAIN_FILE CMAKE_GENERATOR",
    r"go +(?:build|install|run|test)": """
        GOFLAGS GOOS GOARCH GOAMD64 GOARM GOARM64 GOEXPERIMENT GOTOOLCHAIN GOROOT CC CXX
        CGO_ENABLED CGO_CFLAGS CGO_CPPFLAGS CGO_CXXFLAGS CGO_LDFLAGS
    """,
    r"cargo|rustc": r"RUSTFLAGS RUSTC RUSTC_WRAPPER RUSTUP_TOOLCHAIN CARGO_\w+",
    r"javac|mvn|gradlew?": "JAVA_HOME CLASSPATH JDK_JAVAC_OPTIONS MAVEN_ARGS",
    r"mpicc|mpicxx|mpic\+\+": r"OMPI_(?:CC|CXX|\w+FLAGS|LIBS) MPICH_(?:CC|CXX)",
}


class SystemVariables:
    def __init__(self, environments: Mapping[str, Mapping[str, str]]) -> None:
        """`environments` has each system's `env`."""
        self._environments = environments
        self._names = frozenset(name for env in environments.values() for name in env)
        self._read_by = functools.cache(self._find_read_by)

    def given_to(self, recipe: Recipe, system: str) -> Recipe:
        """Systems that agree on all that it reads get equal recipes, and so one build."""
        if not self._names:
            return recipe
        read = self._read_by(recipe)
        return SystemRecipe.model_construct(**dict(recipe)).but(
            name=self._name(recipe, system),
            uses=tuple(self.given_to(used, system) for used in recipe.uses),
            env=self._values(system, read),
            withheld=self._names - read,
        )

    def _values(self, system: str, names: frozenset[str]) -> tuple[tuple[str, str], ...]:
        env = self._environments[system]
        return tuple((name, env[name]) for name in sorted(names & env.keys()))

    def _name(self, recipe: Recipe, system: str) -> str:
        """A run's facts about a program go by this name."""
        read = frozenset().union(*map(self._read_by, recipe.with_used()))
        values = self._values(system, read)
        first = next(one for one in self._environments if self._values(one, read) == values)
        return f"{recipe.name}-for-{first}" if values else recipe.name

    def _find_read_by(self, recipe: Recipe) -> frozenset[str]:
        if "PATH" in self._names:  # Any tool may then be a wrapper, which reads what it likes.
            return self._names
        files = [file for path in recipe.inputs for file in files_under(path)]
        may_be_run = (file for file in files if file.suffix not in _COMPILED + _DOCUMENTS)
        scripts = [recipe.command, *map(text_of, may_be_run)]
        patterns = set(_READ_BY_COMPILERS.split()).union(*map(_read_in, scripts))
        # A shell has many ways to read a variable by its bare name, and a spare build is cheap.
        for_a_shell = (file for file in files if file.suffix in ("", ".sh", ".bash"))
        shell_scripts = [recipe.command, *map(text_of, filter(is_script, for_a_shell))]
        patterns.update(re.findall(r"\w+", COMMENT.sub("", "\n".join(shell_scripts))))
        # A program's own getenv is for run time, unless the build runs what it compiles.
        if any(map(_RUNS_OWN_PROGRAM.search, scripts)):
            sources = (text_of(file) for file in files if file.suffix in _COMPILED)
            patterns = patterns.union(*map(_looked_up_in, sources))
        return frozenset(name for name in self._names if _is_among(name, patterns))


def read_by_scripts(files: Iterable[str]) -> dict[str, str]:
    """For the files that a build opened: each variable that a script reads, and which script."""
    readers: dict[str, str] = {}
    for file in map(Path, sorted(files)):
        if is_from_distribution(str(file)) or not file.is_file() or not is_build_script(file):
            continue
        text = text_of(file)
        readers |= dict.fromkeys(_read_in(text) - set(_SET_OUTRIGHT.findall(text)), file.name)
    return readers


def require_none_withheld(recipe: SystemRecipe, readers: Mapping[str, str]) -> None:
    for name in sorted(recipe.withheld):
        for pattern, script in readers.items():
            if _is_among(name, [pattern]):
                raise HarnessError(
                    f"the recipe {recipe.name} runs {script}, which reads {name}. A system's `env` "
                    "sets that, but reaches only a recipe whose command or inputs name it. "
                    f'Start the command with `: "${name}";`, or rename the variable.'
                )


def _is_among(name: str, patterns: Iterable[str]) -> bool:
    families = (pattern for pattern in patterns if not pattern.isidentifier())
    return name in patterns or any(re.fullmatch(family, name) for family in families)


def _looked_up_in(text: str) -> set[str]:
    return {"".join(groups) for groups in _LOOKED_UP.findall(text)}


def _read_in(script: str) -> set[str]:
    """Names, and patterns for families of them."""
    text = COMMENT.sub("", script)
    read = {"".join(groups) for groups in _EXPANDED.findall(text)} | _looked_up_in(text)
    for expression in _ARITHMETIC.findall(text):
        read.update(re.findall(r"\w+", expression))
    for tool, names in _READ_BY_TOOLS.items():
        if re.search(rf"(?<![\w-])(?:{tool})(?![\w-])", text):
            read.update(names.split())
    return read
