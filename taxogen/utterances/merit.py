"""How good a name each of a type's phrases would be. It should be telling, and true of most of the calls."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from heapq import nlargest
from itertools import chain
from math import log
from typing import NamedTuple

from taxogen.language.languages import Language
from taxogen.language.lexicon import Kind
from taxogen.utterances.phrases import (
    Speech,
    Word,
    candidates,
    content_words,
    noun_phrases,
    short_sentences,
    spelling,
    stems_of,
)

Stems = tuple[str, ...]

_LONGLIST = 24  # phrases whose words are checked against the calls
_SHORTLIST = 6  # phrases that are then compared with the type's centre

# How telling a phrase is: the sum of its words' weights, with these costs and factors.
_WORD_COST = 0.1  # taken off for each word, as a share of the highest weight
_FUNCTION_WORTH = 0.5  # factor for a function word
_LONE_WORD = 0.5  # factor for a phrase of one word, which seldom says what a caller wants
_BROKEN_OFF = 0.4  # factor for a phrase that callers always go on from: "file car" before "claim"
_SUPPORT = 0.25  # exponent of the number of callers who say the phrase
_BY_CHANCE = 0.7  # taken off that number, since any phrase has one caller

# How true it is: a word that few of the type's calls have is penalised.
_MOST = 0.65  # the share of calls that brings no penalty. Some of the rest use a synonym
_UNTRUTH = 2.5  # exponent of the shortfall; high, so that a true name beats a more telling one
_HEADLINE = 2  # a phrase with more function words is a sentence, and they are checked too

# When it offers two words for one place, as in "add or remove driver".
_ALTERNATIVE = 0.2  # the least share of calls that say the second word
_OVERLAP = 0.25  # the greatest share of either word's calls that say both
_ROOT = 4  # two words that begin with this many letters in common are forms of one
_OR_COST = 0.5  # so that "pay bill" beats "pay latest or last bill"
_OR = {"en": "or", "de": "oder", "es": "o", "fr": "ou", "it": "o", "pt": "ou", "nl": "of", "zh": "或"}


class Phrase(NamedTuple):
    text: str
    merit: float  # a logarithm
    words: Speech
    name: str  # the text, or in place of a lone word, a short sentence that has it


class TypePhrases:
    def __init__(
        self, speeches: Sequence[Speech], said: Counter[str], weights: Mapping[str, float], language: Language
    ) -> None:
        """`said` counts the speeches that have each stem, and `weights` says how telling it is."""
        self._said, self._weights, self._or = said, weights, _OR.get(language.code)
        self._speeches, self._calls = speeches, list(map(stems_of, speeches))
        self._after_article = Counter(
            stem
            for speech in speeches
            for stem in {word.stem for run in noun_phrases(speech) for word in run}
        )
        self._word_cost = _WORD_COST * max(weights.values(), default=0)
        self._usual_stems = [
            stem for stem, count in said.most_common() if count >= _ALTERNATIVE * len(speeches)
        ]
        self._found: defaultdict[Stems, list[Speech]] = defaultdict(list)
        self._ended: Counter[Stems] = Counter()
        for speech in speeches:
            for phrase, ends in dict(candidates(speech, language)).items():
                stems = tuple([word.stem for word in phrase])
                self._found[stems].append(phrase)
                self._ended[stems] += ends

    def best(self) -> list[Phrase]:
        def at_best(stems: Stems) -> float:
            """Were an alternative found for the rarest word."""
            others = sorted(content_words(self._found[stems][0]), key=self._count)[1:]
            return self._worth(stems) - self._untruth(others, self._said)

        commonest = nlargest(_LONGLIST, self._found, key=lambda stems: len(self._found[stems]))
        longlist = dict.fromkeys([*nlargest(_LONGLIST, self._found, key=at_best), *commonest])
        return nlargest(_SHORTLIST, map(self._as_name, longlist), key=lambda phrase: phrase.merit)

    def _sentence_with(self, word: Word) -> Speech | None:
        """The most telling of the short sentences that have this word, and no word that few callers say."""
        usual = {stem for stem in self._usual_stems if self._said[stem] > 1}
        fitting = (
            words
            for words in dict.fromkeys(chain.from_iterable(map(short_sentences, self._speeches)))
            if word.stem in stems_of(words) and usual.issuperset(stems_of(words))
        )
        return max(fitting, key=self._weight, default=None)

    def _as_name(self, stems: Stems) -> Phrase:
        words, merit, said = self._wording(stems), self._worth(stems), self._said
        rarest = min(content_words(words), key=self._count, default=None)
        if rarest and self._or and (other := self._alternative(stems, place := words.index(rarest))):
            either = sum(rarest.stem in call or other.stem in call for call in self._calls)
            merit -= _OR_COST + self._untruth(
                words, {stem: said[stem] for stem in stems} | {rarest.stem: either}
            )
            words = (*words[: place + 1], Word(self._or, "", Kind.STOP), other, *words[place + 1 :])
        else:
            merit -= self._untruth(words, said)
        sentence = self._sentence_with(words[0]) if len(words) == 1 else None
        return Phrase(spelling(words), merit, words, spelling(sentence or words))

    def _alternative(self, stems: Stems, place: int) -> Word | None:
        """A word that many callers say in this place instead, as "remove" for "add"."""
        for rival in self._usual_stems if len(stems) > 1 else ():
            swapped = (*stems[:place], rival, *stems[place + 1 :])
            if rival not in stems and swapped in self._found:
                other = self._wording(swapped)[place]
                both = sum(rival in call and stems[place] in call for call in self._calls)
                fewer = min(self._said[rival], self._said[stems[place]])
                if other.kind == Kind.CONTENT and both <= _OVERLAP * fewer:
                    return other if self._are_parallel(self._wording(stems)[place], other) else None
        return None

    def _are_parallel(self, one: Word, other: Word) -> bool:
        """Not a verb and an adjective ("change or new pin"), nor two forms of a word ("broken or broke")."""
        in_noun_phrase = {2 * self._after_article[word.stem] > self._count(word) for word in (one, other)}
        return len(in_noun_phrase) == 1 and one.said[:_ROOT] != other.said[:_ROOT]

    def _worth(self, stems: Stems) -> float:
        words, times = self._found[stems][0], len(self._found[stems])
        weight = self._weight(words)
        weight *= _BROKEN_OFF + (1 - _BROKEN_OFF) * min(1, 2 * self._ended[stems] / times)
        weight *= _LONE_WORD if len(words) == 1 else 1
        return log(max(weight, 1e-6)) + _SUPPORT * log(times - _BY_CHANCE)

    def _weight(self, words: Speech) -> float:
        parts = {word.stem: _importance(word) for word in words}
        return sum(self._weights[stem] * part for stem, part in parts.items()) - self._word_cost * len(words)

    def _untruth(self, words: Sequence[Word], said: Mapping[str, int]) -> float:
        is_sentence = sum(word.kind != Kind.CONTENT for word in words) > _HEADLINE
        return -_UNTRUTH * sum(
            _importance(word) * log(min(1, said[word.stem] / len(self._calls) / _MOST))
            for word in words
            if is_sentence or _importance(word) == 1
        )

    def _wording(self, stems: Stems) -> Speech:
        return Counter(self._found[stems]).most_common(1)[0][0]

    def _count(self, word: Word) -> int:
        return self._said[word.stem]


def _importance(word: Word) -> float:
    return 1 if word.kind == Kind.CONTENT or word.stem == "not" else _FUNCTION_WORTH
