"""A table or a folder as calls, each with its reason. A call is a row, a run of turns or a transcript."""

import logging
import re
from collections.abc import Iterable, Sequence
from datetime import date
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from taxogen.config.settings import Settings, load_settings
from taxogen.errors import InputError
from taxogen.files.tables import Table, read_table
from taxogen.language.languages import detect, language_for
from taxogen.language.tokens import tokenise
from taxogen.runtime.progress import counted
from taxogen.transcripts.catalogue.dates import day_first, iso_date
from taxogen.utterances.cells import split_cells
from taxogen.utterances.columns import Columns, find_columns
from taxogen.utterances.dialogue import WORD, Call, Turn
from taxogen.utterances.options import Options
from taxogen.utterances.reasons import find_reasons
from taxogen.utterances.sides import exchanges

log = logging.getLogger(__name__)

Source = str | PathLike[str] | Iterable[str]

MAX_ROWS = 2_000_000
NO_CALL = -1
_TOTAL = re.compile(
    r"(?i)\W*((grand |sub)?totals?|summe|gesamt|totale|合计|合計|总计|總計)( calls| rows| records)?\W*\d*\W*"
)
_TIME_OF_DAY = re.compile(r"[ T,]+\d\d?:\d\d.*")


class Calls(NamedTuple):
    table: Table
    of_row: list[int]  # each row's call, or NO_CALL
    reasons: list[str]  # this and the lists below have an item for each call, or are empty
    labels: list[str]
    days: list[date | None]
    transcripts: list[Call]  # if they are whole calls


def read_calls(source: Source, options: Options, settings: Settings) -> Calls:
    if isinstance(source, str | PathLike) and Path(source).is_dir():
        calls = _from_folder(Path(source), load_settings(options.get("config"), folder=Path(source)))
    else:
        calls = _from_table(_open_table(source), options)
    sides = settings.utterances.caller, settings.utterances.agent
    if not calls.transcripts:
        if any(sides):
            raise InputError(
                "--caller and --agent need whole calls. Give --call-column and --speaker-column."
            )
        return calls
    log.info("Finding the reason for each of %s.", counted(len(calls.transcripts), "whole calls"))
    paired = exchanges(calls.transcripts, *sides)
    replies = [exchange.reply for call in paired for exchange in call]
    language = language_for(settings.language) if settings.language else detect(tokenise(replies))
    reasons = find_reasons(paired, language)
    if not any(reasons):
        raise InputError("No caller gives a reason for calling. Say who the caller is with --caller.")
    return calls._replace(reasons=reasons)


def _open_table(source: Source) -> Table:
    if isinstance(source, str | PathLike):
        table = read_table(source)
    else:
        table = Table(["text"], [[text if isinstance(text, str) else ""] for text in source])
    if not table.rows:
        raise InputError("The input is empty: it has no utterances. Give one utterance a row.")
    if len(table.rows) > MAX_ROWS:
        raise InputError(f"The input has {len(table.rows):,} rows; the limit is {MAX_ROWS:,}. Take a sample.")
    return table


def _from_table(table: Table, options: Options) -> Calls:
    columns = find_columns(table, options)
    rows = table.rows[:-1] if _is_total(table.rows[-1], columns.text) else table.rows
    of_row = list(range(len(rows))) if columns.call is None else _number([row[columns.call] for row in rows])
    grouped: list[list[list[str]]] = [[] for _ in range(max(of_row, default=-1) + 1)]
    for call, row in zip(of_row, rows, strict=True):
        grouped[call].append(row)

    def cells(place: int) -> list[str]:
        """Each call's first value."""
        return [next((row[place] for row in call if row[place].strip()), "") for call in grouped]

    texts = cells(columns.text)
    if columns.call is None or (columns.speaker is None and len(rows) < 2 * len(grouped)):
        if len(grouped) < len(rows):  # a few calls were logged twice
            texts = [" ".join(dict.fromkeys(row[columns.text] for row in call)) for call in grouped]
        transcripts = split_cells(texts) or []
    else:
        transcripts = [_turns(call, columns) for call in grouped]
    labels = [] if columns.label is None else cells(columns.label)
    labels = labels if any(labels) or options.get("label_column") else []
    dates = (
        _days(cells(place), table.columns[place], bool(options.get("date_column"))) for place in columns.dates
    )
    of_row += [NO_CALL] * (len(table.rows) - len(rows))
    return Calls(table, of_row, texts, labels, next(filter(None, dates), []), transcripts)


def _is_total(row: list[str], text: int) -> bool:
    """The last line of a spreadsheet's report."""
    words = [cell for cell in row if WORD.search(cell)]
    return bool(words and _TOTAL.fullmatch(words[0])) and (row[text] == words[0] or row[text] not in words)


def _number(ids: list[str]) -> list[int]:
    """A number for each id. An empty cell continues the call above, as merged cells do."""
    numbers: dict[str, int] = {}
    found: list[int] = []
    for id in map(str.strip, ids):
        found.append(numbers.setdefault(id, len(numbers)) if id or not found else found[-1])
    return found


def _turns(rows: list[list[str]], columns: Columns) -> Call:
    order, speaker = columns.order, columns.speaker
    if order is not None and all(re.fullmatch(r"\d+(\.\d+)?", row[order]) for row in rows):
        rows = sorted(rows, key=lambda row: float(row[order]))
    elif stamps := [
        p for p in columns.dates if all(re.match(r"\d{4}-\d\d-\d\d.\d\d:", row[p]) for row in rows)
    ]:
        rows = sorted(rows, key=lambda row: row[stamps[0]])
    return [Turn("" if speaker is None else row[speaker].strip(), row[columns.text]) for row in rows]


def _days(cells: Sequence[str], name: str, asked: bool) -> list[date | None]:
    """A column's days, or nothing if it is not mostly days."""
    texts = [_TIME_OF_DAY.sub("", cell.strip()) for cell in cells]
    distinct = set(texts) - {""}

    def read(day_is_first: bool | None) -> dict[str, date]:
        found = {text: iso_date(text, day_is_first) or "" for text in distinct}
        return {text: date.fromisoformat(day) for text, day in found.items() if day.count("-") == 2}

    def span(days: dict[str, date]) -> int:
        return (max(days.values()) - min(days.values())).days if days else 0

    # If no date shows whether 03/04 is in March or April, the calls are days apart rather than months.
    order = day_first(distinct)
    days = read(order) if order is not None else min(read(True), read(False), key=span)
    undated = sum(text not in days for text in texts)
    if undated > len(texts) / 2:
        if asked:
            raise InputError(f"--date-column: {name!r} holds no dates. Write them as 2024-03-31.")
        return []
    log.info("Reading dates from the column %r.", name)
    if undated:
        log.warning("%s with no date are left out of the trend.", counted(undated, "calls"))
    return [days.get(text) for text in texts]


def _from_folder(folder: Path, settings: Settings) -> Calls:
    from taxogen.utterances.folders import read_folder  # the formats' readers are slow to import

    table, transcripts = read_folder(folder, settings)
    days = _days([day for _, day in table.rows], "date", asked=False)
    return Calls(table, list(range(len(transcripts))), [], [], days, transcripts)
