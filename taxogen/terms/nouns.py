"""The archive's noun phrases, from which its key terms and its stories' titles are chosen."""

from typing import NamedTuple

import numpy as np

from taxogen.corpus.phrases import LONGEST, Phrases
from taxogen.passages.embedding import Passages
from taxogen.terms.candidates import LEAST_MERIT, candidates, well_formed
from taxogen.terms.chinese import segment

# With fewer frequent phrases than both of these call for, a word that is said once will do.
_ENOUGH_PHRASES, _TOKENS_PER_PHRASE = 60, 20


class NounPhrases(NamedTuple):
    phrases: Phrases  # in Chinese, of a corpus that has a token for each word
    merit: np.ndarray
    frequent: np.ndarray  # for each: it is said often enough to be a key term
    tokens: np.ndarray | None  # the place in the passages' corpus of each token of that one

    def in_corpus(self, places: np.ndarray) -> np.ndarray:
        """The phrases' places, as tokens of the passages' corpus."""
        return places if self.tokens is None else self.tokens[places]


def noun_phrases(passages: Passages) -> NounPhrases:
    """The well-formed phrases that are said more than once."""
    corpus, noise, tokens = passages.corpus, passages.noise, None
    if corpus.lexicon.language.code == "zh":
        corpus, tokens = segment(corpus)
        noise = noise.at(tokens)
    often = max(2, int(np.log10(len(corpus.tokens) + 1) * 2) - 7)  # 3 at 100,000 words, 7 at 10 million
    phrases = candidates(corpus, noise, 2)
    if np.sum(phrases.places.sizes >= often) < min(_ENOUGH_PHRASES, len(corpus.tokens) / _TOKENS_PER_PHRASE):
        phrases = candidates(corpus, noise, 1)
        phrases, often = phrases.only((phrases.lengths == 1) | (phrases.places.sizes >= often)), 1
    # The longest runs of words are seldom a phrase, unless they are frequent.
    phrases = phrases.only((phrases.lengths < LONGEST) | (phrases.places.sizes >= often))
    frequent = phrases.places.sizes >= often
    merit = well_formed(phrases, frequent, noise, [recording.speakers for recording in passages.recordings])
    kept = merit > LEAST_MERIT
    return NounPhrases(phrases.only(kept), merit[kept], frequent[kept], tokens)
