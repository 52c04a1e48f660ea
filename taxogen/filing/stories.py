"""What is kept of each story: where it is, what it is about, and what to file it by."""

from collections.abc import Iterator
from math import isnan

import msgspec
import numpy as np

from taxogen.filing.quotations import Moment, sentence_of
from taxogen.filing.titles import KeyPhrases
from taxogen.passages.embedding import Passages
from taxogen.subjects.tagging import Tagger, best_headings

# Both were chosen by reading filed news stories.
# A story with a lower cosine to its term is often a one-off, on which the archive has no topic.
_WEAK_FIT = 0.65
_SURE_HEADING = 0.7  # the least score at which a subject heading then files it better


class Story(msgspec.Struct, array_like=True, gc=False):
    term: int  # -1 if it has no word that the archive knows
    score: float  # its cosine with that term
    heading: int  # of the subject scheme, if that suits it better than the term; or else -1
    segment: int  # its first, counted within the recording
    length: int  # in segments
    start: float | None
    end: float | None
    phrases: list[str]  # what it is about, best first
    weights: list[float]  # of those
    sentence: str


def describe_stories(
    passages: Passages,
    terms: np.ndarray,
    scores: np.ndarray,
    headings: np.ndarray,
    keys: list[KeyPhrases],
    quoted: list[Moment],
) -> Iterator[Story]:
    """The arrays have an item for each of the corpus's stories. The lists leave out the adverts."""
    corpus = passages.corpus
    for story, key, moment in zip(np.flatnonzero(passages.is_story), keys, quoted, strict=True):
        first, last = corpus.story_segments[story : story + 2].tolist()
        start, end = passages.times[first, 0], passages.times[last - 1, 1]
        yield Story(
            term=int(terms[story]),
            score=round(float(scores[story]), 2),
            heading=int(headings[story]),
            segment=first - int(corpus.recording_segments[corpus.story_recordings[story]]),
            length=last - first,
            start=None if isnan(start) else float(start),
            end=None if isnan(end) else float(end),
            phrases=key.texts,
            weights=key.weights,
            sentence=sentence_of(moment),
        )


def better_headings(
    passages: Passages, scores: np.ndarray, free: np.ndarray, tagger: Tagger | None
) -> np.ndarray:
    """For each story that is `free` to go anywhere and fits its term weakly, its best heading; or else -1."""
    weak, headings = np.flatnonzero(free & (scores < _WEAK_FIT)), np.full(len(scores), -1)
    if tagger and len(tagger.vectors) and len(weak):
        headings[weak] = list(best_headings(tagger, passages, weak, _SURE_HEADING))
    return headings
