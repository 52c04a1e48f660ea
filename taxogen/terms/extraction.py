"""The archive's key terms, and the other phrases that names can be made of."""

import logging
from collections.abc import Set
from typing import NamedTuple

import numpy as np
from scipy import sparse

from taxogen.config.settings import TermSettings
from taxogen.corpus.mentions import term_hashes
from taxogen.corpus.phrases import Phrases, find_phrases
from taxogen.corpus.tokenised import Corpus
from taxogen.language.lexicon import Kind
from taxogen.passages.embedding import Passages
from taxogen.passages.noise import Noise
from taxogen.runtime.progress import some
from taxogen.terms import ranking
from taxogen.terms.candidates import undivided
from taxogen.terms.edits import Term, matching, respelled
from taxogen.terms.nouns import NounPhrases
from taxogen.terms.sounds import merge_variants

log = logging.getLogger(__name__)

# The number of terms is a multiple of the square root of the number of tokens.
_PER_RECORDINGS, _MOST_VARIED = 0.55, 1.75  # chosen by recording F-measure on the benchmark archives
_FEWEST_TERMS = 3  # it takes three to make a tree
_TOKENS_PER_TERM = 12  # at least, which bounds the terms of a tiny archive
_MOST_TERMS = 6_000  # more would slow the clustering, and no reader would look at them
_MOST_FREQUENT_TERMS = 1_000  # the paper's vectors are far larger than the default's
_EARLIER_RANKS = 3  # a site keeps a term while it ranks within this many times the number wanted
_SPECIFICITY_POWER = 0.4  # how far headings prefer unusual words


class Candidates(NamedTuple):
    """Well-formed phrases, whether or not they are key terms."""

    spellings: list[str]
    hashes: list[str]
    merit: np.ndarray  # from 0 to 1, as a heading
    passages: sparse.csr_array  # how often each is said in each


def extract(
    passages: Passages, nouns: NounPhrases, settings: TermSettings, earlier_terms: Set[str]
) -> tuple[list[Term], Candidates]:
    """The key terms, best first, before the owner's edits. The hashed `earlier_terms` may rank lower."""
    corpus, vectors, language = passages.corpus, passages.context.passages, passages.language
    wanted = _term_count(corpus)
    _report_undivided(passages)
    if settings.ranking == "frequency":
        phrases, wanted = _frequent_ngrams(corpus, passages.noise), min(wanted, _MOST_FREQUENT_TERMS)
        merit, scores = np.ones(len(phrases)), np.diff(phrases.passages.indptr).astype(float)
    else:
        phrases, merit = nouns.phrases.only(nouns.frequent), nouns.merit[nouns.frequent]
        plain = ranking.spread_evenly(merit * ranking.topicality(phrases, vectors), phrases)
        interest = ranking.general_interest(phrases, is_foreign(passages))
        merit, scores = merit * interest, plain * interest
        wanted = ranking.worth_listing(plain, scores, wanted)
    spellings = phrases.spellings()
    order = np.lexsort((phrases.keys, -scores))
    order = order[~matching([spellings[index] for index in order], settings.block, language)]
    wanted = settings.count or wanted
    hashes = term_hashes([spellings[index] for index in order], language)
    ranks = np.arange(len(order))
    kept = np.fromiter(map(earlier_terms.__contains__, hashes), bool, len(hashes)) & (
        ranks < _EARLIER_RANKS * wanted
    )
    chosen = order[((ranks < wanted) & (scores[order] > 0)) | kept]
    variants = merge_variants(phrases, spellings, chosen, vectors) if settings.by_sound else {}
    terms = {main: [spellings[main]] for main in (variants.get(index, index) for index in chosen.tolist())}
    for variant, main in variants.items():
        terms.get(main, []).append(spellings[variant])
    ranks = ranks[~np.isin(order, list(variants))]
    usable = order[ranks]
    all_candidates = Candidates(
        respelled([spellings[index] for index in usable], settings),
        [hashes[rank] for rank in ranks],
        (merit * ranking.specificity(phrases) ** _SPECIFICITY_POWER)[usable],
        phrases.passages[usable],
    )
    return list(terms.values()), all_candidates


def _term_count(corpus: Corpus) -> int:
    """More speech has more subjects, and more so if it is in many recordings."""
    tokens = len(corpus.tokens)
    variety = min(_PER_RECORDINGS * corpus.recording_count ** (1 / 3), _MOST_VARIED)
    count = max(int(variety * tokens**0.5), _FEWEST_TERMS)
    return min(count, tokens // _TOKENS_PER_TERM + _FEWEST_TERMS, _MOST_TERMS)


def is_foreign(passages: Passages) -> np.ndarray:
    """For each recording: it is not in the archive's language."""
    return np.array([r.language not in (None, passages.language.code) for r in passages.recordings], bool)


def _report_undivided(passages: Passages) -> None:
    corpus, wordless = passages.corpus, undivided(passages.corpus)
    if not wordless.any():
        return
    lost, words = (
        np.bincount(corpus.recording_of, corpus.by_passage(flags), corpus.recording_count)
        for flags in (wordless[corpus.tokens], corpus.kinds == Kind.CONTENT)
    )
    if ids := [passages.recordings[at].id for at in np.flatnonzero(lost > words / 2)]:
        log.warning(
            "taxogen cannot find the words of Thai and similar scripts, or of Chinese and Japanese in an "
            "archive of another language. These recordings give no terms: %s.",
            some(ids),
        )


def _frequent_ngrams(corpus: Corpus, noise: Noise) -> Phrases:
    """The paper's terms: n-grams that are in more than one passage."""
    words = (corpus.kinds != Kind.BREAK) & ~noise.muted & ~undivided(corpus)[corpus.tokens]
    lengths = range(2, 8) if corpus.lexicon.language.unspaced else range(1, 4)
    phrases = find_phrases(corpus, words & (corpus.kinds == Kind.CONTENT), words, lengths, 2)
    return phrases.only(np.diff(phrases.passages.indptr) >= min(2, corpus.passage_count))
