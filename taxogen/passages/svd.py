"""The archive's main directions of meaning: a truncated SVD of its passages' n-gram tf-idf."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from taxogen.arrays import by_rows, count_runs, times, unit_rows
from taxogen.corpus.keys import Table, find
from taxogen.corpus.tokenised import Corpus
from taxogen.language.lexicon import Kind, Lexicon
from taxogen.passages.tfidf import (
    PASSAGES_AT_ONCE,
    Ngrams,
    commonest,
    count,
    inverse_frequency,
    list_ngrams,
    weigh,
)

# A space that is learnt from fewer passages than this largely records which words share a passage, even
# where a passage spans two stories.
FEW_PASSAGES = 1000

# Each of these bounds time or memory, at a value past which the benchmark archives gain little.
_DIMENSIONS = 192
_FEATURES = 50_000
_FITTED_PASSAGES = 24_000
_CENTRED_PASSAGES = 4000  # whose mean is taken as the centre
_PASSES = 3  # of power iteration

_TINY = 30  # passages; below this, a word that is in only one of them is still a feature
_LEAST_HEARD = 0.1  # if a smaller share of a recording's words is unmuted, they all count
_NEGLIGIBLE = 1e-6  # of the largest squared singular value: about the precision of 32-bit floats

# The features' and axes' weights, chosen by F-measure on the benchmark archives.
_LEAST_IDF, _IDF_POWER = 0.01, 0.9
_BURST_PRIOR, _BURST_POWER = 2, 0.4
_COMMONEST_ZIPF, _ZIPF_SPAN = 7.5, 4  # a word's weight is 0 at this frequency, and 1 this much below it,
_RARITY_RANGE = 0.2, 1.2  # but is kept within these
_PAIR_RARITY = 0.78  # for a pair of words, whose frequency is not known
_STRENGTH_POWER = 0.25


class Space(NamedTuple):
    features: np.ndarray  # n-gram keys
    weights: np.ndarray
    axes: np.ndarray  # a row for each feature
    centre: np.ndarray

    def place(self, corpus: Corpus, muted: np.ndarray) -> np.ndarray:
        """A unit vector for each passage; zero for one with no feature."""
        heard, features, passages = (
            _heard(corpus, muted),
            Table(self.features),
            np.arange(corpus.passage_count),
        )
        return by_rows(
            lambda some: self.project(count(_ngrams(corpus, heard, passages[some]), features)),
            len(passages),
            PASSAGES_AT_ONCE,
        )

    def project(self, counts: sparse.csr_array) -> np.ndarray:
        vectors = unit_rows(weigh(counts, self.weights) @ self.axes)
        # Centring makes what all passages share count for nothing, or vague terms would cluster together.
        np.subtract(vectors, self.centre, out=vectors, where=np.diff(counts.indptr)[:, None] > 0)
        return unit_rows(vectors)


def learn_space(corpus: Corpus, muted: np.ndarray) -> Space:
    fitted = np.arange(0, corpus.passage_count, 1 + corpus.passage_count // _FITTED_PASSAGES)
    ngrams = _ngrams(corpus, _heard(corpus, muted), fitted)
    features = commonest(ngrams, 1 if len(fitted) < _TINY else 2, _FEATURES)
    counts = count(ngrams, Table(features))
    del ngrams  # to make room for the axes
    weights = (
        (inverse_frequency(counts) + _LEAST_IDF) ** _IDF_POWER
        * _burstiness(counts)
        * _rarity(features, corpus.lexicon)
    )
    rows = weigh(counts, weights)
    axes = main_axes(rows)
    sample = unit_rows(rows[:: 1 + rows.shape[0] // _CENTRED_PASSAGES] @ axes)
    return Space(features, weights, axes, sample.sum(axis=0) / (len(sample) + 1))


def _heard(corpus: Corpus, muted: np.ndarray) -> np.ndarray:
    """The tokens that features are made of: content words, and in Chinese any character."""
    words = corpus.kinds == Kind.CONTENT
    if corpus.lexicon.language.unspaced:
        words |= corpus.kinds == Kind.STOP
    heard, edges = words & ~muted, corpus.segment_starts[corpus.recording_segments]
    # A recording that only repeats others must still be filed.
    if (repeats := count_runs(heard, edges) < _LEAST_HEARD * count_runs(words, edges)).any():
        heard |= words & np.repeat(repeats, np.diff(edges))
    return heard


def _ngrams(corpus: Corpus, heard: np.ndarray, passages: np.ndarray) -> Ngrams:
    return list_ngrams(corpus, heard, passages, reach=0 if corpus.lexicon.language.unspaced else 1)


def _burstiness(counts: sparse.csr_array) -> np.ndarray:
    """More for a feature that is repeated within passages, as a passage's subject is."""
    holders = np.bincount(counts.indices, minlength=counts.shape[1])
    return (((counts.sum(axis=0) + _BURST_PRIOR) / (holders + _BURST_PRIOR)) ** _BURST_POWER).astype(
        np.float32
    )


def _rarity(features: np.ndarray, lexicon: Lexicon) -> np.ndarray:
    """Everyday words count for less: they say little, and a recogniser falls back on them."""
    if lexicon.language.unspaced:
        return np.ones(len(features), np.float32)
    columns = find(features, lexicon.stem_keys)
    zipf = np.zeros(len(features), np.float32)
    np.maximum.at(zipf, columns[columns >= 0], lexicon.zipf[columns >= 0])
    rarity = np.clip((_COMMONEST_ZIPF - zipf) / _ZIPF_SPAN, *_RARITY_RANGE)
    return np.where(zipf > 0, rarity, _PAIR_RARITY).astype(np.float32)


def main_axes(rows: sparse.csr_array) -> np.ndarray:
    """Randomised SVD with a fixed seed. Stronger axes are made a little longer."""
    if not rows.nnz:
        return np.zeros((rows.shape[1], 1), np.float32)
    dimensions = min(_DIMENSIONS, *rows.shape)
    basis = np.random.default_rng(0).random((rows.shape[0], dimensions), np.float32) - np.float32(0.5)
    columns = rows.T.tocsr()
    for _ in range(_PASSES):
        basis = times(rows, times(columns, basis))
        strengths, directions = _principal(basis)
        basis = times(basis, directions / strengths)
    axes = times(columns, basis)
    strengths, directions = _principal(axes)
    # Capped at the second strongest, so that the first axis cannot dominate.
    return times(axes, directions / strengths * np.minimum(strengths, strengths[:2].min()) ** _STRENGTH_POWER)


def _principal(columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The singular values that are not negligible, largest first, and their right vectors."""
    squares, directions = np.linalg.eigh((columns.T @ columns).astype(float))
    kept = np.flatnonzero(squares > _NEGLIGIBLE * squares[-1])[::-1]
    return np.sqrt(squares[kept]).astype(np.float32), directions[:, kept].astype(np.float32)
