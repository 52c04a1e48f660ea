"""Keeping a caller's details out of the encoder's centres, which a site carries."""

from collections import Counter

from taxogen.arrays import Rows, unit_rows
from taxogen.utterances.dialogue import WORD
from taxogen.utterances.filing import Filing, members_of
from taxogen.utterances.privacy import PublicText
from taxogen.utterances.vectors import Vectoriser

_SAMPLED = 20  # utterances of a type that are checked for a shared private word
_SHARED = 0.5  # a word in a smaller share of them hardly moves their mean
_REMADE_FROM = 200  # utterances, whose mean is as good as that of all


def anonymous(
    centres: Rows, filing: Filing, vectoriser: Vectoriser, public: PublicText, plain: list[str]
) -> Rows:
    """A mean drowns one caller's details, but not a name that most of a type's utterances have.

    The centre of such a type is made again, without the words that they share.
    """
    centres = centres.copy()
    for label, rows in enumerate(members_of(filing.labels, centres.shape[0])[:-1]):
        sample = rows[:_SAMPLED].tolist()
        hidden = Counter(word for said in sample for word in public.hidden_words(said))
        if shared := {word for word, count in hidden.items() if count > _SHARED * len(sample)}:
            texts = [_without(shared, plain[said]) for said in rows[:_REMADE_FROM].tolist()]
            centres[label] = unit_rows(vectoriser(texts).sum(axis=0)[None])[0]
    return centres


def _without(words: set[str], text: str) -> str:
    return WORD.sub(lambda word: "" if word[0] in words else word[0], text)
