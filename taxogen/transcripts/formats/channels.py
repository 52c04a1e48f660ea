"""A recording's audio channels, each of which a recogniser transcribes by itself."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Any

from taxogen.transcripts.model import Segment

SAME_SPEECH = 0.7  # the share of word pairs that two hearings of one sound have in common, at least
SAME_START = 2  # seconds by which their first words may differ


def by_channel(items: Iterable[Any], key: str) -> dict[Any, list[Any]]:
    channels: dict[Any, list[Any]] = {}
    for item in items:
        channels.setdefault(item.get(key), []).append(item)
    return channels


def interleave(channels: Mapping[Any, list[Segment]]) -> list[Segment]:
    """One transcript, in order of time. Channels that differ are speakers; a copy is dropped."""
    distinct: dict[Any, list[Segment]] = {}
    for channel, segments in channels.items():
        spoken = [segment for segment in segments if segment.text.strip()]
        if spoken and not any(_are_same(spoken, other) for other in distinct.values()):
            distinct[channel] = spoken
    if len(distinct) == 1:
        return distinct.popitem()[1]
    voices = {channel: {segment.speaker for segment in segments} for channel, segments in distinct.items()}
    heard_on = Counter(voice for some in voices.values() for voice in some)
    for channel, segments in distinct.items():
        name = f"Channel {channel}" if str(channel).isdigit() else str(channel)
        for segment in segments:
            # Each channel may have a "Speaker 0" of its own.
            if segment.speaker is None or heard_on[segment.speaker] > 1:
                has_several = segment.speaker and len(voices[channel]) > 1
                segment.speaker = f"{name}, {segment.speaker}" if has_several else name
    return sorted((s for segments in distinct.values() for s in segments), key=lambda s: s.start or 0)


def _are_same(one: list[Segment], other: list[Segment]) -> bool:
    if abs((one[0].start or 0) - (other[0].start or 0)) > SAME_START:
        return False
    first, second = _word_pairs(one), _word_pairs(other)
    return (first & second).total() >= SAME_SPEECH * max(first.total(), second.total(), 1)


def _word_pairs(segments: list[Segment]) -> Counter[tuple[str, str]]:
    return Counter(pairwise(word.strip(".,?!") for s in segments for word in s.text.lower().split()))
