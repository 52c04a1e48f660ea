"""A file's rows of cells, whatever its kind and separator."""

import io
import json
import logging
import re
from collections import Counter
from collections.abc import Callable
from functools import cache, partial
from itertools import islice
from pathlib import Path
from typing import Any

from taxogen.errors import InputError
from taxogen.files.delimited import csv_reader, filled, split_all_rows
from taxogen.files.headers import SAMPLE_ROWS, Header, Rows, count_names
from taxogen.files.text import IF_GARBLED, MAX_BYTES, is_binary, read_bytes, text_and_encoding

log = logging.getLogger(__name__)

SEPARATORS = "\t;,|"  # the earlier wins a tie
MAX_CELLS = 50_000_000
MAX_WORKBOOK_BYTES = 4 * MAX_BYTES  # unpacked
_NO_SEPARATOR = "\x1f"
_SEPARATOR_LINE = re.compile(r'"?sep=([^"\n])"?[,; \t]*\n', re.IGNORECASE)
_FENCED = re.compile(r"\s*```\w*\n(.*)\n```\s*", re.DOTALL)


def read_rows(path: Path, comment: re.Pattern[str] | None = None, expect_columns: bool = False) -> Rows:
    """The rows that are not empty."""
    return filled(read_all_rows(path, comment, expect_columns))


def read_all_rows(path: Path, comment: re.Pattern[str] | None = None, expect_columns: bool = False) -> Rows:
    data = read_bytes(path)
    if data.startswith(b"PK\3\4"):
        rows = _sheet_rows(data, path)
        return [row for row in rows if not (comment and comment.match("\t".join(row).strip()))]
    text, encoding = text_and_encoding(data)
    if is_binary(text):
        raise InputError(f"{path} is not a text table. Save it as CSV or XLSX.")
    if not (text.isascii() or encoding.lower().startswith("utf")):
        log.warning("Note: %s is not UTF-8, and was read as %s; %s.", path, encoding, IF_GARBLED)
    if (damage := text.find("\ufffd")) >= 0:
        line = text.count("\n", 0, damage) + 1
        log.warning("Note: %s has damaged characters, the first on line %d.", path, line)
    return _text_rows(comment.sub("", text) if comment else text, path, expect_columns)


def _text_rows(text: str, path: Path, expect_columns: bool) -> Rows:
    if fenced := _FENCED.fullmatch(text):
        text = fenced[1]
    if re.match(r'\s*+(\[\s*+)?\{\s*"', text) or path.suffix.lower() in (".json", ".jsonl", ".ndjson"):
        return _json_rows(text, path)
    is_csv = path.suffix.lower() in (".csv", ".tsv")
    if declared := _SEPARATOR_LINE.match(text):
        text = text[declared.end() :]
    separator = declared[1] if declared else _separator(text, is_csv or expect_columns)
    if separator == _NO_SEPARATOR and not is_csv:
        return [[item] for line in text.split("\n") if (item := line.strip())]
    return split_all_rows(text, separator)


def check_size(rows: int, columns: int, path: object) -> None:
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"{path} has {rows:,} rows of {columns:,} columns: over {MAX_CELLS:,} cells. Split it."
        )


def _separator(text: str, expected: bool) -> str:
    """The character that cuts the opening rows most evenly, unless each line is one item."""
    sample = text[:200_000]
    scores = {
        separator: _score(sample, separator, expected) for separator in SEPARATORS if separator in sample
    }
    best = max(scores, key=scores.__getitem__, default=_NO_SEPARATOR)
    return best if scores.get(best, 0) > 0.5 else _NO_SEPARATOR


def _score(sample: str, separator: str, expected: bool) -> float:
    """The share of rows that have the usual width, raised by a header and dismissed for punctuation."""
    some = (row for row in csv_reader(io.StringIO(sample), separator) if "".join(row).strip())
    rows = list(islice(some, SAMPLE_ROWS))
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths or (len(rows[0]) == 1 and rows[0][0].strip().lower() in ("text", "utterance", "term")):
        return 0
    share = max(widths.values()) / len(rows)
    if any(
        len(row) > 1 and count_names(row) >= (1 if expected and i == 0 else 2)
        for i, row in enumerate(rows[:6])
    ):
        return share + 1.5
    if separator == "\t":
        return share * 1.5
    in_prose = not expected and sample.count(separator + " ") > 0.8 * sample.count(separator)
    return 0 if in_prose or share < 0.75 else share


def _json_rows(text: str, path: Path) -> Rows:
    lines = [text] if text.lstrip().startswith("[") else text.split("\n")
    records = []
    for number, line in enumerate(lines, 1):
        try:
            value = json.loads(line, strict=False) if line.strip() else []
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path}, line {number}, is not valid JSON: {error}.") from error
        values = value if isinstance(value, list) else [value]
        records += [item if isinstance(item, dict) else {"text": item} for item in values]
    columns = list(dict.fromkeys(key for record in records for key in record))
    check_size(len(records), len(columns), path)
    rows = [[_cell(record.get(column)) for column in columns] for record in records]
    return [Header(map(_cell, columns)), *rows] if columns else []


def _sheet_rows(data: bytes, path: Path) -> Rows:
    """The longest visible worksheet: a cover sheet or a summary often comes first."""
    import warnings
    import zipfile

    import openpyxl

    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_WORKBOOK_BYTES:
            raise ValueError(f"it expands past the limit of {MAX_WORKBOOK_BYTES >> 20} MB")
        with warnings.catch_warnings(action="ignore"):  # about styles and other features that are not read
            values = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            formulas = cache(partial(openpyxl.load_workbook, io.BytesIO(data), read_only=True))
            visible = (sheet for sheet in values.worksheets if sheet.sheet_state == "visible")
            sheets = {sheet.title: _cells(sheet, formulas) for sheet in visible}
    except Exception as error:  # openpyxl lets through whatever its ZIP and XML readers raise
        raise InputError(f"Cannot read {path} as a workbook: {error}. Save it as CSV or XLSX.") from error
    lengths = {title: length for title, rows in sheets.items() if (length := len(filled(rows)))}
    longest = max(lengths, key=lengths.__getitem__, default="")
    if len(lengths) > 1:
        log.warning(
            "Note: %s: read only %r, its longest sheet. Save another as CSV to use it.", path, longest
        )
    return sheets.get(longest, [])


def _cells(sheet: Any, formulas: Callable[[], Any]) -> Rows:
    """A formula gives its saved value, or else its text: scripts save any text after `=` as a formula."""
    sheet.reset_dimensions()  # some writers state them wrongly
    rows = [[None if c.value is None and c.data_type == "n" else _shown(c) for c in row] for row in sheet]
    if any(None in row for row in rows):
        written = formulas()[sheet.title]
        written.reset_dimensions()
        for row, texts in zip(rows, written.iter_rows(values_only=True), strict=True):
            row[:] = [
                text if cell is None and isinstance(text, str) else cell
                for cell, text in zip(row, texts, strict=True)
            ]
    return [[cell or "" for cell in row] for row in rows]


def _shown(cell: Any) -> str:
    """A whole number keeps the leading zeros that its format shows, as in the id 000042."""
    if type(cell.value) is int and re.fullmatch("0+", cell.number_format):
        return str(cell.value).zfill(len(cell.number_format))
    return _cell(cell.value)


def _cell(value: object) -> str:
    if isinstance(value, list | dict):
        value = json.dumps(value, ensure_ascii=False)
    text = "" if value is None else str(value)
    if hasattr(value, "date"):
        return text.removesuffix(" 00:00:00")
    return text if text.isascii() else text.encode(errors="replace").decode()  # JSON allows lone surrogates
