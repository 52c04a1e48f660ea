"""What stages 1 to 3 hand to the later ones."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from taxogen.corpus.stored import StoredSample
from taxogen.features.vectors import TermVectors
from taxogen.filing.matches import Matcher, Matches, match
from taxogen.naming.phrases import HeadingPhrases, heading_phrases
from taxogen.passages.embedding import Passages
from taxogen.runtime.memory import release_memory
from taxogen.runtime.spool import spooled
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

    def tags(self) -> Collection[Tags]:
        """Those of each recording. Here and in `minutes`, copies of a recording count once."""
        tags, originals = self.matches.tags, self.matches.nearest_terms
        return spooled(Tags, ((id, tags[id]) for id in tags if id in originals)).values()

    def minutes(self) -> np.ndarray:
        """How much speech each term stands for: half by the stories that are nearest it, and half evenly."""
        count = len(self.term_data.terms)
        segments = [0] * count
        for id in self.matches.nearest_terms:
            for story in self.matches.stories.get(id, []):
                if story.term >= 0:
                    segments[story.term] += story.length
        return self.term_data.minutes * (np.array(segments) / max(sum(segments), 1) + 1 / count) / 2


def gather_term_data(
    passages: Passages,
    terms: Terms,
    snippets: Snippets,
    vectors: TermVectors,
    scheme: Scheme,
    workers: Workers,
) -> tuple[TermData, Matches]:
    """All that the directory needs of the passages, which are too large to keep."""
    release_memory()
    phrases = heading_phrases(terms, snippets, passages.corpus)
    subjects, tags = find_subjects(scheme, passages, terms, snippets)
    matcher = Matcher(
        terms.names, terms.wordings, vectors.for_filing, passages.model, subjects.tagger if subjects else None
    )
    release_memory()
    matches = match(passages, terms.nouns, terms.mentions, matcher, workers)
    matches.tags = tags
    notes = terms.earlier_terms, terms.left_out, terms.unused_edits
    return TermData(vectors, phrases, subjects, matcher, passages.corpus.passage_count, *notes), matches
