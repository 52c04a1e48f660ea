"""Chapter lists that people made: Podcasting 2.0's JSON, WebVTT, and lines such as `12:30 Ferries`."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from pathlib import Path

from taxogen.transcripts import filenames
from taxogen.transcripts.catalogue.fields import Record
from taxogen.transcripts.catalogue.matching import Matcher, folder_of
from taxogen.transcripts.clock import seconds
from taxogen.transcripts.formats.document import Document
from taxogen.transcripts.lookalikes import is_chapter_list, is_own_output
from taxogen.transcripts.model import Header, IndexEntry

_CUE = re.compile(r"(?m)^([\d:.,]+) *-->.*\n(.+)")
_LINE = re.compile(r"[-*•\s]*[\[(]?((?:\d\d?:)?\d{1,3}:\d\d(?:\.\d+)?)[\])]?[-–—:|\s]+(\S.{0,150})")
_FEWEST_LINES = 3  # as on YouTube. One or two times in a text are no list of chapters
_ROLE = re.compile(r"(?i)(?:^|[-_. /])chapters$")


def read(folder: Path, file: str, matcher: Matcher, note: Callable[[str], None]) -> Iterator[Record]:
    document = Document(folder / file)
    if is_own_output(document):
        return
    if is_chapter_list(document):
        index = from_objects(document.json["chapters"], "startTime")
    else:
        lines = filter(None, map(_LINE.fullmatch, document.text.split("\n")))
        index = entries(_CUE.findall(document.text) or (line.groups() for line in lines))
    if not index:
        if filenames.is_sidecar(document.path.name):  # any other may be a transcript
            note("holds no chapters that taxogen can read")
        return
    for damage in document.losses:
        note(damage)
    name = _ROLE.sub("", file.rpartition(".")[0])
    is_unnamed = document.path.stem.lower() == "chapters"
    if id := (is_unnamed and matcher.alone_in(folder_of(file))) or matcher.match(name, file):
        yield Record(id, file, Header(index=index))
    else:
        note("has the chapters of no recording; name it NAME.chapters.json, after the transcript")


def entries(chapters: Iterable[tuple[object, ...]]) -> list[IndexEntry]:
    """From each chapter's time and title."""
    timed = ((seconds(time), title) for time, title in chapters)
    return [
        IndexEntry(title, start) for start, title in timed if start is not None and isinstance(title, str)
    ]


def from_objects(chapters: object, time_key: str) -> list[IndexEntry]:
    """From JSON. One that is not for the table of contents only changes a player's picture."""
    listed = [c for c in chapters if isinstance(c, dict)] if isinstance(chapters, list) else []
    return entries((c.get(time_key), c.get("title")) for c in listed if c.get("toc") is not False)


def split_notes(lines: list[str]) -> tuple[str, list[IndexEntry]]:
    """Show notes, as a description and the list of chapters that they hold."""
    matches = [_LINE.fullmatch(line) for line in lines]
    index = entries(match.groups() for match in matches if match)
    starts = [entry.start or 0 for entry in index]
    if len(index) < _FEWEST_LINES or any(a >= b for a, b in pairwise(starts)):
        return " ".join(lines), []
    return " ".join(line for line, match in zip(lines, matches, strict=True) if not match), index
