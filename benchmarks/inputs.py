"""What the cases of speed.py read, in two sizes. Each input is made when a case first asks for it."""

import csv
import json
import shutil
from collections.abc import Callable
from datetime import date, timedelta
from itertools import groupby, islice
from multiprocessing import get_context
from pathlib import Path

from formats import FILES, workbook
from measuring import FIXTURES, HERE, TAXOGEN, Failed, run

import taxogen

WORDS_EACH = 10_000  # of a generated recording
DAYS = 28  # that a table of calls spans

# Paths are below DATA. No speed work was tuned on the large ones.
SIZES: dict[str, dict[str, str | Path | int]] = {
    "small": {
        "archive": FIXTURES / "asr",
        "labelled": FIXTURES / "asr",
        "classes": FIXTURES,  # holds labels.tsv, gold.tsv and terms.txt for `labelled`
        "catalogued": FIXTURES / "asr",  # to be filed under `subjects`
        "labelled_calls": "utterances/dstc11_banking.csv",
        "words": 10_000,
        "utterances": 1_000,
        "conversations": 200,
        "rows": 2_000,
    },
    "large": {
        "archive": "world-news/asr",
        "labelled": "openstax/human",
        "classes": "openstax",
        "catalogued": "talks/human",
        "labelled_calls": "utterances/banking77_test.csv",
        "words": 300_000,
        "utterances": 10_000,
        "conversations": 2_000,
        "rows": 20_000,
    },
}


class Inputs(dict[str, object]):
    """For `str.format_map`. A name is given, or in SIZES, or in MADE."""

    def __init__(self, data: Path, size: str, folder: Path, **given: object) -> None:
        known = {
            name: value if isinstance(value, int) else data / value for name, value in SIZES[size].items()
        }
        super().__init__(known, data=data, here=HERE, subjects=data / "talks/subjects.txt", **given)
        self._folder = folder

    def __missing__(self, name: str) -> Path:
        if not (path := self._folder / name.replace("_", ".")).exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            # This process must stay small, as its size is the least that its children's peaks can be.
            maker = get_context("fork").Process(target=MADE[name], args=(self, path))
            maker.start()
            maker.join()
            if maker.exitcode:
                raise Failed(f"The input {name} could not be made.")
        return path


def _speech(inputs: Inputs, folder: Path) -> None:
    """The same speech in a folder for each format."""
    from generate import generate

    for format in FILES:
        generate(folder / format, inputs["words"], inputs["words"] // WORDS_EACH, format=format)


def _site(inputs: Inputs, site: Path) -> None:
    run([*TAXOGEN, "build", inputs["archive"], "-o", site, "--cache-dir", "cache"], site.parent)


def _withholding(inputs: Inputs, path: Path) -> None:
    """Settings that withhold one recording, and the first seconds of twenty others."""
    whole, *parts = map(json.dumps, sorted(taxogen.load(inputs["site"]).entries)[:21])
    ranges = (f'[[withhold.ranges]]\nrecording = {id}\nstart = "0:00"\nend = "0:10"\n' for id in parts)
    path.write_text(f"[withhold]\nrecordings = [{whole}]\n{''.join(ranges)}", "utf-8")


def _dated(inputs: Inputs, part: int) -> list[tuple[str, str]]:
    """One stretch of the pool of utterances, under a header, with a date for each."""
    count, first = inputs["utterances"], date(2026, 1, 5) + timedelta(DAYS * part)
    with (inputs["data"] / "utterances/pool.txt").open(encoding="utf-8") as pool:
        texts = [line.strip() for line in islice(pool, part * count, (part + 1) * count)]
    return [("text", "date"), *((text, str(first + timedelta(at % DAYS))) for at, text in enumerate(texts))]


def _write_csv(path: Path, rows: list) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


def _json_lines(inputs: Inputs, path: Path) -> None:
    header, *rows = _dated(inputs, 0)
    path.write_text("".join(json.dumps(dict(zip(header, row, strict=True))) + "\n" for row in rows), "utf-8")


def _conversations(inputs: Inputs) -> dict[str, list[tuple[str, str]]]:
    """Each call's speakers and texts, by its id."""
    with (inputs["data"] / "conversations/turns.csv").open(encoding="utf-8", newline="") as file:
        calls = islice(groupby(csv.DictReader(file), lambda row: row["call_id"]), inputs["conversations"])
        return {id: [(row["speaker"], row["text"]) for row in rows] for id, rows in calls}


def _transcripts(inputs: Inputs) -> dict[str, str]:
    return {id: "\n".join(map(": ".join, turns)) for id, turns in _conversations(inputs).items()}


def _turns(inputs: Inputs, path: Path) -> None:
    rows = [(id, *turn) for id, turns in _conversations(inputs).items() for turn in turns]
    _write_csv(path, [("call_id", "speaker", "text"), *rows])


def _call_folder(inputs: Inputs, folder: Path) -> None:
    folder.mkdir()
    for id, text in _transcripts(inputs).items():
        (folder / f"{id}.txt").write_text(text, "utf-8")


def _types(inputs: Inputs, folder: Path) -> None:
    run([*TAXOGEN, "cluster", inputs["calls_csv"], "-o", folder], folder.parent)


def _all_but_one(inputs: Inputs, folder: Path) -> None:
    """A copy of the archive that lacks a recording of the median size."""
    files = [path for path in inputs["archive"].rglob("*") if path.suffix in {".md", ".srt", ".txt", ".vtt"}]
    held = sorted(files, key=lambda path: (path.stat().st_size, path))[len(files) // 2]
    shutil.copytree(inputs["archive"], folder, copy_function=shutil.copyfile)
    (folder / held.relative_to(inputs["archive"])).unlink()


# Each writes at the path that it is given, which is its name with a dot for `_`.
MADE: dict[str, Callable[[Inputs, Path], object]] = {
    "speech": _speech,
    "site": _site,
    "smaller": _all_but_one,
    "withholding_toml": _withholding,
    "calls_csv": lambda inputs, path: _write_csv(path, _dated(inputs, 0)),
    "later_csv": lambda inputs, path: _write_csv(path, _dated(inputs, 1)),
    "calls_xlsx": lambda inputs, path: path.write_bytes(workbook(_dated(inputs, 0))),
    "calls_jsonl": _json_lines,
    "turns_csv": _turns,
    "cells_csv": lambda inputs, path: _write_csv(path, [("call_id", "text"), *_transcripts(inputs).items()]),
    "transcripts": _call_folder,
    "types": _types,
}
