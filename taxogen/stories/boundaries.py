"""Where the subject changes.

A recording is a row of short blocks, each with a vector. The vectors of a stretch add up to a longer one the
more they agree, so the best split is the one whose stretches have the greatest total length, less a price for
each cut. Dynamic programming finds it.
"""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from taxogen.arrays import best_first, offsets, owners, spans, tally
from taxogen.corpus.keys import find
from taxogen.corpus.tokenised import Corpus
from taxogen.language.lexicon import Kind
from taxogen.passages.svd import FEW_PASSAGES, Space
from taxogen.passages.tfidf import weigh
from taxogen.runtime.threads import in_threads
from taxogen.stories.stretches import stretch_lengths

_BLOCKS = 300  # in a recording: some twenty for each story, so a cut lands near its place
_BLOCK_TOKENS = 8, 80  # the least and the most that a block is meant to hold
_WINDOW = 450  # blocks that are split at a time. This keeps time and memory linear.
_LEAST_TOKENS = 45  # in a story: two sentences. A single one is a headline or an aside.
_LEAST_SHARE = 0.015  # of the recording: half a minute of a bulletin, or a minute of an hour's talk
_BLOCKS_AT_ONCE = 3000  # of several windows, which saves calls to NumPy

# The price of a cut. These were chosen together, on indexed bulletins, meetings and interviews.
_LEAST_PRICE = 5.5
_PRICE_OF_LENGTH = 0.0235  # for each unit of the whole's length: a long recording has longer stories
_PRICE_OF_LIKENESS = 3.5  # parts of one subject need a sharper break
_BEST_CUES = 0.95  # the quantile of cue strength that pays the plain price, so cues move cuts but add none


class _Windows(NamedTuple):
    """Runs of blocks, a row for each. Short ones are padded with empty blocks."""

    counts: np.ndarray  # of their real blocks
    edges: np.ndarray  # each block's first token, and the end of the last
    cues: np.ndarray  # for each block, as is the next. NaN for an empty one
    fixed: np.ndarray


def find_boundaries(
    corpus: Corpus, muted: np.ndarray, space: Space, learnt_from: int, cues: np.ndarray, fixed: np.ndarray
) -> np.ndarray:
    """For each segment: it starts a story. Those that are `fixed` do.

    `learnt_from` is the number of passages behind the space.
    """
    trust, blocks = learnt_from / (learnt_from + FEW_PASSAGES), _block_starts(corpus, cues, fixed)
    edges = np.append(corpus.segment_starts[blocks], len(corpus.tokens))
    columns = find(space.features, corpus.lexicon.stem_keys)
    columns[corpus.lexicon.kinds != Kind.CONTENT] = -1
    fixed = fixed.copy()

    def split(batch: np.ndarray) -> list[tuple[int, int]]:
        """Split the first window of each run of blocks, and return what is left of the runs."""
        firsts, lasts = batch.T
        counts = np.minimum(lasts - firsts, _WINDOW)
        steps = np.minimum(np.arange(counts.max() + 1), counts[:, None])
        segments = blocks.take(firsts[:, None] + steps[:, :-1], mode="clip")
        own_cues = np.where(steps[:, :-1] < counts[:, None], cues[segments], np.nan)
        windows = _Windows(counts, edges[firsts[:, None] + steps], own_cues, fixed[segments])
        rows = _block_rows(corpus, muted, columns, windows.edges, space)
        found, left = _best_cuts(stretch_lengths(rows, len(batch), space, trust), windows), []
        for (first, last), own, cuts in zip(batch.tolist(), segments, found, strict=True):
            fixed[own[cuts[1:-1]]] = True
            # A window's last story may go on, so the next starts with it, unless that is little progress.
            if first + cuts[-1] < last:
                left.append((first + max(cuts[-2], _WINDOW // 2), last))
        return left

    runs = list(pairwise(np.searchsorted(blocks, corpus.recording_segments).tolist()))
    while runs := [(first, last) for first, last in runs if edges[last] - edges[first] >= 2 * _LEAST_TOKENS]:
        runs = [run for left in in_threads(split, _batches(runs)) for run in left]
    return fixed


def _batches(runs: list[tuple[int, int]]) -> Iterator[np.ndarray]:
    """Runs of like length go together, so that little is padding."""
    ordered = np.array(sorted(runs, key=lambda run: run[0] - run[1]))
    while len(ordered):
        count = _BLOCKS_AT_ONCE // min(ordered[0, 1] - ordered[0, 0], _WINDOW)
        yield ordered[:count]
        ordered = ordered[count:]


def _block_starts(corpus: Corpus, cues: np.ndarray, fixed: np.ndarray) -> np.ndarray:
    """The segments at which a cut is considered: the one with the best cues in every few sentences."""
    recordings, begins = owners(corpus.recording_segments), corpus.segment_starts[corpus.recording_segments]
    sizes = np.clip(np.diff(begins) / _BLOCKS, *_BLOCK_TOKENS)
    slots = ((corpus.segment_starts[:-1] - begins[recordings]) / sizes[recordings]).astype(int)
    slots = np.cumsum(fixed | (np.diff(slots, prepend=-1) != 0))
    order = best_first(slots, np.where(fixed, np.inf, cues))
    return order[np.diff(slots, prepend=-1) > 0]


def _block_rows(
    corpus: Corpus, muted: np.ndarray, columns: np.ndarray, edges: np.ndarray, space: Space
) -> sparse.csr_array:
    """Each block's tf-idf, as long as the square root of its number of words.

    `columns` has each form's feature, or -1.
    """
    places, sizes = spans(edges[:, 0], edges[:, -1] - edges[:, 0]), np.diff(edges).ravel()
    said = columns.take(corpus.tokens[places])
    heard = np.flatnonzero((said >= 0) & ~muted[places])
    counts = tally(owners(offsets(sizes))[heard], said[heard], (len(sizes), len(space.features)))
    rows = weigh(counts, space.weights)
    rows.data *= np.sqrt(counts.sum(axis=1))[owners(rows.indptr)]
    return rows


def _best_cuts(lengths: np.ndarray, windows: _Windows) -> Iterator[list[int]]:
    """For each window, the edges of its stories, from 0 to its number of blocks."""
    counts, tokens, cues, fixed = windows
    price = np.maximum(_LEAST_PRICE, _PRICE_OF_LENGTH * lengths[:, -1, :1])
    # A fixed cut is rewarded, so that the others are placed around it.
    prices = np.where(fixed, -1, price * np.exp(np.nanquantile(cues, _BEST_CUES, 1, keepdims=True) - cues))
    least = np.ceil(np.maximum(_LEAST_TOKENS, _LEAST_SHARE * (tokens[:, -1:] - tokens[:, :1]))).astype(int)
    gains = lengths * (tokens[:, :, None] >= (tokens + least)[:, None])
    for own_lengths, own_prices, edges in zip(
        lengths, prices, best_edges(gains, prices, counts), strict=True
    ):
        if len(edges) > 2:
            # A second pass keeps only those of the cuts that can pay for the likeness of what they part.
            parts = own_lengths[np.ix_(edges, edges)]
            raised = own_prices[edges[:-1]] * (1 + _PRICE_OF_LIKENESS * _likeness(parts))
            edges = [edges[at] for at in next(best_edges(parts[None], raised[None], [len(raised)]))]
        yield edges


def _likeness(lengths: np.ndarray) -> np.ndarray:
    """For each stretch, its cosine with the one before it, plus the mean cosine among all of them."""
    parts, pairs, whole = lengths.diagonal(1), lengths.diagonal(2), lengths[0, -1]
    adjacent = (pairs**2 - parts[1:] ** 2 - parts[:-1] ** 2) / np.maximum(2 * parts[1:] * parts[:-1], 1e-6)
    overall = (whole**2 - parts @ parts) / max(parts.sum() ** 2 - parts @ parts, 1e-6)
    return np.append(0, adjacent.clip(0, 1)) + np.clip(overall, 0, 1)


def best_edges(gains: np.ndarray, prices: np.ndarray, counts: Iterable[int]) -> Iterator[list[int]]:
    """For each window w, the edges from 0 to `counts[w]` whose stretches have the greatest sum of
    `gains[w, end, start] - prices[w, start]`."""
    totals = np.zeros(gains.shape[:2], np.float32)  # the best for the blocks before each edge
    net = gains[:, :, :-1] - prices.astype(np.float32)[:, None]
    for end in range(1, gains.shape[1]):
        np.maximum.reduce(totals[:, :end] + net[:, end, :end], axis=1, out=totals[:, end])
    for own_totals, own_net, count in zip(totals, net, counts, strict=True):
        edges = [int(count)]
        while end := edges[-1]:
            edges.append(int((own_totals[:end] + own_net[end, :end]).argmax()))
        yield edges[::-1]
