"""What a site of call types may show: function words, and words that several callers use in their requests.

Rows that share a name, or come from one caller, look like several callers. So a word that could be a name
needs more evidence than an ordinary one, and a word that is mostly given as a detail is never shown.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from statistics import median
from typing import NamedTuple

from taxogen.language.languages import Language, language_for
from taxogen.language.lexicon import Kind
from taxogen.utterances.details import find_capitals, find_details
from taxogen.utterances.dialogue import ROUTINE, WORD, sentences
from taxogen.utterances.distinct import Utterances, plain_text
from taxogen.utterances.masking import MASK, join_masks
from taxogen.utterances.phrases import analyse, split_words

_CALLERS = 3  # the fewest who must say an ordinary word
_CALLERS_OF_A_NAME = 10  # likewise for any other, such as a brand: more than one customer's repeat calls
_STRAY = 0.05  # the share of a brand's mentions that may look like details, as in "Is Visa accepted?"
_WIDER = 3  # a word's one neighbour is no surname if this many times more say it, as "top" in "auto top up"
_SAMPLE = 25_000  # utterances; a word that is too rare to show among these is of no use to a site
_ABROAD = ("en", "de", "es", "fr", "it", "pt")
_UNLISTED_ZIPF = 2.6  # a little under the 3 at which the frequency lists stop
_VERB_FORMS = 4  # a stem with this many forms is a verb's: bill, bills, billed, billing
_CLAUSE_END = re.compile(r"[.?!,;](?= )|[。？！，]| (?=(?:and|but|because)\b)")
_SENTENCES = 3  # of an example: the more of one caller's story, the easier they are to recognise
_SHORTEST_PART = 15  # characters; less seldom holds a request


class _Mention(NamedTuple):
    start: int
    end: int
    word: str
    stem: str
    kind: Kind
    detail: bool
    capital: bool  # it alone has one, within a sentence


class PublicText:
    """The utterances of one file, as they may be published."""

    def __init__(self, utterances: Utterances, language: Language) -> None:
        self._utterances, self.language = utterances, language
        sample = [list(self._mentions(text)) for text in utterances.shown[:_SAMPLE]]
        self._words, self._brands = self._public_words(sample)
        self.sample = list(map(self._redact, utterances.shown, sample))  # the first utterances, masked
        self.plain = list(map(plain_text, self.sample))

    def masked(self, said: int) -> str:
        """The utterance, with a mask for everything that may not be shown."""
        if said < len(self.sample):
            return self.sample[said]
        text = self._utterances.shown[said]
        return self._redact(text, list(self._mentions(text)))

    def hidden_words(self, said: int) -> set[str]:
        """Those of an utterance that the site shows nowhere."""
        words = set(WORD.findall(self._utterances.plain[said])) - self._words - self.language.stop_words
        return words.difference(WORD.findall(self.masked(said).lower()))

    def less_unsafe(self, name: str) -> str:
        """A name that was made without this rule, less any word that could be personal."""

        def is_safe(each: _Mention) -> bool:
            known = each.kind == Kind.STOP or each.word in self._words
            return not each.detail and (known or _is_ordinary(each.word, each.stem, self.language))

        unsafe = [mention for mention in self._mentions(name) if not is_safe(mention)]
        if not unsafe:
            return name
        for mention in reversed(unsafe):
            name = name[: mention.start] + name[mention.end :]
        return " ".join(name.split()).strip(" ,") if self._content(name) else ""

    def opening(self, said: int) -> str:
        """The first few sentences of the masked utterance."""
        return _opening(self.masked(said))

    def example(self, said: int) -> str:
        """The utterance if it is short and needs no mask, or else its opening clauses. It may be empty."""
        masked = self.masked(said)
        if (text := _opening(masked).partition(MASK)[0]) == masked:
            return text
        end = max((match.start() for match in _CLAUSE_END.finditer(text)), default=0)
        asks = end >= _SHORTEST_PART and not self._content(text[:end]) <= ROUTINE
        return f"{text[:end].rstrip(',')} …" if asks else ""

    def _content(self, text: str) -> set[str]:
        words = (analyse(form, self.language) for form in split_words(text, self.language))
        return {word.said for word in words if word.kind == Kind.CONTENT}

    def _mentions(self, text: str) -> Iterator[_Mention]:
        text = text.replace("’", "'")
        details = {place for span in find_details(text, self.language) for place in range(*span)}
        capitals = set(find_capitals(text, self.language))
        end = 0
        for form in split_words(text, self.language):
            start = text.index(form, end)
            end = start + len(form)
            word, stem, kind = analyse(form, self.language)
            spelled_out = len(word) == 1 and word.isascii() and word not in self.language.stop_words
            if kind != Kind.BREAK:
                yield _Mention(
                    start, end, word, stem, kind, spelled_out or start in details, start in capitals
                )

    def _public_words(self, sample: Sequence[list[_Mention]]) -> tuple[set[str], set[str]]:
        """The words that may be shown, and those of them that may be shown even with a capital."""
        callers: Counter[str] = Counter()  # who say it plainly
        capitals: Counter[str] = Counter()
        doubts: Counter[str] = Counter()  # who give it as a detail
        before: defaultdict[str, set[str]] = defaultdict(set)
        after: defaultdict[str, set[str]] = defaultdict(set)
        for count, mentions in zip(self._utterances.callers.tolist(), sample, strict=False):
            for stem, detail, capital in {(each.stem, each.detail, each.capital) for each in mentions}:
                (doubts if detail else capitals if capital else callers)[stem] += count
            stems = ["", *(mention.stem for mention in mentions), ""]
            for previous, stem, following in zip(stems, stems[1:], stems[2:], strict=False):
                before[stem].add(previous)
                after[stem].add(following)

        words = {(each.word, each.stem) for said in sample for each in said if each.kind == Kind.CONTENT}
        content = {stem for _, stem in words}

        def is_brand(stem: str) -> bool:
            # A first name is always followed by the same surname, and the surname follows it.
            fixed = [min(side) for side in (before[stem], after[stem]) if len(side) == 1 and side != {""}]
            said = callers[stem] + capitals[stem]
            qualifies = len(fixed) == 1 and fixed[0] in content and callers[fixed[0]] >= _WIDER * said
            return (not fixed or qualifies) and said >= _CALLERS_OF_A_NAME

        def is_public(word: str, stem: str) -> bool:
            if callers[stem] < _CALLERS or callers[stem] <= doubts[stem]:
                return False
            plain = callers[stem] > doubts[stem] + capitals[stem]
            return is_brand(stem) or (plain and _is_ordinary(word, stem, self.language))

        hidden = {(word, stem) for word, stem in words if not is_public(word, stem)}
        names = {stem for word, stem in hidden if not _is_ordinary(word, stem, self.language)}

        def is_part_of_name(stem: str) -> bool:
            """As "mark" is, when "okafor" always comes next."""
            return any(len(beside) == 1 and beside <= names for beside in (before[stem], after[stem]))

        public = {(word, stem) for word, stem in words - hidden if not is_part_of_name(stem)}
        return {word for word, _ in public}, {
            word
            for word, stem in public
            if is_brand(stem) and doubts[stem] <= _STRAY * (callers[stem] + capitals[stem])
        }

    def _redact(self, text: str, mentions: list[_Mention]) -> str:
        parts, end = [], 0
        for mention in mentions:
            shown = (
                mention.word in self._brands
                if mention.capital
                else mention.kind == Kind.STOP or mention.word in self._words
            )
            if mention.detail or not shown:
                parts += [text[end : mention.start], MASK]
                end = mention.end
        return join_masks("".join(parts) + text[end:])


def _opening(text: str) -> str:
    parts = sentences(text)
    return " ".join([*parts[:_SENTENCES], "…"]) if parts[_SENTENCES:] else text


def _is_ordinary(word: str, stem: str, language: Language) -> bool:
    """Whether a word is unlike a name. Names are rare, or about as common in other languages as in this."""
    if word not in language.frequencies:
        return False
    if language.code == "en" and _forms(language)[stem] >= _VERB_FORMS:
        return True
    others = [language_for(code).frequencies for code in _ABROAD if code != language.code]
    abroad = median(frequencies.get(word, _UNLISTED_ZIPF) for frequencies in others)
    return language.frequencies[word] - abroad >= 1  # ten times as common


@cache
def _forms(language: Language) -> Counter[str]:
    """How many words in general use have each stem."""
    return Counter(language.stems([word for word in language.frequencies if word.isalpha()]))
