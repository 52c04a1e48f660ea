"""Terms as they sound, to find them where a recogniser misheard them."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from taxogen.arrays import unit_rows
from taxogen.corpus.phrases import Phrases, find_phrases
from taxogen.corpus.tokenised import Corpus
from taxogen.language.languages import Language
from taxogen.language.lexicon import Kind
from taxogen.language.scripts import IS_UNSPACED

_JOINS = re.compile(r"[\s\-.'’]+")
_ALIKE = str.maketrans("BDGZVJ0N", "PTKSFXTM")  # consonants that recognisers confuse
_SHORTEST = 5  # letters: a shorter word sounds like too many others
# The rest were chosen by term F-measure on the benchmark archives.
_RIVALS = 3  # the commonest phrases of one sound, which a rarer one may be a mishearing of
_RARER = 0.3  # a mishearing has at most this share of the right phrase's uses,
_ALIKE_PASSAGES = 0.7  # is said in passages with this cosine to that one's,
_SIDE_BY_SIDE = 0.5  # and shares fewer than this part of its passages with it
_SAME_LETTERS_ALIKE = 0.3  # the cosine that is enough if only spaces and hyphens differ
_SIMILAR_SOUND = 0.8  # for a listed term: the least similarity of sound,
_CLOSE = 0.76  # and of sound and spelling together
_CLOSENESS_WEIGHT = 12  # a match weighs exp(this * its similarity)
_AGREEING = 0.35  # the least cosine between a further match's passages and the best one's


def sounds(texts: Sequence[str], language: Language) -> list[str]:
    """Keys that are equal for texts that sound alike: toneless pinyin in Chinese, else Metaphone."""
    from jellyfish import metaphone

    if language.code != "zh":
        return [metaphone(_JOINS.sub("", text)) + "".join(filter(str.isdigit, text)) for text in texts]
    from pypinyin.pinyin_dict import pinyin_dict

    toneless = str.maketrans("āáǎàēéěèīíǐìōóǒòūúǔùǖǘǚǜ", "aaaaeeeeiiiioooouuuuüüüü")
    return [
        " ".join(pinyin_dict.get(ord(letter), letter).partition(",")[0] for letter in text).translate(
            toneless
        )
        for text in texts
    ]


def merge_variants(
    phrases: Phrases, spellings: list[str], chosen: np.ndarray, passages: np.ndarray
) -> dict[int, int]:
    """From each phrase that is another way to write a `chosen` one, to the commonest of those ways."""
    language, sizes = phrases.corpus.lexicon.language, phrases.places.sizes
    letters = language.lemmas(language.fold([_JOINS.sub("", text) for text in spellings]))
    alike = defaultdict(list)
    for index, sound in enumerate(sounds(letters, language)):
        alike[sound or letters[index]].append(index)
    wanted = set(chosen.tolist())
    pairs = []
    for indexes in alike.values():
        if len(indexes) > 1 and not wanted.isdisjoint(indexes):
            indexes.sort(key=lambda index: -sizes[index])
            pairs += [
                (rare, common) for at, rare in enumerate(indexes) for common in indexes[: min(at, _RIVALS)]
            ]
    # Words that really differ, such as "alkane" and "alkene", are both common or are said side by side.
    pairs = [
        (one, other)
        for one, other in pairs
        if letters[one] == letters[other]
        or (sizes[one] <= _RARER * sizes[other] and _confusable(letters[one], letters[other]))
    ]
    if not pairs:
        return {}
    rare, common = np.array(pairs).T
    said = phrases.passages.sign()
    likeness = np.einsum("ij,ij->i", unit_rows(said[rare] @ passages), unit_rows(said[common] @ passages))
    together = (said[rare] * said[common]).sum(axis=1) / said[rare].sum(axis=1)
    misheard = (likeness > _ALIKE_PASSAGES) & (together < _SIDE_BY_SIDE)
    merged: dict[int, int] = {}
    for (one, other), heard, like in zip(pairs, misheard, likeness, strict=True):
        same_letters = letters[one] == letters[other] and like > _SAME_LETTERS_ALIKE
        if one not in merged and (same_letters or heard):
            merged[one] = merged.get(other, other)
    return merged


def _confusable(one: str, other: str) -> bool:
    from jellyfish import levenshtein_distance

    if IS_UNSPACED(one):
        return True
    return min(len(one), len(other)) >= _SHORTEST and levenshtein_distance(one, other) <= len(other) / 2


def find_misheard(
    terms: Sequence[str], corpus: Corpus, muted: np.ndarray, passages: np.ndarray
) -> list[list[str]]:
    """For each term, what the recogniser most probably wrote instead of it."""
    from rapidfuzz import process
    from rapidfuzz.distance import Indel

    language = corpus.lexicon.language
    words = (corpus.kinds != Kind.BREAK) & ~muted
    lengths = range(2, 7) if language.unspaced else range(1, 4)
    spans = find_phrases(corpus, words, words, lengths, least=1 + len(corpus.tokens) // 1_000_000)
    spans = spans.only(
        spans.share(corpus.kinds[spans.examples.order] == Kind.CONTENT)
        + spans.share(corpus.kinds[spans.ends - 1] == Kind.CONTENT)
        > 0
    )
    texts = spans.spellings()
    written = [_JOINS.sub("", text) for text in language.fold(texts)]
    wanted = [_JOINS.sub("", text) for text in language.fold(terms)]
    heard = [sound.translate(_ALIKE) for sound in sounds(written, language)]
    found = []
    for letters, sound in zip(wanted, sounds(wanted, language), strict=True):
        cutoff = 1 if language.unspaced else _SIMILAR_SOUND
        matches = process.extract(
            sound.translate(_ALIKE),
            heard,
            scorer=Indel.normalized_similarity,
            score_cutoff=cutoff,
            limit=None,
        )
        scores = {
            index: score
            if language.unspaced
            else (score + Indel.normalized_similarity(letters, written[index])) / 2
            for _, score, index in matches
        }
        close = [index for index, score in scores.items() if score >= _CLOSE]
        # A piece of a better match is no match.
        close = [
            i for i in close if not any(written[i] in written[j] and scores[j] > scores[i] for j in close)
        ]
        long_enough = len(letters) >= (2 if language.unspaced else _SHORTEST)
        agreeing = (
            _agreeing(spans, close, [scores[index] for index in close], passages)
            if close and long_enough
            else []
        )
        found.append([texts[index] for index in agreeing])
    return found


def _agreeing(spans: Phrases, close: list[int], scores: list[float], passages: np.ndarray) -> list[int]:
    """The best-supported match, and those said in passages like its own."""
    said = spans.passages[close].sign()
    counts = np.diff(said.indptr)
    means = said @ passages / counts[:, None]  # short for an everyday phrase, which is said anywhere
    weights = np.exp(_CLOSENESS_WEIGHT * np.array(scores)) * np.sqrt(counts)
    support = (np.maximum(means @ means.T, 0) * np.sqrt(np.outer(weights, weights))).sum(axis=1)
    best = int(support.argmax())
    likeness = means @ unit_rows(means[[best]])[0]
    return [close[index] for index in np.flatnonzero(likeness > _AGREEING)]
