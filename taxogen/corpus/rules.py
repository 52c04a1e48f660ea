"""What the rules under [withhold] mean: which recordings, and which seconds of them."""

import logging
import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from difflib import get_close_matches
from functools import cached_property
from itertools import accumulate
from math import inf

from taxogen.config.edits import Passage, TimeRange
from taxogen.corpus.cuts import ENDLESS, Span, bare, letters, merged, time_spans
from taxogen.errors import ConfigError
from taxogen.transcripts.filenames import is_auxiliary, recording_id
from taxogen.transcripts.model import Listing, Recording, TranscriptFiles
from taxogen.transcripts.source import read_source

log = logging.getLogger(__name__)

_MINUTES_DOT_SECONDS = re.compile(r"\d+(?:[.,][0-5]\d?)?")


class Finder:
    """Recordings by id, reading only the files that may hold them."""

    def __init__(self, listing: Listing) -> None:
        self.listing = listing
        self._at: dict[str, list[TranscriptFiles]] = defaultdict(list)  # by path
        self._below: dict[str, list[TranscriptFiles]] = defaultdict(list)  # by each folder above them
        self._recordings: dict[str, list[Recording]] = {}
        for source in listing.sources:
            *folders, path = paths(source.id)
            self._at[path].append(source)
            for folder in folders:
                self._below[folder].append(source)
        self._folders = {*self._below, *(folder for name in listing.media for folder in paths(name)[:-1])}

    def find(self, name: str) -> tuple[list[Recording], str | None]:
        """The recordings that an id, a file's name or a folder stands for; and the folder, if it is one."""
        typed = tidy(name)
        path, wants_folder = paths(typed)[-1], name.strip().endswith(("/", "\\"))
        if path in self._folders:
            if (namesakes := self._at[path]) and not wants_folder:
                raise ConfigError(
                    f"[withhold] names {name!r}, which is both a folder and a file. Write "
                    f'"{typed}/" for the folder, "{typed}{namesakes[0].files[0].suffix}" for the file.'
                )
            return [recording for source in self._below[path] for recording in self.read(source)], path
        for id in typed, recording_id(typed):
            if found := self.with_id(id):
                return found, None
        if any(self._at[paths(id)[-1]] for id in (typed, recording_id(typed))):
            return [], None  # the file is there, and holds no speech
        with suppress(ConfigError):  # an excluded file is read for the sake of its copies
            if self.listing.excluded:
                return self._excluded.find(name)
        close = get_close_matches(typed, {source.id for source in self.listing.sources} - {typed}, 1)
        hint = (
            f"Did you mean {close[0]!r}?" if close else "`taxogen read --withheld --details` lists the ids."
        )
        raise ConfigError(f"[withhold] names {name!r}, which is no recording here. {hint}")

    @cached_property
    def _excluded(self) -> "Finder":
        folder, files = self.listing.folder, defaultdict(list)
        for file in self.listing.excluded:
            files[recording_id(file)].append(folder / file)
        sources = [TranscriptFiles(id, tuple(some), 0) for id, some in files.items()]
        return Finder(Listing(folder, sources, [], [], []))

    def with_id(self, id: str) -> list[Recording]:
        """The recording itself, or else those whose id differs in case or that a file of this id holds."""
        within = paths(id)
        read = [recording for path in within for source in self._at[path] for recording in self.read(source)]
        exact = [recording for recording in read if recording.id == id]
        return exact or [recording for recording in read if within[-1] in paths(recording.id)]

    def other_versions(self, recording: Recording) -> list[Recording]:
        """The recording as its other formats word it. They are not published, but a copy of one could be."""
        sources = [s for s in self._at[paths(recording.id)[-1]] if s.id == recording.id]
        files = [file for source in sources for file in source.files if not is_auxiliary(file.name)]
        alone = [TranscriptFiles(recording.id, (file,), 0, True) for file in files if len(files) > 1]
        versions = [version for source in alone for version in read_source(source)[0] if version.segments]
        return [version for version in versions if letters(version).digest != letters(recording).digest]

    def read(self, source: TranscriptFiles) -> list[Recording]:
        if source.id not in self._recordings:
            self._recordings[source.id] = [found for found in read_source(source)[0] if found.segments]
        return self._recordings[source.id]


def ranges_of(recording: Recording, rules: Sequence[TimeRange]) -> list[Span]:
    """Each rule's start and end in seconds. They are echoed, so that a slip shows."""
    said = sorted(time_spans(recording.segments))
    starts, latest = [start for start, _ in said], list(accumulate((end for _, end in said), max))
    ranges = []
    for rule in rules:
        start, end = _seconds(rule.start), _seconds(rule.end)
        subject = f"[withhold] has a range, {rule.start} to {rule.end} of {recording.id!r}, that"
        if said and _may_be_minutes(rule, latest[-1]):
            raise ConfigError(
                f"{subject} is ambiguous: a time with a point may be minutes or seconds. Write it with a "
                'colon, as "1:30" for a minute and a half or "0:01.3" for 1.3 seconds.'
            )
        if start >= end:
            raise ConfigError(f"{subject} does not end after it starts. Correct the times.")
        if not (before := bisect_left(starts, end)) or latest[before - 1] <= start:
            raise ConfigError(
                f"{subject} matches no timed speech. Check the times with `taxogen read --withheld`, or "
                "give its words in [[withhold.passages]]."
            )
        stop = end if end < ENDLESS else max(start, *(s.end or s.start or 0 for s in recording.segments))
        log.info(
            "Withholding %s to %s of %s: %g seconds.", clock(start), clock(stop), recording.id, stop - start
        )
        ranges.append((start, end))
    return ranges


def passages_of(recording: Recording, rules: Sequence[Passage]) -> list[Span]:
    """Where among the recording's letters each rule's words run, every time that they are said."""
    spans: list[Span] = []
    for rule in rules:
        text = b"".join(bare(segment.text) for segment in recording.segments)
        start, end = bare(rule.start), bare(rule.end or rule.start)
        firsts = [found.start() for found in re.finditer(re.escape(start), text)] if start and end else []
        ends = [text.find(end, max(first, first + len(start) - len(end))) for first in firsts]
        if not ends or ends[0] < 0:
            words = f"{rule.start!r} and then {rule.end!r}" if rule.end else repr(rule.start)
            raise ConfigError(
                f"[withhold] has a passage that is not there: {recording.id!r} does not say {words}. Copy "
                "the words from `taxogen read --withheld`."
            )
        spans += [(first, last + len(end)) for first, last in zip(firsts, ends, strict=True) if last >= 0]
    return merged(spans)


def tidy(name: str) -> str:
    """A path as typed, in the form of an id."""
    return name.strip().replace("\\", "/").removeprefix("./").rstrip("/")


def paths(id: str) -> list[str]:
    """`a`, `a/b` and `a/b/c`, for `A/b/c`."""
    return list(accumulate(unicodedata.normalize("NFKC", id).casefold().split("/"), "{}/{}".format))


def _may_be_minutes(rule: TimeRange, duration: float) -> bool:
    """Whether a range such as 0.20 to 0.50 would also fit the recording as minutes and seconds."""
    times = [str(time).strip() for time in (rule.start, rule.end) if time != inf]
    if not all(map(_MINUTES_DOT_SECONDS.fullmatch, times)):
        return False
    quoted = [time for time in (rule.start, rule.end) if isinstance(time, str)]
    has_point = any(_seconds(time) % 1 for time in times) or any(
        not time.strip().isdecimal() for time in quoted
    )
    return has_point and int(_seconds(rule.start)) * 60 < duration


def _seconds(time: float | str) -> float:
    try:
        parts = [float(part) for part in str(time).replace(",", ".").split(":")]
    except ValueError:
        parts = []
    if not 1 <= len(parts) <= 3 or not all(part >= 0 for part in parts):
        raise ConfigError(f'[withhold] has the time {time!r}. Write seconds, "MM:SS" or "HH:MM:SS".')
    return min(sum(part * 60**power for power, part in enumerate(reversed(parts))), ENDLESS)


def clock(seconds: float) -> str:
    """A time as a rule would give it: `1:05`, or `1:02:03.5`."""
    minutes, rest = divmod(round(seconds * 1000), 60_000)
    hours = f"{minutes // 60}:{minutes % 60:02}" if minutes >= 60 else str(minutes)
    return f"{hours}:{rest / 1000:06.3f}".rstrip("0").rstrip(".")
