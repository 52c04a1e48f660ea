"""The times that a typed transcript gives on its lines, and the speakers' names that stand with them."""

import re
from collections import Counter
from collections.abc import Callable

from taxogen.transcripts.clock import CLOCK, SPELLED, all_seconds, seconds
from taxogen.transcripts.model import Segment
from taxogen.transcripts.speakers import is_name

MOST = 0.7  # of the times: enough to say how the file is laid out
RARE = 50  # lines. With no more than one time to so many, `10:30 is too late` and `John 3:16` are speech
SAMPLE = 30  # lines that show how a file writes its times
NEAR_START = 90  # characters within which a line gives its time, even after a name
MAX_SENTENCE = 300  # characters that a time within a sentence is moved back to reach its beginning

_HALF_DAY = r"(?: ?[AP]M\b)?"
_TIME = rf"(?:{CLOCK}(?:-\d(?=#)|{_HALF_DAY})|\d+\.\d+s?(?= *(?:-+>|[\])-]))|\d+[hm](?:\d+[ms]){{1,2}})"
_UNTIL = r" *(?:-+>|[-–—]|to) *"
_IN_BRACKETS = rf"[\[({{<#] ?(?P<start>{_TIME})(?:{_UNTIL}(?P<end>{_TIME}))? ?[\])}}>#]"
_SPAN = rf"(?P<start>{CLOCK}{_HALF_DAY})(?:{_UNTIL}(?P<end>{CLOCK}{_HALF_DAY}))?"
_GAP = r"\s*(?:[-–—|:](?:\s+|$))?"
_NAME = r"(?P<name>[^\W\d][^:\[\]\t]{0,59}?)"
# Where a line may give its time: `[0:12] text`, `0:12 text`, `Ada (0:12): text`, and `Ada  0:12`.
_BRACKETED = re.compile(_IN_BRACKETS + _GAP)
_BARE = re.compile(rf"{_SPAN}(?=:?\s|:?$)(?! [AaPp]\.?[Mm]\b){_GAP}")
_NAME_FIRST = re.compile(rf"\[?{_NAME}\]?(?: [-–|]|:)?\s{{0,4}}{_IN_BRACKETS}{_GAP}")
_NAME_LINE = re.compile(
    rf"\[?{_NAME}\]?(?P<gap>(?: [-–—|•·]|[:,])?\s{{1,20}}){_SPAN}"
    r"(?::?$|:\s+|\t|  |(?<=:\d\d:\d\d) (?![a-z]))"
)
# Players spell the time out for screen readers, and a copied transcript has it so: `Ada 1 minute 2 seconds`.
_SPOKEN = re.compile(rf"(?:{_NAME} )??(?P<start>{SPELLED})(?: ?{CLOCK})?$")
_ANY_CLOCK = re.compile(r":\d\d")  # by far the quickest to search for
_ANY_TIME = re.compile(r"\d[:;.hm]\d")
_OTHER_TIME = re.compile(r"[0-9](?:;\d\d;|[hm]\d+[ms]|\.\d+s? ?[-)\]])")
_NAME_AND_DASH = re.compile(rf"{_NAME} [-–—|] ")
_ANY_SPELLED = re.compile(r"[0-9] (?i:min|se[ckg])")
# Within or after a line's text. In round brackets `(3:16)` is more likely a verse than a time.
MARK = re.compile(rf"(?:[\[{{#]|\((?=\d+:\d\d:|0\d:))({CLOCK}(?:-\d)?)[\]}}#)]")
_SENTENCE_END = re.compile(r""".*(?:[a-z\d]{3}\.|[?!。？！])["”’']?(?:\s+|(?<=[。？！]))""", re.DOTALL)


def timed_lines(lines: list[str]) -> list[Segment]:
    """A segment for each line, with the time and name that the line opens with, if any."""
    segments = [Segment(None, None, None, line) for line in lines]
    stamps = _stamps(lines)
    fields = [stamp.groupdict() for stamp in stamps.values()]
    starts, ends = (all_seconds([found.get(name) or "" for found in fields]) for name in ("start", "end"))
    for (i, stamp), found, start, end in zip(stamps.items(), fields, starts, ends, strict=True):
        segments[i] = Segment(start, end, found.get("name"), lines[i][stamp.end() :])
    return segments


def _stamps(lines: list[str]) -> dict[int, re.Match[str]]:
    opening = "\n".join(line[:NEAR_START] for line in lines[:SAMPLE])
    search = (_ANY_TIME if _OTHER_TIME.search(opening) else _ANY_CLOCK).search
    likely = [i for i, line in enumerate(lines) if search(line, 0, NEAR_START) or line[:1] == "["]
    stamps = {i: stamp for i in likely if (stamp := _stamp(lines[i]))}
    if len(stamps) <= max(1, len(lines) // RARE):
        stamps = {i: stamp for i, stamp in stamps.items() if _is_sure(stamp)}
    if _ANY_SPELLED.search(opening):
        spelled = {
            i: stamp
            for i, line in enumerate(lines)
            if (stamp := _SPOKEN.match(line)) and (not stamp["name"] or is_name(stamp["name"]))
        }
        if len(spelled) >= max(2, len(lines) / 10):  # or else "10 minutes" is somebody's answer
            stamps |= spelled
    return stamps


def _stamp(line: str) -> re.Match[str] | None:
    if stamp := _BRACKETED.match(line) or _BARE.match(line):
        return stamp
    if (stamp := _NAME_FIRST.match(line)) and (is_name(stamp["name"]) or _is_handle(stamp["name"])):
        return stamp
    stamp = _NAME_LINE.match(line)
    is_named = stamp and (is_name(stamp["name"]) or (stamp["gap"] != " " and _is_handle(stamp["name"])))
    return stamp if is_named else None


def _is_handle(text: str) -> bool:
    """A name as people type it into a meeting tool: `ada`, `ada.l`, `ada lovelace`."""
    return text[0].islower() and text.count(" ") < 2 and text[-1] not in ".?!,"


def _is_sure(stamp: re.Match[str]) -> bool:
    """Is this a time, even in a file that has hardly any others?"""
    if stamp.re in (_BRACKETED, _NAME_FIRST):
        return not stamp["start"].replace(".", "").isdigit() or bool(stamp["end"])
    if stamp["start"].endswith("M"):
        return False
    spaced = stamp.re is _NAME_LINE and stamp["gap"] not in (" ", ", ")
    return spaced or stamp["start"].count(":") > 1 or stamp["start"].startswith("0")


def take_name_lines(segments: list[Segment]) -> None:
    """Find the names that have a line to themselves, or share one with a time, and make them speakers."""
    stamped = [i for i, segment in enumerate(segments) if segment.start is not None]
    if not stamped:
        _take_untimed_names(segments)
        return
    unnamed = [i for i in stamped if not segments[i].speaker]

    def is_plain(i: int) -> bool:
        return 0 <= i < len(segments) and segments[i].start is None and bool(segments[i].text)

    def name(i: int) -> str:
        text = segments[i].text.removesuffix(":").strip("[]")
        return text if is_name(text) else ""

    # Where a name may stand, counting from the line of its time.
    layouts: dict[int, Callable[[int], bool]] = {
        0: lambda i: is_plain(i + 1),
        -1: lambda i: is_plain(i - 1) and (bool(segments[i].text) or is_plain(i + 1)),
        1: lambda i: not segments[i].text and is_plain(i + 1) and is_plain(i + 2),
    }
    named = {shift: [i for i in unnamed if fits(i) and name(i + shift)] for shift, fits in layouts.items()}
    shift = max(named, key=lambda shift: len(named[shift]))
    if len(named[shift]) > MOST * len(unnamed) and (shift >= 0 or len(unnamed) > 1):
        for i in named[shift]:
            segments[i].speaker, segments[i + shift].text = name(i + shift), ""
    else:
        _take_names_before_dashes([segments[i] for i in unnamed])
    _drop_badges(segments, stamped)


def _take_names_before_dashes(timed: list[Segment]) -> None:
    """`0:12 - Ada - text`."""
    found = [(s, m) for s in timed if (m := _NAME_AND_DASH.match(s.text)) and is_name(m["name"])]
    if len(found) > MOST * len(timed) and len({match["name"] for _, match in found}) < len(found):
        for segment, match in found:
            segment.speaker, segment.text = match["name"], segment.text[match.end() :]


def _take_untimed_names(segments: list[Segment]) -> None:
    """In a dialogue, the same few names come back on lines of their own, each above its speech."""
    counts = Counter(segment.text for segment in segments if 0 < len(segment.text) < 40)
    names = {text for text, count in counts.items() if count > 1 and text[-1] not in ".:" and is_name(text)}
    places = [i for i, segment in enumerate(segments[:-1]) if segment.text in names]
    if len(names) > 1 and len(places) > len(segments) / 6 and not set(places) & {i + 1 for i in places}:
        for i in places:
            segments[i].speaker, segments[i].text = segments[i].text, ""


def _drop_badges(segments: list[Segment], stamped: list[int]) -> None:
    """Above a turn, a meeting tool repeats the speaker's name, and shows initials for a photograph."""
    for i in stamped:
        if name := segments[i].speaker:
            for above in reversed(segments[max(i - 3, 0) : i]):
                initials = above.text.isupper() and len(above.text) <= 3 and above.text[0] in name
                if above.text == name or (initials and above.text.isalpha() and above.start is None):
                    above.text = ""
                elif above.text or above.speaker:
                    break


def take_marks(segments: list[Segment]) -> list[Segment]:
    """A time within a line is that of its sentence. One after a line is its end, as in f4."""
    marked = {
        i
        for i, s in enumerate(segments)
        if ("]" in (t := s.text) or "#" in t or ")" in t or "}" in t) and MARK.search(t)
    }
    if not marked:
        return segments
    result: list[Segment] = []
    closed: list[Segment] = []
    reached = None
    for i, segment in enumerate(segments):
        if segment.start is None and segment.text:
            segment.start, reached = reached, None
        result.append(segment)
        if i in marked:
            text, *rest = MARK.split(segment.text)
            segment.text = text
            for time, after in zip(map(seconds, rest[::2]), rest[1::2], strict=True):
                if not after.strip(" .") and result[-1].text.strip():
                    result[-1].end = reached = time
                    closed.append(result[-1])
                elif time is not None and time >= (result[-1].start or 0):
                    _begin_sentence(result, time)
                result[-1].text = (
                    result[-1].text + after if after[:1].isalnum() else result[-1].text.rstrip() + after
                )
    if closed and closed[0].end == 0:  # nothing ends at zero, so these are the lines' starts
        for segment in closed:
            segment.start, segment.end = segment.end, None
    elif closed and closed[0].start is None and closed[0] is next(s for s in result if s.text):
        closed[0].start = 0
    return result


def _begin_sentence(segments: list[Segment], time: float) -> None:
    """Cut the last segment before its unfinished sentence, and give that the time."""
    last = segments[-1]
    earliest = max(len(last.text) - MAX_SENTENCE, 0)
    ended = _SENTENCE_END.match(last.text, earliest)
    cut = ended.end() if ended else len(last.text) if earliest else 0
    if cut:
        segments.append(Segment(time, last.end, last.speaker, last.text[cut:]))
        last.text, last.end = last.text[:cut], None
    elif last.start is None:
        last.start = time
