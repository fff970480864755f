"""The report of LevelDB's or RocksDB's db_bench. Its metrics are TEST.NAME.

A test that is run again, as after a compaction, is TEST#2 and so on. A warm-up is left out.
"""

import re
from collections import Counter

from harness.model.sample import Metrics, Params
from harness.parsers import Invalid
from harness.parsers.printed import amount
from harness.parsers.text import Lines, matches
from harness.parsers.tool import Tool, by_landmarks, numbers
from harness.parsers.units import SECONDS, rate, seconds

# Its progress messages end with no line break, so one may stand before the result.
_RESULT = r"(?:\.\.\. finished \d+ ops ?)*(\w+) ?: (\S+) micros/op([^;]*);(.*)"
_UNFINISHED = r"\w+ ?: [\d.]+(?: m[a-z/]*.*)?$|\.\.\. finished \d+ ops$"
_ERRORS = (
    r"(?:open|put|del|get|merge|write) error: |Get returned an error|unknown benchmark "
    r"|Received signal \d|Segmentation fault|terminate called |Corruption: |^Aborted|^Killed$"
)
_FAILURE = re.compile(r"fail|error|not supported|skipped", re.IGNORECASE)
# RocksDB's `TEST[W1-X2]` announces its passes, and reports each kind alike.
_PASSES = r"(Warming up) benchmark by running (\d{1,9}) times|Running benchmark for (\d{1,9}) times"


def _counted_results(lines: Lines) -> list[re.Match[str]]:
    """Those that are no warm-up."""
    results = []
    warm_ups = promised = 0
    for line in lines:
        passes = re.search(_PASSES, line)
        result = re.match(_RESULT, line)
        if passes and passes[1]:
            warm_ups, promised = int(passes[2]), 1
        elif passes:
            warm_ups, promised = 0, int(passes[3])
        elif result and warm_ups:
            warm_ups -= 1
        elif result:
            results.append(result)
            promised -= 1
    if promised > 0:
        raise Invalid("the output ends before the passes that db_bench announced")
    return results


def _fault(name: str, remarks: str) -> str | None:
    """It prints a time all the same, which is of nothing."""
    if _FAILURE.search(remarks):
        return remarks.strip()
    found_none = re.search(r"\(0 of \d+ found", remarks) and name != "readmissing"
    # A scan has a rate in MB/s as soon as it has read a byte.
    read_none = name in ("readseq", "readreverse") and not remarks
    if found_none or read_none:
        return "it found no key. Fill the database first, or give --use_existing_db=1."
    return None


def _figures(test: str, micros: str, more: str, remarks: str) -> Metrics:
    metrics = {f"{test}.seconds_per_op": seconds(amount(micros, SECONDS["us"]))}
    operations = re.match(r" (\S+) ops/sec", more)
    if operations:
        metrics[f"{test}.ops_per_second"] = rate(amount(operations[1]))
    throughput = re.match(r" ?(\S+) MB/s", remarks)
    if throughput:
        metrics[f"{test}.bytes_per_second"] = rate(amount(throughput[1], 2**20), "B/s")
    elif re.match(r" ?\d", remarks):
        raise Invalid(f"the line of {test[:80]} is cut short, or has an unknown unit")
    return metrics


def _read(lines: Lines) -> Metrics:
    metrics: Metrics = {}
    seen: Counter[str] = Counter()
    failures = []
    for result in _counted_results(lines):
        name, micros, more, remarks = result.groups()
        seen[name] += 1
        test = name if seen[name] == 1 else f"{name}#{seen[name]}"
        fault = _fault(name, remarks)
        if fault:
            failures.append(f"{test}: {fault}")
        else:
            metrics |= _figures(test, micros, more, remarks)
    if failures:
        raise Invalid(f"db_bench reported {failures[0][:200]}", printed=metrics)
    if not metrics or (matches(_UNFINISHED, lines[-1:]) and not matches(_RESULT, lines[-1:])):
        raise Invalid("the output holds no complete report of db_bench")
    return metrics


_by_header = by_landmarks(r"(?:LevelDB|RocksDB): version", r"Keys: \d+ bytes each")


def _split(lines: Lines) -> list[Lines]:
    return _by_header(lines) or ([lines] if matches(_RESULT, lines) else [])


def _settings(lines: Lines) -> Params:
    return numbers(lines, size=r"Values: (\d{1,12}) bytes each", entries=r"Entries: (\d{1,15})$")


parse = Tool("db_bench", _read, _split, _settings, _ERRORS)
