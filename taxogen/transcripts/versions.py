"""Making one recording of its several files, such that nothing which one of them has cut is published."""

import re

from taxogen.transcripts.alignment import WORD, Text, edited_words
from taxogen.transcripts.language_id import language_code, spoken_language
from taxogen.transcripts.model import Header, Look, Notice, Recording, Segment, Version

ELLIPSIS = "…"  # stands where words were taken out
_COMPLETE = 0.8  # of the longest version's text
# Shares of the shorter version's runs of three words that the other must have, to be the same speech.
_SAME_SPEECH = 0.3  # a recogniser that gets a third of the words wrong still reaches this
_EXCERPT = 0.7  # for one of under half the length, since show notes quote up to half of their text
_RECOGNISED = ("orig", "auto", "autogen")  # end the tag of captions that were made from the audio
_NUMBERED_SPEAKER = re.compile(r"(?i)(?:speaker|spk|channel|ch|s)?[-_ ]?(?:\d+|[a-z])")


def merge(versions: list[Version], language: str | None = None) -> Version:
    """The richest version, less what the others have cut. At least one must hold speech.

    `language` is that of the original, if other files tell.
    """
    readable = [version for version in versions if version.recordings]
    best = _richest(_originals(readable, language))
    notices = list(best.notices)
    for record in (version.record for version in versions if version.record and len(best.recordings) == 1):
        own = best.recordings[0].header or Header()
        best.recordings[0].header = Header(record.fields + own.fields, record.index or own.index)
    same = [other for other in readable if other is not best and _same_speech(best, other)]
    for other in (version for version in versions if version is not best):
        file = other.look.file
        notices += [
            Notice(file, f"{n.reason}; {best.name} was used", False) for n in other.notices if n.skipped
        ]
        if any(other is version for version in same):
            if words := _agree(best, other):
                reason = (
                    f"lacks {words:,} of the words in {best.name}, which are left out in case they were cut; "
                    "if they were not, add this file to `exclude` in taxogen.toml"
                )
                notices.append(Notice(file, reason, True))
        elif not other.recordings:
            continue
        elif other.look.paperwork or (best.look.spoken and not other.look.spoken):
            notices.append(Notice(file, f"is left out, as it is not the speech in {best.name}", False))
        elif other.tag != best.tag:
            notices.append(Notice(file, f"is taken for a translation of {best.name}", False))
        else:
            notices.append(Notice(file, f"has the id of {best.name} but other words; rename one", True))
    return Version([recording for recording in best.recordings if recording.segments], notices, best.look)


def _originals(versions: list[Version], likely: str | None) -> list[Version]:
    """Those in the language that was spoken. A translation is tagged, as `talk.es.md` is beside `talk.md`."""
    if not any(version.tag for version in versions):
        return versions
    coded = [(v, language_code(v.tag) if v.tag else spoken_language(v.segments())) for v in versions]
    longest = max(version.look.length for version in versions)

    def may_be_speech(look: Look) -> bool:  # rather than show notes
        return not look.paperwork and (look.spoken or 2 * look.length > longest)

    clues = [
        *((v, code) for v, code in coded if v.tag.endswith(_RECOGNISED)),
        *((v, code) for v, code in coded if not v.tag and may_be_speech(v.look)),
        *((v, code) for v, code in coded if likely and code == likely),
    ]
    if not clues:
        return versions
    original, language = clues[0]
    return [v for v, code in coded if code == language or _same_speech(original, v)]


def _richest(versions: list[Version]) -> Version:
    longest = max(version.look.length for version in versions)

    def richness(version: Version) -> tuple[int, ...]:
        look, segments = version.look, version.segments()
        is_whole = look.length >= _COMPLETE * longest
        return (
            not look.paperwork,
            is_whole or not version.is_damaged,
            look.spoken,
            not look.suspect,
            is_whole,
            not version.is_damaged,
            segments[0].start is not None,
            any(segment.speaker for segment in segments),
            look.length,
        )

    return max(versions, key=richness)


def _same_speech(one: Version, other: Version) -> bool:
    short, long = sorted((Text(version.segments()).words for version in (one, other)), key=len)
    runs = _runs(short)
    needed = _SAME_SPEECH if 2 * len(short) >= len(long) else _EXCERPT
    return len(runs & _runs(long)) >= needed * len(runs)


def _runs(words: list[str]) -> set[tuple[str, ...]]:
    return {*zip(words, words[1:], words[2:], strict=False)} or {tuple(words)}


def _agree(best: Version, other: Version) -> int:
    """Take out of `best` what `other` has cut or replaced. Gives the number of words."""
    others = {recording.id: recording for recording in other.recordings}
    count = 0
    for recording in best.recordings:
        twin = others.get(recording.id, Recording(recording.id, []))
        ours, theirs = Text(recording.segments), Text(twin.segments)
        cut = edited_words(ours, theirs, other.is_damaged)
        count += len(cut)
        if cut:
            recording.segments = _without(recording.segments, cut)
        renamed = _renamed_speakers(recording, twin, was_heard_anew=not cut and ours.words != theirs.words)
        for segment in renamed:
            segment.speaker = None
        recording.title = recording.title or twin.title
        # A header may sum up what was cut, or name whoever was renamed.
        recording.header = None if cut or renamed else _common_header(recording.header, twin.header)
    return count


def _renamed_speakers(recording: Recording, twin: Recording, was_heard_anew: bool) -> list[Segment]:
    """The segments whose speaker has another name in `twin`. A recogniser's `Speaker 1` is no pseudonym."""
    theirs = {segment.speaker.casefold() for segment in twin.segments if segment.speaker}
    if not theirs or (was_heard_anew and all(map(_NUMBERED_SPEAKER.fullmatch, theirs))):
        return []
    return [
        segment
        for segment in recording.segments
        if (name := segment.speaker)
        and name.casefold() not in theirs
        and not _NUMBERED_SPEAKER.fullmatch(name)
    ]


def _common_header(ours: Header | None, theirs: Header | None) -> Header | None:
    """All that either says, but for the labels on which they differ. None is a header that was dropped."""
    if ours is None or theirs is None:
        return None
    differing = set(ours.fields) ^ set(theirs.fields)
    disputed = {label for label, _ in differing} & dict(ours.fields).keys() & dict(theirs.fields).keys()
    fields = [field for field in dict.fromkeys(ours.fields + theirs.fields) if field[0] not in disputed]
    return Header(fields, ours.index or theirs.index)


def _without(segments: list[Segment], cut: set[int]) -> list[Segment]:
    """A gap stands for each run of the words that are `cut`. A segment that is all gap goes."""
    kept: list[Segment] = []
    place = -1

    def mask(word: re.Match[str]) -> str:
        nonlocal place
        place += 1
        return "\0" if place in cut else word[0]

    for segment in segments:
        text = re.sub(r"\0(?:\W*\0)?\.?", ELLIPSIS, WORD.sub(mask, segment.text))
        if WORD.search(text):
            kept.append(Segment(segment.start, segment.end, segment.speaker, text))
        elif kept and not kept[-1].text.endswith(ELLIPSIS):
            kept[-1].text += f" {ELLIPSIS}"
    return kept
