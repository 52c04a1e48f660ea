"""The headings that each recording is about, whatever the tree of terms."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from math import isnan
from typing import NamedTuple

import msgspec
import numpy as np
from scipy import sparse

from taxogen.arrays import best_first, offsets, ranks, spans, unit_rows
from taxogen.corpus.tokenised import Corpus
from taxogen.passages.embedding import Passages
from taxogen.search.archive import strongest
from taxogen.subjects.cues import Cues

PROVEN = 0.99  # a sum of proofs that counts as 1, whatever the rounding
_NEARLY_ONE = 0.99  # smooths a cue's count, and leaves some weight to one that every passage says
_SNIPPETS = 100  # the passages that describe a heading, as for a term
_CUE_EXPONENT = 0.4  # saying a heading's cues counts for less than being like its passages
# Longer recordings have more subjects, but they also return to them, so the number grows with the square
# root of the passages: 2 for a minute, 7 for a quarter of an hour, 14 for an hour.
_SUBJECTS_PER_ROOT = 1.8
_SPARES = 3  # times as many are kept, as some will be no category, or the parent of a better one
# The standard score that one of the owner's subjects needs. A subject is a smaller part of a long recording,
# so the bar falls as the room grows: 1.4 for a quarter of an hour, 0.5 for two hours.
_BAR_BY_ROOM, _BAR_RANGE = 10, (0.5, 1.5)
_BEST_BAR = 1  # enough for a recording's best subject
_HALF_SURE = 2  # the standard score that is shown as 0.5
_RECORDINGS_AT_ONCE = 128  # bounds memory


class Tag(msgspec.Struct, array_like=True, gc=False):
    heading: int
    score: float  # for the owner's subjects it is at most 1, which the catalogue's own have
    segment: int  # where the recording says most of its cues
    start: float | None


class Tags(msgspec.Struct, array_like=True, gc=False):
    room: int  # how many subjects a recording of this length may have
    best: list[Tag]  # best first
    is_catalogued: bool = False  # they are the catalogue's own


class Scale(NamedTuple):
    """Turns the measures of each heading into a standard score, so that unlike labels can be compared."""

    vectors: np.ndarray  # to multiply by a recording's
    rates: np.ndarray  # to multiply by the rate at which it says the cues
    offsets: np.ndarray
    least: np.ndarray  # the lowest score that each heading accepts


class Measures(NamedTuple):
    """Of a few recordings or stories, each with a row."""

    first: int
    vectors: np.ndarray
    rates: np.ndarray  # at which it says each heading's cues
    proven: np.ndarray  # it says enough of them


class Tagger(NamedTuple):
    cues: Cues  # weighted by how rare each is in the archive too
    vectors: np.ndarray  # each heading among the archive's passages; zero if none of its cues is said
    scale: Scale | None = None  # for the owner's subjects
    catalogued: Mapping[str, tuple[int, ...]] = {}  # as in `Scheme`


def room_for(passages: int) -> int:
    return max(round(_SUBJECTS_PER_ROOT * passages**0.5), 1)


def by_rarity(cues: Cues, said: sparse.csr_array) -> Cues:
    rarity = np.log((said.shape[1] + 1) / (np.diff(said.indptr) + _NEARLY_ONE), dtype=np.float32)
    return cues._replace(weights=(cues.weights * rarity).tocsr())


def describe(evidence: sparse.csr_array, passages: Passages) -> np.ndarray:
    """A heading is described as a term is: by the passages that have most `evidence` of it."""
    evidence.eliminate_zeros()
    return unit_rows(strongest(evidence, _SNIPPETS).power(2) @ passages.context.passages).astype(np.float32)


def learn_tagger(cues: Cues, said: sparse.csr_array, passages: Passages) -> Tagger:
    cues = by_rarity(cues, said)
    return Tagger(cues, describe((cues.weights @ said).tocsr(), passages))


def tag(tagger: Tagger, passages: Passages, said: sparse.csr_array | None = None) -> dict[str, Tags]:
    """By recording id. `said` has the passages' cues, if they are known."""
    corpus, ids = passages.corpus, [summary.id for summary in passages.recordings]
    by_passage = (tagger.cues.said_in(corpus, passages.noise.muted) if said is None else said).T.tocsr()
    tags = {
        id: Tags(len(tagger.catalogued.get(id, ())) or room_for(count), [], id in tagger.catalogued)
        for id, count in zip(ids, corpus.passage_counts.tolist(), strict=True)
    }
    limits = np.array([tags[id].room for id in ids]) * (1 if tagger.scale else _SPARES)
    for measures in measure(tagger.cues, passages, by_passage, corpus.in_recordings()):
        block = slice(measures.first, measures.first + len(measures.vectors))
        scores = _scores(tagger, measures, limits[block])
        for row, id in enumerate(ids[block]):
            if given := tagger.catalogued.get(id):
                scores[row] = 0
                scores[row, list(given)] = 1
        rows, headings, scores = _best(scores, limits[block])
        recordings = measures.first + rows
        places = _peaks(by_passage, tagger.cues, corpus, recordings, headings)
        segments = corpus.passage_segments[places]
        starts = [None if isnan(start) else start for start in passages.times[segments, 0].tolist()]
        columns = headings, scores, segments - corpus.recording_segments[recordings]
        found = list(map(Tag, *(column.tolist() for column in columns), starts))
        edges = np.searchsorted(rows, np.arange(len(measures.vectors) + 1)).tolist()
        for id, (first, last) in zip(ids[block], pairwise(edges), strict=True):
            tags[id].best = found[first:last]
    return tags


def best_headings(tagger: Tagger, passages: Passages, stories: np.ndarray, least: float) -> Iterator[int]:
    """For each of these stories, its best heading if that has the `least` score, or else -1."""
    corpus, members = passages.corpus, passages.corpus.in_stories()[:, stories]
    muted = passages.noise.muted | corpus.in_passages(np.diff(members.indptr) == 0)  # to save time
    for measures in measure(tagger.cues, passages, tagger.cues.said_in(corpus, muted).T.tocsr(), members):
        scores = _scores(tagger, measures, np.ones(len(measures.vectors)))
        yield from np.where(scores.max(axis=1) >= least, scores.argmax(axis=1), -1).tolist()


def measure(
    cues: Cues, passages: Passages, by_passage: sparse.csr_array, members: sparse.csr_array
) -> Iterator[Measures]:
    """Both arrays have a row for each passage, with a 1 for each cue that it says, and for its text."""
    holdings = members.T.tocsr()
    weights, proofs = cues.weights.T.tocsr(), cues.proofs.T.tocsr()
    for first in range(0, holdings.shape[0], _RECORDINGS_AT_ONCE):
        block = holdings[first : first + _RECORDINGS_AT_ONCE]
        counts = block @ by_passage
        np.sqrt(counts.data, out=counts.data)
        rates = (counts @ weights).toarray() / np.sqrt(block.sum(axis=1) + 1)[:, None]
        counts.data[:] = 1
        proven = (counts @ proofs).toarray() >= PROVEN
        yield Measures(first, unit_rows(block @ passages.context.passages), rates, proven)


def _scores(tagger: Tagger, measures: Measures, limits: np.ndarray) -> np.ndarray:
    """A heading scores for being like the recording, and for each of its cues that the recording says."""
    _, vectors, rates, proven = measures
    if not (scale := tagger.scale):
        return proven * (vectors @ tagger.vectors.T) * rates**_CUE_EXPONENT
    standard = vectors @ scale.vectors.T + rates * scale.rates + scale.offsets
    standard *= proven
    bars = np.clip(_BAR_BY_ROOM / limits, *_BAR_RANGE)[:, None]
    standard *= standard >= np.minimum(bars, standard.max(axis=1, keepdims=True, initial=_BEST_BAR))
    scores = standard / (standard + _HALF_SURE)
    return scores * (scores >= scale.least)


def _best(scores: np.ndarray, limits: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Rows, columns and scores: for each row in turn its best positive ones, up to its limit."""
    most = min(int(limits.max(initial=0)), scores.shape[1])
    floors = np.partition(scores, -most)[:, -most, None] if most else 0
    rows, columns = np.nonzero((scores > 0) & (scores >= floors))
    order = best_first(rows, scores[rows, columns])
    order = order[ranks(rows) < limits[rows]]
    return rows[order], columns[order], scores[rows[order], columns[order]]


def _peaks(
    by_passage: sparse.csr_array, cues: Cues, corpus: Corpus, recordings: np.ndarray, headings: np.ndarray
) -> np.ndarray:
    """For each recording and heading, the first passage that has most proof of it."""
    if not len(recordings):
        return recordings
    lengths = corpus.passage_counts[recordings]
    places, starts = spans(offsets(corpus.passage_counts)[recordings], lengths), offsets(lengths)
    proofs = (by_passage[places[0] : places[-1] + 1] @ cues.proofs.T).T.tocsr()
    said = proofs[np.repeat(headings, lengths), places - places[0]]
    most = np.maximum.reduceat(said, starts[:-1])
    peaks = np.flatnonzero(said == np.repeat(most, lengths))
    return places[peaks[np.searchsorted(peaks, starts[:-1])]]
