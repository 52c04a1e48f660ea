"""Phrases that may well be nouns, but are about nothing: fillers, measures, slips, adverts and sign-offs."""

import numpy as np

from taxogen.corpus.mentions import find_mentions, parse_wordings
from taxogen.corpus.phrases import LONGEST, Phrases
from taxogen.language.lexicon import Kind
from taxogen.passages.noise import Noise

# These were chosen by reading the term lists of the benchmark archives.
_COUNTED = 0.7  # a measure follows a number in this share of its uses,
_COUNTED_TIMES = 5  # and at least this often
_ADVERTISED = 0.6  # an advertiser's word has this share of its uses in boilerplate,
_ADVERTISED_TIMES = 4  # and at least this many
_AT_ENDS = 0.65  # a formula has this share of its passages at the ends of recordings,
_FORMULA_RECORDINGS = 4  # in at least this many,
_FORMULA_SHARE = 0.02  # and this share of the long ones
_LONGEST_GLUED = 5  # letters of a function word that is run into its neighbour


def is_chatter(phrases: Phrases, noise: Noise) -> np.ndarray:
    lexicon = phrases.corpus.lexicon
    fillers = lexicon.among(lexicon.language.words["fillers"]) | lexicon.ending("contractions")
    worthless = fillers | _advertised(phrases, noise) | _run_together(phrases)
    return phrases.having(worthless) | _measures(phrases) | _only_at_ends(phrases)


def _measures(phrases: Phrases) -> np.ndarray:
    """Amounts and times: "square meters", "years old", "Saturday night", "October 7"."""
    lexicon, common = phrases.corpus.lexicon, ~phrases.starts_as_name
    units, calendar = (lexicon.among(lexicon.language.words[name]) for name in ("units", "calendar"))
    first, last = phrases.word(0), phrases.word(LONGEST)
    after_number = phrases.preceded_by(lexicon.kinds == Kind.NUMBER)
    counted = (after_number >= _COUNTED) & (after_number * phrases.places.sizes >= _COUNTED_TIMES)
    only_a_time = calendar[first] & (calendar | units | lexicon.digits)[last]
    return only_a_time | (common & (counted | units[first])) | (units[last] & ~phrases.ends_as_name)


def _run_together(phrases: Phrases) -> np.ndarray:
    """For each form: it is a slip such as "ofthe", which the archive more often writes as two words."""
    corpus, lexicon = phrases.corpus, phrases.corpus.lexicon
    flags = np.zeros(len(lexicon.forms), bool)
    if lexicon.language.unspaced or not lexicon.language.frequencies:
        return flags
    stop_words, known = lexicon.language.stop_words, lexicon.language.frequencies
    suspects = np.unique(phrases.word(0)[(phrases.lengths == 1) & ~phrases.starts_as_name])
    splits: dict[str, int] = {}
    for form in suspects[lexicon.is_rare[suspects]].tolist():
        word = lexicon.words[form]
        for at in range(1, min(_LONGEST_GLUED + 1, len(word))):
            if word[:at] in stop_words and word[at:] in known:
                splits[f"{word[:at]} {word[at:]}"] = form
            if word[-at:] in stop_words and word[:-at] in known:
                splits[f"{word[:-at]} {word[-at:]}"] = form
    if splits:
        forms = np.array(list(splits.values()))
        wordings = parse_wordings([[text] for text in splits], lexicon.language)
        apart = find_mentions(corpus, wordings).terms
        flags[forms[np.bincount(apart, minlength=len(forms)) > corpus.form_counts[forms]]] = True
    return flags


def _advertised(phrases: Phrases, noise: Noise) -> np.ndarray:
    """For each form: its word is said mostly in boilerplate."""
    corpus = phrases.corpus
    _, lemma_of = np.unique(corpus.lexicon.lemma_keys, return_inverse=True)
    total = np.bincount(lemma_of, corpus.form_counts)
    boilerplate = np.bincount(lemma_of[corpus.tokens[noise.boilerplate]], minlength=len(total))
    return ((boilerplate >= _ADVERTISED_TIMES) & (boilerplate > _ADVERTISED * total))[lemma_of]


def _only_at_ends(phrases: Phrases) -> np.ndarray:
    """Phrases that many long recordings open or close with, and seldom say in between."""
    corpus = phrases.corpus
    passages = corpus.passage_at(phrases.examples.order)
    firsts = phrases.examples.changes(passages)  # a passage counts once
    at_ends = phrases.count(firsts & corpus.at_edge[passages]) > _AT_ENDS * phrases.count(firsts)
    recordings = np.diff(phrases.only(at_ends).recordings.indptr)
    at_ends[at_ends] = recordings >= max(_FORMULA_RECORDINGS, _FORMULA_SHARE * corpus.is_long.sum())
    return at_ends
