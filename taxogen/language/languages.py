"""What taxogen knows about each language, and which one a text is in."""

import gzip
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from importlib.metadata import distribution
from pathlib import Path

import msgspec
import numpy as np
import Stemmer

from taxogen.errors import ConfigError
from taxogen.language.scripts import IS_KANA, IS_UNSPACED
from taxogen.language.tokens import Tokens
from taxogen.language.wordlists import LISTED_LANGUAGES, word_lists

UNKNOWN = "und"
_ELISION = re.compile(r"^(?:[cdjlmnst]|\w*qu|\w*ll|un)'")  # l'eau, jusqu'ici, dell'arte
# What a noun's two numbers do not share: "API" and "APIs", "virus" and "viruses", "box" and "boxes".
_ENDING = re.compile(r"(?:(?<=..[iu])ses?|(?:(?<=..[sxzo])|(?<=.[cs]h))es?|(?<=..[^s])s)$")
_NUMERAL = r"\d[\d._]*(?:st|nd|rd|th|s|k|m|x)?"
_FUNCTION_WORD_ZIPF = 5.9  # about one word in 1,300
_VOTERS = 3_000  # the commonest forms, which decide the language
_KANA_SHARE = 0.2  # Japanese has more kana than this, and Chinese next to none
_STOP_SHARE = 0.04  # of the votes: the least that a text's own function words get


class Language:
    def __init__(self, code: str) -> None:
        self.code = code
        self.unspaced = code in {"zh", "ja"}
        self.words = word_lists(code)

    def fold(self, forms: Sequence[str]) -> list[str]:
        """Each token without its case, leading hyphen or clitic; Chinese is simplified."""
        text = unicodedata.normalize("NFKC", "\n".join(forms)).lower().replace("’", "'")
        if self.code == "zh":
            text = simplifier()(text)
        words = [word.removeprefix("-") for word in text.split("\n")] if forms else []
        if self.code in {"fr", "it"}:
            return [_ELISION.sub("", word) for word in words]
        if self.code == "ko":
            return list(map(self.without_particle, words))
        return [word.removesuffix("'s") for word in words]

    def without_particle(self, word: str) -> str:
        """A Korean noun without the case particle that is written as part of it."""
        if word in self.frequencies:  # the list has bare words, some of which merely end like a particle
            return word
        stems = [word.removesuffix(end) for end in self.words["case_particles"] if word.endswith(end)]
        known = [stem for stem in stems if stem in self.frequencies]
        return max(known, key=len) if known else min((s for s in stems if len(s) > 1), key=len, default=word)

    @cached_property
    def is_number(self) -> Callable[[str], object]:
        """A test for a number in figures or words. Some languages run the words together: "fünfhundert"."""
        numbers, figures = self.words["numbers"], re.compile(_NUMERAL).fullmatch
        if not self.words["number_parts"]:
            return lambda word: word in numbers or figures(word)
        parts = "|".join(sorted(numbers | self.words["number_parts"]))
        compound = re.compile(f"(?:{parts}){{2,12}}").fullmatch
        return lambda word: word in numbers or figures(word) or compound(word)

    def stems(self, words: Sequence[str]) -> list[str]:
        try:
            return Stemmer.Stemmer("en" if self.unspaced else self.code, 0).stemWords(words)
        except KeyError:  # Snowball does not have this language
            return list(words)

    def lemmas(self, words: Sequence[str]) -> list[str]:
        """Keys that join a word's inflections. English stems go too far: "organ", "organic"."""
        if self.code != "en" and not self.unspaced:
            return self.stems(words)
        return [_singular(word) if word[-1:] in "se" else word for word in words]

    @cached_property
    def stop_words(self) -> frozenset[str]:
        listed = self.words["stop"]
        if self.code == "en" or self.unspaced:
            return listed | word_lists("en")["stop"]
        return listed | {word for word, zipf in self.frequencies.items() if zipf >= _FUNCTION_WORD_ZIPF}

    @cached_property
    def frequencies(self) -> dict[str, float]:
        """How common each word is in general use, as log10 of its occurrences per billion words."""
        # wordfreq's list is read directly, as importing the package takes a tenth of a small build.
        code = "nb" if self.code == "no" else self.code
        path = Path(str(distribution("wordfreq").locate_file(f"wordfreq/data/small_{code}.msgpack.gz")))
        if not path.exists():
            return {}
        _header, *bands = msgspec.msgpack.decode(gzip.decompress(path.read_bytes()))
        return {word: 9 - band / 100 for band, words in enumerate(bands) for word in words}


def _singular(word: str) -> str:
    word = _ENDING.sub("", word)
    return word[:-2] + "y" if word.endswith("ie") else word


@cache
def simplifier() -> Callable[[str], str]:
    """A function from traditional Chinese to simplified."""
    import opencc

    return opencc.OpenCC("t2s").convert


@cache
def language_for(code: str) -> Language:
    """The language with this ISO 639 code; a region, as in `pt-BR`, is ignored."""
    base = re.split("[-_]", code.strip().lower())[0]
    if not re.fullmatch("[a-z]{2}", base) and base != UNKNOWN:
        raise ConfigError(
            f"Unknown language {code!r}. Give a two-letter code, such as {', '.join(LISTED_LANGUAGES)}."
        )
    return Language("no" if base == "nb" else base)


def detect(tokens: Tokens) -> Language:
    """The language whose function words make up most of the text. Each distinct word's vote is damped,
    so that a line which a recogniser repeats cannot decide it."""
    counts: Counter[str] = Counter()
    frequency = np.bincount(tokens.ids, minlength=len(tokens.forms))
    for form in np.argsort(-frequency, kind="stable")[:_VOTERS].tolist():
        if tokens.forms[form][-1].isalpha():
            counts[tokens.forms[form].lower()] += int(frequency[form])
    votes = {word: count**0.5 for word, count in counts.items()}
    total = sum(votes.values())
    unspaced = sum(vote for word, vote in votes.items() if IS_UNSPACED(word))
    if unspaced > total / 2:
        kana = sum(vote for word, vote in votes.items() if IS_KANA(word))
        return language_for("ja" if kana > _KANA_SHARE * unspaced else "zh")
    shares = {
        code: sum(votes.get(word, 0) for word in sorted(word_lists(code)["stop"]))
        for code in LISTED_LANGUAGES
    }
    best = max(shares, key=shares.__getitem__)
    if shares[best] > _STOP_SHARE * total:
        return language_for(best)
    return language_for("en" if all(word.isascii() for word in votes) else UNKNOWN)
