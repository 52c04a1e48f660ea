"""Tying the entries of a people-made index to a transcript's segments."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate
from math import inf

from msgspec.structs import replace

from taxogen.files.headers import column_key
from taxogen.transcripts.catalogue.fields import plain
from taxogen.transcripts.model import Details, IndexEntry, Segment

_OPENING_LETTERS = 40  # enough to find a place by; after that, an indexer's wording drifts
_PAUSE = 1.0  # seconds by which a chapter may reach into the silence before withheld speech


def with_placed_index(details: Details, segments: Sequence[Segment]) -> Details:
    """Its index's entries get their segments. One that has none, or that covers withheld speech, goes."""
    return replace(details, index=_place(details.index, segments)) if details.index else details


def _place(index: Sequence[IndexEntry], segments: Sequence[Segment]) -> tuple[IndexEntry, ...]:
    timed = [entry for entry in index if entry.start is not None]
    is_timed = bool(timed) and all(segment.start is not None for segment in segments)
    if is_timed:
        index = sorted(timed, key=lambda entry: entry.start or 0)
    firsts = _by_time(index, segments) if is_timed else _by_opening(index, segments)
    barred = _reaching_withheld_time(index, segments) if is_timed else set()
    found = [(at, first) for at, first in enumerate(firsts) if first is not None]
    ends = [*(first for _, first in found[1:]), len(segments)]
    placed = []
    for (at, first), end in zip(found, ends, strict=False):
        if first < end and at not in barred and not any(segment.is_gap for segment in segments[first:end]):
            entry = index[at]
            keywords = tuple(filter(None, map(plain, entry.keywords)))
            entry = replace(
                entry, title=plain(entry.title), synopsis=plain(entry.synopsis), keywords=keywords
            )
            placed.append(replace(entry, opening="", segment=first, length=end - first))
    return tuple(placed)


def _by_time(index: Sequence[IndexEntry], segments: Sequence[Segment]) -> list[int | None]:
    """The segment that starts nearest to each entry. One that begins after the speech has ended has none."""
    starts = list(accumulate((segment.start or 0 for segment in segments), max))
    end = max(segments[-1].end or 0, starts[-1])
    firsts: list[int | None] = []
    for time in (entry.start or 0 for entry in index):
        after = bisect_left(starts, time)
        nearest = min({max(after - 1, 0), min(after, len(starts) - 1)}, key=lambda at: abs(starts[at] - time))
        firsts.append(nearest if time <= end else None)
    return firsts


def _by_opening(index: Sequence[IndexEntry], segments: Sequence[Segment]) -> list[int | None]:
    """The segment in which each entry's opening words are said, after those of the entry before."""
    parts = [column_key(segment.text) for segment in segments]
    text, ends = "".join(parts), list(accumulate(map(len, parts)))
    firsts: list[int | None] = []
    place = 0
    for entry in index:
        opening = column_key(entry.opening)[:_OPENING_LETTERS]
        found = text.find(opening, place) if opening else -1
        firsts.append(None if found < 0 else bisect_right(ends, found))
        place = max(place, found)
    return firsts


def _reaching_withheld_time(index: Sequence[IndexEntry], segments: Sequence[Segment]) -> set[int]:
    """A gap has no times of its own, so it is taken to last from the speech before it to the speech after."""
    starts = [entry.start or 0 for entry in index]
    barred: set[int] = set()
    resumes = inf
    for segment in reversed(segments):
        if segment.is_gap:
            first = bisect_right(starts, min((segment.start or 0) + _PAUSE, resumes)) - 1
            barred.update(range(max(first, 0), bisect_left(starts, resumes)))
        else:
            resumes = segment.start or 0
    return barred
