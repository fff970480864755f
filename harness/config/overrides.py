"""Command-line overrides and sweeps, in Hydra's grammar."""

import itertools
import math
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import QuotedString
from hydra.errors import HydraException

from harness.config import commas
from harness.config.groups import COLLECTIONS, as_mapping
from harness.config.reader import MAX_DEPTH, TOO_DEEP, Tree, copy_tree
from harness.model.fields import Text, param_text
from harness.support.errors import HarnessError, suggest

MAX_SWEEP = 1000

_OVERRIDE = re.compile(r"(\+\+|\+|~|)(?:\w+@)?(\w[\w.+-]*)(?:=(.*))?", re.DOTALL)
# Either something to leave alone (a quotation or a function's arguments), or a bare word.
_WORD = re.compile(
    r"""("[^"]*"|'[^']*'|\([^)]*\))|(?<![^\s,:\[{])([\w./+~-]+)(?=\s*(?:[,\]}]|$))"""
)
_SWEEP_FUNCTION = re.compile(r"(choice|range|interval|glob|sort|shuffle|tag)\(.*\)", re.DOTALL)
_MARK = "\ue000"
# A key that is missing from one of these is more likely a slip than an addition.
_OPEN_MAPPINGS = (*COLLECTIONS, "claims", "params", "env", "expect")


class Override(NamedTuple):
    sign: str
    key: str
    value: Any
    text: str

    def chooses_an_option(self) -> bool:
        return self.key in ("kernel", "target") and isinstance(self.value, str)


def parse(arguments: Sequence[str], sweep: bool) -> list[list[Override]]:
    """One list of overrides for each run: every combination of the swept values."""
    axes = [_alternatives(argument, sweep) for argument in arguments]
    if math.prod(map(len, axes)) > MAX_SWEEP:
        raise HarnessError(f"the sweep has more than the limit of {MAX_SWEEP:,} runs")
    return [list(combination) for combination in itertools.product(*axes)]


def _alternatives(argument: str, sweep: bool) -> list[Override]:
    match = _OVERRIDE.fullmatch(argument)
    if not match or (match[3] is None and match[1] != "~"):
        hint = f" Did you mean experiment={argument}?" if "=" not in argument else ""
        raise HarnessError(f"'{argument}' is not an override of the form key=value.{hint}")
    sign, key, written = match.groups("")
    if key.count(".") + sum(map(written.count, "[{(")) > 1000 or _depth(written) > MAX_DEPTH:
        raise HarnessError(f"{key[:80]}: {TOO_DEEP}")
    is_path = key in ("run_dir", "repository") or (key == "experiment" and not sweep)
    values = [Text(written)] if is_path else _values(key, written, sweep)
    if len(values) == 1:
        return [Override(sign, key, values[0], argument)]
    return [Override(sign, key, value, f"{sign}{key}={_write(value)}") for value in values]


def _depth(written: str) -> int:
    steps = ((char in "[{(") - (char in "]})") for char in written)
    return max(itertools.accumulate(steps), default=0)


def _values(key: str, written: str, sweep: bool) -> list[Any]:
    # Hydra would turn 5.10 into 5.1 and refuse an accent, so bare words reach it quoted.
    guarded = _WORD.sub(lambda word: word[1] or _guard(word[2]), written)
    try:
        override = OverridesParser.create().parse_override(f"key={guarded}")
    except HydraException:
        return _free_text(key, written, sweep)
    if not override.is_sweep_override():
        value = override.value()
        is_bare_text = not isinstance(value, dict | list | None) and written[:1] not in ("'", '"')
        return [Text(written) if is_bare_text else _as_text(override._value)]
    if not sweep:
        raise _several_values(key, written)
    if not override.is_discrete_sweep() or written.startswith("glob("):
        raise HarnessError(f"{key}={written}: sweep over a list such as a,b or over range(1,5)")
    swept = itertools.islice(override.sweep_iterator(), MAX_SWEEP + 1)
    if not (values := [_as_text(value) for value in swept]):
        raise HarnessError(f"{key}={written} has no values to sweep over")
    return values


def _free_text(key: str, written: str, sweep: bool) -> list[Any]:
    """What Hydra's grammar has no place for, such as `=`, or a quotation among words."""
    if written.startswith(("[", "{")) and written.endswith(("]", "}")):
        raise HarnessError(
            f"cannot read {key}={written}. Write a list as [a,b] and a mapping as {{a:b}}, "
            "with quotes around a value that holds punctuation."
        )
    if not sweep:
        if key.endswith("boot_args") and commas.repeats_a_setting(written):
            raise _several_values(key, written)
        return [Text(written)]
    if _SWEEP_FUNCTION.fullmatch(written):
        raise HarnessError(
            f"cannot read {key}={written}. Sweep over a list such as a,b or over range(1,5), "
            "with quotes around a value that holds punctuation."
        )
    parts = commas.swept_parts(key, written)
    if len(parts) == 1:
        return [Text(written)]
    return [_swept_value(key, part) for part in parts]


def _swept_value(key: str, part: str) -> Any:
    if "\\," in part and not part.startswith(("'", '"')):
        return Text(part.replace("\\,", ","), quoted=True)
    return _values(key, part, sweep=False)[0]


def _several_values(key: str, written: str) -> HarnessError:
    return HarnessError(
        f"{key}={written} gives several values. Add -m for a run of each, write a list as "
        f"'{key}=[{written}]', or quote a text as \"{key}='{written}'\"."
    )


def _guard(word: str) -> str:
    return word if word == "null" else f"'{_MARK}{word}'"


def _as_text(value: Any) -> Any:
    if isinstance(value, dict):
        return {Text(str(key)): _as_text(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_as_text(item) for item in value]
    if isinstance(value, QuotedString):
        return Text(value.text.removeprefix(_MARK), quoted=not value.text.startswith(_MARK))
    return None if value is None else Text(param_text(value))


def _write(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ",".join(f"{key}:{_write(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(_write, value)) + "]"
    return "null" if value is None else repr(str(value)) if value.quoted else str(value)


def apply(tree: Tree, override: Override) -> None:
    parts = override.key.split(".")
    node, parent = tree, ""
    while True:
        # A name may hold dots itself, as linux-6.1 does.
        lengths = (n for n in range(len(parts), 0, -1) if ".".join(parts[:n]) in node)
        length = next(lengths, 1)
        key, parts = Text(".".join(parts[:length])), parts[length:]
        must_exist = override.sign == "~" or (not override.sign and parent in _OPEN_MAPPINGS)
        if key not in node and must_exist:
            addition = "" if override.sign else f" To add it, write +{override.key}=..."
            where = f"in {parent}" if parent else "at the top"
            raise HarnessError(
                f"{override.key}: there is no '{key}' {where}. {suggest(key, node)}{addition}"
            )
        if not parts:
            break
        child = node[key] = as_mapping(key, node.get(key) or {})
        if not isinstance(child, dict):
            raise HarnessError(f"{override.key}: '{key}' is a value, with no keys inside it")
        node, parent = child, key
    if override.sign == "~":
        del node[key]
    else:
        node[key] = copy_tree(override.value)
