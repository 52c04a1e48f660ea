"""What the words around a phrase say of it: whether it is a noun, a person, or a thing that is counted."""

import re
from functools import cache
from typing import NamedTuple

import numpy as np

from taxogen.corpus.mentions import Wordings, find_mentions, parse_wordings
from taxogen.corpus.phrases import EXAMPLES
from taxogen.corpus.tokenised import Corpus
from taxogen.language.languages import Language
from taxogen.language.lexicon import Kind
from taxogen.subjects.cues import bundled_cues
from taxogen.subjects.scheme import bundled_scheme

# A phrase's merit is multiplied by these. The bundled scheme serves as a dictionary of subjects.
_CUE = 0.7  # it is a cue there, but no heading
_UNLISTED = 0.4  # it is neither
_PERSON = 0.5  # most people in a topic are only passing through it
_UNFIT = 0.05  # a vague noun, or no noun: it names a category only if nothing else can

# Shares of a phrase's mentions.
_NOUN = 0.3  # end a noun phrase, for a plain noun
_CERTAIN_NOUN = 0.04  # can be nothing but a noun, for any noun
_DESPITE_ENDING = 0.25  # the same, for one that ends like an adjective
_THING = 0.05  # follow "the" or "in", for a place or a thing
_REPORTER = 0.15  # are beside a word such as "correspondent", for a journalist
_COUNTED = 0.04  # are plural, for a thing that is counted

_Y_BECOMES_IE = re.compile("[^aeiou]y$").search


class _Usage(NamedTuple):
    """Shares of each phrase's mentions."""

    noun: np.ndarray
    certain_noun: np.ndarray  # plural, or alone after an article or a preposition
    thing: np.ndarray
    reporter: np.ndarray
    uncounted: np.ndarray  # singular and without an article: "about democracy"
    plural: np.ndarray
    singulars: list[str]  # each phrase's last word as it is said in the singular, if it ever is
    plurals: list[str]  # likewise


class _Dictionary(NamedTuple):
    """The bundled scheme's phrases, by the keys of their wordings."""

    headings: dict[int, str]
    cues: dict[int, str]


def judge_phrases(spellings: list[str], corpus: Corpus) -> tuple[list[str], np.ndarray]:
    """Each phrase as a heading prints it, and from 0 to 1 how good a heading it would be."""
    language = corpus.lexicon.language
    wordings = parse_wordings([[text] for text in spellings], language)
    usage, dictionary, keys = _usage(wordings, corpus), _dictionary(language), wordings.keys.tolist()
    caseless, printed = corpus.is_caseless, []
    for at, (text, key) in enumerate(zip(spellings, keys, strict=True)):
        # Without capitals any word may be a name, unless the dictionary knows it. German nouns all take one.
        known = dictionary.cues.get(key, "") if language.code == "en" else ""
        if language.code == "en" and text.islower() and not (caseless and known != known.lower()):
            text = _in_number(text, dictionary.headings.get(key), usage, at)
        if caseless and known != known.lower():
            text = known
        elif caseless and language.code in {"en", "de"} and not known:
            text = " ".join(word if word in language.stop_words else capital(word) for word in text.split())
        printed.append(text)
    return printed, _merit(printed, keys, usage, dictionary, language)


def capital(text: str) -> str:
    """With a capital first, unless its first word has one of its own, like "iPhone"."""
    return text[0].upper() + text[1:] if text.partition(" ")[0].islower() else text


@cache
def other_names(language: Language) -> dict[str, tuple[str, ...]]:
    """For each name in the bundled scheme, all those of its heading."""
    headings = bundled_scheme(language.code).headings
    return {name: heading.names for heading in headings for name in heading.names}


def _merit(
    texts: list[str], keys: list[int], usage: _Usage, dictionary: _Dictionary, language: Language
) -> np.ndarray:
    words = language.words
    is_heading, is_cue = (np.array([key in listed for key in keys], bool) for listed in dictionary)
    merit = np.select([is_heading, is_cue], [1, _CUE], _UNLISTED)
    if not language.unspaced:
        merit *= np.clip(usage.noun / _NOUN, _UNFIT, 1)

    last = language.fold([text.split()[-1] for text in texts])
    vague = set(language.lemmas(sorted(words["vague"] | words["roles"])))
    is_vague = np.array([lemma in vague for lemma in language.lemmas(last)], bool)
    is_alone = np.array([" " not in text for text in texts], bool)
    merit[is_vague & (is_alone | ~is_cue)] *= _UNFIT
    if words["prepositions"]:
        endings = tuple(words["adjective_endings"])
        needed = np.where([word.endswith(endings) for word in last], _DESPITE_ENDING, _CERTAIN_NOUN)
        merit[(usage.certain_noun < needed) & is_alone & ~is_heading] *= _UNFIT

    is_person = np.array([text[0].isupper() for text in texts], bool) & (usage.thing < _THING)
    if words["before_thing"]:
        merit[is_person] *= _PERSON
    merit[is_person & ~is_cue & (usage.reporter > _REPORTER)] = 0
    offensive = set(language.lemmas(sorted(words["offensive"])))
    merit[[not offensive.isdisjoint(language.lemmas(text.lower().split())) for text in texts]] = 0
    return merit


def _in_number(text: str, heading: str | None, usage: _Usage, at: int) -> str:
    """English headings have the plural of whatever can be counted: "Sawmills", but "Democracy"."""
    *words, last = text.split()
    if "of" in words or not last.isalpha():
        return text
    plural = usage.plurals[at]
    is_counted = heading.endswith(plural) if heading else usage.plural[at] >= usage.uncounted[at]
    if is_counted and usage.plural[at] >= _COUNTED:
        return " ".join([*words, plural])
    return " ".join([*words, usage.singulars[at] or last])


def _usage(wordings: Wordings, corpus: Corpus) -> _Usage:
    lexicon, tokens, words = corpus.lexicon, corpus.tokens, corpus.lexicon.language.words
    phrases, starts, lengths = find_mentions(corpus, wordings).thinned(EXAMPLES)
    counts = np.maximum(np.bincount(phrases, minlength=len(wordings.terms)), 1)
    earlier, before = (tokens.take(starts - step, mode="clip") for step in (2, 1))
    last, after, later = (tokens.take(starts + lengths + step, mode="clip") for step in (-1, 0, 1))

    def share(flags: np.ndarray) -> np.ndarray:
        return np.bincount(phrases.compress(flags), minlength=len(counts)) / counts

    # An adjective has a noun after it or "is" before it. A verb has its subject or object beside it.
    closes = ((lexicon.kinds != Kind.CONTENT) & ~lexicon.among(words["after_verb"]))[after]
    opens = ((lexicon.kinds != Kind.BREAK) & ~lexicon.among(words["before_verb"]))[before]
    plural, reporting = _plurals(lexicon.words)[last], lexicon.among(words["roles"] | words["reporting"])
    example = np.full((len(counts), 2), -1)
    example[phrases, plural.astype(int)] = last
    singulars, plurals = np.array([*lexicon.words, ""], object)[example.T].tolist()
    return _Usage(
        noun=share(opens & (closes | plural)),
        certain_noun=share(
            plural | (closes & lexicon.among(words["articles"] | words["prepositions"])[before])
        ),
        thing=share(lexicon.among(words["before_thing"])[before]),
        reporter=share(reporting[earlier] | reporting[before] | reporting[after] | reporting[later]),
        uncounted=share(closes & ~plural & lexicon.among(words["prepositions"])[before]),
        plural=share(plural),
        singulars=singulars,
        plurals=plurals,
    )


def _plurals(words: list[str]) -> np.ndarray:
    """Which words are the regular English plural of another one. A recogniser's "citys" is a possessive."""
    known = set(words)

    def is_plural(word: str) -> bool:
        if word.endswith("ies") and word[:-3] + "y" in known and _Y_BECOMES_IE(word[:-3] + "y"):
            return True
        if word.endswith(("ses", "xes", "zes", "ches", "shes", "oes")) and word[:-2] in known:
            return True
        return word[:-1] in known and not word.endswith("ss") and not _Y_BECOMES_IE(word[:-1])

    return np.array([word.endswith("s") and is_plural(word) for word in words], bool)


@cache
def _dictionary(language: Language) -> _Dictionary:
    """A heading such as "Wolves and foxes" gives two phrases."""
    scheme = bundled_scheme(language.code).headings
    joint = f" {min(language.words['conjunction'], default='&')} "
    names = [name.removeprefix("The ") for heading in scheme for name in heading.names]
    names = [part.lower() for name in names for part in name.split(joint)]
    names.sort(key=len)  # so that a plural wins over its singular
    keys, cues = parse_wordings([names], language).keys, bundled_cues(language)
    return _Dictionary(
        dict(zip(keys.tolist(), names, strict=True)),
        dict(zip(cues.wordings.keys.tolist(), cues.texts, strict=True)),
    )
