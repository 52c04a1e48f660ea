"""The term that each recording and each story is nearest to. None of this depends on the tree."""

from collections import Counter
from collections.abc import Mapping
from itertools import compress, islice
from typing import NamedTuple

import msgspec
import numpy as np
from scipy import sparse

from taxogen.arrays import best_first, nearest, owners, ranks, unit_rows
from taxogen.corpus.mentions import Mentions, Wordings
from taxogen.corpus.stored import Moment
from taxogen.filing.moments import MOMENTS, best_mentions
from taxogen.filing.quotations import point_to, point_to_sentences, quote_all
from taxogen.filing.stories import Story, better_headings, describe_stories
from taxogen.filing.titles import key_phrases
from taxogen.passages.context import Texts
from taxogen.passages.embedding import PassageModel, Passages
from taxogen.runtime.spool import spooled
from taxogen.runtime.workers import Workers
from taxogen.subjects.tagging import Tagger, Tags
from taxogen.terms.extraction import is_foreign
from taxogen.terms.nouns import NounPhrases

_CANDIDATE_TERMS = 10  # a text's nearest, among which it prefers those that it says
# These were chosen by F-measure on the benchmark archives, and by reading filed news stories.
_OWN_RECORDING, _OWN_STORY = 0.3, 1.0  # the weight of a text's own vector, beside the smoothed one
_SAID_BONUS = 0.01  # added to a term's cosine, times the logarithm of its mentions
_POPULAR, _POPULAR_SHARE = 3, 0.001  # the least number, and share, of texts that make a term popular
_LEAST_FOCUS = 0.2  # a recording that weighs less in its passages' context has no main subject
_MAIN_SHARE = 0.5  # of a recording: a story this long is its main subject, whatever else it holds


class Matcher(NamedTuple):
    """All that a worker needs to match recordings with the terms."""

    terms: list[str]
    wordings: Wordings
    vectors: np.ndarray
    model: PassageModel
    tagger: Tagger | None


class Matches(msgspec.Struct):
    nearest_terms: dict[str, int] = {}  # by recording
    mixed: list[str] = []  # the recordings that have no main subject
    stories: Mapping[str, list[Story]] = {}
    moments: dict[int, list[tuple[float, Moment]]] = {}  # each term's best, with their scores
    looping: list[str] = []
    tags: Mapping[str, Tags] = {}  # the subject headings that each recording is about

    def popular_terms(self) -> list[int]:
        """The terms that several recordings are about. A mixed recording counts by its stories."""
        mixed, counts = set(self.mixed), Counter[int]()
        for id, term in self.nearest_terms.items():
            counts.update(
                [s.term for s in self.stories.get(id, []) if s.term >= 0] if id in mixed else [term]
            )
        least = max(_POPULAR, int(_POPULAR_SHARE * counts.total()))
        return [term for term, count in counts.items() if count >= least]

    def without(self, copies: set[str]) -> "Matches":
        """Copies keep their stories, but are not quoted and add no weight to their terms."""
        kept = {id: term for id, term in self.nearest_terms.items() if id not in copies}
        moments = {
            term: [(score, moment) for score, moment in scored if moment.recording not in copies]
            for term, scored in self.moments.items()
        }
        return msgspec.structs.replace(self, nearest_terms=kept, moments=moments)

    def add(self, other: "Matches") -> None:
        self.nearest_terms |= other.nearest_terms
        self.mixed += other.mixed
        self.stories = spooled(list[Story], other.stories.items(), onto=self.stories)
        self.tags = spooled(Tags, other.tags.items(), onto=self.tags)
        self.looping += other.looping
        for term, moments in other.moments.items():
            both = [*self.moments.get(term, []), *moments]
            self.moments[term] = sorted(both, key=lambda pair: -pair[0])[:MOMENTS]


def match(
    passages: Passages, nouns: NounPhrases, mentions: Mentions, matcher: Matcher, workers: Workers
) -> Matches:
    """`mentions` are those of the matcher's terms in these passages."""
    corpus, context, vectors = passages.corpus, passages.context, matcher.vectors
    ids = [recording.id for recording in passages.recordings]
    matches = Matches(looping=[ids[recording] for recording in passages.noise.looping])
    if not matcher.terms:
        return matches
    best, scores = best_mentions(passages, mentions, vectors)
    keys = list(compress(key_phrases(passages, nouns, mentions), passages.is_story))
    places = np.array([key.place for key in keys], int)
    pointers = point_to(corpus, ids, best.places, best.lengths, [matcher.terms[term] for term in best.terms])
    pointers += point_to_sentences(corpus, ids, places)
    quoted = quote_all(passages.shards, pointers, workers)

    said = mentions.by_passage(corpus, len(vectors))
    recordings, foreign = corpus.story_recordings, is_foreign(passages)
    overall = _nearest_terms(context.recordings, _OWN_RECORDING, foreign, said, vectors)
    terms = _nearest_terms(context.stories, _OWN_STORY, foreign[recordings], said, vectors)

    # A recording's only story goes with it. A mixed recording goes with its longest story.
    sizes = np.diff(corpus.segment_starts[corpus.story_segments]) * passages.is_story
    alone = np.bincount(recordings, passages.is_story)[recordings] == 1
    terms = np.where(alone, overall[recordings], terms)
    longest = best_first(recordings, sizes)[ranks(recordings) == 0]
    mixed = (context.recordings.weights < _LEAST_FOCUS) & (
        sizes[longest] < _MAIN_SHARE * np.bincount(recordings, sizes)
    )
    overall = np.where(mixed & (terms[longest] >= 0), terms[longest], overall)
    matches.nearest_terms = {id: term for id, term in zip(ids, overall.tolist(), strict=True) if term >= 0}
    matches.mixed = [ids[recording] for recording in np.flatnonzero(mixed)]

    fits = np.einsum("ij,ij->i", context.stories.vectors, vectors[terms]).clip(0, 1) * (terms >= 0)
    headings = better_headings(passages, fits, passages.is_story & ~alone, matcher.tagger)

    for term, score, moment in zip(
        best.terms.tolist(), scores.tolist(), islice(quoted, len(scores)), strict=True
    ):
        matches.moments.setdefault(term, []).append((score, moment))
    stories = describe_stories(passages, terms, fits, headings, keys, list(quoted))
    by_recording: dict[str, list[Story]] = {}
    for recording, story in zip(recordings[passages.is_story], stories, strict=True):
        by_recording.setdefault(ids[recording], []).append(story)
    matches.stories = by_recording
    return matches


def _nearest_terms(
    texts: Texts, own_weight: float, foreign: np.ndarray, said: sparse.csr_array, vectors: np.ndarray
) -> np.ndarray:
    """For each text, the term that is nearest to it and its neighbours, or -1 if there is none.

    The vector of a text in a `foreign` language means little, so it can only have a term that it says.
    """
    near = nearest(unit_rows(texts.smoothed + own_weight * texts.vectors), vectors, _CANDIDATE_TERMS)
    rows = owners(near.indptr)
    mentions = sparse.csr_array((said @ texts.members).T)[rows, near.indices]
    allowed: np.ndarray = np.any(texts.vectors, axis=1)[rows] & (~foreign[rows] | (mentions > 0))
    scores = np.where(allowed, near.data + _SAID_BONUS * np.log1p(mentions), -np.inf)
    best = near.indptr[:-1] + scores.reshape(near.shape[0], -1).argmax(axis=1)
    return np.where(allowed[best], near.indices[best], -1)
