"""Which phrases are noun phrases. Neighbouring words and word endings stand in for a tagger."""

import numpy as np

from taxogen.corpus.phrases import LONGEST, Phrases
from taxogen.language.german import is_adjective
from taxogen.language.lexicon import Kind

# Shares of a phrase's uses, chosen by reading the term lists of the benchmark archives.
_VERBAL = 0.25, 0.6  # beside a verb's neighbours: merit falls from full to least between these
_MODIFYING = 0.6, 0.95  # before another content word: likewise
_NOT_A_HEAD = 0.6  # in either place, which settles it for a word that ends like an adjective
_INTRODUCED = 0.2  # after an article or a preposition: the least that a noun has
_MOST = 0.5

_UNLIKELY, _DOUBTFUL = 0.1, 0.4  # the merit of what is no noun, and of what may be a clause


def noun_score(phrases: Phrases) -> np.ndarray:
    """From 0 to 1: how surely each phrase is a noun phrase."""
    lexicon = phrases.corpus.lexicon
    words, named = lexicon.language.words, phrases.ends_as_name
    verbal = phrases.share(
        lexicon.among(words["before_verb"]).take(phrases.before)
        | lexicon.among(words["after_verb"]).take(phrases.after)
    )
    score = np.where(named, 1, np.interp(verbal, _VERBAL, (1, _UNLIKELY / 2)))
    if lexicon.language.code == "en":
        score *= _english(phrases, verbal)
    if lexicon.language.code == "de":
        score *= np.where(_german(phrases), 1, _UNLIKELY)

    # A phrase that starts or ends with a verb is a clause: "running Flask", "heard of Flask".
    is_verb = np.append(verbal > _MOST, False) & np.append(~named, False)
    several = phrases.lengths > 1
    opens_with_verb = several & is_verb[phrases.word_phrase(0)]
    opens_with_verb |= _joined(phrases) & lexicon.among(words["irregular_past"])[phrases.word(0)]
    score *= np.where(opens_with_verb, np.where(_joined(phrases), _UNLIKELY, _DOUBTFUL), 1)
    score *= np.where(several & is_verb[phrases.word_phrase(LONGEST)] & ~named, _DOUBTFUL, 1)

    # "The coal mine" is a noun, and "works well" is not.
    ambiguous = lexicon.among(words["also_nouns"])
    closed = phrases.having(ambiguous) & ~named
    if closed.any():
        is_noun = ambiguous[phrases.word(LONGEST)] & (
            phrases.preceded_by(lexicon.among(words["articles"])) > _MOST
        )
        score *= ~closed | is_noun
    return score


def _english(phrases: Phrases, verbal: np.ndarray) -> np.ndarray:
    lexicon = phrases.corpus.lexicon
    modifying = phrases.followed_by(lexicon.kinds == Kind.CONTENT)
    inflected = lexicon.ending("inflected_endings") & ~lexicon.ending("noun_endings")
    inflected |= lexicon.among(lexicon.language.words["irregular_past"])
    last = phrases.word(LONGEST)
    no_noun = inflected[last] | (
        lexicon.ending("adjective_endings")[last] & (verbal + modifying > _NOT_A_HEAD)
    )
    # A participle before a name takes it as its object: "invaded Ukraine", "knowing Python".
    participle = inflected | lexicon.ending("gerund_endings")
    clause = participle[phrases.word(0)] & ~phrases.starts_as_name & phrases.ends_as_name
    no_noun = no_noun & ~phrases.ends_as_name | clause
    return np.interp(modifying, _MODIFYING, (1, _UNLIKELY)) * np.where(no_noun, _UNLIKELY, 1)


def _german(phrases: Phrases) -> np.ndarray:
    """Which end with a noun. It has a capital, unless the recogniser writes none."""
    lexicon = phrases.corpus.lexicon
    last = phrases.word(LONGEST)
    if not phrases.corpus.is_caseless:
        return phrases.ends_as_name | lexicon.hyphenated[last] | lexicon.digits[last]
    adjectives = np.array([is_adjective(word, lexicon.language) for word in lexicon.words], bool)
    introduced = phrases.preceded_by(lexicon.among(lexicon.language.words["before_thing"]) | adjectives)
    modifier = adjectives[last] & (phrases.followed_by(lexicon.kinds == Kind.CONTENT) > _NOT_A_HEAD)
    return ~modifier & ((introduced >= _INTRODUCED) | (phrases.lengths > 1) | lexicon.is_rare[last])


def is_padded(phrases: Phrases) -> np.ndarray:
    """Phrases that add only a title, a portion or a vague adjective to a shorter one.

    Such are "Mr Smith", "piece of paper", "city of Goma" and "big dinner", but not "coat of arms".
    """
    lexicon, sizes = phrases.corpus.lexicon, phrases.places.sizes
    words, first, common = lexicon.language.words, phrases.word(0), ~phrases.starts_as_name
    padded = lexicon.among(words["honorifics"])[first] & (phrases.lengths < LONGEST - 1)
    padded |= lexicon.among(words["relations"])[first] & common & phrases.ends_as_name
    padded |= lexicon.among(words["vague_adjectives"])[first] & common & (sizes < _MOST * phrases.uses(1, 0))
    vague_head = lexicon.among(words["vague_heads"])[phrases.word(LONGEST)] & ~phrases.ends_as_name
    padded |= vague_head & (phrases.starts_as_name | (phrases.lengths == 1))
    if lexicon.language.code == "en":  # the Romance languages make their ordinary compounds this way
        portion = lexicon.among(words["portions"])[first]
        padded |= common & _joined(phrases) & (phrases.ends_as_name | portion)
        padded |= common & portion & (phrases.followed_by(lexicon.among(words["joining"])) > _MOST)
    return padded


def _joined(phrases: Phrases) -> np.ndarray:
    lexicon = phrases.corpus.lexicon
    return phrases.having(lexicon.among(lexicon.language.words["joining"]) & ~lexicon.hyphenated)
