"""Quoting the words around a mention."""

import re
from collections.abc import Iterator
from itertools import islice, repeat, takewhile
from typing import NamedTuple

import numpy as np

from taxogen.corpus.shard import Shard
from taxogen.corpus.stored import Moment
from taxogen.corpus.tokenised import Corpus
from taxogen.language.languages import IS_UNSPACED
from taxogen.language.tokens import TOKEN
from taxogen.runtime.workers import Workers
from taxogen.transcripts.model import Segment

_WIDTH = 110  # characters either side; a third of that in Chinese
# Not in "Dr. J. Smith". The mark comes first, since a pattern that starts by looking back is slow.
_SENTENCE_END = re.compile(r"[.?!。？！](?:(?<=[。？！])|(?<!\b[A-Z].)(?<!\b[DM]r.)(?<!\bSt.)(?<!\bMrs.)\s+)")
_LONGEST_WORD = 20  # characters that may be given up so as not to cut a word


class Pointer(NamedTuple):
    """Some tokens of a recording."""

    term: str  # what they are a mention of
    recording: str
    segment: int
    token: int  # within the segment
    length: int
    story: range  # the segments that the quotation may use
    width: int


def point_to(
    corpus: Corpus,
    ids: list[str],
    places: np.ndarray,
    lengths: np.ndarray,
    terms: list[str],
    width: int = _WIDTH,
) -> list[Pointer]:
    """A pointer to each of these runs of tokens. `ids` names the corpus's recordings."""
    segments = np.searchsorted(corpus.segment_starts, places, side="right") - 1
    stories = np.searchsorted(corpus.story_segments, segments, side="right") - 1
    recordings = corpus.story_recordings[stories]
    own, first, last = (
        (at - corpus.recording_segments[recordings]).tolist()
        for at in (segments, corpus.story_segments[stories], corpus.story_segments[stories + 1])
    )
    holders, tokens = [ids[recording] for recording in recordings], places - corpus.segment_starts[segments]
    bounds = map(range, first, last)
    return list(map(Pointer, terms, holders, own, tokens.tolist(), lengths.tolist(), bounds, repeat(width)))


def point_to_sentences(corpus: Corpus, ids: list[str], places: np.ndarray) -> list[Pointer]:
    """Pointers whose quotations have room for the whole of a long sentence, for `sentence_of`."""
    return point_to(corpus, ids, places, np.ones_like(places), [""] * len(places), 2 * _WIDTH)


def quote_all(shards: list[Shard], pointers: list[Pointer], workers: Workers) -> Iterator[Moment]:
    """A quotation for each pointer, in their order. The workers start now, and read each shard once."""
    shard_of = {id: index for index, shard in enumerate(shards) for id in shard.ids}
    wanted: dict[int, list[Pointer]] = {}
    for pointer in pointers:
        wanted.setdefault(shard_of[pointer.recording], []).append(pointer)
    quoted = workers.map(_quote, [(shards[index], own) for index, own in wanted.items()], "Quoting")

    def in_order() -> Iterator[Moment]:
        moments = dict(zip(wanted, map(iter, quoted), strict=True))
        yield from (next(moments[shard_of[pointer.recording]]) for pointer in pointers)

    return in_order()


def sentence_of(moment: Moment) -> str:
    """The quotation, less any sentences before and after the one that it points into."""
    lead = max((stop.end() for stop in _SENTENCE_END.finditer(moment.before)), default=0)
    stop = _SENTENCE_END.search(moment.after)
    return moment.before[lead:] + moment.said + moment.after[: stop and stop.start() + 1]


def _quote(job: tuple[Shard, list[Pointer]]) -> list[Moment]:
    shard, pointers = job
    segments = {recording.id: recording.segments for recording in shard.recordings()}
    return [_moment(pointer, segments[pointer.recording]) for pointer in pointers]


def _moment(pointer: Pointer, segments: list[Segment]) -> Moment:
    here = segments[pointer.segment]
    earlier = " ".join(
        _run_on(here, segments[max(pointer.segment - 2, pointer.story.start) : pointer.segment][::-1])[::-1]
    )
    # A mention of several words may run on past the end of its story.
    last = min(pointer.segment + 3, pointer.story.stop + (pointer.length > 1))
    later = " ".join(_run_on(here, segments[pointer.segment + 1 : last]))
    text = f"{here.text} {later}".rstrip()
    tokens = list(islice(TOKEN.finditer(text), pointer.token, pointer.token + pointer.length))
    start, end = tokens[0].start() + (tokens[0][0][0] == "-"), tokens[-1].end()
    width = pointer.width // 3 if IS_UNSPACED(text, start) else pointer.width
    before, after = f"{earlier} {text[:start]}".lstrip(), text[end:]
    if pointer.segment > 2 and before[:1].islower():  # a caption can start in mid-sentence
        before = "…" + before
    return Moment(
        pointer.term,
        pointer.recording,
        pointer.segment,
        _lead_in(before, width),
        text[start:end],
        _lead_out(after, width),
        here.start,
        here.speaker,
    )


def _run_on(here: Segment, nearby: list[Segment]) -> list[str]:
    """What the same speaker says in these segments, up to any gap."""
    return [s.text for s in takewhile(lambda s: not s.is_gap, nearby) if s.speaker == here.speaker]


def _lead_in(text: str, width: int) -> str:
    """The end of the text, from the start of a sentence if there is one."""
    if len(text) <= width:
        return text
    text = text[-width:]
    stop = _SENTENCE_END.search(text)
    return text[stop.end() :] if stop else "…" + text[text.find(" ", 0, _LONGEST_WORD) + 1 :]


def _lead_out(text: str, width: int) -> str:
    if len(text) <= width:
        return text
    text = text[:width]
    stops = [stop.start() + 1 for stop in _SENTENCE_END.finditer(text)]
    space = text.rfind(" ", width - _LONGEST_WORD)
    return text[: stops[-1]] if stops else (text[:space] if space > 0 else text) + "…"
