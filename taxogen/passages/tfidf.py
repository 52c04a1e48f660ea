"""Passages as counts of n-grams, and the paper's tf-idf weight."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from taxogen.arrays import count_runs, offsets, owners, slices, spans, tally
from taxogen.corpus.keys import Table, extend, group
from taxogen.corpus.tokenised import Corpus
from taxogen.runtime.threads import in_threads

PASSAGES_AT_ONCE = 1000  # few enough to stay in the processor's cache


class Ngrams(NamedTuple):
    """Every occurrence, length by length, each length in the corpus's order."""

    keys: np.ndarray
    rows: np.ndarray  # its passage, counted among those that were listed
    row_count: int


def list_ngrams(corpus: Corpus, heard: np.ndarray, passages: np.ndarray, reach: int = 0) -> Ngrams:
    """The stems of these passages' `heard` tokens, alone and in pairs. A pair may skip `reach` tokens."""

    def list_some(run: slice) -> tuple[np.ndarray, ...]:
        starts = corpus.passage_starts[passages[run]]
        lengths = corpus.passage_starts[passages[run] + 1] - starts
        places = spans(starts, lengths)
        kept = np.flatnonzero(heard[places])
        places, rows = places[kept], run.start + owners(offsets(lengths))[kept]
        stems = corpus.lexicon.stem_keys.take(corpus.tokens[places])
        pairs = np.flatnonzero((rows[:-1] == rows[1:]) & (np.diff(places) <= 1 + reach))
        return stems, extend(stems[pairs], stems[pairs + 1]), rows, rows[pairs]

    stems, pairs, rows, pair_rows = zip(
        *in_threads(list_some, slices(len(passages), PASSAGES_AT_ONCE)), strict=True
    )
    return Ngrams(np.concatenate(stems + pairs), np.concatenate(rows + pair_rows), len(passages))


def commonest(ngrams: Ngrams, least: int, most: int | None = None) -> np.ndarray:
    """The keys of the n-grams that are in at least `least` passages."""
    groups = group(ngrams.keys, least)
    spread = count_runs(groups.changes(ngrams.rows[groups.order]), groups.starts)
    best = np.argsort(-spread, kind="stable")[: np.count_nonzero(spread >= least)][:most]
    return ngrams.keys[groups.firsts[best]]


def count(ngrams: Ngrams, features: Table) -> sparse.csr_array:
    """A row for each passage and a column for each feature."""
    columns = features.find(ngrams.keys)
    found = np.flatnonzero(columns >= 0)
    return tally(ngrams.rows[found], columns[found], (ngrams.row_count, len(features)))


def inverse_frequency(counts: sparse.csr_array) -> np.ndarray:
    """log2(n / n_j), for n rows of which n_j have feature j."""
    holders = np.bincount(counts.indices, minlength=counts.shape[1])
    return np.log2(max(counts.shape[0], 1) / np.maximum(holders, 1)).astype(np.float32)


def weigh(counts: sparse.csr_array, idf: np.ndarray) -> sparse.csr_array:
    """(1 + log2 tf) · idf, with each row scaled to length 1."""
    weights = (1 + np.log2(counts.data)) * idf[counts.indices]
    rows = sparse.csr_array((weights**2, counts.indices, counts.indptr), shape=counts.shape)
    lengths = np.sqrt(rows @ np.ones(counts.shape[1], np.float32))
    rows.data = weights / np.repeat(np.maximum(lengths, 1e-12), np.diff(counts.indptr))
    return rows
