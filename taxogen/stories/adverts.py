"""Stretches that are no story: adverts, and standing intros and sign-offs."""

import numpy as np

from taxogen.arrays import count_runs, owners
from taxogen.corpus.tokenised import Corpus

_ADVERT_TOKENS = 60  # twenty seconds. A shorter repeat is a catchphrase, and stays in its story.
_HOLE_TOKENS = 50  # an advert may have a new sentence or two in it
_GAP_TOKENS = 100  # less than this between adverts, or after a standing intro, is headlines or a trailer
_HEADLINE_TOKENS = 180  # about a minute


def find_adverts(corpus: Corpus, repeated: np.ndarray) -> np.ndarray:
    """For each segment: it is in an advert. `repeated` flags the tokens that many recordings share."""
    sizes, recordings = np.diff(corpus.segment_starts), owners(corpus.recording_segments)

    def run_sizes(flags: np.ndarray) -> np.ndarray:
        """For each segment, the tokens in its run of equal flags."""
        runs = np.cumsum(np.diff(2 * recordings + flags, prepend=0) != 0)
        return np.bincount(runs, sizes)[runs]

    adverts = count_runs(repeated, corpus.segment_starts) > sizes / 2
    adverts |= run_sizes(adverts) < _HOLE_TOKENS
    adverts &= run_sizes(adverts) >= _ADVERT_TOKENS
    adverts |= run_sizes(adverts) < _GAP_TOKENS
    # A recording that only repeats others still has its stories.
    return adverts & (np.bincount(recordings, ~adverts) > 0)[recordings]


def find_headlines(corpus: Corpus, is_advert: np.ndarray) -> np.ndarray:
    """For each of the corpus's stories: it is brief, and follows the standing intro of a long recording."""
    recordings, sizes = corpus.story_recordings, np.diff(corpus.segment_starts[corpus.story_segments])
    is_intro = is_advert & (np.diff(recordings, prepend=-1) > 0)
    return np.roll(is_intro, 1) & (sizes < _HEADLINE_TOKENS) & corpus.is_long[recordings]
