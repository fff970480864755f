"""The second-level TLB of pages, seen through its miss counter."""

import struct
from pathlib import Path
from typing import Any

import pytest

pytestmark = pytest.mark.rtl

ENTRIES, SETS = 1024, 256
# So far apart that a direct-mapped TLB would have one entry for them all.
ONE_SET = [number * ENTRIES for number in range(5)]
# Twice as many as the first level has tags, and in sets that no test uses.
OTHERS = range(64, 128, 4)
HIT, MISS = 0, 1


@pytest.fixture(params=["baseline", "securecells", "securecells-hardware"])
def paged(cores: dict[str, Any], request: pytest.FixtureRequest) -> Any:
    return cores[request.param]


def mapped(pages: list[int], frame: int = 1, flags: str = "0") -> str:
    return "".join(f"map {page}, {frame}, {flags}\n" for page in pages)


def loads(pages: list[int]) -> str:
    """Each load comes after the first level has been filled with other pages."""
    crowd = "".join(f"li t5, PAGES + ({page} << 12); ld t5, (t5)\n" for page in OTHERS)
    # A fence drops the code's and the output's own page, so each is used before counting starts.
    return "".join(f"{crowd * 2}sd zero, (s0); fence\nload {page}\n" for page in pages)


def run(core: Any, *steps: str) -> list[tuple[int, ...]]:
    """Gives the frame that each load read, and its misses."""
    body = "\n".join([mapped(list(OTHERS)), *steps])
    source = Path(__file__).with_name("paged.S").read_text().replace("BODY", body)
    return list(struct.iter_unpack("<2Q", core.run_source(source, start=0x80200000).stdout))


def test_four_pages_of_a_set_stay(paged: Any) -> None:
    pages = ONE_SET[:4]
    shown = run(paged, mapped(pages[:2]), mapped(pages[2:], 2), loads(pages * 3))
    frames, misses = zip(*shown, strict=True)
    assert frames == (1, 1, 2, 2) * 3
    assert misses == (MISS,) * 4 + (HIT,) * 8


def test_five_pages_of_a_set_do_not(paged: Any) -> None:
    pages = [number * SETS for number in range(5)]
    shown = run(paged, mapped(pages), loads(pages * 3))
    for start in (5, 10):
        assert (1, MISS) in shown[start : start + 5]


def test_a_fifth_page_spares_the_one_just_used(paged: Any) -> None:
    first, *_, fifth = ONE_SET
    shown = run(paged, mapped(ONE_SET), loads([*ONE_SET[:4], first, fifth, first, fifth]))
    assert shown[4:] == [(1, HIT), (1, MISS), (1, HIT), (1, HIT)]


@pytest.mark.parametrize("way", range(4))
def test_a_fence_of_a_page_drops_it_and_spares_other_sets(paged: Any, way: int) -> None:
    pages, page, neighbour = [*ONE_SET[:4], 1], ONE_SET[way], 1
    before = [mapped(pages, 1, "GLOBAL"), loads(pages), mapped(pages, 2, "GLOBAL"), loads([page])]
    shown = run(paged, *before, f"fence_page {page}", loads([page, neighbour]))
    assert shown[5:] == [(1, HIT), (2, MISS), (1, HIT)]


@pytest.mark.parametrize(
    ("fence", "global_page"),
    [("", (1, HIT)), ("sfence.vma zero, a0", (1, HIT)), ("sfence.vma", (2, MISS))],
    ids=["none", "address-space", "all"],
)
def test_only_a_full_fence_drops_global_pages(
    paged: Any, fence: str, global_page: tuple[int, int]
) -> None:
    pages = ONE_SET[:4]
    before = [mapped(pages[::2]), mapped(pages[1::2], 1, "GLOBAL"), loads(pages)]
    shown = run(paged, *before, mapped(pages, 2), "li a0, 0", fence, loads(pages))
    own_page = (2, MISS) if fence else (1, HIT)
    assert shown[4:] == [own_page, global_page] * 2
