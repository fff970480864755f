"""Decodes a run's files of JSON lines, quickly, and skips the raw output in them."""

import functools
import json
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec

from harness.model.fields import Direction
from harness.model.sample import Params
from harness.store.damage import SALVAGE, Damaged
from harness.support.errors import HarnessError

T = TypeVar("T")
Count = Annotated[int, msgspec.Meta(ge=0, le=2**62)]

_CHUNK_BYTES = 64 << 10
_decoder: Callable[[type], msgspec.json.Decoder[Any]] = functools.cache(msgspec.json.Decoder)


class MetricLine(msgspec.Struct, gc=False):
    value: float
    unit: str
    better: Direction
    resolution: float = 0.0


class SampleLine(msgspec.Struct, gc=False):
    block: Count
    system: str
    workload: str
    params: Params
    seed: Count
    position: Count
    failure: str | None
    metrics: dict[str, MetricLine]
    idle_share: float | None


def _refuse(constant: str) -> None:
    raise ValueError(f"{constant} is not a number")


def _finite(text: str) -> float:
    return msgspec.json.decode(text, type=float)


def _chunks(file: str) -> Iterator[bytes]:
    """Each but the last ends with a line. A run may have a million files, and `open` is slow."""
    try:
        descriptor = os.open(file, os.O_RDONLY | os.O_NONBLOCK)
        try:
            rest = b""
            while data := os.read(descriptor, _CHUNK_BYTES):
                end = data.rfind(b"\n") + 1
                if end:
                    yield rest + data[:end]
                    rest = b""
                rest += data[end:]
        finally:
            os.close(descriptor)
    except OSError as error:
        raise HarnessError(f"cannot read {file}: {error.strerror}") from None
    if rest:
        yield rest


def read(record: type[T], file: str) -> Iterator[list[T]]:
    """In batches, so that memory does not grow with the raw output."""
    offset = 0
    for chunk in _chunks(file):
        try:
            batch = _decoder(record).decode_lines(chunk)
        except (msgspec.DecodeError, ValueError, RecursionError):
            batch = list(_one_by_one(record, file, offset, chunk))
        offset += len(chunk)
        yield batch


def _one_by_one(record: type[T], file: str, offset: int, chunk: bytes) -> Iterator[T]:
    *whole, unfinished = chunk.split(b"\n")
    for number, line in enumerate([*whole, unfinished]):
        try:
            if line.strip():
                tree = json.loads(line, parse_constant=_refuse, parse_float=_finite)
                yield msgspec.convert(tree, record)
        except (msgspec.DecodeError, ValueError, RecursionError) as error:
            if number == len(whole):
                return  # The harness was killed as it wrote this, or is writing it now.
            with Path(file).open("rb") as stream:
                number += stream.read(offset).count(b"\n") + 1
            problem = f"{file}:{number} is damaged ({error})."
            raise Damaged(problem, f"Delete that line. {SALVAGE}") from None
