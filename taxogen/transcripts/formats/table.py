"""Transcripts in a table, whose columns are known by their names or else by what they hold."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from taxogen.files.delimited import split_rows
from taxogen.files.headers import NUMBER, Rows
from taxogen.files.rows import SEPARATORS
from taxogen.transcripts.clock import CLOCK, seconds
from taxogen.transcripts.formats.document import Document
from taxogen.transcripts.formats.roles import Roles, as_segments, find_roles, is_about_speech, is_speech
from taxogen.transcripts.formats.stamps import timed_lines
from taxogen.transcripts.model import Segment
from taxogen.transcripts.segments import size
from taxogen.transcripts.speakers import is_name, take_labels

EXTENSIONS = (".csv", ".tsv", ".tab", ".xlsx")
SAMPLE = 20_000  # characters that are enough to tell the columns by
TITLE_LINES = 12  # at most, above the header
MAX_NAME = 40  # characters in a column's name
MOST = 0.7  # of a column's cells: enough to say what it holds
IN_ORDER = 0.9  # the share of times that follow the one before, where people talk over each other
MIN_WORDS = 3  # on average, in a column that nothing but its content marks as speech
_SPAN = re.compile(rf"[\[(]?({CLOCK}) *(?:-+>|[-–—]) *({CLOCK})[\])]?")
_CALL_ID = re.compile(r"(?i)(?:call|conversation|dialog(?:ue)?|contact|session)[ _]?(?:id)?")


class Layout(NamedTuple):
    offset: int  # of the first row of speech, in characters
    separator: str
    names: list[str]
    roles: Roles


def is_table(document: Document) -> bool:
    return _layout(document) is not None


def may_hold_speech(document: Document) -> bool:
    """Has a table that was not recognised a column of sentences, other than titles, notes and the like?"""
    text = document.text[:SAMPLE]
    rows = split_rows(text, max(SEPARATORS, key=text.count))
    names = max(rows[:TITLE_LINES], key=len, default=[])
    body = rows[rows.index(names) + 1 :] if names else []
    return _wordiest(_columns(names, body)) is not None or find_roles(names).text is not None


def read(document: Document) -> list[Segment]:
    layout = _layout(document)
    assert layout is not None
    names, roles, body = layout.names, layout.roles, document.text[layout.offset :]
    if layout.separator == "\t" and names == ["start", "end", "text"] and '""' not in body:
        rows = [line.split("\t", 2) for line in body.split("\n") if line.strip()]  # Whisper quotes nothing
    else:
        rows = split_rows(body, layout.separator)
    rows = [row if len(row) == len(names) else _fitted(row, layout) for row in rows if row != names]
    columns: dict[str | None, list[str]] = dict(_columns(names, rows).items())
    if roles.start and not roles.end and any(spans := list(map(_SPAN.fullmatch, columns[roles.start]))):
        starts = [span[1] if span else cell for span, cell in zip(spans, columns[roles.start], strict=True)]
        columns |= {roles.start: starts, "end": [span[2] if span else "" for span in spans]}
        roles = roles._replace(end="end")
    segments = as_segments(roles, columns)
    if roles.start and not any(columns[roles.start]):  # the times may be with the text instead
        for segment, line in zip(segments, timed_lines([s.text for s in segments]), strict=True):
            segment.start, segment.end, segment.text = line.start, line.end, line.text
            segment.speaker = line.speaker or segment.speaker
    written = columns.get(roles.start, [])
    if bad := [
        cell
        for cell, segment in zip(written, segments, strict=False)
        if segment.start is None and re.search(r"\w", cell)
    ]:
        document.warnings.append(f"has {len(bad)} times that cannot be read, such as {bad[0][:30]!r}")
    return take_labels(segments)


def _layout(document: Document) -> Layout | None:
    """Other text counts as a table only if its header is plain. In a CSV file the cells are evidence too."""
    is_declared = document.path.suffix.lower() in EXTENSIONS
    for offset, separator, names in _headers(document.text):
        roles = find_roles(names)
        if is_declared and roles.start and roles.text:
            return Layout(offset, separator, names, roles)
        if is_declared or sum(map(bool, (roles.start, roles.text, roles.speaker))) > 1:
            rows = split_rows(document.text[offset : offset + SAMPLE], separator)
            columns = _columns(names, rows)
            roles = _completed(roles, columns)
            first = next(filter(None, columns.get(roles.start or "", [])), "").partition(" -")[0]
            # Without times, a column of calls' ids marks a table for `taxogen cluster`.
            is_calls = not roles.start and any(map(_CALL_ID.fullmatch, names))
            if roles.text and not is_calls and is_speech(roles, first, columns.get(roles.speaker or "", [])):
                return Layout(offset, separator, names, roles)
    for separator in SEPARATORS if is_declared else "":  # no header
        rows = split_rows(document.text[:SAMPLE], separator)
        names = [f"column {i}" for i in range(min(map(len, rows), default=0))]
        roles = _completed(find_roles([]), _columns(names, rows))
        if roles.start and roles.text and seconds(rows[0][names.index(roles.start)]) is not None:
            return Layout(0, separator, names, roles)
    return None


def _headers(text: str) -> Iterator[tuple[int, str, list[str]]]:
    """Each opening line that may be a header: where it ends, its separator and its names."""
    offset = 0
    for line in text[:SAMPLE].split("\n", TITLE_LINES)[:TITLE_LINES]:
        if "-->" in line:  # captions
            return
        offset += len(line) + 1
        if line.endswith((".", "?", "!")):
            continue
        separator = max(SEPARATORS, key=line.count)
        if separator not in line or len(line) > MAX_NAME * (line.count(separator) + 1):
            continue
        names = [name.strip(" *") for row in split_rows(line, separator) for name in row]
        filled = list(filter(None, names))
        if len(filled) > 1 and all(
            size(n) <= 4 and len(n) <= MAX_NAME and seconds(n) is None for n in filled
        ):
            yield (
                offset,
                separator,
                [n if n and n not in names[:i] else f"column {i}" for i, n in enumerate(names)],
            )


def _columns(names: list[str], rows: Rows) -> dict[str, list[str]]:
    return {name: [row[i].strip() if i < len(row) else "" for row in rows] for i, name in enumerate(names)}


def _completed(roles: Roles, columns: dict[str, list[str]]) -> Roles:
    """Give the roles that no name claims to the columns whose cells fit them."""
    free = {
        name: filled
        for name, cells in columns.items()
        if name not in roles and not is_about_speech(name) and (filled := list(filter(None, cells)))
    }

    def mostly(name: str, fits: Callable[[str], object]) -> bool:
        return sum(map(bool, map(fits, free[name]))) >= MOST * len(free[name])

    if not roles.start:
        clocks = [name for name in free if mostly(name, re.compile(rf"[\[(#]?{CLOCK}").match)]
        roles = roles._replace(
            start=clocks[0] if clocks else None, end=clocks[1] if clocks[1:] else roles.end
        )
    if not roles.text and (roles.speaker or _ascends(columns.get(roles.start or "", []))):
        roles = roles._replace(text=_wordiest({name: free[name] for name in free if name not in roles}))
    if roles.start and not roles.speaker:
        named = (
            name for name in free if name not in roles and mostly(name, lambda c: is_name(c.rstrip(":")))
        )
        roles = roles._replace(speaker=next(named, None))
    return roles


def _ascends(cells: list[str]) -> bool:
    """A transcript's times do, and a catalogue's durations do not."""
    times = [time for cell in cells if (time := seconds(cell.partition(" -")[0])) is not None]
    return sum(before <= after for before, after in pairwise(times)) >= IN_ORDER * (len(times) - 1)


def _wordiest(columns: dict[str, list[str]]) -> str | None:
    words = {
        name: sum(map(size, cells)) / len(cells)
        for name, cells in columns.items()
        if cells and not is_about_speech(name)
    }
    return max((name for name in words if words[name] >= MIN_WORDS), key=words.__getitem__, default=None)


def _fitted(row: list[str], layout: Layout) -> list[str]:
    """A row with too few or too many cells, made to fit the header so that no speech is lost."""
    names, roles = layout.names, layout.roles
    text = names.index(roles.text or "")
    empty = [i for i, cell in enumerate(row) if not cell.strip()]
    if len(row) - len(empty) <= len(names) < len(row) and (
        len(row) - len(empty) == len(names) or not row[-1].strip()
    ):
        surplus = empty[len(names) - len(row) :]  # separators too many, and no text beyond the header
        return [cell for i, cell in enumerate(row) if i not in surplus]
    if len(row) <= text:  # the rest of the speech above, or a row that lacks a cell
        is_speech = seconds(row[-1]) is None and not is_name(row[-1].strip())
        known = row[:-1] if is_speech else row
        return known + [""] * (text - len(known)) + row[len(known) :]
    if (extra := len(row) - len(names)) <= 0:
        return row

    def joined(at: int) -> list[str]:
        whole = re.sub(r"(?<=\d)\0(?=\d)", layout.separator, "\0".join(row[at : at + extra + 1]))
        return [*row[:at], whole.replace("\0", layout.separator + " "), *row[at + extra + 1 :]]

    def fit(cells: list[str]) -> int:
        by_name = dict(zip(names, cells, strict=True))
        times = sum(seconds(by_name[name]) is not None for name in (roles.start, roles.end) if name)
        firsts = (
            by_name[name].partition(layout.separator + " ")[0] for name in (roles.text, roles.speaker) if name
        )
        return times - sum(bool(NUMBER.fullmatch(first)) for first in firsts)

    others = (names.index(name) for name in (roles.start, roles.end, roles.speaker) if name)
    return max(map(joined, (text, *others)), key=fit)
