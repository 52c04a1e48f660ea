"""The search index: word positions and the text, cut into scripts, which load even from `file://`.

The index is a set of volumes, each a folder that is rebuilt only when its own text changes. A volume's
documents are either transcripts or names, and its words are numbered from the first document to the last.

    head.js   each piece's first word, size and start; the position of each document and each block
    wN.js     a piece: some words, in order, and their positions
    tN.js     a block of the text, to show in results: names, or stretches of transcript

A stretch has its first segment's number in the recording, then each segment's position, second and text.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, pairwise
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from scipy import sparse
from xxhash import xxh3_64_intdigest

from taxogen.arrays import offsets
from taxogen.corpus.shard import Shard
from taxogen.language.tokens import Tokens, numbering, tokenise
from taxogen.publish.draft import Manifest, Sizes, write_file
from taxogen.publish.index.postings import Text, packed, pieces
from taxogen.publish.index.words import search_words, variants_of
from taxogen.transcripts.model import GAP

SHARDS_PER_VOLUME = 8  # at most, on average: more makes a search lighter, and a rebuild slower
BLOCK_WORDS = 4000  # of transcript: each result loads a block, and smaller blocks mean more files
BLOCK_NAMES = 32  # likewise
MARGIN = 64  # positions left empty between documents and at withheld speech: more than a match can span


class Name(NamedTuple):
    """A category, term, person, title or the like, as a search result."""

    text: str
    href: str
    note: str = ""


def script(name: str, data: object) -> bytes:
    return b"taxogenLoaded(%b,%b)\n" % (msgspec.json.encode(name), msgspec.json.encode(data))


def deal_volumes(shards: Sequence[Shard]) -> dict[str, list[Shard]]:
    """Group shards by a hash, so that a new recording leaves the other volumes as they are."""
    count = 1 << (max(len(shards) - 1, 0) // SHARDS_PER_VOLUME).bit_length()
    volumes: dict[str, list[Shard]] = {}
    for shard in shards:
        if shard.ids:
            volumes.setdefault(str(xxh3_64_intdigest(shard.ids[0].encode()) % count), []).append(shard)
    return volumes


def index_transcripts(top: Path, key: str, name: str, shards: list[Shard]) -> Manifest:
    volume = _Volume(top, name)
    for shard in shards:
        segments = [segment for recording in shard.recordings() for segment in recording.segments]
        texts, seconds = [s.text for s in segments], [s.start and int(s.start) for s in segments]
        bounds = offsets(shard.segment_counts).tolist()
        withheld = [number for number, text in enumerate(texts) if text == GAP]
        positions = volume.add_texts(shard.tokens(), bounds[:-1], withheld)
        firsts = np.flatnonzero(np.diff(positions // BLOCK_WORDS, prepend=-1)).tolist()
        for first, last in pairwise([*firsts, len(segments)]):
            stretches = [
                (number, positions[part].tolist(), seconds[part], texts[part])
                for number, part in _stretches(bounds, first, last)
            ]
            volume.add_block(int(positions[first]), stretches)
    return {key: volume.finish()}


def index_names(top: Path, key: str, name: str, names: list[Name]) -> Manifest:
    volume = _Volume(top, name)
    tokens = tokenise([name.text for name in names])
    positions = volume.add_texts(tokens, list(range(len(names))), []).tolist()
    for first in range(0, len(names), BLOCK_NAMES):
        volume.add_block(positions[first], names[first : first + BLOCK_NAMES])
    return {key: volume.finish()}


class _Volume:
    def __init__(self, top: Path, name: str) -> None:
        self._top, self._name = top, name
        self._files: Sizes = {}
        self._number = number = numbering()
        self._numbers_of = cache(lambda form: tuple(map(number.__getitem__, search_words(form))))
        self._texts: list[Text] = []
        self._documents: list[int] = []
        self._blocks: list[int] = []
        self._end = 0

    def add_texts(self, tokens: Tokens, openers: list[int], withheld: list[int]) -> np.ndarray:
        """Each text's position. `openers` are the texts that begin documents; `withheld` stand for gaps."""
        words, starts = self._split(tokens)
        shifts = self._end + MARGIN * np.bincount(openers + withheld, minlength=len(starts)).cumsum()
        each_shift = np.repeat(shifts[:-1].astype(np.uint32), np.diff(starts))
        self._texts.append(Text(words, np.arange(len(words), dtype=np.uint32) + each_shift))
        positions = starts + shifts
        self._documents += positions[openers].tolist()
        self._end = int(positions[-1])
        return positions[:-1]

    def add_block(self, position: int, block: object) -> None:
        self._write(f"t{len(self._blocks)}", block)
        self._blocks.append(position)

    def finish(self) -> Sizes:
        listed = []
        for index, piece in enumerate(pieces(list(self._number), self._texts)):
            size = self._write(f"w{index}", (" ".join(piece.words), piece.lengths, piece.gaps))
            listed.append((piece.words[0], size, piece.start))
        places = {"documents": packed(self._documents), "blocks": packed(self._blocks)}
        self._write("head", {"pieces": listed, "variants": variants_of(self._number), **places})
        return self._files

    def _write(self, name: str, data: object) -> int:
        content = script(f"{self._name}/{name}", data)
        self._files |= write_file(self._top, f"search/{self._name}/{name}.js", content)
        return len(content)

    def _split(self, tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
        """The search words in the tokens, numbered, and where each text's words start."""
        split = list(map(self._numbers_of, tokens.forms))
        numbers = np.fromiter(chain.from_iterable(split), np.int32)
        firsts = offsets(np.fromiter(map(len, split), np.int32)).astype(np.int32)
        forms = sparse.csr_array(
            (np.ones(len(numbers), bool), numbers, firsts), (len(split), len(self._number))
        )
        text = forms[tokens.ids]  # picking rows is the quickest way to lay runs end to end
        return text.indices, text.indptr[tokens.starts].astype(np.int64)


def _stretches(bounds: list[int], first: int, last: int) -> Iterator[tuple[int, slice]]:
    """The segments from `first` to `last`, cut at the recordings' `bounds`, and with one more for context.

    Each stretch comes with the number that its first segment has in its recording.
    """
    while first < last:
        recording = bisect_right(bounds, first) - 1
        opening, closing = bounds[recording : recording + 2]
        part = slice(max(first - 1, opening), min(last + 1, closing))
        yield part.start - opening, part
        first = closing
