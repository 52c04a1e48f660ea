"""What is kept of each story: where it is, what it is about, and what to file it by."""

import dataclasses
from collections.abc import Iterator
from math import isnan

import msgspec
import numpy as np

from taxogen.filing.quotations import Moment, sentence_of
from taxogen.filing.titles import KeyPhrases
from taxogen.passages.embedding import Passages
from taxogen.subjects.tagging import Tagger, tag

# Both were chosen by reading filed news stories.
_WEAK_FIT = (
    0.65  # a story with a lower cosine to its term is often a one-off, on which the archive has no topic
)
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
    corpus, weak = passages.corpus, free & (scores < _WEAK_FIT)
    headings = np.full(corpus.story_count, -1)
    if tagger and weak.any():
        # The tagger works on recordings, so each story stands in for one. Muting the others saves time.
        owners = [passages.recordings[recording] for recording in corpus.story_recordings]
        as_recordings = passages._replace(
            recordings=[msgspec.structs.replace(owner, id=str(at)) for at, owner in enumerate(owners)],
            corpus=dataclasses.replace(corpus, recording_segments=corpus.story_segments),
            noise=passages.noise._replace(
                muted=passages.noise.muted | ~corpus.in_passages(weak[corpus.story_of])
            ),
        )
        for at, tags in tag(tagger, as_recordings).items():
            if tags.best and tags.best[0].score >= _SURE_HEADING:
                headings[int(at)] = tags.best[0].heading
    return headings
