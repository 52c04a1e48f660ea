"""A transcript as HTML: paragraphs, with a span for each segment. A template would be many times slower."""

from collections.abc import Container, Iterator, Mapping
from functools import cache, lru_cache
from html import escape
from itertools import pairwise
from typing import NamedTuple

from markupsafe import Markup
from msgspec import json

from taxogen.publish.pages.wording import clock
from taxogen.transcripts.model import GAP, Segment

_PARAGRAPH_CHARACTERS = 350  # a paragraph ends with the next sentence, or at twice this
_SENTENCE_ENDS = tuple(".?!。？！")


class Transcript(NamedTuple):
    """Variables of `recording.html`."""

    transcript: Markup
    timed: bool
    has_gaps: bool


def render_transcript(
    segments: list[Segment], headings: Mapping[int, str], youtube: str | None, withheld: str
) -> Transcript:
    """`headings` is HTML, by the segment that it precedes. `withheld` is the wording for a gap."""
    texts, starts = [segment.text for segment in segments], [segment.start for segment in segments]
    may_have_gaps = GAP in texts or not all(texts)  # far quicker than asking each segment
    gaps = {index for index, segment in enumerate(segments) if segment.is_gap} if may_have_gaps else set()
    gap_edges = gaps ^ {index + 1 for index in gaps}
    spans, speaker = _spans(texts, starts), None
    parts: list[str] = []
    for first, last in pairwise([*_paragraph_starts(segments, gap_edges.union(headings)), len(segments)]):
        if first in headings:
            parts.append(headings[first])
            speaker = None
        segment, time, name = segments[first], "", ""
        if first in gaps:
            anchors = "".join(f'<span id="s{index}"></span>' for index in range(first, last))
            parts.append(f'<p class="gap">{anchors}{escape(withheld)}</p>\n')
            speaker = None
            continue
        if segment.start is not None:
            href = f"{escape(youtube)}{int(segment.start)}s" if youtube else f"#s{first}"
            time = f'<a class="time" href="{href}">{clock(segment.start)}</a> '
        if segment.speaker and segment.speaker != speaker:
            name = _speaker(segment.speaker)
        speaker = segment.speaker
        parts.append(f'<p dir="auto">{time}{name}{" ".join(spans[first:last])}</p>\n')
    return Transcript(Markup("".join(parts)), any(start is not None for start in starts), bool(gaps))


@lru_cache
def _speaker(name: str) -> str:
    return f'<b class="speaker">{escape(name)}</b> '


def _spans(texts: list[str], starts: list[float | None]) -> list[str]:
    if "<" in (whole := "".join(texts)) or "&" in whole:
        texts = [escape(text, False) if "<" in text or "&" in text else text for text in texts]
    times = json.encode(starts)[1:-1].decode().split(",")  # far faster than format()
    return [
        f"{opening}>{text}</span>" if time == "null" else f'{opening} data-t="{time}">{text}</span>'
        for opening, time, text in zip(_openings(len(texts).bit_length()), times, texts, strict=False)
    ]


@cache
def _openings(bits: int) -> list[str]:
    """How the first 2 ** `bits` spans of any transcript begin."""
    return [f'<span id="s{index}"' for index in range(1 << bits)]


def _paragraph_starts(segments: list[Segment], breaks: Container[int]) -> Iterator[int]:
    speaker, length, previous = None, 0, ""
    for index, segment in enumerate(segments):
        is_full = length > _PARAGRAPH_CHARACTERS and (
            length > 2 * _PARAGRAPH_CHARACTERS or previous.endswith(_SENTENCE_ENDS)
        )
        if is_full or segment.speaker != speaker or index in breaks or not index:
            yield index
            speaker, length = segment.speaker, 0
        previous = segment.text
        length += len(previous)
