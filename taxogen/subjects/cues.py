"""A scheme's cues, and where an archive says them."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import chain, count
from typing import NamedTuple

import numpy as np
from scipy import sparse

from taxogen.arrays import offsets, owners
from taxogen.corpus.keys import find
from taxogen.corpus.mentions import Wordings, find_mentions, parse_wordings
from taxogen.corpus.tokenised import Corpus
from taxogen.language.languages import Language
from taxogen.language.tokens import numbering
from taxogen.subjects.scheme import bundled_scheme

_HALF_WEIGHT_RANK = 8  # cues are listed most telling first, and the one at this rank counts half


class Cue(NamedTuple):
    weight: float
    # How far it shows that a text is about the heading; the different cues of a text must add up to 1.
    # One cue alone is usually no proof, as it is often meant in another sense.
    proof: float = 0.5


class Cues(NamedTuple):
    """A scheme's distinct cues."""

    wordings: Wordings
    texts: list[str]  # a spelling of each: one in lower case, if there is one
    weights: sparse.csr_array  # of each cue for each heading
    proofs: sparse.csr_array  # likewise

    def said_in(self, corpus: Corpus, muted: np.ndarray) -> sparse.csr_array:
        """A row for each cue, with a 1 for each passage that says it."""
        said = find_mentions(corpus, self.wordings, muted).by_passage(corpus, self.weights.shape[1])
        said.data[:] = 1
        return said

    def of(self, headings: Sequence[int] | slice) -> "Cues":
        return self._replace(weights=self.weights[headings], proofs=self.proofs[headings])


def ranked(cues: Sequence[str]) -> dict[str, Cue]:
    """Cues that are listed most telling first."""
    return dict(zip(dict.fromkeys(cues), map(_at_rank, count()), strict=False))


@cache
def _at_rank(rank: int) -> Cue:
    return Cue(1 / (1 + rank / _HALF_WEIGHT_RANK))


@cache
def bundled_cues(language: Language) -> Cues:
    return parse_cues([ranked(heading.cues) for heading in bundled_scheme(language.code).headings], language)


def parse_cues(headings: Sequence[Mapping[str, Cue]], language: Language) -> Cues:
    """Cues that differ only in case or inflection are one."""
    number = numbering()
    numbers = np.fromiter(map(number.__getitem__, chain.from_iterable(headings)), int)
    texts = list(number)
    wordings = parse_wordings([texts], language)
    _, firsts, distinct = np.unique(wordings.keys, return_index=True, return_inverse=True)
    rows, columns = owners(offsets([len(cues) for cues in headings])), distinct[numbers]
    values = chain.from_iterable(chain.from_iterable(cues.values() for cues in headings))
    weights, proofs = np.fromiter(values, np.float32).reshape(-1, 2).T
    spellings, lower = firsts.copy(), np.flatnonzero(list(map(str.islower, texts)))
    spellings[distinct[lower]] = lower
    order = np.argsort(-proofs, kind="stable")
    best = order[np.unique((rows * np.int64(len(firsts)) + columns)[order], return_index=True)[1]]
    shape = len(headings), len(firsts)
    return Cues(
        Wordings(*(column[firsts] for column in wordings))._replace(terms=np.arange(len(firsts))),
        [texts[at] for at in spellings.tolist()],
        sparse.csr_array((weights, (rows, columns)), shape=shape).minimum(1),
        sparse.csr_array((proofs[best], (rows[best], columns[best])), shape=shape),
    )


def cue_terms(cues: Cues, terms: Wordings, count: int) -> sparse.csr_array:
    """For each heading, the weight of each of the `count` terms that is one of its cues."""
    columns = find(cues.wordings.keys, terms.keys)
    known = columns >= 0
    same = sparse.csr_array(
        (np.ones(known.sum(), np.float32), (columns[known], terms.terms[known])),
        shape=(cues.weights.shape[1], count),
    )
    return (cues.weights @ same).tocsr()
