"""What stages 1 to 3 hand to the later ones."""

from typing import NamedTuple

import numpy as np

from taxogen.corpus.sample import StoredSample
from taxogen.features.vectors import TermVectors
from taxogen.filing.matches import Matcher, Matches, match
from taxogen.naming.phrases import HeadingPhrases, heading_phrases
from taxogen.passages.embedding import Passages
from taxogen.runtime.workers import Workers
from taxogen.search.snippets import Snippets
from taxogen.subjects.evidence import Listing, Subjects, find_subjects
from taxogen.subjects.scheme import Scheme
from taxogen.subjects.tagging import Tags
from taxogen.terms.chosen import Terms


class TermData(NamedTuple):
    vectors: TermVectors
    phrases: HeadingPhrases
    subjects: Subjects | None
    matcher: Matcher
    minutes: int  # of speech in the sample, at a passage a minute
    earlier_terms: list[str]  # these three are as in `Terms`
    left_out: list[str]
    unused_edits: list[str]

    @property
    def terms(self) -> list[str]:
        return self.matcher.terms

    @property
    def hashes(self) -> list[str]:
        """Each term's, by which a stored site knows it."""
        return self.phrases.hashes[: len(self.terms)]

    @property
    def listing(self) -> Listing | None:
        """The owner's list of subjects, if there is one."""
        return self.subjects.listing if self.subjects else None


class Described(NamedTuple):
    term_data: TermData
    matches: Matches  # of every recording
    sample: StoredSample

    def tags(self) -> list[Tags]:
        """Those of each recording. Here and in `minutes`, copies of a recording count once."""
        return [tags for id, tags in self.matches.tags.items() if id in self.matches.nearest_terms]

    def minutes(self) -> np.ndarray:
        """How much speech each term stands for: half by the stories that are nearest it, and half evenly."""
        stories = [
            story
            for id in self.matches.nearest_terms
            for story in self.matches.stories.get(id, [])
            if story.term >= 0
        ]
        count = len(self.term_data.terms)
        lengths = np.bincount([story.term for story in stories], [story.length for story in stories], count)
        return self.term_data.minutes * (lengths / max(lengths.sum(), 1) + 1 / count) / 2


def gather_term_data(
    passages: Passages,
    terms: Terms,
    snippets: Snippets,
    vectors: TermVectors,
    scheme: Scheme,
    workers: Workers,
) -> tuple[TermData, Matches]:
    """All that the directory needs of the passages, which are too large to keep."""
    subjects, tags = find_subjects(scheme, passages, terms, snippets)
    matcher = Matcher(
        terms.names, terms.wordings, vectors.for_filing, passages.model, subjects.tagger if subjects else None
    )
    matches = match(passages, terms.nouns, terms.mentions, matcher, workers)
    matches.tags = tags
    phrases = heading_phrases(terms, snippets, passages.corpus)
    notes = terms.earlier_terms, terms.left_out, terms.unused_edits
    return TermData(vectors, phrases, subjects, matcher, passages.corpus.passage_count, *notes), matches
