"""The default backend: a term's results are the archive's own passages, best first."""

import numpy as np
from scipy import sparse

from taxogen.arrays import best_first, offsets, owners, ranks
from taxogen.corpus.tokenised import Corpus

_TIE_BITS = 1023  # a float's lowest ten bits, so values within about 1 in 10,000 count as tied
_SHUFFLE = 619  # odd, so it permutes ten bits; near 0.6 of 1024, so neighbouring columns land far apart


def search_archive(said: sparse.csr_array, corpus: Corpus, limit: int) -> sparse.csr_array:
    """For each term, the scores of its best passages, given how often it is said in each.

    A passage scores more for saying the term often, and for being in a story that does.
    """
    if not said.nnz:
        return said
    terms = owners(said.indptr)
    stories = corpus.story_of[said.indices]
    # Number the runs of entries that share a term and a story.
    runs = np.cumsum((np.diff(terms, prepend=-1) != 0) | (np.diff(stories, prepend=-1) != 0))
    scores = said.data * np.sqrt(np.bincount(runs, said.data)[runs], dtype=np.float32)
    return strongest(sparse.csr_array((scores, said.indices, said.indptr), shape=said.shape), limit)


def strongest(rows: sparse.csr_array, limit: int) -> sparse.csr_array:
    """Each row's `limit` largest entries, which must be positive. Ties are broken evenly over the columns."""
    row_of = owners(rows.indptr)
    # Replacing a float's lowest bits with a shuffle of the column keeps ties from always going to the first.
    shuffled = (rows.indices * np.int64(_SHUFFLE) & _TIE_BITS).astype(np.int32)
    scores = (rows.data.astype(np.float32).view(np.int32) & ~_TIE_BITS | shuffled).view(np.float32)
    kept = np.sort(best_first(row_of, scores)[ranks(row_of) < limit])
    starts = offsets(np.minimum(np.diff(rows.indptr), limit)).astype(np.int32)
    return sparse.csr_array((rows.data[kept], rows.indices[kept], starts), shape=rows.shape)
