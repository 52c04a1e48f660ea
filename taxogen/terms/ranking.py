"""Which phrases a listener would look up."""

import numpy as np
from scipy import sparse

from taxogen.arrays import by_rows
from taxogen.corpus.phrases import LONGEST, Phrases
from taxogen.terms.people import is_person

# These were chosen by recording F-measure on the benchmark archives, and by reading their term lists.
_IDIOM_SHARE, _IDIOM_MOST = 0.7, 0.12  # a figure of speech has this share of the median coherence, up to this
_INCOHERENT, _PERVASIVE = 0.0005, 0.03  # the least coherence credited to any phrase, and to a pervasive one
_THEMES = (2.5, 0.02), (1.3, 0.05)  # it is pervasive with either keyness, in that share of the passages
_REPEATS = 0.1  # what saying it again in a passage adds, on a log scale
_FULL_KEYNESS, _KEYNESS_RANGE = 2, (0.1, 1.3)  # 100 times its usual frequency counts as 1
_PHRASE_RARITY = 1.5  # a phrase is taken to be this much rarer than its rarest word, on the Zipf scale
_EMPTY_ZIPF, _SPECIFIC_ZIPF, _LEAST_SPECIFIC = 6.6, 4.0, 0.2
_EVENNESS = 0.6  # 1 would give every recording the same weight of terms
_SHARED = 5  # recordings: a name or a rare word that is in fewer ranks lower
_MANY_RECORDINGS = 100  # that applies in full from here. In a small archive, one recording is a subject
_ROOM_FOR_ASIDES = 2, 10  # passages in the mean recording. A short clip names nobody in passing
_ORDINARY = 0.25  # an exponent: an ordinary phrase loses far less by that
_REFILL = 0.85  # of the last term's score: the least for a phrase that takes a freed place
_PERSON = 0.6  # of its score, for a person's name


def topicality(phrases: Phrases, passages: np.ndarray) -> np.ndarray:
    """High for a phrase that is said often, in passages that are alike, and more than is usual."""
    spread, keyness = np.diff(phrases.passages.indptr), _keyness(phrases)
    coherence = _coherence(phrases.passages, passages)
    idiomatic = min(_IDIOM_SHARE * np.median(coherence), _IDIOM_MOST) if len(phrases) else 0
    # The subject of a whole archive is said in passages of every kind.
    pervasive = np.any(
        [(keyness > least) & (spread > share * len(passages)) for least, share in _THEMES], axis=0
    )
    likeness = np.maximum(coherence - idiomatic, np.where(pervasive, _PERVASIVE, _INCOHERENT))
    return (
        np.sqrt(likeness)
        * np.log2(spread + _REPEATS * np.log2(phrases.places.sizes + 1))
        * np.clip(keyness / _FULL_KEYNESS, *_KEYNESS_RANGE)
    )


def general_interest(phrases: Phrases, foreign: np.ndarray) -> np.ndarray:
    """From 0 to 1. Low for people, and for names and coinages that few recordings say.

    Those are rare in the language and coherent in the archive, so `topicality` alone puts them first.
    A `foreign` recording needs terms of its own, or it would be filed by chance.
    """
    corpus = phrases.corpus
    peculiar = phrases.starts_as_name | phrases.having(
        corpus.lexicon.is_rare & bool(corpus.lexicon.language.frequencies)
    )
    shared = np.minimum(np.diff(phrases.recordings.indptr) / _SHARED, 1)
    person, first_name = is_person(phrases)
    interest = np.where(peculiar, shared, shared**_ORDINARY) * np.where(person, _PERSON, 1)
    interest[phrases.recordings @ foreign.astype(np.float32) > phrases.recordings.sum(axis=1) / 2] = 1
    many = min(corpus.recording_count / _MANY_RECORDINGS, 1)
    long = np.interp(corpus.passage_count / corpus.recording_count, _ROOM_FOR_ASIDES, (0, 1))
    return ~first_name * interest ** (many * long)


def worth_listing(plain: np.ndarray, scores: np.ndarray, wanted: int) -> int:
    """How many terms to take. A place that a passing name gives up is not filled with a far weaker phrase."""
    if len(plain) <= wanted:
        return wanted
    return min(wanted, max(int(np.sum(scores >= _REFILL * np.sort(plain)[-wanted])), wanted // 2))


def specificity(phrases: Phrases) -> np.ndarray:
    """From 0 to 1: how much a phrase says by itself. An everyday word such as "problem" says little."""
    return np.clip(
        (_EMPTY_ZIPF - _general_zipf(phrases)) / (_EMPTY_ZIPF - _SPECIFIC_ZIPF), _LEAST_SPECIFIC, 1
    )


def spread_evenly(scores: np.ndarray, phrases: Phrases) -> np.ndarray:
    """Lower the scores where good phrases are thick, so that plain-spoken subjects get terms too."""
    said = phrases.recordings
    density = scores @ said / np.maximum(phrases.corpus.passage_counts, 1)
    return scores / (said @ density / said.sum(axis=1) + 1e-9) ** _EVENNESS


def _coherence(said: sparse.csr_array, passages: np.ndarray) -> np.ndarray:
    """For each row of `said`, the mean similarity of the passages that it is said in."""
    present = said.sign()
    squares = by_rows(
        lambda rows: np.einsum("ij,ij->i", sums := present[rows] @ passages, sums), said.shape[0]
    )
    counts = np.diff(said.indptr).astype(float)
    return np.maximum(squares - counts, 0) / np.maximum(counts * (counts - 1), 1)


def _keyness(phrases: Phrases) -> np.ndarray:
    """Roughly, log10 of how much commoner a phrase is here than in the language at large."""
    return np.log10(phrases.places.sizes * 1e9 / len(phrases.corpus.tokens)) - _general_zipf(phrases)


def _general_zipf(phrases: Phrases) -> np.ndarray:
    zipf = [phrases.corpus.lexicon.zipf[phrases.word(index)] for index in range(LONGEST)]
    return np.min(zipf, axis=0) - _PHRASE_RARITY * (phrases.lengths > 1)
