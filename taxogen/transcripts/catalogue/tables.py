"""`metadata.csv` and its like: a row for each recording."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from taxogen.errors import InputError
from taxogen.files.tables import Table, read_table
from taxogen.transcripts.catalogue.fields import Record, field_of, label_key
from taxogen.transcripts.catalogue.matching import Matcher
from taxogen.transcripts.model import Header

# Columns that usually name the file. They win a tie with any other, in this order.
_KEY_LABELS = [
    *("recording", "recordingid", "file", "filename", "transcript", "transcriptfile", "path"),
    *("objectid", "slug", "episode", "id", "identifier", "name"),
]
# Any other column is the key only if this share of its values differ: a count may equal a file's name.
_DISTINCT = 0.9
_PARENT_LABEL = re.compile(r"parent.*|(?:person|narrator|interviewee|series|collection)id")
_INHERITED = ("people", "series", "places", "rights")  # from the row of a parent, such as a narrator
_LONGEST_NAME = 500  # characters


def read(folder: Path, file: str, matcher: Matcher, note: Callable[[str], None]) -> Iterator[Record]:
    table = read_table(folder / file)
    labels = [label_key(column) for column in table.columns]
    key, ids = _match_rows(table, labels, matcher, file)
    if not ids:
        raise InputError("none of its columns has the names of the transcripts")
    if not table.has_header:
        raise InputError("it has no header; name its columns, such as file, title and date")
    columns = list(table.columns)
    if "name" in labels and labels[key] != "name" and "title" not in map(field_of, columns):
        columns[labels.index("name")] = "title"
    others = {row[key]: row for number, row in enumerate(table.rows) if number not in ids and row[key]}
    links = [at for at, label in enumerate(labels) if at != key and _PARENT_LABEL.fullmatch(label)]
    inherited = [at for at, column in enumerate(columns) if field_of(column) in _INHERITED]
    parents = set()
    for number, id in sorted(ids.items()):
        row = list(table.rows[number])
        for parent in (row[at] for at in links if row[at] in others):
            parents.add(parent)
            for at in inherited:
                row[at] = row[at].strip() or others[parent][at]
        yield Record(id, file, Header(list(zip(columns, row, strict=True))))
    if unmatched := [
        row[key] for number, row in enumerate(table.rows) if number not in ids and row[key] not in parents
    ]:
        note(f"left out rows that name no recording: {len(unmatched)}, the first at {unmatched[0][:60]!r}")


def _match_rows(table: Table, labels: list[str], matcher: Matcher, file: str) -> tuple[int, dict[int, str]]:
    """The key column, which is the one that names most recordings; and each row's recording."""
    usual = sorted((_KEY_LABELS.index(label), at) for at, label in enumerate(labels) if label in _KEY_LABELS)
    key, best, most = 0, {}, 0
    for column in dict.fromkeys([*(at for _, at in usual), *range(len(labels))]):
        cells = [row[column].strip() for row in table.rows]
        filled = list(filter(None, cells))
        if labels[column] in _KEY_LABELS or len(set(filled)) >= _DISTINCT * len(filled):
            ids = _match_cells(cells, matcher, file)
            if (count := len(set(ids.values()))) > most:
                key, best, most = column, ids, count
        if most == min(len(table.rows), len(matcher.ids)):
            break
    # A row with an empty key may still name its recording by its media.
    taken = set(best.values())
    for column in (at for at, label in enumerate(table.columns) if field_of(label) == "media"):
        cells = ["" if row[key].strip() else row[column].strip() for row in table.rows]
        best = {row: id for row, id in _match_cells(cells, matcher, file).items() if id not in taken} | best
    return key, best


def _match_cells(cells: list[str], matcher: Matcher, file: str) -> dict[int, str]:
    """By row. Where different names lead to one recording, only an exact one has it."""
    names: dict[str | None, list[str]] = {}
    for name in dict.fromkeys(cells):
        if 0 < len(name) <= _LONGEST_NAME:
            names.setdefault(matcher.match(name, file), []).append(name)
    ids = {
        name: id
        for id, rivals in names.items()
        for name in rivals
        if id and (len(rivals) == 1 or matcher.exactly(name, file))
    }
    return {row: ids[name] for row, name in enumerate(cells) if name in ids}
