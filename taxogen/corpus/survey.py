"""A first look at an archive too large to learn from whole: the words that each recording dwells on."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy import sparse

from taxogen.arrays import best_first, offsets, owners, ranks, tally
from taxogen.corpus.shard import Shard
from taxogen.language.languages import Language, language_for
from taxogen.language.lexicon import Kind, Lexicon
from taxogen.runtime import cache
from taxogen.runtime.workers import Workers

_KEYWORDS = 16  # of a recording: enough to reach past the names in it to its subject
_COMMONEST = 400  # of a recording's forms, among which those are sought; looking up all would be slow


def survey(shards: Sequence[Shard], language: Language, workers: Workers) -> sparse.csr_array:
    """A row for each keyword, with a 1 for each of the shards' recordings that has it."""
    keys = np.concatenate(list(workers.map(partial(_cached_keywords, language.code), shards, "Surveying")))
    recordings = np.flatnonzero(keys) // _KEYWORDS
    distinct, words = np.unique(keys[keys > 0], return_inverse=True)
    return tally(words, recordings, (len(distinct), len(keys) // _KEYWORDS))


def _cached_keywords(language: str, shard: Shard) -> np.ndarray:
    path = shard.path.with_suffix(f".{language}-keywords")
    if (stored := cache.reuse(path)) is None:
        cache.write(path, _keywords(shard, language_for(language)).tobytes())
        stored = cache.require(path)
    return np.frombuffer(stored, np.uint64)


def _keywords(shard: Shard, language: Language) -> np.ndarray:
    """For each recording, the stems that it says most beyond what the language does. Zeros fill a row."""
    tokens, sizes = shard.tokens(), np.array([summary.tokens for summary in shard.summaries])
    said = tally(owners(offsets(sizes)), tokens.ids, (len(sizes), len(tokens.forms)))
    recordings = owners(said.indptr)
    common = best_first(recordings, said.data)[ranks(recordings) < _COMMONEST]
    forms, form_of = np.unique(said.indices[common], return_inverse=True)
    lexicon = Lexicon([tokens.forms[form] for form in forms.tolist()], language)
    stems, stem_of = np.unique(lexicon.stem_keys, return_inverse=True)
    zipf = np.zeros(len(stems), np.float32)
    np.maximum.at(zipf, stem_of, lexicon.zipf)
    cells = (
        said.data[common] * (lexicon.kinds == Kind.CONTENT)[form_of],
        (recordings[common], stem_of[form_of]),
    )
    counts = sparse.csr_array(cells, shape=(len(sizes), len(stems)))
    counts.eliminate_zeros()
    rows = owners(counts.indptr)
    scores = counts.data * (np.log10(counts.data * 1e9 / sizes[rows]) - zipf[counts.indices])
    order = best_first(rows, scores)
    places = ranks(rows)
    best = places < _KEYWORDS
    keywords = np.zeros((len(sizes), _KEYWORDS), np.uint64)
    keywords[rows[best], places[best]] = stems[counts.indices[order[best]]]
    return keywords
