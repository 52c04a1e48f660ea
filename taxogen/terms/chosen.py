"""The terms that a build uses: the extracted ones or the owner's list, after the owner's edits."""

from collections.abc import Sequence, Set
from itertools import compress
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from scipy import sparse

from taxogen.config.settings import TermSettings
from taxogen.corpus.mentions import Mentions, Wordings, find_mentions, parse_wordings, term_hashes
from taxogen.corpus.tokenised import Corpus, text_corpus
from taxogen.errors import InputError
from taxogen.passages.embedding import Passages
from taxogen.runtime.memory import release_memory
from taxogen.terms.edits import Term, edit_terms, matching
from taxogen.terms.extraction import Candidates, extract
from taxogen.terms.nouns import NounPhrases, noun_phrases
from taxogen.terms.sounds import find_misheard


class Terms(NamedTuple):
    names: list[str]
    wordings: Wordings
    mentions: Mentions
    said: sparse.csr_array  # how often each term is said in each passage
    candidates: Candidates
    nouns: NounPhrases
    from_list: bool  # the owner gave them
    earlier_terms: list[str]  # hashes of the earlier site's terms that the archive still says
    left_out: list[str]  # terms that were asked for, about which nothing is known
    unused_edits: list[str]  # words that are blocked or respelled, but neither said nor listed

    def only(self, kept: np.ndarray) -> "Terms":
        """Just the `kept` terms. The others must have no mentions."""
        numbers = np.cumsum(kept, dtype=np.int32) - 1
        wordings = Wordings(*(column[kept[self.wordings.terms]] for column in self.wordings))
        return self._replace(
            names=list(compress(self.names, kept)),
            wordings=wordings._replace(terms=numbers[wordings.terms]),
            mentions=self.mentions._replace(terms=numbers[self.mentions.terms]),
            said=self.said[kept],
            left_out=[*self.left_out, *compress(self.names, ~kept)],
        )


def choose_terms(
    passages: Passages,
    settings: TermSettings,
    listed: Sequence[str] | None = None,
    withheld: Sequence[str] = (),
    earlier_terms: Set[str] = frozenset(),
) -> Terms:
    """The `listed` terms, or else the archive's key terms, best first.

    A term that only the `withheld` texts say is left out. `earlier_terms` has the hashes of a site's terms,
    which are kept although they may now rank lower.
    """
    corpus, language = passages.corpus, passages.language
    nouns = noun_phrases(passages)
    release_memory()
    terms, candidates = extract(passages, nouns, settings, earlier_terms)
    terms = edit_terms(terms, settings, language)
    still_said = {*candidates.hashes, *term_hashes([text for term in terms for text in term], language)}

    secret = _only_withheld(listed or [], settings, corpus, withheld)
    terms = [term for term in terms if term[0] not in secret]
    if listed is not None:
        listed = [text for text in listed if text not in secret]
        terms = _listed_terms(listed, terms, passages, settings, secret)

    wordings = parse_wordings(terms, language)
    mentions = find_mentions(corpus, wordings, passages.noise.muted)
    return Terms(
        names=[term[0] for term in terms],
        wordings=wordings,
        mentions=mentions,
        said=mentions.by_passage(corpus, len(terms)),
        candidates=candidates,
        nouns=nouns,
        from_list=listed is not None,
        earlier_terms=sorted(earlier_terms & still_said),
        left_out=sorted(secret),
        unused_edits=_unused_edits(listed or [], settings, corpus),
    )


def _listed_terms(
    listed: list[str], extracted: list[Term], passages: Passages, settings: TermSettings, secret: set[str]
) -> list[Term]:
    """The terms of the owner's list, each with the ways in which the archive misspells it."""
    corpus, muted, language = passages.corpus, passages.noise.muted, passages.language
    if not settings.add and matching(listed, settings.block, language).all():
        raise InputError("Every term in the list is blocked, or said only in withheld speech. Add others.")
    edits = replace(
        settings,
        add=tuple(text for text in settings.add if text not in secret),
        respell={wrong: right for wrong, right in settings.respell.items() if right not in secret},
    )
    variants = {term[0]: term for term in extracted}
    terms = edit_terms([list(variants.get(text, [text])) for text in listed], edits, language)
    if settings.by_sound:
        said = find_mentions(corpus, parse_wordings(terms, language), muted).terms
        unheard = [terms[at] for at in np.flatnonzero(np.bincount(said, minlength=len(terms)) == 0)]
        if unheard:
            misheard = find_misheard([term[0] for term in unheard], corpus, muted, passages.context.passages)
            for term, wordings in zip(unheard, misheard, strict=True):
                term += wordings
    return terms


def _only_withheld(
    listed: Sequence[str], edits: TermSettings, corpus: Corpus, withheld: Sequence[str]
) -> set[str]:
    """The terms that the owner typed, and that are said in withheld speech but nowhere else."""
    if not withheld:
        return set()
    typed = [*listed, *edits.add, *edits.respell.values()]
    secret = _said(typed, text_corpus(withheld, corpus.lexicon.language))
    secret -= _said(sorted(secret), corpus)
    return secret - {edits.respell[wrong] for wrong in _said(list(edits.respell), corpus)}


def _unused_edits(listed: Sequence[str], edits: TermSettings, corpus: Corpus) -> list[str]:
    targets = [*edits.block, *edits.respell]
    said, typed = _said(targets, corpus), matching(targets, [*listed, *edits.add], corpus.lexicon.language)
    return [text for text, is_typed in zip(targets, typed, strict=True) if not is_typed and text not in said]


def _said(texts: Sequence[str], corpus: Corpus) -> set[str]:
    if not texts:
        return set()
    wordings = parse_wordings([[text] for text in texts], corpus.lexicon.language)
    return {texts[term] for term in set(find_mentions(corpus, wordings).terms.tolist())}
