"""Times the interpreter's basic operations, one small test for each, and checks every answer.

It imports only what is built in: a guest has no compiled modules, and would compile the rest.
"""

import os
import sys
import time

STEPS = 12_000  # Of each test in a round. The answers below need a multiple of 12.


def integers(steps: int) -> int:
    total = 0
    for i in range(steps):
        total += (i * 7 + 3) // 7 + ((i << 2) & 3)
    return total


def floats(steps: int) -> int:
    total = 0.0
    for i in range(steps):
        total += (i * 1.5 + i / 2.0) * 0.5
    return int(total)


def branches(steps: int) -> int:
    total = 0
    for i in range(steps):
        if i % 4 == 0:
            total += 1
        elif i % 4 == 1 or i < 0:
            total += 2
        elif not 0 <= i % 4 <= 2:
            total += 5
    return total


def add(first: int, second: int = 1) -> int:
    return first + second


def calls(steps: int) -> int:
    total = 0
    for _ in range(steps):
        total = add(add(total), second=2)
    return total


def depth(levels: int) -> int:
    return depth(levels - 1) + 1 if levels else 0


def recursion(steps: int) -> int:
    return sum(depth(12) for _ in range(steps // 12))


def built_ins(steps: int) -> int:
    total = 0
    for i in range(steps):
        total += abs(-i) + min(i, 0) + len("ab") - isinstance(i, int)
    return total


class Counter:
    def __init__(self, count: int) -> None:
        self.count = count

    def advance(self) -> None:
        self.count += 1

    @property
    def doubled(self) -> int:
        return 2 * self.count


def methods(steps: int) -> int:
    counter = Counter(0)
    for _ in range(steps):
        counter.advance()
    return counter.count


def instances(steps: int) -> int:
    return sum(Counter(i).doubled for i in range(steps))


def strings(steps: int) -> int:
    total = 0
    for i in range(steps):
        text = f"key-{i}" + ":value"
        total += int(text.upper().split(":")[0][4:])
    return total


def lists(steps: int) -> int:
    total = 0
    for start in range(0, steps, 12):
        items = [start + i for i in range(12)]
        items.reverse()
        items.append(items.pop(0))
        total += sum(sorted(items[:6] + items[6:]))
    return total


def tuples(steps: int) -> int:
    total = 0
    for i in range(steps):
        first, *_, last = (i, 0, 0, 1)[::-1]
        total += first * last
    return total


def dictionaries(steps: int) -> int:
    table = {i: i for i in range(12)}
    total = 0
    for i in range(steps):
        table[i + 12] = i + 12
        total += table.pop(i) + table.get(-1, 0)
    return total


def exceptions(steps: int) -> int:
    total = 0
    for i in range(steps):
        try:
            if i % 2:
                raise ValueError(i)
        except ValueError:
            total += 2
        finally:
            total += 1
    return total


TRIANGLE = STEPS * (STEPS - 1) // 2
ANSWERS = {
    integers: TRIANGLE,
    floats: TRIANGLE,
    branches: 2 * STEPS,
    calls: 3 * STEPS,
    recursion: STEPS,
    built_ins: TRIANGLE + STEPS,
    methods: STEPS,
    instances: 2 * TRIANGLE,
    strings: TRIANGLE,
    lists: TRIANGLE,
    tuples: TRIANGLE,
    dictionaries: TRIANGLE,
    exceptions: 2 * STEPS,
}


def run_round() -> dict[str, float]:
    seconds = {}
    for test, answer in ANSWERS.items():
        started = time.perf_counter()
        found = test(STEPS)
        seconds[test.__name__] = time.perf_counter() - started
        if found != answer:
            sys.exit(f"wrong result: {test.__name__} is '{found}', and should be '{answer}'")
    return seconds


def main() -> None:
    run_round()  # The interpreter specialises code as it first runs.
    count = 3 * int(os.environ["HARNESS_EFFORT"])
    os.system(f"measured operations {count} && measured begin")
    rounds = [run_round() for _ in range(count)]
    os.system("measured end")
    means = {name: sum(one[name] for one in rounds) / len(rounds) for name in rounds[0]}
    for name, seconds in means.items():
        print(f"{name}: {seconds * 1e3:.3f} ms")
    print(f"metric: seconds_per_round {sum(means.values()):.9g} s")


if __name__ == "__main__":
    main()
