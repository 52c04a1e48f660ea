"""Which phrases could be terms at all: whole noun phrases that are no chatter and no presenter's name."""

from collections.abc import Iterable, Sequence

import numpy as np

from taxogen.corpus.phrases import LONGEST, Phrases, content_words, find_phrases
from taxogen.corpus.tokenised import Corpus
from taxogen.language.lexicon import Kind
from taxogen.language.scripts import IS_UNDIVIDED, IS_UNSPACED
from taxogen.passages.noise import Noise
from taxogen.terms.chatter import is_chatter
from taxogen.terms.grammar import is_padded, noun_score
from taxogen.terms.people import on_air

LEAST_MERIT = 0.15
# These were chosen by reading the term lists of the benchmark archives.
_FRAGMENT = 0.6  # a phrase with this share of its uses inside one longer phrase is a piece of that
_BONDED = 0.1  # words belong together if the phrase has this share of its rarest part's uses
_BOND_POWER = 0.4  # how gently merit falls below that
_NUMBERED = 0.25  # the share that is asked of a phrase with a number, since any noun can be counted
_ALWAYS_CAPITAL = 0.9  # the share of a surname's uses that have a capital, at least
_EVERYDAY_ZIPF = 4.7  # one word in 20,000
_CHANCE_OF_FIRST, _CHANCE_OF_REST = 0.03, 0.2  # an everyday first word is there by chance below both shares
_BY_CHANCE = 0.3  # the merit that is then left
_MOST = 0.5


def candidates(corpus: Corpus, noise: Noise, least: int) -> Phrases:
    """The phrases that are said at least `least` times, and start and end as a term can."""
    lexicon, tokens = corpus.lexicon, corpus.tokens
    words = content_words(corpus) & ~noise.muted
    if (wordless := undivided(corpus)).any():
        words &= corpus.per_token(~wordless)
    edges = words.copy()
    inner = corpus.per_token(lexicon.among(lexicon.language.words["joining"]) | lexicon.hyphenated)

    # "COVID-19", "Apollo 11" and "coal mine" end with a token that is no term by itself.
    closing = lexicon.among(lexicon.language.words["also_nouns"]) | lexicon.digits
    places = corpus.places_of(closing | (lexicon.hyphenated & (lexicon.kinds == Kind.NUMBER)))
    edges[places[(places > 0) & words[places - 1] & ~noise.muted[places]]] = True
    slashes = _slashes_in_names(corpus)
    slashes = slashes[~noise.muted[slashes]]
    edges[slashes - 1] = edges[slashes + 1] = inner[slashes] = True

    inner |= edges
    if lexicon.language.words["case_particles"]:  # a word that carries one ends its phrase
        carries = np.array(
            [len(form) > len(word) for form, word in zip(lexicon.forms, lexicon.words, strict=True)]
        )
        inner[1:] &= ~carries[tokens[:-1]]

    phrases = find_phrases(corpus, edges, inner, range(1, LONGEST + 1), least)
    opens = phrases.share(words.take(phrases.examples.order)) > _MOST
    return phrases.only(opens | ((phrases.lengths > 2) & lexicon.among({"/"})[phrases.word(1)]))


def undivided(corpus: Corpus) -> np.ndarray:
    """For each form: it is in a script in which we cannot tell where words end."""
    foreign = not corpus.lexicon.language.unspaced
    return np.array(
        [
            not word.isascii() and bool(IS_UNDIVIDED(word) or (foreign and IS_UNSPACED(word)))
            for word in corpus.lexicon.words
        ],
        bool,
    )


def _slashes_in_names(corpus: Corpus) -> np.ndarray:
    """The places of those in "TCP/IP" and "9/11", but not in "and/or", "3/4" or "9/11/2001"."""
    forms, tokens = corpus.lexicon.forms, corpus.tokens
    places = corpus.places_of(corpus.lexicon.among({"/"}))
    places = places[(places > 0) & (places < len(tokens) - 1)]
    places = np.setdiff1d(places, np.concatenate([places - 2, places + 2]))

    def is_name(left: str, right: str) -> bool:
        if left.isdigit() and right.isdigit():
            return len(left + right) == 3  # two digits make a fraction, and four a score or a span of years
        return (left + right).isalpha() and (left + right).isupper() and not corpus.is_upper_case

    return places[np.array([is_name(forms[tokens[at - 1]], forms[tokens[at + 1]]) for at in places], bool)]


def well_formed(
    phrases: Phrases, frequent: np.ndarray, noise: Noise, speakers: Sequence[Iterable[str]]
) -> np.ndarray:
    """From 0 to 1: how surely each is a whole noun phrase, and neither chatter nor a presenter's name."""
    padded = is_padded(phrases) | _counts_something(phrases)
    topical = ~padded & ~is_chatter(phrases, noise) & ~on_air(phrases, speakers)
    return topical * ~_is_fragment(phrases, ~padded, frequent) * _bond(phrases) * noun_score(phrases)


def _is_fragment(phrases: Phrases, wholes: np.ndarray, frequent: np.ndarray) -> np.ndarray:
    """ "Genghis" is nearly always inside "Genghis Khan", and "learn" in "scikit-learn"."""
    lexicon, sizes = phrases.corpus.lexicon, phrases.places.sizes
    inside = np.zeros(len(phrases))
    for dropped in range(1, LONGEST):
        for part in phrases.part(dropped, 0), phrases.part(0, dropped):
            # What is frequent enough to be a key term gives way only to another such phrase.
            holds = (part >= 0) & wholes & (frequent | ~frequent[part])
            np.maximum.at(inside, part[holds], sizes[holds])
    torn = phrases.followed_by(lexicon.hyphenated) + phrases.starting_with(lexicon.hyphenated)
    # "River" and "Street" end many names, and are ordinary words otherwise.
    generic = phrases.starts_as_name & (phrases.lengths == 1)
    generic &= phrases.starting_with(lexicon.capitals) < _ALWAYS_CAPITAL
    generic &= phrases.preceded_by(lexicon.capitals & (lexicon.kinds == Kind.CONTENT)) >= _FRAGMENT
    return (inside >= _FRAGMENT * sizes) | (torn >= _MOST) | generic


def _bond(phrases: Phrases) -> np.ndarray:
    """Low for words that meet by chance, as in "different strategies" and "running Flask"."""
    rarest = np.min([phrases.uses(*ends) for ends in ((0, 1), (1, 0), (0, 2), (2, 0))], axis=0)
    sizes = phrases.places.sizes
    bond = np.where(np.isfinite(rarest), np.minimum(sizes / rarest / _BONDED, 1) ** _BOND_POWER, 1)
    everyday = (phrases.corpus.lexicon.zipf[phrases.word(0)] >= _EVERYDAY_ZIPF) & ~phrases.starts_as_name
    first, rest = phrases.word_uses(0), phrases.uses(1, 0)
    by_chance = (sizes < _CHANCE_OF_FIRST * first) & (sizes < _CHANCE_OF_REST * rest) & np.isfinite(rest)
    return bond * np.where(everyday & by_chance, _BY_CHANCE, 1)


def _counts_something(phrases: Phrases) -> np.ndarray:
    """Phrases with a number that is no part of a name: "spent 20 years", but not "type 2 diabetes"."""
    digits = phrases.corpus.lexicon.digits
    numbered = phrases.having(digits) & ~digits[phrases.word(0)]
    last_is_number = digits[phrases.word(LONGEST)]
    uses = np.where(last_is_number, phrases.word_uses(0), phrases.word_uses(LONGEST))
    named = phrases.starts_as_name & (phrases.corpus.lexicon.kinds[phrases.word(0)] == Kind.CONTENT)
    loose = phrases.places.sizes < _NUMBERED * uses
    return numbered & (loose | (last_is_number & ~named))
