"""The paper's vectors: tf-idf over the bi- and tri-grams of each term's snippets."""

import numpy as np
from scipy import sparse

from taxogen.arrays import widened
from taxogen.corpus.phrases import find_phrases
from taxogen.language.lexicon import Kind
from taxogen.passages.embedding import Passages
from taxogen.passages.tfidf import inverse_frequency, weigh
from taxogen.search.snippets import Snippets


def ngram_vectors(snippets: Snippets, passages: Passages) -> tuple[sparse.csr_array, list[str]]:
    """The vectors, and each column's n-gram. One that only one term has is left unspelled."""
    corpus, muted, chosen = passages.corpus, passages.noise.muted, snippets.own
    if outside := snippets.outside:
        corpus, muted = outside.corpus, outside.muted
        uses_own = outside.with_archive | (np.diff(outside.weights.indptr) == 0)
        own = widened(snippets.own, corpus.passage_count)
        chosen = (outside.weights + own * uses_own[:, None].astype(np.float32)).tocsr()
    used = np.zeros(corpus.passage_count, bool)
    used[chosen.indices] = True
    words = (corpus.kinds != Kind.BREAK) & ~muted & corpus.in_passages(used)
    ngrams = find_phrases(corpus, words, words, range(2, 4), least=1)
    counts = (chosen.sign() @ ngrams.passages.T).tocsr()
    vectors = weigh(counts, inverse_frequency(counts))
    shared = np.bincount(vectors.indices, minlength=len(ngrams)) > 1
    spellings = iter(ngrams.only(shared).spellings())
    return vectors, [next(spellings) if is_shared else "" for is_shared in shared]
