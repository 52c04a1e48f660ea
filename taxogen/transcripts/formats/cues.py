"""SRT, WebVTT and SBV: a line of times, then the text."""

import re
from itertools import pairwise

from taxogen.transcripts.cleaning import strip_styles, unescape
from taxogen.transcripts.clock import all_seconds
from taxogen.transcripts.formats.document import Document
from taxogen.transcripts.model import Segment
from taxogen.transcripts.speakers import is_name, split_interruptions, take_labels

ARROW = re.compile(r"\n[ \t]*+(-?[0-9][0-9:.,]*+)[ \t]*+(?:--?|[–—])>[ \t]*+(-?[0-9][0-9:.,]*+)(.*)")
COMMA = re.compile(r"\n[ \t]*+(\d+:\d\d:\d\d\.\d+), ?(\d+:\d\d:\d\d\.\d+)(.*)")
_NOTE = re.compile(r"\n\n(?:NOTE|STYLE)(?=\s)(?:(?!-->|\n\n).)*+(?!-->)", re.DOTALL)
_SETTINGS = re.compile(r"\s*(?:\w+:\S+\s*)*")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*+)?(?:\s([^<>]*+))?>")
_CUE_ID = re.compile(r"\d+|[\da-f-]{36}\S*")
_BROKEN_TIMING = re.compile(r"(?m)^(?:\d+\n)?(?=.*\d:\d).*-->.*")
OPENING = 20_000  # characters within which the first cue must come
ROLLING = 0.4  # the share of cues that begin with the end of the one before, in captions that roll
NAMED = 0.7  # the share of cues whose first line is a name, in a file that gives speakers so
SAMPLE = 24  # pairs of neighbouring cues that decide whether captions roll


def has(timing: re.Pattern[str], document: Document) -> bool:
    return bool(timing.search("\n" + document.text[:OPENING]))


def read(timing: re.Pattern[str], document: Document) -> list[Segment]:
    text = "\n" + strip_styles(document.text)
    is_vtt = "WEBVTT" in text[:100]
    if is_vtt and ("NOTE" in text or "STYLE" in text):
        text = _NOTE.sub("", text)
    parts = timing.split(text.rstrip() + "\n")
    bodies = [body.strip() if body[-1:] == "\n" else _less_next_id(body) for body in parts[4::4]]
    if any(parts[3::4]):  # after the times come settings, or the speech itself
        spoken = [rest[_SETTINGS.match(rest).end() :] for rest in parts[3::4]]  # type: ignore[union-attr]
        bodies = [f"{rest}\n{body}".strip() for rest, body in zip(spoken, bodies, strict=True)]
    kept, _, rest = bodies[-1].rpartition("\n\n") if bodies else ("", "", "")
    if kept and re.fullmatch(r"[\d\s:.,>-]+", rest):  # a file cut short in the next cue's number or times
        bodies[-1] = kept
    if ">" in "".join(bodies):
        bodies = _less_broken_timings(bodies, document)
    cues = list(
        map(Segment, all_seconds(parts[1::4]), all_seconds(parts[2::4]), [None] * len(bodies), bodies)
    )
    if "<" in text and _VOICE.search(text):
        cues = sorted((part for cue in cues for part in _voices(cue)), key=lambda cue: cue.start or 0)
        if "</v>" not in text:  # podcasts name the voice only where it changes; Teams closes each one
            for before, cue in pairwise(cues):
                cue.speaker = cue.speaker or before.speaker
        return split_interruptions(cues) if "//" in text else cues
    if not is_vtt and not parts[0].strip().isdigit():
        _take_name_lines(cues)
    return captions(cues)


def captions(cues: list[Segment]) -> list[Segment]:
    """Remove rolling repeats and speaker labels from any format's cues."""
    if _rolls(cues):
        cues = _unroll(cues)
    return take_labels(cues)


def _less_next_id(body: str) -> str:
    """Between two timing lines lie one cue's text and, perhaps, the next one's id."""
    text, _, last = body.rpartition("\n")
    after_blank = not text.rpartition("\n")[2].strip()
    if text.strip() and after_blank:
        return text.strip()
    return (text if text and _CUE_ID.fullmatch(last.strip()) else body).strip()


def _less_broken_timings(bodies: list[str], document: Document) -> list[str]:
    """The text under unreadable times stays with the cue before."""
    mended = [_BROKEN_TIMING.sub("", body) if "-->" in body else body for body in bodies]
    if mended != bodies:
        document.warnings.append("some cues have unreadable times; their text joins the cue before")
    return mended


def _voices(cue: Segment) -> list[Segment]:
    parts = [None, *_VOICE.split(cue.text)]
    return [
        Segment(cue.start, cue.end, name and unescape(name), text)
        for name, text in zip(parts[::2], parts[1::2], strict=True)
        if text
    ]


def _take_name_lines(cues: list[Segment]) -> None:
    """Teams' text and Word exports put the speaker on a line above the speech."""
    named = [cue for cue in cues if "\n" in cue.text]
    if sum(is_name(cue.text.partition("\n")[0].strip()) for cue in named) > NAMED * len(cues):
        for cue in named:
            cue.speaker, _, cue.text = cue.text.partition("\n")


def _overlap(before: str, after: str) -> int:
    """The length of the longest run of whole words that ends `before` and begins `after`."""
    before, after = " " + before[-400:].replace("\n", " "), after[:400].replace("\n", " ") + " "
    first_word, at = " " + after.partition(" ")[0], -1
    while (at := before.find(first_word, at + 1)) >= 0:
        if after.startswith(before[at + 1 :] + " "):
            return len(before) - at - 1
    return 0


def _lines(cue: Segment) -> str:
    return "\n".join([" ".join(words) for line in cue.text.split("\n") if (words := line.split())])


def _rolls(cues: list[Segment]) -> bool:
    """Do cues begin with a line of the one before? Equal cues are no sign: a recogniser's loop has them."""
    pairs = repeats = 0
    for i in range(1, len(cues), (1 + len(cues) // SAMPLE) | 1):
        before, after = _lines(cues[i - 1]), _lines(cues[i])
        if before and after and before != after:
            shared = after[: _overlap(before, after)]
            pairs += 1
            repeats += shared.count(" ") >= 2 or f"\n{shared}\n" in f"\n{after}\n{before}"
    return repeats > 0 and repeats >= ROLLING * pairs


def _unroll(cues: list[Segment]) -> list[Segment]:
    fresh, before, reached = [], "", 0.0
    for cue in cues:
        text = _lines(cue)
        shared = _overlap(before, text)
        if "\n" not in text and (cue.start or 0) > reached + 1:
            shared = 0  # after a silence, it was said again
        elif shared == len(text) and "\n" in text and len(set(text.split("\n"))) == 1:
            shared = text.rindex("\n")  # the new line happens to equal the old
        if text[shared:]:
            fresh.append(Segment(cue.start, cue.end, cue.speaker, text[shared:].strip()))
        before, reached = text, cue.end or cue.start or 0
    return fresh
