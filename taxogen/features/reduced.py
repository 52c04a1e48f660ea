"""The default vectors: the mean of each term's snippets, in the archive's SVD space."""

from itertools import pairwise

import numpy as np
from scipy import sparse

from taxogen.arrays import unit_rows, widened
from taxogen.passages.embedding import Passages
from taxogen.passages.svd import learn_space
from taxogen.search.snippets import OutsideSnippets

# These were chosen by term F-measure on the benchmark archives.
_DAMPING = 0.8  # an exponent: further snippets from one story or recording add less and less
_ONE_SUBJECT = 0.4  # the mean similarity of the passages of a text that is about one thing
_CONTEXT_DISCOUNT = 0.7  # how far a passage's own weight falls if its story or recording is about one thing
_ARCHIVE_SHARE = 0.3  # of a vector, beside outside results
_SHARPNESS = 4  # an outside result weighs exp(this * its similarity to the term's own passages)
_TRACE = 1e-3  # of the term's own passages is always added, so that a term with no result has a vector


def reduced_vectors(snippets: sparse.csr_array, passages: Passages) -> np.ndarray:
    """A unit vector for each row of weights over passages: those passages, plus their context."""
    context = passages.context
    context_sum = np.zeros((snippets.shape[0], context.passages.shape[1]), np.float32)
    totals, single = np.full(len(context_sum), 1e-9), np.zeros(len(context_sum))
    for texts in context.stories, context.recordings:
        around = (snippets @ texts.members).tocsr().power(_DAMPING)
        context_sum += around @ (texts.smoothed * texts.weights[:, None])
        totals += around @ texts.weights
        single += around @ (texts.weights * np.clip(texts.likeness / _ONE_SUBJECT, 0, 1))
    own = unit_rows(snippets @ context.passages) * (1 - _CONTEXT_DISCOUNT * single / totals)[:, None]
    return unit_rows(own + unit_rows(context_sum)).astype(np.float32)


def blend(own: sparse.csr_array, outside: OutsideSnippets) -> np.ndarray:
    """Vectors from outside results, mixed with the archive's `own` snippets if those were asked for.

    A result counts for as much as it agrees with the archive, which keeps a term to the sense it has there.
    """
    passages = learn_space(outside.corpus, outside.muted).place(outside.corpus, outside.muted)
    sense = unit_rows(widened(own, len(passages)) @ passages)
    weights = outside.weights.copy()
    for term, (first, last) in enumerate(pairwise(weights.indptr)):
        weights.data[first:last] *= np.exp(_SHARPNESS * (passages[weights.indices[first:last]] @ sense[term]))
    share = _ARCHIVE_SHARE if outside.with_archive else 0
    return unit_rows(share * sense + (1 - share) * unit_rows(weights @ passages) + _TRACE * sense)
