"""Whole calls in a table's cells, split into turns."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from taxogen.files.tables import column_key
from taxogen.transcripts.model import Segment
from taxogen.transcripts.speakers import take_labels
from taxogen.utterances.dialogue import Call, Turn, is_role, sampled, sentences

_LABEL_CALLS = 0.2  # a label that this share of calls have is a speaker's, even in the middle of a line
_SENTENCES_OF_A_CALL = 7  # a greeting, a check, a request and a farewell; one request is far shorter
_CLOCK = r"[\[(]?\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?(?: ?[AaPp][Mm])?[\])]?"
_STAMP = re.compile(rf"(?m)^{_CLOCK}[ -]*| ?{_CLOCK}(?=:\s)")
_LABEL = re.compile(r"(?<![^\s.?!。？！|])([^\W\d_]+(?:[ _]?\d{1,2})?)(?::\s|：)")


def split_cells(cells: Sequence[str]) -> list[Call] | None:
    """The turns in each cell, if the cells hold whole calls."""
    sample = sampled(set(cells) - {""})
    counts = Counter(label for cell in sample for label in set(_LABEL.findall(cell)))
    labels = {label for label, count in counts.items() if count >= max(2, _LABEL_CALLS * len(sample))}
    whole = sum(_is_whole(_turns(cell, labels)) for cell in sample)
    return [_turns(cell, labels) for cell in cells] if whole > len(sample) / 2 else None


def _is_whole(call: Call) -> bool:
    """A note with headings, such as `Issue:` and `Action:`, is no dialogue: nobody in it speaks twice."""
    speakers = [turn.speaker for turn in call]
    if len(speakers) == 1:
        return len(sentences(call[0].text)) >= _SENTENCES_OF_A_CALL
    return len(set(speakers)) < len(speakers) or any(map(is_role, speakers))


def _turns(cell: str, labels: set[str]) -> Call:
    if messages := _messages(cell):
        return messages
    if ":" not in cell and "：" not in cell:
        return [Turn("", cell)]
    cell = _STAMP.sub("", cell)
    if "\n" not in cell.strip():
        cell = _LABEL.sub(lambda label: "\n" * (label[1] in labels) + label[0], cell)
    lines = take_labels(
        [Segment(None, None, None, line.strip()) for line in cell.split("\n") if line.strip()]
    )
    runs = groupby(lines, lambda line: line.speaker or "")
    return [Turn(speaker, "\n".join(line.text for line in run)) for speaker, run in runs] or [Turn("", "")]


def _messages(cell: str) -> Call:
    """A chat as JSON has it: `[{"role": "user", "content": "..."}, ...]`."""

    def field(message: dict[str, object], *names: str) -> str:
        return next((str(value or "") for key, value in message.items() if column_key(key) in names), "")

    try:
        return [
            Turn(field(each, "speaker", "role", "from", "author"), field(each, "text", "content", "message"))
            for each in (json.loads(cell) if cell.startswith("[") else [])
        ]
    except (ValueError, AttributeError, RecursionError):
        return []
