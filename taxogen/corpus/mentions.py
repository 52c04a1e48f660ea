"""Where terms are said."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy import sparse

from taxogen.arrays import slices, tally
from taxogen.corpus.keys import Table, extend, find
from taxogen.corpus.tokenised import TOKENS_AT_ONCE, Corpus, text_corpus
from taxogen.language.languages import Language
from taxogen.language.lexicon import Kind
from taxogen.runtime.threads import in_threads


class Mentions(NamedTuple):
    """One item for each time that a term is said."""

    terms: np.ndarray
    places: np.ndarray  # its first token
    lengths: np.ndarray

    def only(self, kept: np.ndarray) -> "Mentions":
        return Mentions(*(column[kept] for column in self))

    def thinned(self, most: int) -> "Mentions":
        """About so many of each term's mentions, at most. They are drawn by lot."""
        counts = np.zeros(self.terms.max(initial=0) + 1, np.int32)
        np.add.at(counts, self.terms, 1)
        # Places are hashed, since in scripted speech they can be evenly spaced.
        lots = self.places.astype(np.uint32) * np.uint32(0x9E3779B1)
        limits = (most / np.maximum(counts, most) * np.iinfo(np.uint32).max).astype(np.uint32)
        return self.only(np.flatnonzero(lots <= limits[self.terms]))

    def by_passage(self, corpus: Corpus, term_count: int) -> sparse.csr_array:
        return tally(self.terms, corpus.passage_at(self.places), (term_count, corpus.passage_count))


class Wordings(NamedTuple):
    """Ways of saying terms, as keys that ignore case, inflection and hyphens."""

    prefixes: np.ndarray  # [i, n] is the key of wording i's first n + 1 tokens
    lengths: np.ndarray
    terms: np.ndarray  # the term that each is a wording of
    names_only: np.ndarray  # it is all stop words, like "Go", so it needs its capital

    @property
    def keys(self) -> np.ndarray:
        return self.prefixes[np.arange(len(self.lengths)), np.maximum(self.lengths - 1, 0)]


def parse_wordings(terms: Sequence[Sequence[str]], language: Language) -> Wordings:
    """`terms` has each term's wordings."""
    texts = [text for wordings in terms for text in wordings]
    corpus = text_corpus(texts, language)
    others = np.bincount(corpus.passage_at(np.flatnonzero(corpus.kinds != Kind.STOP)), minlength=len(texts))
    capital = np.array([text[:1].isupper() for text in texts], bool)
    owners = np.repeat(np.arange(len(terms)), [len(wordings) for wordings in terms])
    prefixes = _prefixes(corpus, corpus.lexicon.lemma_keys)
    return Wordings(prefixes, np.diff(corpus.segment_starts), owners, (others == 0) & capital)


def _prefixes(texts: Corpus, form_keys: np.ndarray) -> np.ndarray:
    """[i, n] is the key of text i's first n + 1 tokens."""
    starts, words = texts.segment_starts[:-1], np.append(form_keys[texts.tokens], np.uint64(0))
    prefixes = [words[starts]]
    for offset in range(1, np.diff(texts.segment_starts).max(initial=0)):
        prefixes.append(extend(prefixes[-1], words.take(starts + offset, mode="clip")))
    return np.stack(prefixes, axis=1)


def find_mentions(corpus: Corpus, wordings: Wordings, muted: np.ndarray | None = None) -> Mentions:
    """Every place where a term is said, in any of its wordings. None starts at a `muted` token."""
    finder, whole = _Finder(corpus, wordings, muted), wordings.keys
    by_length = zip(*in_threads(finder.said_in, slices(len(corpus.tokens), TOKENS_AT_ONCE)), strict=True)
    which, places = map(np.concatenate, zip(*chain.from_iterable(by_length), strict=True))
    # Terms that differ only in inflection share their mentions.
    first = find(whole, whole)
    if len(twins := np.flatnonzero(wordings.terms[first] != wordings.terms)):
        copies = [places[which == first[twin]] for twin in twins]
        which = np.concatenate([which, np.repeat(twins, [len(copy) for copy in copies]).astype(np.int32)])
        places = np.concatenate([places, *copies])
    if wordings.names_only.any():
        kept = ~wordings.names_only[which] | corpus.is_name[places]
        which, places = which[kept], places[kept]
    return Mentions(wordings.terms.astype(np.int32)[which], places, wordings.lengths.astype(np.int32)[which])


class _Finder:
    """Follows each possible start of a wording a word at a time, for as long as some wording fits."""

    def __init__(self, corpus: Corpus, wordings: Wordings, muted: np.ndarray | None) -> None:
        self.tokens, self.words, self.muted = corpus.tokens, corpus.lexicon.lemma_keys, muted
        self.edges = corpus.segment_starts[corpus.recording_segments]
        prefixes, lengths = wordings.prefixes, wordings.lengths
        # For each length: the wordings that end there, their keys, and the keys of those that go on.
        self.steps = [
            (
                np.flatnonzero(lengths == n).astype(np.int32),
                Table(keys[lengths == n]),
                Table(keys[lengths > n]),
            )
            for n, keys in enumerate(prefixes.T, 1)
        ]
        _, ending, going = self.steps[0]
        longer = prefixes[lengths > 1, :2]
        self.whole, self.is_first = ending.find(self.words), going.find(self.words) >= 0
        self.is_start = self.is_first | (self.whole >= 0)
        self.is_second = find(longer[:, -1] - extend(longer[:, 0], np.uint64(0)), self.words) >= 0

    def said_in(self, run: slice) -> list[tuple[np.ndarray, np.ndarray]]:
        """For each length in turn, the wordings that start in this run of tokens, and where."""
        starts = self.is_start.take(self.tokens[run])
        places = run.start + np.flatnonzero(starts if self.muted is None else starts & ~self.muted[run])
        forms = self.tokens[places].astype(np.intp)
        hits, going = self.whole[forms], self.is_first[forms]
        going &= self.is_second.take(self.tokens.take(places + 1, mode="clip"))
        found = [_found(self.steps[0][0], hits, places)]
        places, keys = places.compress(going), self.words[forms.compress(going)]
        room = self.edges[np.searchsorted(self.edges, places, side="right")] - places  # in its recording
        for length, (wordings, ending, longer) in enumerate(self.steps[1:], 2):
            keys = extend(keys, self.words.take(self.tokens.take(places + length - 1, mode="clip")))
            found.append(_found(wordings, np.where(room >= length, ending.find(keys), -1), places))
            kept = np.flatnonzero(longer.find(keys) >= 0)
            places, keys, room = places[kept], keys[kept], room[kept]
        return found


def _found(wordings: np.ndarray, hits: np.ndarray, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    kept = np.flatnonzero(hits >= 0)
    return wordings.take(hits[kept]), places[kept].astype(np.int32)


def term_hashes(texts: Sequence[str], language: Language) -> list[str]:
    """Short hashes that ignore case and inflection. A stored site knows its terms by these."""
    corpus = text_corpus(texts, language)
    lasts = np.maximum(np.diff(corpus.segment_starts) - 1, 0)
    keys = _prefixes(corpus, corpus.lexicon.stored_keys)[np.arange(len(texts)), lasts]
    return [f"{key % 16**10:010x}" for key in keys.tolist()]
