"""HAKC's policy and plugin, with no kernel. `hakc-checks` runs what they make."""

import random
import re
import shutil
import subprocess

import pytest
from helpers import REPOSITORY, with_toolchain

from harness.build.cache import Cache
from harness.build.recipes import build_recipe
from harness.model.program import Recipe

pytestmark = pytest.mark.toolchain

HAKC = REPOSITORY / "kernel/hakc"
TARGET = ["--target=aarch64-linux-gnu", "-O2", "-fno-strict-overflow", "-emit-llvm", "-c"]
ONE_CLIQUE = "compartments:\n  m:\n    cliques:\n      all: {rest: true}\n"
# The user's own, taken before the tests move it.
CACHE = Cache()
TOOLS = Recipe(
    name="hakc-tools",
    inputs=(HAKC / "src",),
    toolchain=("clang-14", "lld-14", "llvm-14", "llvm-14-dev"),
    command=f"""out=$PWD && cd scripts/hakc
    ls *.cpp | xargs -P $JOBS -n 1 clang++-14 -std=c++17 -fPIC -c -I$(llvm-config-14 --includedir)
    llvm=$(llvm-config-14 --ldflags --libs)
    clang++-14 -shared -o $out/hakc.so $(ls *.o | grep -v hakc-policy) $llvm
    llvm="$(llvm-config-14 --ldflags --link-static --libs support) -ltinfo"
    clang++-14 -static -o $out/hakc-policy hakc-policy.o Policy.o PolicyReader.o $llvm
    clang-14 {" ".join(TARGET)} -o $out/inline.bc inline.c""",
    products=("hakc.so", "hakc-policy", "inline.bc"),
)


@pytest.fixture(scope="module")
def tools():
    with with_toolchain(CACHE, TOOLS, None):
        yield build_recipe(CACHE, TOOLS, None).path / "bin"


def call(folder, *argv):
    options = {"capture_output": True, "text": True, "errors": "replace", "timeout": 60}
    return subprocess.run(argv, cwd=folder, **options)


def validated(tools, folder, policy, *options):
    (folder / "m.yaml").write_text(policy)
    return call(folder, tools / "hakc-policy", ".", *options)


def with_cliques(count):
    others = "".join(f"      c{n}: {{symbols: s{n}}}\n" for n in range(count - 1))
    return ONE_CLIQUE + others


REFUSED = {
    "2: error: 'm' has 17 cliques, and may have 1 to 15": with_cliques(17),
    "2: error: 'm' has 16 cliques": with_cliques(16),
    "5: error: 'm' has no clique 'al'": ONE_CLIQUE + "      b: {symbols: f, access: al}",
    "5: error: there is no compartment 'kernel'": ONE_CLIQUE + "    calls: [kernel]",
    "5: error: nothing in 'm' can be called": ONE_CLIQUE + "    calls: m",
    "5: error: 'the rest of m' is already in m.all": ONE_CLIQUE + "      b: {rest: true}",
    "5: error: 'f' is already in m.b": ONE_CLIQUE + "      b: {symbols: [f, f]}",
    "5: error: 'b' holds nothing": ONE_CLIQUE + "      b: {entry: true}",
    "5: error: 'all' comes twice": ONE_CLIQUE + "      all: {symbols: f}",
    "5: error: unknown key 'call'": ONE_CLIQUE + "    call: other",
    "5: error: `f` must have its reason": ONE_CLIQUE + "    unchecked: {f: }",
    "5: error: `colour` must be from 1 to 15": ONE_CLIQUE + "      b: {symbols: f, colour: 0}",
    "no clique takes what the others leave": ONE_CLIQUE.replace("rest: true", "symbols: f"),
    "`rest` must have true or false": ONE_CLIQUE.replace("true", "yes"),
    "it declares nothing": "# Later.\n",
    "this is not YAML": ONE_CLIQUE + "    calls: 'a\n",
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_bad_policy_is_refused_at_its_line(tools, tmp_path, message):
    done = validated(tools, tmp_path, REFUSED[message])
    assert done.returncode == 1
    assert message in done.stderr


def test_fifteen_cliques_get_a_colour_each(tools, tmp_path):
    listing = validated(tools, tmp_path, with_cliques(15)).stdout
    assert sorted(map(int, re.findall(r"colour (\d+)", listing))) == list(range(1, 16))


def test_an_access_token_has_the_compartment_and_each_open_colour(tools, tmp_path):
    policy = ONE_CLIQUE + "      b: {symbols: f, colour: 9, access: all}"
    assert re.findall("0x.*", validated(tools, tmp_path, policy).stdout) == ["0x10003", "0x10203"]


def test_a_module_that_is_not_built_is_refused(tools, tmp_path):
    for built, status in (("net/m.ko\n", 0), ("net/am.ko\n", 1)):
        (tmp_path / "order").write_text(built)
        assert validated(tools, tmp_path, ONE_CLIQUE, "--built", "order").returncode == status


def test_no_damage_to_a_policy_crashes_its_reader(tools, tmp_path):
    rng, statuses = random.Random(1), set()
    whole = (HAKC / "policies/test/hakc/test.yaml").read_text()
    for _ in range(300):
        start = rng.randrange(len(whole))
        damaged = whole[:start] + rng.choice(["", *"[]{}:,#&*!|>?'\"\t\n-%"])
        done = validated(tools, tmp_path, damaged + whole[start + rng.choice([0, 1, 9, 999]) :])
        assert done.returncode == 0 or re.match(r"\./m\.yaml\S* error: ", done.stderr)
        statuses.add(done.returncode)
    assert statuses == {0, 1}


def instrumented(tools, folder, source, policy=ONE_CLIQUE):
    """The two steps of Makefile.modules."""
    (folder / "m.c").write_text(source)
    (folder / "m.yaml").write_text(policy)
    plugin, own = shutil.copy(tools / "hakc.so", folder), ["-hakc-policy=.", "-hakc-module=m"]
    for_clang = [f"-fplugin={plugin}", f"-fpass-plugin={plugin}"]
    for_clang += [word for option in own for word in ("-mllvm", option)]
    assert not call(folder, "clang-14", *TARGET, *for_clang, "m.c").stderr
    assert not call(folder, "llvm-link-14", "-o", "all.bc", "m.bc", tools / "inline.bc").stderr
    for_opt = [f"-load={plugin}", f"-load-pass-plugin={plugin}", "-passes=hakc", *own]
    return call(folder, "opt-14", *for_opt, "-S", "all.bc")


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("      b: {symbols: g}", "defines no symbol 'g'"),
        ("      b: {files: n.c}", "has no file 'n.c'"),
        ("    signed: s", "member of struct 's'"),
        ("    public: f", "defines no variable 'f'"),
        ("    allocators: f", "gets no pointer from a function 'f'"),
        ("    unchecked: {g: why}", "defines no function 'g'"),
    ],
)
def test_a_name_that_the_module_lacks_is_refused(tools, tmp_path, more, message):
    done = instrumented(tools, tmp_path, "void g(void); void f(void) {}", ONE_CLIQUE + more)
    assert done.returncode == 1
    assert re.match(rf"\./m\.yaml:5: error: .*{message}", done.stderr)


PRELUDE = """struct s { int a, b; int *p; };
void x(void), y(void), take(int **);
#define APART __attribute__((noinline))
"""
COUNTED = {
    "one check serves a struct": (
        "int f(struct s *s) { int a = s->a; x(); return a + s->b; }",
        {"accesses_checked_here": 1, "accesses_checked_earlier": 1},
    ),
    "it rises to where a use is certain": (
        "void f(int *p, int c) { if (c) { *p = 1; x(); } else { y(); *p = 2; } }",
        {"accesses_checked_here": 1, "accesses_checked_earlier": 1},
    ),
    "and no further": (
        "void f(int *p, int c, int d) { if (c) { *p = 1; x(); } else if (d) { y(); *p = 2; } }",
        {"accesses_checked_here": 2, "accesses_checked_earlier": 0},
    ),
    "a callee trusts its callers": (
        "APART void g(struct s *s) { s->b++; } void f(struct s *s) { s->a = 0; g(s); }",
        {"accesses_checked_here": 1, "accesses_checked_by_callers": 1},
    ),
    "unless one has not checked": (
        "APART void g(int *p) { *p = 1; } void f(int *p, int *q) { *p = 0; g(p); g(q); }",
        {"accesses_checked_here": 2, "accesses_checked_by_callers": 0},
    ),
    "or it has a gate": (
        "APART void g(int *p) { *p = 1; } void f(int *p) { *p = 0; g(p); } void *const e = g;",
        {"accesses_checked_here": 2, "gates": 1},
    ),
    "the struct around a list's head may be passed on": (
        "void f(char *head) { take((int **)(head - 200)); take((int **)(head + 200)); }",
        {"handovers_checked": 1},
    ),
    "the loader's way in stays": ("int init_module(void) { return 0; }", {"gates": 1}),
    "a variable is signed": (
        "int *v; void f(int *p) { v = p; } int g(void) { return *v; }",
        {"places_signed": 1, "signings": 1, "authentications": 1},
    ),
    "unless its address gets out": (
        "int *v; void f(void) { take(&v); } int g(void) { return *v; }",
        {"places_exposed": 1, "authentications": 0},
    ),
    "or it is given a poison value": (
        "int *v; void f(void) { v = (int *)0xdead000000000100; } int g(void) { return *v; }",
        {"places_exposed": 1, "authentications": 0},
    ),
    "a buffer that the kernel fills": (
        "void _copy_from_iter(void *, long); void f(long n) { char b[9]; _copy_from_iter(b, n); }",
        {"accesses_checked_here": 1},
    ),
    "a comparison needs no signature": (
        "int *v; int g(int *p) { return v == p; }",
        {"pointer_loads_signed": 1, "authentications": 0},
    ),
}


@pytest.mark.parametrize("case", COUNTED)
def test_checks_go_where_they_are_needed(tools, tmp_path, case):
    source, expected = COUNTED[case]
    done = instrumented(tools, tmp_path, PRELUDE + source)
    counts = dict(re.findall(r"hakc_(\w+)=(\d+)", done.stdout))
    assert {name: int(counts.get(name, 0)) for name in expected} == expected
    assert done.returncode == 0


def test_a_member_that_is_set_through_a_cast_is_left_unsigned(tools, tmp_path):
    source = """struct s { int *p; } g;
    void f(void *p) { *(void **)&g.p = p; } int h(struct s *s) { return *s->p; }"""
    done = instrumented(tools, tmp_path, source, ONE_CLIQUE + "    signed: s")
    assert "hakc_places_exposed=1" in done.stdout


def test_a_flexible_array_is_not_held_to_its_declared_size(tools, tmp_path):
    source = "extern struct { int n, v[]; } k; int f(long i) { return k.v[i]; }"
    body = instrumented(tools, tmp_path, source).stdout.partition("@f(")[2].partition("\n}")[0]
    assert re.findall(r"@__hakc_\w+", body) == ["@__hakc_inline_offset"]
