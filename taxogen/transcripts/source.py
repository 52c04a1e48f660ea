"""Reading the files of one recording."""

import re
from pathlib import Path

from taxogen.errors import InputError
from taxogen.transcripts import filenames
from taxogen.transcripts.cleaning import one_line
from taxogen.transcripts.formats import ohms, table
from taxogen.transcripts.formats.detection import detect, has_sentences
from taxogen.transcripts.formats.document import Document
from taxogen.transcripts.lookalikes import is_chapter_list, is_own_output, is_term_list
from taxogen.transcripts.looks import look_of
from taxogen.transcripts.model import Look, Notice, Recording, Segment, TranscriptFiles, Version
from taxogen.transcripts.segments import count_from_start, finish

_DOWNLOAD_KEYS = {"extractor_key", "extractor", "webpage_url"}  # in yt-dlp's .info.json


def read_source(source: TranscriptFiles) -> tuple[list[Recording], list[Notice]]:
    """The source's recordings. A file that cannot be read gives a notice."""
    return examine(source)[:2]


def examine(source: TranscriptFiles) -> Version:
    """As `read_source`, and with the evidence that `find_strays` needs."""
    place = source.id[: source.id.rfind("/") + 1]
    versions = [
        _read_file(path, place + filenames.printable(path.name), source)
        for path in source.files
        if not filenames.is_auxiliary(path.name)
    ]
    if len(versions) > 1 and any(version.recordings for version in versions):
        from taxogen.transcripts.versions import merge  # slow to load, and seldom needed

        return merge(versions, source.language)
    return versions[0]._replace(notices=[notice for version in versions for notice in version.notices])


def _read_file(path: Path, file: str, source: TranscriptFiles) -> Version:
    def unread(reason: str, skipped: bool = True) -> Version:
        return Version([], [Notice(file, one_line(reason), skipped)], Look(file))

    kind = filenames.extension(path.name)
    if kind in filenames.UNREADABLE:
        return unread("is in a format that taxogen does not read; save it as text, Word or SRT")
    try:
        document = Document(path, source.files)
        if document.xml is not None and document.xml.tag in ("rss", "feed"):
            is_used = filenames.may_be_sidecar(file)
            return (
                Version([], [], Look(file))
                if is_used
                else unread("is a feed; name it feed.xml to use it", False)
            )
        if is_own_output(document):
            return unread("was written by taxogen, and is not speech", skipped=False)
        if is_chapter_list(document):  # the catalogue reads it, if its name says what it is
            is_used = filenames.may_be_sidecar(file)
            reason = "is a list of chapters; name it NAME.chapters.json to use it"
            return Version([], [], Look(file)) if is_used else unread(reason, skipped=False)
        format = detect(document)
        found = format.read(document) if format else []
        if (format is None or format.is_document) and not source.included and is_term_list(document):
            return unread("is a list of terms or labels, not speech", skipped=False)
        if format is None:
            return unread(*_why_unknown(document, kind))
    except InputError as error:
        reason = str(error).replace(str(path), "it").removeprefix("it ").rstrip(".")
        return unread(reason, skipped=kind in filenames.MAY_BE_TRANSCRIPTS)
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError):
        return unread("is damaged: its fields are not what its format prescribes")
    by_name = found if isinstance(found, dict) else {"": found}
    segments = [segment for some in by_name.values() for segment in some]
    look = look_of(document, file, segments) if format.is_document else Look(file, spoken=True)
    if count_from_start(segments):
        document.warnings.append("has times of day or timecodes, which are counted from its start")
    recordings = _recordings(by_name, source.id, document.title)
    if len(recordings) == 1:
        recordings[0].header = document.header
    look.length = sum([len(segment.text) for recording in recordings for segment in recording.segments])
    if not recordings:
        if format.read is ohms.read and not document.losses:
            return unread("holds no speech", skipped=False)._replace(record=document.header)
        if not document.losses and document.json is not None and has_sentences(document):
            document.losses.append(f"looks like {format.name}, but its text is not where that format has it")
        return unread(*((document.losses[0], True) if document.losses else ("holds no speech", False)))
    notices = [Notice(file, reason, True) for reason in document.losses]
    return Version(recordings, notices + [Notice(file, reason, False) for reason in document.warnings], look)


def _recordings(found: dict[str, list[Segment]], source_id: str, title: str | None) -> list[Recording]:
    by_id: dict[str, list[Segment]] = {}
    for name, segments in found.items():
        own = "/".join(part for part in re.split(r"[/\\]", one_line(name)) if part.strip(".")) or "_"
        by_id.setdefault(f"{source_id}/{own}" if len(found) > 1 else source_id, []).extend(finish(segments))
    title = one_line(title or "") or None
    return [Recording(id, segments, title) for id, segments in by_id.items() if segments]


def _why_unknown(document: Document, kind: str) -> tuple[str, bool]:
    """The reason, and whether speech may have been lost."""
    if document.losses:
        return "is damaged or cut short before any speech", True
    if not (document.json or document.xml is not None or document.text.strip()):
        return "is empty", False
    if isinstance(document.json, dict) and document.json.keys() & _DOWNLOAD_KEYS:
        return "describes a download; name it NAME.info.json to use it", False
    if kind in ("csv", "tsv", "xlsx"):
        advice = f"if it describes the recordings, name it metadata.{kind}"
        if table.may_hold_speech(document):
            return (
                f"is a table with no times or speakers; {advice}; `taxogen cluster` groups utterances",
                True,
            )
        return f"is a table, not speech; {advice}", False
    return "is not in a format that taxogen knows", kind in filenames.TRANSCRIPTS or has_sentences(document)
