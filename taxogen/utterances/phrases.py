"""An utterance as words with stems and kinds, and the phrases in it that could be a name."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from taxogen.language.languages import Language
from taxogen.language.lexicon import Kind, Lexicon
from taxogen.language.tokens import TOKEN, spell
from taxogen.language.wordlists import word_lists
from taxogen.utterances.masking import MASK

_LONGEST = 4  # words of a phrase
_LONGEST_WHOLE = 6  # words of an utterance that may be a name as it stands
_LONGEST_SENTENCE = 7  # words of a sentence that may stand in for a name of one word
_READ = 40  # words of each utterance
_NEED_NEXT = "how", "not", "when", "where", "why"  # or "when is my bill due" would give "when bill"
_ENGLISH = word_lists("en")


class Word(NamedTuple):
    said: str
    stem: str
    kind: Kind


Speech = tuple[Word, ...]


@lru_cache(maxsize=1 << 16)
def analyse(form: str, language: Language) -> Word:
    lexicon = Lexicon([form], language)
    return Word(lexicon.words[0], language.stems(lexicon.words)[0], Kind(lexicon.kinds[0]))


def parse(text: str, language: Language) -> Speech:
    forms = split_words(text.lower().replace("’", "'"), language)[:_READ]
    return tuple([_for_names(form, language) for form in forms])


@lru_cache(maxsize=1 << 16)
def _for_names(form: str, language: Language) -> Word:
    word = analyse(form, language)._replace(said=form)
    return _in_english(word) if language.code == "en" else word


def candidates(speech: Speech, language: Language) -> Iterator[tuple[Speech, bool]]:
    """A short utterance whole, as in "who made you", and headlines made from its parts.

    Each comes with whether it ends where the caller's phrase did.
    """
    words = tuple(word for word in speech if word.kind != Kind.BREAK)
    if not _has_mask(speech) and 0 < len(words) <= _LONGEST_WHOLE and len(content_words(words)) < 2:
        yield words, True
    english = language.code == "en"
    followed = [word.kind == Kind.CONTENT and not language.unspaced for word in speech[1:]]
    places = [
        place
        for place, word in enumerate(speech)
        if not (english and word.said in _ENGLISH["headline_omits"])
    ]
    kept = [_headline(speech[place]) if english else speech[place] for place in places]
    for start, first in enumerate(kept):
        opens = first.kind == Kind.CONTENT or (english and first.said in _ENGLISH["headline_openers"])
        if not opens or first.said[0] == "-":
            continue
        if first.said in _NEED_NEXT and places[start + 1 : start + 2] != [places[start] + 1]:
            continue
        for end, last in enumerate(kept[start : start + _LONGEST], start + 1):
            if last.kind in (Kind.BREAK, Kind.NUMBER):
                break
            if last.kind == Kind.CONTENT or last.said.lstrip("-") in _ENGLISH["particles"]:
                phrase = tuple(kept[start:end])
                ends = places[end - 1] == len(followed) or not followed[places[end - 1]]
                if len(phrase) == 2 and first.kind != Kind.CONTENT:
                    article = speech[places[start] + 1]  # "get a quote" reads badly without it
                    phrase = (first, article, last) if article.said in ("a", "an") else phrase
                yield phrase, ends
                plain = all(word.kind == Kind.CONTENT and word.said[0] != "-" for word in phrase[1:])
                if len(phrase) > 2 and plain and first.stem != "not":
                    yield (first, last), ends  # "cancel life insurance plan" is also "cancel plan"
            elif english and end > start + 1 and last.said not in _ENGLISH["headline_links"]:
                break


def short_sentences(speech: Speech) -> Iterator[Speech]:
    """The short runs of words between punctuation marks, unless something is masked."""
    if not _has_mask(speech):
        for is_break, run in groupby(speech, lambda word: word.kind == Kind.BREAK):
            if not is_break and 1 < len(words := tuple(run)) <= _LONGEST_SENTENCE:
                yield words


def _has_mask(speech: Speech) -> bool:
    return any(MASK in word.said for word in speech)


def content_words(speech: Speech) -> list[Word]:
    return [word for word in speech if word.kind == Kind.CONTENT]


def noun_phrases(speech: Speech) -> list[Speech]:
    """The runs of content words that follow an article, as in "the closest branch"."""
    runs = [tuple(run) for _, run in groupby(speech, lambda word: word.kind == Kind.CONTENT)]
    return [run for before, run in pairwise(runs) if before[-1].said in _ENGLISH["articles"]]


def spelling(speech: Speech) -> str:
    return spell([word.said for word in speech])


def stems_of(speech: Speech) -> dict[str, None]:
    return dict.fromkeys(word.stem for word in speech if word.kind != Kind.BREAK)


def compound_of(word: Word, speeches: Sequence[Speech]) -> Speech:
    """The word, with the neighbour that it nearly always has, if any: "top up", "credit card"."""
    holders = [speech for speech in speeches if word.stem in stems_of(speech)]
    pairs = [
        (first, second)
        for speech in holders
        for first, second in pairwise(speech)
        if word.stem in (first.stem, second.stem)
        and first.kind == Kind.CONTENT
        and (second.kind == Kind.CONTENT or second.stem in _ENGLISH["particles"])
    ]
    times = Counter((first.stem, second.stem) for first, second in pairs)
    usual = [pair for pair in pairs if times[pair[0].stem, pair[1].stem] > max(2, 0.6 * len(holders))]
    return Counter(usual).most_common(1)[0][0] if usual else (word,)


def _headline(word: Word) -> Word:
    if word.stem != "not":
        return word
    return word._replace(said="cannot" if word.said in _ENGLISH["inabilities"] else "not")


def split_words(text: str, language: Language) -> list[str]:
    if language.code == "zh":
        import rjieba

        return [word for word in rjieba.cut(text) if word.strip()]
    return TOKEN.findall(text)


def _in_english(word: Word) -> Word:
    """Contractions are function words, and every negation has the one stem."""
    if (
        word.said in _ENGLISH["negations"]
        or word.said in _ENGLISH["inabilities"]
        or word.said.endswith("n't")
    ):
        return Word(word.said, "not", Kind.STOP)
    if word.said.endswith(("'d", "'ll", "'re", "'ve")) or word.said in _ENGLISH["unpunctuated"]:
        return word._replace(kind=Kind.STOP)
    return word
