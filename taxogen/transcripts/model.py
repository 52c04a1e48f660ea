"""What every transcript format is read into."""

from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from taxogen.transcripts import filenames

GAP = "[⋯]"  # stands for withheld speech. It is punctuation, so no phrase spans it


class Segment(Struct, array_like=True, gc=False):
    """A stretch of plain speech. Times are seconds from the start of the recording."""

    start: float | None
    end: float | None
    speaker: str | None
    text: str

    @property
    def is_gap(self) -> bool:
        """It was withheld. In a run of such segments, those after the first are empty."""
        return self.text in (GAP, "")


class IndexEntry(Struct, frozen=True, array_like=True):
    """A chapter of an index that people made. A reader gives `start`, or `opening` if there are no times."""

    title: str
    start: float | None = None
    synopsis: str = ""
    keywords: tuple[str, ...] = ()
    opening: str = ""  # the words that it begins with
    segment: int = 0  # its first segment. This and `length` are set in `Archive.details`
    length: int = 0  # in segments: up to the next entry


class Header(Struct, array_like=True):
    """What a transcript's file says about its recording: front matter, a cover sheet, an OHMS record.

    `fields` are labels and values as written, such as ("Interviewee", "Ann Lee"); a list repeats its label.
    They may be private. The catalogue decides what they mean, and which are published.
    """

    fields: list[tuple[str, str]] = []
    index: list[IndexEntry] = []


class Recording(Struct, array_like=True):
    id: str
    segments: list[Segment]
    title: str | None = None  # if the transcript itself gives one
    header: Header | None = None


class TranscriptFiles(Struct, frozen=True):
    """The files that share a recording id: one transcript, perhaps saved in several formats."""

    id: str
    files: tuple[Path, ...]  # everything that reading the source depends on
    size: int  # bytes
    included: bool = False  # the owner says that it is a transcript
    language: str | None = None  # of the original, if there are translations and other files tell


class Look(Struct, array_like=True):
    """The evidence on whether a file is a transcript."""

    file: str  # relative to the folder
    length: int = 0  # characters of text
    spoken: bool = False  # it has times, or speakers who take turns, or a format that only speech has
    paperwork: str = ""  # what shows it to be a form, notes or a key
    suspect: bool = False  # a word in its name or heading hints at that


class Notice(Struct, frozen=True, array_like=True):
    """What the user should hear about a file."""

    file: str  # relative to the folder
    reason: str
    skipped: bool  # speech may have been lost: an error under --strict


class Version(NamedTuple):
    """What came of one file."""

    recordings: list[Recording]
    notices: list[Notice]
    look: Look
    record: Header | None = None  # of a catalogue's file that holds no speech, such as OHMS's

    @property
    def name(self) -> str:
        return self.look.file.rpartition("/")[2]

    @property
    def tag(self) -> str:
        return filenames.language_tag(self.name)

    @property
    def is_damaged(self) -> bool:
        return any(notice.skipped for notice in self.notices)

    def segments(self) -> list[Segment]:
        return [segment for recording in self.recordings for segment in recording.segments]


class Details(Struct, frozen=True, omit_defaults=True):
    """What the catalogue says about a recording, from all its sources."""

    title: str | None = None
    date: str | None = None  # ISO 8601
    media_file: str | None = None  # relative to the folder, and inside it
    media_url: str | None = None  # http(s): a media file, or a YouTube page
    link: str | None = None  # http(s): the recording's own web page
    description: str | None = None
    people: tuple[str, ...] = ()
    series: str | None = None
    places: tuple[str, ...] = ()
    rights: str | None = None
    fields: dict[str, str] = {}  # others that the owner asked to publish, by label
    index: tuple[IndexEntry, ...] = ()  # in order, less any entry that covers withheld speech
    subjects: tuple[str, ...] = ()  # the catalogue's own: never published or used unless the owner asks


class Listing(Struct):
    """What a folder holds, going by names alone."""

    folder: Path
    sources: list[TranscriptFiles]  # sorted by id
    notices: list[Notice]
    media: list[str]  # audio and video, relative to the folder
    sidecars: list[str]  # files that may describe recordings, relative to the folder
    excluded: list[str] = []  # files that the owner excludes, or that only accompany a transcript
