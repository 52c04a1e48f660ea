"""Short names for call types: the phrase, from callers' own words, that best sets each one apart."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from math import log
from typing import NamedTuple

from taxogen.language.languages import Language
from taxogen.utterances.merit import Phrase, TypePhrases
from taxogen.utterances.phrases import (
    Speech,
    Word,
    compound_of,
    content_words,
    noun_phrases,
    parse,
    spelling,
    stems_of,
)

_LIKENESS = 3  # the weight of a phrase's similarity to the type's centre, which is added to its merit
_COMMON_WITHIN = 1.5  # exponent of the share of a type's calls that say a word: a name must fit most of them
_GROUP_WORDS = 3  # the most in a group's name
_GROUP_REST = 0.2  # the share of a group's types that its name need not cover
_NON_NOUN = 0.25  # the weight, in a group's name, of a word that is never used as a noun


class Type(NamedTuple):
    name: str
    sample: Sequence[str]


class Namer:
    """Names sets of utterances by contrast with all of `texts`. It never gives a name twice."""

    def __init__(self, texts: Sequence[str], language: Language, taken: Iterable[str] = ()) -> None:
        self._language = language
        self._speech = {text: parse(text, language) for text in dict.fromkeys(texts)}
        self._stems = {text: stems_of(speech) for text, speech in self._speech.items()}
        self._holders = self._said(self._speech)
        self._named: dict[str, Speech] = {}
        self._taken = {"other", *taken}

    def name_type(self, shortlist: Sequence[Phrase], likeness: Sequence[float]) -> str:
        """The best of the phrases, given how near each one's vector is to the type's centre."""
        merits = {
            phrase.name: phrase.merit + _LIKENESS * near
            for phrase, near in zip(shortlist, likeness, strict=True)
        }
        return self._claim(sorted(merits, key=merits.__getitem__, reverse=True) or ["call type"])

    def name_group(self, types: Sequence[Type]) -> str:
        """The words of its types' names that between them cover most of a group."""
        texts = [text for type_ in types for text in type_.sample]
        speeches, said = [self._speech[text] for text in texts], self._said(texts)
        weights = self._weights(said, len(texts))
        if self._language.code == "en":
            nouns = _holders(tuple(run[-1] for run in noun_phrases(speech)) for speech in speeches)
            weights = {
                stem: weight * (_NON_NOUN + nouns[stem] / said[stem]) for stem, weight in weights.items()
            }
        left = [self._key_words(type_) for type_ in types]
        spelled = {stem: word for words in left for stem, word in words.items()}
        chosen: list[Speech] = []
        while len(chosen) < _GROUP_WORDS and len(left) > _GROUP_REST * len(types) and any(left):
            covered = Counter(stem for words in left for stem in words)
            best = max(covered, key=lambda stem: covered[stem] * weights[stem])
            compound = compound_of(spelled[best], speeches)
            chosen.append(tuple(word for word in compound if word.stem not in _holders(chosen)))
            left = [words for words in left if words.keys().isdisjoint(stems_of(chosen[-1]))]
        unused = [stem for stem in spelled if not any(stem in stems_of(part) for part in chosen)]
        further = sorted(unused, key=lambda stem: -weights[stem])
        names = [chosen, *([*chosen, (spelled[stem],)] for stem in further)]
        comma = "、" if self._language.unspaced else ", "
        return self._claim([comma.join(map(spelling, parts)).replace("'s", "") or "calls" for parts in names])

    def _key_words(self, type_: Type) -> dict[str, Word]:
        """The words of a type's name that at least half of its callers say, by stem."""
        said = self._said(type_.sample)
        words = content_words(self._named.get(type_.name, ()))
        return {word.stem: word for word in words if 2 * said[word.stem] >= len(type_.sample)}

    def _said(self, texts: Iterable[str]) -> Counter[str]:
        """How many of the texts have each stem."""
        return Counter(chain.from_iterable(map(self._stems.__getitem__, texts)))

    def _weights(self, said: Counter[str], texts: int) -> dict[str, float]:
        """High for a stem that is in most of these texts, and far rarer in the rest."""
        return {
            stem: (count / texts) ** _COMMON_WITHIN
            * log(1 + count / texts * len(self._speech) / self._holders[stem])
            for stem, count in said.items()
        }

    def shortlist(self, texts: Sequence[str]) -> list[Phrase]:
        """Candidate names: phrases that have the most telling words, and are true of most of the texts."""
        said = self._said(texts)
        speeches = [self._speech[text] for text in texts]
        best = TypePhrases(speeches, said, self._weights(said, len(texts)), self._language).best()
        self._named |= {phrase.name: phrase.words for phrase in best}
        return best

    def _claim(self, names: list[str]) -> str:
        numbered = (f"{names[0]} ({number})" for number in range(2, len(self._taken) + 3))
        name = next((name for name in names if name not in self._taken), None)
        name = name or next(name for name in numbered if name not in self._taken)
        self._taken.add(name)
        return name


def _holders(speeches: Iterable[Speech]) -> Counter[str]:
    """How many of the utterances have each stem."""
    return Counter(stem for speech in speeches for stem in stems_of(speech))
