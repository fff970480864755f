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
    clang++-14 -shared -o $out/hakc.so $(ls *.o | grep -v -e -) $llvm
    clang++-14 -shared -o $out/kernel-layout.so kernel-layout.o TypeHash.o $llvm
    llvm="$(llvm-config-14 --ldflags --link-static --libs support) -ltinfo"
    clang++-14 -static -o $out/hakc-policy hakc-policy.o Policy.o PolicyReader.o $llvm
    clang-14 {" ".join(TARGET)} -o $out/inline.bc inline.c""",
    products=("hakc.so", "kernel-layout.so", "hakc-policy", "inline.bc"),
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
    "2: error: 'm' has 15 cliques, and may have 1 to 14": with_cliques(15),
    "5: error: 'm' has no clique 'al'": ONE_CLIQUE + "      b: {symbols: f, access: al}",
    "5: error: there is no compartment 'kernel'": ONE_CLIQUE + "    calls: [kernel]",
    "5: error: nothing in 'm' can be called": ONE_CLIQUE + "    calls: m",
    "5: error: 'the rest of m' is already in m.all": ONE_CLIQUE + "      b: {rest: true}",
    "5: error: 'f' is already in m.b": ONE_CLIQUE + "      b: {symbols: [f, f]}",
    "5: error: 'b' holds nothing": ONE_CLIQUE + "      b: {entry: true}",
    "5: error: 'all' comes twice": ONE_CLIQUE + "      all: {symbols: f}",
    "5: error: unknown key 'call'": ONE_CLIQUE + "    call: other",
    "5: error: `f` must have its reason": ONE_CLIQUE + "    unchecked: {f: }",
    "5: error: `colour` must be from 1 to 14": ONE_CLIQUE + "      b: {symbols: f, colour: 0}",
    "0 and 15 are the kernel's": ONE_CLIQUE + "      b: {symbols: f, colour: 15}",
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


def test_fourteen_cliques_get_a_colour_each(tools, tmp_path):
    listing = validated(tools, tmp_path, with_cliques(14)).stdout
    assert sorted(map(int, re.findall(r": colour (\d+)", listing))) == list(range(1, 15))
    assert set(re.findall(r"grants in colour (\d+)", listing)) == {"0"}


def test_an_access_token_has_the_compartment_and_each_open_colour(tools, tmp_path):
    policy = ONE_CLIQUE + "      b: {symbols: f, colour: 9, access: all}"
    tokens = re.findall(r"token (0x\w+)", validated(tools, tmp_path, policy).stdout)
    assert tokens == ["0x10020", "0x10220"]


def random_policy(rng):
    lines = ["compartments:"]
    for number in range(rng.randint(1, 8)):
        lines += [f"  m{number}:", "    cliques:"]
        for index, colour in enumerate(rng.sample(range(1, 15), rng.randint(1, 4))):
            holds = f"symbols: s{index}" if index else "rest: true"
            chosen = f", colour: {colour}" if rng.random() < 0.2 else ""
            lines.append(f"      c{index}: {{{holds}{chosen}}}")
    return "\n".join(lines)


def test_a_colour_for_grants_is_nobody_elses(tools, tmp_path):
    """A fast path trusts such a colour with no look at the table."""
    rng, most = random.Random(2), 0
    for _ in range(200):
        listing = validated(tools, tmp_path, random_policy(rng)).stdout
        rows = re.findall(r": colour (\d+) of compartment (\d+).* in colour (\d+)", listing)
        firsts = {int(number): int(first) for _, number, first in rows if first != "0"}
        for_grants = [first + raw for first in firsts.values() for raw in (0, 2)]
        assert len(for_grants) == len(set(for_grants))
        assert set(for_grants) <= set(range(1, 15)) - {int(colour) for colour, _, _ in rows}
        assert 4 not in list(firsts.values())[1:]
        most = max(most, len(firsts))
    assert most > 2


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
        ("    handed_by: f", "gets no pointer from a function 'f'"),
        ("    handed_in: s", "loads no pointer from a struct 's'"),
        ("    unchecked: {g: why}", "defines no function 'g'"),
    ],
)
def test_a_name_that_the_module_lacks_is_refused(tools, tmp_path, more, message):
    done = instrumented(tools, tmp_path, "void g(void); void f(void) {}", ONE_CLIQUE + more)
    assert done.returncode == 1
    assert re.match(rf"\./m\.yaml:5: error: .*{message}", done.stderr)


@pytest.mark.parametrize(("optional", "status"), [("v", 0), ("w", 1)])
def test_only_an_optional_name_may_be_lacking(tools, tmp_path, optional, status):
    policy = f"{ONE_CLIQUE}    public: v\n    optional: {optional}"
    assert instrumented(tools, tmp_path, "void f(void) {}", policy).returncode == status


PRELUDE = """struct s { int a, b; int *p; };
void x(void), y(void), take(int **);
#define __user __attribute__((annotate("user")))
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
    "a gate checks for it": (
        "APART void g(int *p) { *p = 1; } void f(int *p) { *p = 0; g(p); } void *const e = g;",
        {"accesses_checked_here": 1, "accesses_checked_by_callers": 1, "gates": 1},
    ),
    "unless it may not use the pointer": (
        "void g(int *p, int c) { if (c) *p = 1; } void *const e = g;",
        {"accesses_checked_here": 1, "accesses_checked_by_callers": 0, "gates": 1},
    ),
    "the struct around a list's head may be passed on": (
        "void f(char *head) { take((int **)(head - 200)); take((int **)(head + 200)); }",
        {"handovers_checked": 1},
    ),
    "a pointer is checked as it leaves": (
        "void f(int ***p) { take(*p); }",
        {"pointers_checked_as_passed": 1},
    ),
    "and as it is stored": (
        "void f(struct s *to, struct s *from) { to->p = from->p; }",
        {"pointers_checked_as_passed": 1},
    ),
    "unless a process chose it": (
        "struct u { int __user *p; }; void give(int *); void f(struct u *u) { give(u->p); }",
        {"pointers_checked_as_passed": 0, "pointers_received": 0},
    ),
    "or a gate took it as a number": (
        "void give(int *); void f(long n) { give((int *)n); } void *const e = f;",
        {"pointers_checked_as_passed": 0},
    ),
    "but no other number is let through": (
        "void give(int *); APART void g(long n) { give((int *)n); } void f(long *n) { g(*n); }",
        {"pointers_checked_as_passed": 1},
    ),
    "nor one that is stored": (
        "void f(struct s *s, long n) { s->p = (int *)n; } void *const e = f;",
        {"pointers_checked_as_passed": 1},
    ),
    "it is received before a call could free its slot": (
        "int f(struct s *s) { int *p = s->p; x(); return *p; }",
        {"pointers_received": 1},
    ),
    "and otherwise only if its check fails": (
        "int f(struct s *s) { return *s->p; }",
        {"pointers_received": 0, "pointer_loads_vouched_for": 1},
    ),
    "a callee that only compares it is granted nothing": (
        "APART int g(int *p) { x(); return !p; } int f(struct s *s) { return g(s->p); }",
        {"pointers_received": 0, "pointer_loads_vouched_for": 0},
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


def test_a_gate_takes_only_the_pointers_that_are_the_kernels(tools, tmp_path):
    source = "void give(int *); void f(int __user *u, int *k) { give(u); give(k); } void *e = f;"
    gate = instrumented(tools, tmp_path, PRELUDE + source).stdout.partition(" void @f(")[2]
    assert re.findall(r"ptrtoint i32\* (%\d) ", gate.partition("\n}")[0]) == ["%1"]


WRITTEN = {
    "a sum": ("d->n += v;", "0"),
    "a copy": ("d->n = s->n;", "%"),
    "a copy across a call": ("long n = s->n; x(); d->n = n;", "0"),
}


@pytest.mark.parametrize("case", WRITTEN)
def test_a_stored_number_is_trusted_only_as_a_direct_copy(tools, tmp_path, case):
    statements, source = WRITTEN[case]
    function = f"void f(struct d *d, struct d *s, unsigned v) {{ {statements} }}"
    done = instrumented(tools, tmp_path, f"{PRELUDE}struct d {{ long n; }}; {function}")
    noted = re.findall(r"call void @__hakc_inline_note_data\((?:[^,]+, ){2}i64 (.)", done.stdout)
    assert noted == [source]


HANDED = {
    "the kernel fills a local": ("fill(&l); return helper(&l);", True),
    "and the module then writes at an index": ("fill(&l); l.n[i] = v; return helper(&l);", False),
    "or copies bytes over it": ("__builtin_memcpy(&l, b, 40); fill(&l); return helper(&l);", False),
}


@pytest.mark.parametrize("case", HANDED)
def test_only_a_local_that_the_kernel_alone_fills_hands_a_pointer_over(tools, tmp_path, case):
    statements, is_handed = HANDED[case]
    source = f"""struct l {{ long n[4]; int *p; }}; void fill(struct l *);
    __attribute__((noinline)) int helper(struct l *l) {{ return *l->p; }}
    int f(long i, long v, char *b) {{ struct l l; {statements} }}"""
    body = (
        instrumented(tools, tmp_path, source).stdout.partition(" @helper(")[2].partition("\n}")[0]
    )
    sources = re.findall(r"@__hakc_inline_access\((?:[^,]+, ){4}i64 ([^,]+),", body)
    assert (sources[-1] == "1") == is_handed


@pytest.mark.parametrize(
    "declaration", ["void *pool_alloc(long)", "__attribute__((malloc)) void *pool_get(long)"]
)
def test_an_unknown_allocator_is_refused_until_it_is_listed(tools, tmp_path, declaration):
    name = re.search(r"pool_\w+", declaration)[0]
    source = f"{declaration}; void *f(void) {{ return {name}(8); }}"
    refused = instrumented(tools, tmp_path, source)
    assert f"m.yaml:2: error: 'f' calls '{name}', which looks like an allocator" in refused.stderr
    for key, coloured in (("allocators", True), ("handed_by", False)):
        done = instrumented(tools, tmp_path, source, f"{ONE_CLIQUE}    {key}: {name}")
        assert (done.returncode, "hakc_allocations_coloured=1" in done.stdout) == (0, coloured)


def test_the_kernel_and_a_compartment_agree_on_each_type(tools, tmp_path):
    kinds = ["void", "int a", "long a", "struct s *a", "struct t *a", "int a, ...", "void (*a)()"]
    source = "struct s; struct t;\n"
    (tmp_path / "k.c").write_text(
        "struct s { int a; }; struct t { int a; };\n"
        + "".join(f"void f{n}({kind}) {{}}\n" for n, kind in enumerate(kinds))
    )
    plugin = f"-fpass-plugin={tools / 'kernel-layout.so'}"
    kernel = call(tmp_path, "clang-14", *TARGET, "-S", plugin, "-o", "-", "k.c").stdout
    written = [int(word) % 2**32 for word in re.findall(r"prefix i32 (-?\d+)", kernel)]
    for n, kind in enumerate(kinds):
        source += f"void g{n}(void (*f)({kind})) {{ f({'' if kind == 'void' else 0}); }}\n"
    module = instrumented(tools, tmp_path, source).stdout
    wanted = re.findall(r"call void @__hakc_inline_call\(i64 \S+ i64 (\d+)", module)
    assert written == list(map(int, wanted))
    assert len(set(written)) == len(kinds)
