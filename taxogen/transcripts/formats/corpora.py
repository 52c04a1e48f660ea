"""The speech researchers' formats: CTM, STM and Kaldi text."""

import re
from collections import defaultdict
from itertools import islice

from taxogen.files.text import read_text
from taxogen.transcripts.clock import seconds
from taxogen.transcripts.formats.document import Document
from taxogen.transcripts.model import Segment
from taxogen.transcripts.segments import join_words

Recordings = dict[str, list[Segment]]

SAMPLE_LINES = 20
MOST = 0.6  # of those, which must have the format's columns

_LINE = re.compile(r"(?m)^[ \t]*+(?!;;)\S.*")
_NUMBER = r"\d+(?:\.\d*)?"
CTM_LINE = re.compile(
    rf"(\S+)\s+(\S+)\s+({_NUMBER})\s+({_NUMBER})\s+(\S+)(?:\s+(?:-?[\d.]+|NA)(?:\s+\S+){{0,2}})?"
)
STM_LINE = re.compile(rf"(\S+)\s+(\S+)\s+(\S+)\s+({_NUMBER})\s+({_NUMBER})(?:\s+<[^<>]*>)?(\s.*|)")
_KALDI_ID = re.compile(r"(?=\S*\d)(?=\S*[-_A-Za-z])[\w./-]{6,}", re.ASCII)


def _lines(text: str) -> list[str]:
    return [line.strip() for line in _LINE.findall(text)]


def _opening(document: Document) -> list[str]:
    return [line[0].strip() for line in islice(_LINE.finditer(document.text, 0, 20_000), SAMPLE_LINES)]


def mostly(pattern: re.Pattern[str], document: Document) -> bool:
    """Do the opening lines follow the pattern?"""
    lines = _opening(document)
    if not lines or (len(lines) < 3 and document.path.suffix.lower() not in (".ctm", ".stm")):
        return False
    return sum(len(line) < 5000 and bool(pattern.fullmatch(line)) for line in lines) >= MOST * len(lines)


def _rows(pattern: re.Pattern[str], document: Document) -> list[tuple[str, ...]]:
    matches = [pattern.fullmatch(line) for line in _lines(document.text) if "<ALT" not in line]
    if bad := matches.count(None):
        document.losses.append(f"{bad} lines do not have the format's columns and were left out")
    return [match.groups() for match in matches if match]


def _untagged(text: str) -> str:
    """NIST's tools put tags after a semicolon, variant numbers in brackets, and doubtful words too."""
    text = re.sub(r";\S*|\(\d\)", "", text.replace("\\;", ""))
    return re.sub(r"[()]|(?<!\S)(?:@|%\w+|!SIL)(?!\S)", "", text)


def ctm(document: Document) -> Recordings:
    channels: dict[str, Recordings] = defaultdict(lambda: defaultdict(list))
    for name, channel, start, length, word in _rows(CTM_LINE, document):
        end = seconds(float(start) + float(length))
        channels[name][channel].append(Segment(seconds(start), end, None, _untagged(word)))
    recordings: Recordings = defaultdict(list)
    for name, words in channels.items():
        for channel in words:
            for segment in join_words(words[channel]):
                segment.speaker = channel if len(words) > 1 else None
                recordings[name].append(segment)
    return _in_order(recordings)


def stm(document: Document) -> Recordings:
    recordings: Recordings = defaultdict(list)
    for name, _, speaker, start, end, text in _rows(STM_LINE, document):
        if "ignore_time_segment" not in text.lower():
            first_choices = re.sub(r"\{([^{}/]*+)[^{}]*+\}", r"\1", text)
            recordings[name].append(Segment(seconds(start), seconds(end), speaker, _untagged(first_choices)))
    return recordings


def _is_named_kaldi(document: Document) -> bool:
    return document.path.name.lower().rpartition(".")[2] == "text"


def is_kaldi(document: Document) -> bool:
    """Every line opens with an id of its own. In a file not called `text`, the ids must look alike."""
    ids = [line[:200].split(None, 1)[0] for line in _opening(document)]
    if not ids or len(set(ids)) < len(ids):
        return False
    if _is_named_kaldi(document):
        return all(re.search(r"[\d_]|\w-\w", name) and name.isascii() and ":" not in name for name in ids)
    return len(ids) > 2 and len({name[:2] for name in ids}) == 1 and all(map(_KALDI_ID.fullmatch, ids))


def kaldi(document: Document) -> Recordings:
    """`segments` says which recording each utterance is from, and when; without it, each is a recording."""
    tables = {
        path.name.rpartition(".")[2]: {row[0]: row[1:] for row in map(str.split, _lines(read_text(path)))}
        for path in document.source_files
        if path.name.endswith(("segments", "utt2spk"))
    }
    recordings: Recordings = defaultdict(list)
    for line in _lines(document.text):
        utterance, text = [*line.split(None, 1), ""][:2]
        own = utterance if _is_named_kaldi(document) else ""
        name, start, end = [*(tables.get("segments", {}).get(utterance) or [own]), "", ""][:3]
        speaker = " ".join(tables.get("utt2spk", {}).get(utterance, [])) or None
        recordings[name].append(Segment(seconds(start), seconds(end) or None, speaker, text))
    return _in_order(recordings)


def _in_order(recordings: Recordings) -> Recordings:
    return {name: sorted(found, key=lambda segment: segment.start or 0) for name, found in recordings.items()}
