"""Signs, other than its vocabulary, that speech is turning to a new subject."""

import numpy as np

from taxogen.arrays import owners
from taxogen.corpus.mentions import find_mentions, parse_wordings
from taxogen.corpus.tokenised import Corpus

# What each sign adds to a segment's strength. They are in the order of how much likelier each made a new
# story in indexed committee meetings and interviews. A strength of 0.7 halves the price of a cut.
_LINK = 0.4  # "moving on", "tell me about"
_NEW_VOICE = 0.2
_QUESTION = 0.1
_PAUSE = 0.1
_MID_SENTENCE = -0.4

_OPENING = 50  # tokens: a sentence or two, in which a turn shows what it is for
_LONG_SILENT = 600  # tokens: a speaker who has not been heard for four minutes is a new voice
_PAUSE_SECONDS = 1.0  # longer than a breath


def cue_strengths(corpus: Corpus, times: np.ndarray, speakers: np.ndarray) -> np.ndarray:
    """For each segment, how much it sounds like the start of a story.

    `times` has each segment's start and end, or NaN. `speakers` has a number for each segment's speaker.
    """
    starts, lexicon = corpus.segment_starts, corpus.lexicon
    recordings = owners(corpus.recording_segments)
    first = np.diff(recordings, prepend=-1) > 0
    speakers = recordings.astype(np.int64) << 32 | speakers  # each recording has its own
    # In a recording that names no second speaker, any segment may open a turn.
    opens_turn = np.diff(speakers, prepend=-1) != 0
    opens_turn |= (np.bincount(recordings, opens_turn) == 1)[recordings]
    turn_ends = np.append(starts[:-1][opens_turn], starts[-1])[np.cumsum(opens_turn)]
    opening_ends = np.minimum(starts[:-1] + _OPENING, starts[corpus.recording_segments[recordings + 1]])

    def opens_with(places: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """Which segments open a turn and have one of these token positions before `ends`."""
        return opens_turn & (np.searchsorted(places, ends) > np.searchsorted(places, starts[:-1]))

    links = parse_wordings([sorted(lexicon.language.words["story_links"])], lexicon.language)
    linking = np.sort(find_mentions(corpus, links).places)
    asking = corpus.places_of(_has_any(lexicon.forms, "?？"))
    return (
        ~first
        * (
            _LINK * opens_with(linking, np.minimum(opening_ends, turn_ends))
            # The chair who calls on somebody starts their story.
            + _NEW_VOICE * opens_with(starts[:-1][_is_new_voice(corpus, speakers)], opening_ends)
            + _QUESTION * opens_with(asking, np.minimum(opening_ends + _OPENING, turn_ends))
            + _PAUSE * (times[:, 0] - np.roll(times[:, 1], 1) > _PAUSE_SECONDS)
            + _MID_SENTENCE * ~_opens_sentence(corpus)
        )
    )


def _opens_sentence(corpus: Corpus) -> np.ndarray:
    """For each segment: the one before it ends with a full stop, or the like."""
    return _has_any(corpus.lexicon.forms, ".?!。？！।")[corpus.tokens[corpus.segment_starts[:-1] - 1]]


def _has_any(forms: list[str], marks: str) -> np.ndarray:
    return np.array([not form[-1].isalnum() and not set(marks).isdisjoint(form) for form in forms], bool)


def _is_new_voice(corpus: Corpus, speakers: np.ndarray) -> np.ndarray:
    order = np.argsort(speakers, kind="stable")
    starts, ends = corpus.segment_starts[order], corpus.segment_starts[order + 1]
    new = np.ones(len(speakers), bool)
    new[order[1:]] = (np.diff(speakers[order]) > 0) | (starts[1:] - ends[:-1] > _LONG_SILENT)
    return new
