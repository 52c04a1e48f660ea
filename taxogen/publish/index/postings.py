"""Where each word occurs: ascending positions, packed as gaps and cut into pieces that load one by one."""

from base64 import b64encode
from codecs import utf_16_be_encode
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from taxogen.arrays import offsets, whole_runs

PIECE_BYTES = 10_000  # a search loads a piece of every volume for each word; smaller pieces mean more files
_POSTINGS_AT_ONCE = 1 << 16  # bounds memory, and suits the processor's cache


class Text(NamedTuple):
    """Two arrays with an item for each word of some text."""

    words: np.ndarray  # their numbers
    positions: np.ndarray


class Piece(NamedTuple):
    words: list[str]
    lengths: list[int]  # of each word's gaps, in bytes
    gaps: str  # in Base64
    start: int  # if its first word continues from the last piece, the position that it continues at; else 0


def pieces(words: list[str], texts: list[Text]) -> Iterator[Piece]:
    """The words in JavaScript's order. `texts` is emptied as it is read, to save memory.

    A common word is spread over several pieces, so that a search can skip those that it does not need.
    """
    order = sorted(range(len(words)), key=[utf_16_be_encode(word)[0] for word in words].__getitem__)
    held: list[str] = []
    parts: list[bytes] = []
    size = start = 0
    for rank, continues_at, gaps in _runs(_postings(texts, np.argsort(order)), len(words)):
        if held and size + len(gaps) > PIECE_BYTES:
            yield _piece(held, parts, start)
            held, parts, size, start = [], [], 0, continues_at
        held.append(word := words[order[rank]])
        parts.append(gaps)
        size += len(gaps) + len(word)
    if held:
        yield _piece(held, parts, start)


def packed(ascending: Sequence[int]) -> str:
    """Any ascending numbers, in the form that positions have."""
    return b64encode(_base128(np.diff(np.array(ascending, np.int64), prepend=0))[0]).decode()


def _postings(texts: list[Text], ranks: np.ndarray) -> np.ndarray:
    """Each is a word's rank << 32 | one of its positions. They are sorted."""
    postings, end, shifted = np.empty(sum(len(text.words) for text in texts), np.int64), 0, ranks << 32
    while texts:
        words, positions = texts.pop()
        np.bitwise_or(shifted[words], positions, out=postings[end : end + len(words)])
        end += len(words)
    postings.sort()
    return postings


def _runs(postings: np.ndarray, word_count: int) -> Iterator[tuple[int, int, bytes]]:
    """Each word's positions, cut into runs of as many as surely fill a piece.

    A run has its word's rank, its first position (or 0, for a word's first run), and its packed gaps.
    """
    bounds = np.searchsorted(postings, np.arange(word_count + 1) << 32)
    run_counts = -(-np.diff(bounds) // PIECE_BYTES)
    ranks = np.repeat(np.arange(word_count), run_counts)
    nth = np.arange(len(ranks)) - offsets(run_counts)[ranks]
    edges = np.append(bounds[ranks] + nth * PIECE_BYTES, len(postings))
    for batch in whole_runs(edges, _POSTINGS_AT_ONCE):
        first, last = batch.start, batch.stop
        positions = postings[edges[first] : edges[last]].astype(np.uint32)
        cuts = edges[first : last + 1] - edges[first]
        gaps = np.diff(positions, prepend=np.uint32(0))
        gaps[cuts[:-1]] = openings = positions[cuts[:-1]]
        encoded, places = _base128(gaps)
        parts = [encoded[start:end] for start, end in pairwise(places[cuts].tolist())]
        yield from zip(
            ranks[first:last].tolist(), np.where(nth[first:last], openings, 0).tolist(), parts, strict=True
        )


def _piece(words: list[str], parts: list[bytes], start: int) -> Piece:
    return Piece(words, list(map(len, parts)), b64encode(b"".join(parts)).decode(), start)


def _base128(values: np.ndarray) -> tuple[bytes, np.ndarray]:
    """Seven bits a byte, lowest first, the top bit meaning "more"; and each value's offset."""
    lengths = np.ones(len(values), np.uint8)
    for bits in range(7, 32, 7):
        lengths += values >= 1 << bits
    starts = offsets(lengths)
    encoded, places = np.empty(starts[-1], np.uint8), starts[:-1]
    while len(values):
        more = values > 127
        encoded[places] = values.astype(np.uint8) | more.view(np.uint8) << 7
        longer = np.flatnonzero(more)
        values, places = values[longer] >> 7, places[longer] + 1
    return encoded.tobytes(), starts
