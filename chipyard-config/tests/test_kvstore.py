"""The key-value store's hash and load, built for the host."""

import ctypes
import subprocess
from collections import Counter

import pytest
from helpers import REPOSITORY
from scipy.stats import chisquare

SOURCES = REPOSITORY / "chipyard-config/workloads/kvstore"
STORE = REPOSITORY / "benchmarks/kvstore"
PUBLISHED, RANDOM, ZIPF = range(3)
SENTENCE = b"Four score and seven years ago"


class Load(ctypes.Structure):
    _fields_ = (
        ("pattern", ctypes.c_int),
        *((name, ctypes.c_long) for name in ("items", "position", "octaves", "random_state")),
    )


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    file = tmp_path_factory.mktemp("kvstore") / "kvstore.so"
    argv = ["gcc", "-O2", "-shared", "-fPIC", f"-I{STORE}", "-o", file, STORE / "hash.c", "load.c"]
    subprocess.run(argv, cwd=SOURCES, check=True, timeout=120)
    loaded = ctypes.CDLL(str(file))
    loaded.lookup3.argtypes = ctypes.c_char_p, ctypes.c_size_t, ctypes.c_uint32
    loaded.lookup3.restype = ctypes.c_uint32
    loaded.load_start.argtypes = ctypes.c_int, ctypes.c_long, ctypes.c_uint64
    loaded.load_start.restype = Load
    loaded.write_key.argtypes = ctypes.c_char_p, ctypes.c_long
    loaded.write_value.argtypes = ctypes.c_char_p, ctypes.c_long, ctypes.c_long
    return loaded


def draw(library, pattern, items, count, seed=1):
    load = library.load_start(pattern, items, seed)
    return [library.next_item(ctypes.byref(load)) for _ in range(count)]


def written(function, size, *arguments):
    buffer = ctypes.create_string_buffer(size)
    function(buffer, *arguments)
    return buffer.raw


# From the self-test in Bob Jenkins's lookup3.c.
@pytest.mark.parametrize(
    ("key", "seed", "expected"),
    [
        (b"", 0, 0xDEADBEEF),
        (b"", 0xDEADBEEF, 0xBD5B7DDE),
        (SENTENCE, 0, 0x17770551),
        (SENTENCE, 1, 0xCD628161),
    ],
)
def test_lookup3_gives_the_published_values(library, key, seed, expected):
    assert library.lookup3(key, len(key), seed) == expected


def test_a_key_is_five_digits_of_base_64_least_first(library):
    keys = [written(library.write_key, 5, item) for item in (0, 26, 63 + 64 * 52, 2**19 - 1)]
    assert keys == [b"AAAAA", b"aAAAA", b";0AAA", b";;;BA"]


def test_a_set_changes_each_byte_and_no_two_items_share_a_value(library):
    def value(item, version):
        return written(library.write_value, 32, item, version)[4:29]

    assert all(old != new for old, new in zip(value(5, 0), value(5, 1), strict=True))
    assert len({value(item, version) for item in range(1000) for version in (0, 1)}) == 2000


def test_the_published_order_is_that_of_insertion(library):
    assert draw(library, PUBLISHED, 128, 256) == 2 * list(range(128))


def test_random_keys_are_uniform_and_follow_the_seed(library):
    counts = Counter(draw(library, RANDOM, 128, 100_000))
    assert chisquare([counts[item] for item in range(128)]).pvalue > 0.001
    assert draw(library, RANDOM, 128, 20) != draw(library, RANDOM, 128, 20, seed=2)


def test_zipf_keys_are_as_frequent_as_one_over_their_rank(library):
    counts = Counter(draw(library, ZIPF, 128, 100_000))
    ranks = range(1, 129)
    scale = 100_000 / sum(1 / rank for rank in ranks)
    observed = [counts[rank * 0x9E3779B97F4A7C15 % 128] for rank in ranks]
    assert chisquare(observed, [scale / rank for rank in ranks]).pvalue > 0.001
