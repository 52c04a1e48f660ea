"""The phrases that categories are named with: how each is printed, how good a name it is, and who says it."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from scipy import sparse

from taxogen.corpus.mentions import term_hashes
from taxogen.corpus.tokenised import Corpus
from taxogen.naming.usage import judge_phrases
from taxogen.search.archive import strongest
from taxogen.search.snippets import Snippets
from taxogen.subjects.own_names import NamePhrases
from taxogen.terms.chosen import Terms

_SNIPPETS = 16  # of each term: its best, where it is the subject and no aside
_PASSABLE = 0.1  # the merit of a plain noun, or of a person
_LISTED_MERIT = 0.7  # of a term that the owner listed and extraction did not find


class HeadingPhrases(NamedTuple):
    """The terms come first, then other phrases."""

    spellings: list[str]
    hashes: list[str]
    printed: list[str]  # as it stands in a heading: "steam engines" for "steam engine"
    merit: np.ndarray  # from 0 to 1, as a name for anything
    shares: sparse.csr_array  # for each term, the part of its best snippets that has each phrase
    spread: np.ndarray  # the number of passages that each phrase is in

    def passable(self) -> NamePhrases:
        kept = np.flatnonzero(self.merit >= _PASSABLE)
        return NamePhrases([self.printed[at] for at in kept.tolist()], self.shares[:, kept])


def heading_phrases(chosen: Terms, snippets: Snippets, corpus: Corpus) -> HeadingPhrases:
    terms, candidates = chosen.names, chosen.candidates
    of_terms, hashes = term_hashes(terms, corpus.lexicon.language), candidates.hashes
    merits, taken = dict(zip(hashes, candidates.merit.tolist(), strict=True)), set(of_terms)
    others = [index for index, hashed in enumerate(hashes) if hashed not in taken]
    spellings = terms + [candidates.spellings[index] for index in others]
    hashes = of_terms + [hashes[index] for index in others]
    printed, merit = judge_phrases(spellings, corpus)
    merit *= [merits.get(hashed, _LISTED_MERIT) for hashed in hashes]

    present = sparse.vstack([chosen.said, candidates.passages[others]], format="csr").sign()
    best = strongest(snippets.own, _SNIPPETS).sign()
    best.data /= np.repeat(np.diff(best.indptr), np.diff(best.indptr))
    shares = (best @ present.T).maximum(sparse.eye_array(len(terms), len(spellings), dtype=np.float32))

    return HeadingPhrases(
        spellings, _told_apart(hashes), printed, merit, shares.tocsr(), np.diff(present.indptr)
    )


def _told_apart(hashes: list[str]) -> list[str]:
    """Terms that differ only in inflection have one hash. Give each its own."""
    seen: Counter[str] = Counter()
    distinct = []
    for hashed in hashes:
        distinct.append(f"{hashed}{seen[hashed] or ''}")
        seen[hashed] += 1
    return distinct
