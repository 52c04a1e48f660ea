"""All that an archive shows about a scheme's headings."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from taxogen.corpus.mentions import find_mentions, parse_wordings
from taxogen.passages.embedding import Passages
from taxogen.runtime.cache import fingerprint
from taxogen.search.snippets import Snippets
from taxogen.subjects.cues import bundled_cues, cue_terms
from taxogen.subjects.fitting import Fitter, make_fitter
from taxogen.subjects.groups import find_groups
from taxogen.subjects.labels import Labels
from taxogen.subjects.learning import learn_subjects
from taxogen.subjects.scheme import Scheme
from taxogen.subjects.tagging import Tagger, Tags, learn_tagger, tag
from taxogen.terms.chosen import Terms

_PREFERRED = 2  # another name of a heading replaces the usual one if it is said this many times as often
_TRADITIONAL_SHARE = 0.05  # of the tokens; about a quarter of the characters differ between the scripts


class Listing(NamedTuple):
    """How the owner's list is shown."""

    parents: list[int]  # of each heading, and then of each group that was made for the front page
    unused: list[str]  # the labels that nothing fits
    version: str  # a hash of the whole list


class Subjects(NamedTuple):
    scheme: Scheme
    names: list[tuple[str, ...]]  # each heading's, in the archive's script
    preferred: list[int]  # which of those the archive says most
    keys: list[str]  # hashes by which a stored site knows the headings
    fitter: Fitter
    cue_terms: sparse.csr_array  # for each heading, the terms that are its cues
    tagger: Tagger
    listing: Listing | None = None  # for the owner's subjects


def find_subjects(
    scheme: Scheme, passages: Passages, terms: Terms, snippets: Snippets
) -> tuple[Subjects | None, dict[str, Tags]]:
    """The evidence for each heading, and the headings of each of these recordings.

    Of the owner's subjects, only those that some recording has are kept, with those above them.
    """
    if not scheme.headings:
        return None, {}
    whole, corpus, muted = scheme, passages.corpus, passages.noise.muted
    if scheme.is_owners:
        labels = Labels(corpus.lexicon)
        scheme, cues, tagger = learn_subjects(whole, labels, passages, terms)
        said = cues.said_in(corpus, muted)
    else:
        cues = bundled_cues(passages.language)
        said = cues.said_in(corpus, muted)
        tagger = learn_tagger(cues, said, passages)
    tags, keys, listing = tag(tagger, passages, said), [heading.key for heading in scheme.headings], None
    if scheme.is_owners:
        used = np.array([found.heading for tagged in tags.values() for found in tagged.best], int)
        groups = find_groups(
            whole, scheme, tagger.vectors, np.bincount(used, minlength=len(keys)), labels, passages
        )
        names = [heading.names[:1] for heading in scheme.headings] + [(name,) for name in groups.names]
        preferred, keys, kept = [0] * len(names), keys + groups.keys, set(keys)
        unused = [heading.names[0] for heading in whole.headings if heading.key not in kept]
        listing = Listing(groups.parents, unused, fingerprint(whole.headings)[:10])
    else:
        names = [heading.names for heading in scheme.headings]
        names, preferred = _in_archives_script(names, passages), list(_most_said(names, passages))
    fitter = make_fitter(scheme, cues, said, snippets)
    cued = cue_terms(cues, terms.wordings, len(terms.names))
    return Subjects(scheme, names, preferred, keys, fitter, cued, tagger, listing), tags


def _in_archives_script(names: list[tuple[str, ...]], passages: Passages) -> list[tuple[str, ...]]:
    """The Chinese scheme is written in simplified characters."""
    corpus, lexicon = passages.corpus, passages.corpus.lexicon
    if passages.language.code != "zh":
        return names
    traditional = [
        form.lower() != word and form.isalpha()
        for form, word in zip(lexicon.forms, lexicon.words, strict=True)
    ]
    if corpus.form_counts[traditional].sum() < _TRADITIONAL_SHARE * len(corpus.tokens):
        return names
    import opencc

    convert = opencc.OpenCC("s2tw").convert
    return [tuple(map(convert, some)) for some in names]


def _most_said(names: list[tuple[str, ...]], passages: Passages) -> Iterator[int]:
    """So that one archive gets Railroads, and another Railways."""
    choices = [[name] for some in names if len(some) > 1 for name in some]
    mentions = (
        find_mentions(passages.corpus, parse_wordings(choices, passages.language), passages.noise.muted)
        if choices
        else None
    )
    counts = iter(np.bincount(mentions.terms, minlength=len(choices)).tolist() if mentions else [])
    for some in names:
        usual, *others = [next(counts) for _ in some] if len(some) > 1 else [0]
        yield int(np.argmax([_PREFERRED * (usual + 1), *others]))
