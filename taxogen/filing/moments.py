"""The places where each term is most to the point."""

import numpy as np

from taxogen.arrays import best_first, by_rows, ranks, unit_rows
from taxogen.corpus.mentions import Mentions
from taxogen.passages.embedding import Passages

MOMENTS = 3  # for each term: as many as a category's page has room for
_REPEAT_BONUS = 0.05  # added to a passage's cosine with a term, times the logarithm of its mentions there


def best_mentions(passages: Passages, mentions: Mentions, vectors: np.ndarray) -> tuple[Mentions, np.ndarray]:
    """For each term, best first, its best mention in each of a few recordings; and their scores."""
    corpus, context = passages.corpus, passages.context
    cells = corpus.passage_at(mentions.places).astype(np.int64) * len(vectors) + mentions.terms
    cells, firsts, counts = np.unique(cells, return_index=True, return_counts=True)
    said_in, terms = np.divmod(cells, len(vectors))

    def cosines(rows: slice) -> np.ndarray:
        own, which = np.unique(said_in[rows], return_inverse=True)
        # A passage is mixed with its story, so that a passing remark scores less than the story's subject.
        settings = unit_rows(context.passages[own] + context.stories.vectors[corpus.story_of[own]])
        return np.einsum("ij,ij->i", settings[which], vectors[terms[rows]])

    scores = _REPEAT_BONUS * np.log(counts) + by_rows(cosines, len(cells))
    order = best_first(terms, scores)
    pairs = terms * corpus.recording_count + corpus.recording_of[said_in]
    order = order[np.sort(np.unique(pairs[order], return_index=True)[1])]
    order = order[ranks(terms[order]) < MOMENTS]
    return mentions.only(firsts[order]), scores[order]
