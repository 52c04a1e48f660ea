"""Mappings with a value for each recording, which move to disk when there are too many to hold."""

import tempfile
import threading
import weakref
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from taxogen.files.outputs import naming_a_full_disk

V = TypeVar("V")

MOST_IN_MEMORY = 2_500  # values. The stories and entries of so many one-hour recordings take about 100 MB


class Spool(Mapping[str, V]):
    """Values are kept as JSON in a temporary file. Each look-up decodes a copy, so changes to it are lost."""

    def __init__(self, kind: type[V], items: Iterable[tuple[str, V]]) -> None:
        self._decoder = msgspec.json.Decoder(kind)
        self._places: dict[str, tuple[int, int]] = {}  # each value's offset and size
        self._file, self._end = tempfile.TemporaryFile(), 0  # noqa: SIM115
        self._lock = threading.Lock()  # guards the file's position
        weakref.finalize(self, self._file.close)
        for key, value in items:
            self[key] = value

    def __setitem__(self, key: str, value: V) -> None:
        encoded = msgspec.json.encode(value)
        with self._lock, naming_a_full_disk("a temporary file", Path(tempfile.gettempdir())):
            self._file.seek(self._end)
            self._file.write(encoded)
            self._file.flush()
            self._places[key] = self._end, len(encoded)
            self._end += len(encoded)

    def encoded(self, key: str) -> bytes:
        offset, size = self._places[key]
        with self._lock:
            self._file.seek(offset)
            return self._file.read(size)

    def __getitem__(self, key: str) -> V:
        return self._decoder.decode(self.encoded(key))

    def __contains__(self, key: object) -> bool:
        return key in self._places

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy or a pickle is a plain dict."""
        return dict, (list(self.items()),)


def spooled(
    kind: type[V], items: Iterable[tuple[str, V]], onto: Mapping[str, V] | None = None
) -> Mapping[str, V]:
    """The items as a dict, or as a `Spool` if they are many. They extend `onto`, which is used up."""
    held = onto if isinstance(onto, dict | Spool) else dict(onto or {})
    for key, value in items:
        if isinstance(held, dict) and len(held) >= MOST_IN_MEMORY:
            held = Spool(kind, held.items())
        held[key] = value
    return held
