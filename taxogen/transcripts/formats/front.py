"""What stands around a typed transcript and is not speech: a cover sheet, show notes, a tool's own lines."""

import re
from collections import Counter
from itertools import groupby, pairwise

from taxogen.transcripts.clock import seconds
from taxogen.transcripts.formats.document import Document
from taxogen.transcripts.formats.stamps import MARK, timed_lines
from taxogen.transcripts.model import IndexEntry, Segment
from taxogen.transcripts.speakers import is_name, opens_with_label

MAX_COVER_LINES = 60
MAX_FRONT_LINES = 600  # in which the dialogue must get going
MAX_SESSIONS = 3  # each with a cover sheet, in those lines. A label that comes oftener is a speaker
MAX_PREAMBLE_LINES = 10  # of those that have no label
SHORT = 150  # characters in a title, a date or an entry in a list of chapters
FIRST_MINUTE = 60  # seconds. A transcript whose times begin later may have untimed speech above them
MIN_CHAPTER = 30  # seconds, on average, which is far longer than a short line takes to say

_ROLE = re.compile(r"(?i)(?:interviewee|interviewer|narrator|host|guest|moderator|speaker|presenter)")
_FIELD_NAME = re.compile(
    r"(?i)(?:\w+ ){0,2}(?:title|date|duration|length|url|link|source|language|location|place|venue|project"
    r"|collection|series|episode|accession|id|number|no\.|rights|copyright|restrictions?|abstract|summary"
    r"|description|keywords|subjects?|topic|speakers|participants|attendees|present|interviewees"
    r"|interviewers|narrators|hosts|guests|transcriber|transcriptionist|recorded|published|file ?name"
    r"|(?:transcribed|interviewed|edited|recorded|conducted) (?:by|on|at)"
    r"|titel|datum|ort|dauer|título|fecha|lugar|titre|lieu|durée|标题|標題|日期|地点|地點)"
    r"(?:\(s\))?(?: of(?: \w+){1,2})?"
)
_FIELD = re.compile(r"([^\W\d][^:：\t.?!]{0,39}+\.?)(?:(?<!\d)[:：]|\t)\s*(?!//)(.*)")
_DATE = re.compile(
    r"(?:[^\W\d]+day,? )?"
    r"(?:\d{1,4}[-/.]\d\d?[-/.]\d{2,4}|(?:\d\d?\w{0,2}\.? [^\W\d]+|[^\W\d]+\.? \d\d?\w{0,2}),? \d{4})"
    r"(?:[ ,•·|@at-]+\d[\d:.]+ ?(?:[AaPp][Mm])?(?: [A-Z]{2,5}\S*)?)?"
)
_TRANSCRIPT_HEADING = re.compile(
    r"(?i)\W*(?:(?:full|complete|episode|interview|audio|video|meeting) )?trans[ck]ript(?:ion)?\W*"
)
_TRANSCRIPT_SUFFIX = re.compile(r"(?i)\s*[-–—:|]\s*transcript$")
_ABOUT_TRANSCRIPTION = re.compile(
    r"(?i)\W*(?:transcribed (?:by|with|using) .{1,60}|.{1,60} (?:started|stopped) transcription"
    r"|(?:transcription|meeting|session|recording) ended after [\d:]+.{0,4}"
    r"|(?:(?:the|this) (?:\w+ )?)?(?:transcript|transcription|AI-generated content)\b"
    r".{0,80}\b(?:generated|errors|incorrect)\b.{0,150}"
    r"|end of (?:the )?(?:\w+ )?(?:interview|recording|transcript|tape|audio|session)(?: \w{1,3})?\W*)"
)
_SENTENCE = re.compile(r"""(?:[^\W\d]{2}[?!]|[^\W\dA-Z]{2}\.|\d\.|[。？！…]|\.\.\.|--)["”’']?$""")


def less_tool_lines(lines: list[str]) -> list[str]:
    """At either end of a transcript, a tool or a typist says how it was made."""
    lines = list(lines)
    for ends in (slice(0, 6), slice(-3, None)):
        lines[ends] = [line for line in lines[ends] if not _ABOUT_TRANSCRIPTION.fullmatch(line)]
    return lines


def notes_end(lines: list[str]) -> int:
    """How many lines are notes above a heading that says `Transcript`, with that heading."""
    short = (i for i, line in enumerate(lines) if len(line) < 30)
    found = next((i for i in short if _TRANSCRIPT_HEADING.fullmatch(lines[i])), None)
    if found is None:
        return 0
    above, below = _speakers(lines[:found]), _speakers(lines[found:])
    has_speech_above = any(count > 1 and below[name] for name, count in above.items())
    is_longer = sum(map(len, lines[:found])) > sum(map(len, lines[found:]))
    return 0 if has_speech_above or (is_longer and max(below.values(), default=0) < 2) else found + 1


def _speakers(lines: list[str]) -> Counter[str]:
    labels = Counter(field[1] for line in lines if (field := _FIELD.match(line)))
    return Counter(
        {label: n for label, n in labels.items() if is_name(label) and not _FIELD_NAME.fullmatch(label)}
    )


def take_front_pages(lines: list[str], document: Document) -> int:
    """A bound transcript opens with a title page, a release and an abstract, and then a cover sheet.

    Keep that sheet's fields, and say how many lines there are up to its end.
    """
    if len(lines) < MAX_PREAMBLE_LINES or (_is_turn(lines[0]) and not _may_be_field(lines[0])):
        return 0
    opening = lines[:MAX_FRONT_LINES]
    counts = _speakers(opening)
    turns = (
        i
        for i, line in enumerate(opening)
        if (field := _FIELD.match(line)) and counts[field[1]] > MAX_SESSIONS
    )
    first = next((i for i in turns if not _ROLE.match(lines[i]) or _SENTENCE.search(lines[i])), 0)
    sheet = [
        i
        for i in range(max(first - MAX_PREAMBLE_LINES, 0), first)
        if ":" in lines[i] and _may_be_field(lines[i])
    ]
    if len(sheet) < 2 or not any(_ROLE.match(lines[i]) for i in sheet):
        return 0
    end = sheet[-1] + 1
    while end < first and len(lines[end]) < SHORT and not re.search(r"[.?!]$|:", lines[end]):
        end += 1  # the rest of the last field
    _keep([field for field in _labelled(lines[sheet[0] : end]) if field[0]], document)
    if sheet[0] > MAX_PREAMBLE_LINES:
        document.warnings.append(
            f"has {sheet[0]} paragraphs above its cover sheet, which are not read as speech"
        )
    elif sheet[0]:
        take_notes(lines[: sheet[0]], document)
    return end


def take_cover(lines: list[str], document: Document) -> int:
    """Keep the fields of the cover sheet that the lines open with, and say how many lines it has.

    It ends before the first line that may be speech, and needs a known label, or two people with their roles.
    """
    if not any(map(_may_be_field, lines[:MAX_PREAMBLE_LINES])):
        return 0
    fields = _labelled(lines[: 5 * MAX_COVER_LINES])
    counts = Counter(label for label, _ in fields if label)
    has_dialogue = any(count > 1 for count in counts.values())
    evidence, end = 0.0, 0
    for i, (label, value) in enumerate(fields[: min(MAX_COVER_LINES, len(lines) - 1)]):
        is_short = len(value) < SHORT and not _SENTENCE.search(value)
        is_timed = re.search(r"\d:\d\d", lines[i]) and not _DATE.fullmatch(lines[i])
        if (
            label
            and counts[label] <= (MAX_SESSIONS if is_short else 1)
            and (_FIELD_NAME.fullmatch(label) or (counts[label] == 1 and _DATE.fullmatch(value)))
        ):
            evidence, end = evidence + 1, i + 1
        elif _ROLE.fullmatch(label) and is_short and is_name(value.partition(",")[0]):
            evidence, end = evidence + 0.5, i + 1
        elif not is_short or is_timed or counts[label] > 1:
            break
        elif evidence and ((not label and not value) or (label and has_dialogue)):
            end = i + 1
    if evidence < 1:
        return 0
    _keep(fields[:end], document)
    return end


def _may_be_field(line: str) -> bool:
    """A quick test, which spares most transcripts the search for a cover sheet."""
    label, value = field.groups() if (field := _FIELD.match(line, 0, SHORT)) else (line, "")
    if len(label) > SHORT:
        return False
    return bool(_FIELD_NAME.fullmatch(label) or _ROLE.fullmatch(label) or _DATE.fullmatch(value))


def _labelled(lines: list[str]) -> list[tuple[str, str]]:
    """Each line's label, if any, and its value. A value on the line below its label moves up to it."""
    fields = [(m[1].strip(), m[2].strip()) if (m := _FIELD.fullmatch(line)) else ("", line) for line in lines]
    for i, (label, value) in enumerate(fields[: min(MAX_COVER_LINES, len(fields) - 1)]):
        name = "" if label and value else label or value
        is_bare = bool(label) or name.isupper() or " " not in name  # unlike a title that ends in "Project"
        if is_bare and _FIELD_NAME.fullmatch(name) and fields[i] == (label, value) and not fields[i + 1][0]:
            fields[i], fields[i + 1] = (name, fields[i + 1][1]), ("", "")
    return fields


def _keep(fields: list[tuple[str, str]], document: Document) -> None:
    document.header.fields += [field for field in fields if all(field)]
    document.title = next((value for label, value in fields if label.lower() == "title"), document.title)
    _take_title([value for label, value in fields if value and not label], document)


def take_notes(lines: list[str], document: Document) -> None:
    """Keep the fields, the title and the list of chapters that notes above a transcript give."""
    fields = _labelled(lines)
    _keep([(label, value) for label, value in fields if label or _DATE.fullmatch(value)], document)
    if len(lines[0]) < SHORT and not fields[0][0] and not _SENTENCE.search(lines[0]):
        _take_title(lines[:1], document)
    entries = [line for line in timed_lines(lines) if line.start is not None and line.text]
    if len(entries) > 1:
        document.header.index = [IndexEntry(entry.text, entry.start) for entry in entries]


def less_preamble(segments: list[Segment], document: Document) -> list[Segment]:
    """Above the first time or turn, a few short lines name the meeting and its date."""
    opening = segments[: MAX_PREAMBLE_LINES + 1]
    first = next((i for i, s in enumerate(opening) if s.start is not None or s.speaker), 0)
    above = [segment.text for segment in segments[:first] if segment.text]
    if not above or any(len(text) >= SHORT or text.endswith((".", "?", "!", "。")) for text in above):
        return segments
    start = segments[first].start
    is_time_of_day = start is not None and start > 3600 and bool(segments[first].speaker)
    if (start is None and any(text[0].islower() for text in above)) or (
        (start or 0) >= FIRST_MINUTE and not is_time_of_day
    ):
        return segments
    _take_title(above, document)
    return segments[first:]


def _take_title(lines: list[str], document: Document) -> None:
    for line in lines:
        if _DATE.fullmatch(line):
            document.header.fields.append(("date", line))
        elif (
            seconds(line) is None
            and not re.search(r"\t|://", line)
            and not _TRANSCRIPT_HEADING.fullmatch(line)
        ):
            document.title = document.title or _TRANSCRIPT_SUFFIX.sub("", line)


def take_chapter_lists(segments: list[Segment], document: Document) -> None:
    """A run of short timed lines, out of step with the speech, is a list of chapters or links."""
    stamped = [i for i, segment in enumerate(segments) if segment.start is not None]
    entries = [i for i in stamped if _is_entry(segments[i])]
    runs = [[i for _, i in run] for _, run in groupby(enumerate(entries), lambda pair: pair[1] - pair[0])]
    for run in (run for run in runs[:1] + runs[1:][-1:] if len(run) > 1):
        times = [segments[i].start or 0 for i in run]
        restart = next((n for n, (a, b) in enumerate(pairwise(times), 1) if b < a), len(run))
        run, times = run[:restart], times[:restart]
        before = [segments[i].start or 0 for i in stamped if i < run[0]][-1:]
        after = [segments[i].start or 0 for i in stamped if i > run[-1]][:1]
        in_step = (before or after) and (order := [*before, *times, *after]) == sorted(order)
        is_thin = len(run) > 1 and times[-1] - times[0] >= MIN_CHAPTER * (len(run) - 1)
        if is_thin and not in_step and 2 * _length([segments[i] for i in run]) < _length(segments):
            for line in (segments[i] for i in run):
                document.header.index.append(IndexEntry(line.text or line.speaker or "", line.start))
                line.start, line.speaker, line.text = None, None, ""


def _is_entry(line: Segment) -> bool:
    """A time and a short title, which may have been taken for a name, but no speaker's label."""
    text = line.text or line.speaker or ""
    is_title = 0 < len(text) < SHORT and not text.endswith((".", "。"))
    return is_title and not (line.text and line.speaker) and ": " not in text[:20]


def _length(segments: list[Segment]) -> int:
    return sum(len(segment.text) for segment in segments)


def drop_timed_notes(segments: list[Segment]) -> None:
    """Above a dialogue that has no times, a link's `[41:30]` says only where it is discussed."""
    first = next((i for i, line in enumerate(segments) if line.start is None and _is_turn(line.text)), 0)
    timed = [line for line in segments[:first] if line.start is not None or MARK.search(line.text)]
    if not timed or any(line.start is not None or MARK.search(line.text) for line in segments[first:]):
        return
    names = [line.speaker for line in timed if line.speaker]
    has_turns = any((s.speaker and s.text) or _is_turn(s.text) or _SENTENCE.search(s.text) for s in timed)
    speak_again = len(set(names)) < len(names) or _speakers([s.text for s in segments[first:]]).keys() & names
    if has_turns or speak_again or _length(segments[:first]) > _length(segments[first:]):
        return
    times = [line.start for line in timed] + [seconds(t) for line in timed for t in MARK.findall(line.text)]
    said = _length(segments[:first])  # even at a character a second
    if any(line.text or line.speaker for line in timed) and max(filter(None, times), default=0) > max(
        said, FIRST_MINUTE
    ):
        for line in timed:
            line.start, line.speaker, line.text = None, None, ""


def _is_turn(line: str) -> bool:
    return opens_with_label(line) and not line.endswith(":")
