"""Bringing segments to a size at which a link lands near the moment."""

import math
import re
from collections.abc import Iterable
from itertools import pairwise

from taxogen.language.scripts import UNSPACED
from taxogen.transcripts.cleaning import needs_cleaning, one_line, speech
from taxogen.transcripts.clock import DAY
from taxogen.transcripts.model import Segment

MAX_WORDS = 80
MAX_HAN = 130  # characters
MAX_CHARACTERS = 1000  # whatever the script
JOINED_WORDS = 30  # at most, in a segment made of single words
PAUSE = 1.5  # seconds of silence that end such a segment
WORDS_A_SECOND = 2.6  # the pace assumed where no later time tells
LATEST_START = 4 * 3600  # seconds. Speech that begins later than this is timed by the clock on the wall
PROGRAMME_START = 10 * 3600  # broadcasters' timecodes begin here
# Texts of fewer characters are never split, so their words need no counting.
_SHORT_ASCII, _SHORT_TEXT = 3 * MAX_WORDS, MAX_HAN + 1
# These two are slow to compile, so that is left until they are needed.
_HAN_RUN = f"[{UNSPACED}]+"
_NEEDLESS_SPACE = rf" (?:(?=[,.?!;:，。？！、](?!\w))|(?<=[{UNSPACED}，。？！、] )(?=[{UNSPACED}，。？！、]))"
# Up to the last end of a sentence; failing that, of a clause.
_BREAKS = (
    re.compile(r'.*[.?!।。？！]["”」]?(?: |(?<=[。？！”」]))'),
    re.compile(r".*[,;，；](?: |(?<=[，；]))"),
)


def size(text: str) -> float:
    """Roughly how many words' worth of speech."""
    words = text.count(" ") + 1
    if text.isascii() or text[:: 1 + len(text) // 8].isascii():
        return words
    han = len(text) - len(re.sub(_HAN_RUN, "", text))
    return max(words, len(text) * MAX_WORDS / MAX_HAN) if han > len(text) / 3 else words


def finish(segments: list[Segment]) -> list[Segment]:
    """Clean a reader's segments, drop the empty ones, join single words, and split what is long."""
    for i in needs_cleaning([segment.text for segment in segments]):
        segments[i].text = speech(segments[i].text)
    names = {name: one_line(name) or None for name in {segment.speaker for segment in segments} if name}
    if names:
        for segment in segments:
            segment.speaker = names.get(segment.speaker or "")
    if _are_words(segments):
        segments = join_words(segments)
    result: list[Segment] = []
    for segment in _timed(segments):
        text = segment.text
        if len(text) < (_SHORT_ASCII if text.isascii() else _SHORT_TEXT):
            if text:
                result.append(segment)
        elif (words := size(text)) > MAX_WORDS or len(text) > MAX_CHARACTERS:
            result += _split(segment, words)
        else:
            result.append(segment)
    return result


def count_from_start(segments: list[Segment]) -> bool:
    """Turn times of day, or a broadcaster's timecodes, into places in the recording. True if it did."""
    first = next((segment.start for segment in segments if segment.start is not None), 0)
    if not LATEST_START <= first < DAY:
        return False
    times = {segment.start for segment in segments if segment.start is not None}
    is_wall_clock = all(time % 1 == 0 for time in times)
    if len(times) < 2 or not (is_wall_clock or 0 <= first - PROGRAMME_START < 600):
        return False
    origin = first if is_wall_clock else PROGRAMME_START

    def place(time: float | None) -> float | None:
        is_next_day = time is not None and time < origin - DAY / 2
        return None if time is None else max(round(time - origin + DAY * is_next_day, 3), 0)

    for segment in segments:
        segment.start, segment.end = place(segment.start), place(segment.end)
    return True


def join_words(words: Iterable[Segment]) -> list[Segment]:
    """Gather words into segments, which end at a full stop, a pause or a change of speaker."""
    groups: list[list[Segment]] = []
    reached = None
    for word in words:
        if not (text := word.text.strip()):
            continue
        word.text = text
        if not groups or (any(map(str.isalnum, text)) and _ends(groups[-1], word, reached)):
            groups.append([])
        groups[-1].append(word)
        reached = word.end or word.start or reached
    return [
        Segment(
            next((word.start for word in group if word.start is not None), None),
            next((word.end for word in reversed(group) if word.end is not None), None),
            group[0].speaker,
            re.sub(_NEEDLESS_SPACE, "", " ".join(word.text for word in group)),
        )
        for group in groups
    ]


def _ends(group: list[Segment], word: Segment, reached: float | None) -> bool:
    return (
        len(group) >= JOINED_WORDS
        or group[-1].text[-1] in ".?!。？！"
        or word.speaker not in (None, group[0].speaker)
        or (word.start is not None and reached is not None and abs(word.start - reached) > PAUSE)
    )


def _are_words(segments: list[Segment]) -> bool:
    sample = [segment for segment in segments[:: 1 + len(segments) // 30] if segment.text]
    single = sum(s.start is not None and len(s.text) < 20 and size(s.text) < 2 for s in sample)
    return len(sample) >= 4 and single >= 0.9 * len(sample)


def _timed(segments: list[Segment]) -> list[Segment]:
    """Where only some segments have times, share out the time between them by length."""
    if not [segment for segment in segments if segment.start is None or segment.end is None]:
        return segments
    known = [i for i, segment in enumerate(segments) if segment.start is not None]
    if not known:
        return segments
    bounds = sorted({0, *known, len(segments)})
    for first, after in pairwise(bounds):
        run = segments[first:after]
        texts = [segment.text for segment in run]
        spoken = sum(map(len, texts)) * _pace(max(texts, key=len))
        limit = segments[after].start if after < len(segments) else None
        time = run[0].start if run[0].start is not None else max((limit or 0) - spoken, 0)
        # A gap far longer than the speech is a pause.
        share_out(run, time, min(limit - time, 2 * spoken) if limit is not None and limit >= time else spoken)
    return segments


def share_out(segments: list[Segment], time: float, span: float) -> None:
    """Fill in the missing times, as if the segments took `span` seconds from `time`, at an even pace."""
    pace = span / (sum([len(segment.text) for segment in segments]) or 1)
    reached = _tenths(time)
    for segment in segments:
        start = segment.start = segment.start or reached
        time += pace * len(segment.text)
        reached = _tenths(time)
        segment.end = segment.end or (reached if reached > start else start)


def _pace(text: str) -> float:
    """Seconds that a character of this text takes to say."""
    return size(text) / max(len(text), 1) / WORDS_A_SECOND


def _tenths(time: float) -> float:
    return (time * 10 + 0.5) // 1 / 10


def _split(segment: Segment, words: float) -> list[Segment]:
    text, start = segment.text, segment.start
    parts = max(words / MAX_WORDS, len(text) / MAX_CHARACTERS)
    longest, cuts = max(int(len(text) / parts), 2), [0]
    while cuts[-1] < len(text):
        cuts.append(_cut(text, cuts[-1], longest))
    pieces = [Segment(start, None, segment.speaker, text[a:b].strip()) for a, b in pairwise(cuts)]
    if start is not None:
        pace = max((segment.end or 0) - start, 0) / len(text) or _pace(text)
        origin = start
        for piece, cut in zip(pieces, cuts[1:], strict=True):
            piece.start = start
            piece.end = start = max(_tenths(origin + pace * cut), start)
    return [piece for piece in pieces if piece.text]


def _cut(text: str, first: int, longest: int) -> int:
    """Where the piece that begins at `first` ends: at punctuation if there is any, or else evenly."""
    left = len(text) - first
    if left <= longest:
        return len(text)
    low, high = first + longest // 4, min(first + longest, len(text) - longest // 8)
    for marks in _BREAKS:
        if match := marks.match(text, low, high):
            return match.end()
    even = first + math.ceil(left / math.ceil(left / longest))
    return text.rfind(" ", (first + even) // 2, even) + 1 or even
