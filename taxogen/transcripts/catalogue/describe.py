"""Bringing together all that is said about each recording."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from taxogen.config.settings import CatalogueSettings
from taxogen.errors import InputError
from taxogen.transcripts import filenames
from taxogen.transcripts.catalogue import chapters, downloads, feeds, tables
from taxogen.transcripts.catalogue.fields import Interpreter, Record, Values, is_full_name
from taxogen.transcripts.catalogue.matching import Matcher
from taxogen.transcripts.catalogue.media import Media
from taxogen.transcripts.catalogue.names import name_dates, name_titles
from taxogen.transcripts.cleaning import one_line
from taxogen.transcripts.model import Details, Header, Listing, Notice, Recording

Reader = Callable[[Path, str, Matcher, Callable[[str], None]], Iterator[Record]]
# Field by field, a later kind of sidecar beats an earlier one. All beat the transcript's header and its name.
_READERS: list[Reader] = [feeds.read, downloads.read, chapters.read, tables.read]


def describe(
    listing: Listing, headers: Mapping[str, Header], settings: CatalogueSettings
) -> tuple[dict[str, Details], list[Notice]]:
    """`headers` has every recording, withheld ones too, or their rows and media could go to namesakes."""
    notices: list[Notice] = []
    ids, media = headers.keys(), Media(listing.media)
    dates = name_dates(headers)
    values: dict[str, Values] = {id: {"date": dates.get(id)} for id in ids}
    for id, file in media.by_name(ids).items():
        values[id]["media_file"] = file
    own = [Record(id, id, header) for id, header in headers.items() if header != Header()]
    for records in own, *_read_sidecars(listing, ids, notices):
        interpreter = Interpreter(records, media.at, settings.publish)
        for record in records:
            known, new = values[record.id], interpreter.values(record)
            known |= new | {"fields": known.get("fields", {}) | new.get("fields", {})}
        for problem, examples in interpreter.problems.items():
            file, example = examples[0]
            notices.append(_note(file, f"left out {problem}: {len(examples)}, the first at {example[:60]!r}"))
    for id, title in name_titles([id for id in headers if "title" not in values[id]], dates).items():
        values[id]["title"] = title
    published = {label for known in values.values() for label in known.get("fields", ())}
    notices += [
        _note("taxogen.toml", f"`publish` names {label!r}, which no recording has")
        for label in settings.publish
        if label not in published
    ]
    return {
        id: Details(**{name: value for name, value in values[id].items() if name not in settings.omit})
        for id in sorted(headers)
    }, notices


def take_header(recording: Recording) -> Header:
    """Its header and title. The recording keeps no header, so nothing private travels with the speech."""
    header, recording.header = recording.header or Header(), None
    titles = [("title", recording.title)] if recording.title else []
    return Header(titles + header.fields, header.index)


def with_speakers(details: Details, speakers: Iterable[str | None], settings: CatalogueSettings) -> Details:
    """Where the catalogue names nobody, the people are the published speakers who have a full name."""
    if details.people or "people" in settings.omit:
        return details
    return replace(details, people=tuple(sorted(filter(is_full_name, set(filter(None, speakers))))))


def vouched_for(listing: Listing, ids: Collection[str]) -> set[str]:
    """Those that have media, or that a sidecar describes."""
    described = {record.id for records in _read_sidecars(listing, ids, []) for record in records}
    return described.union(Media(listing.media).by_name(ids))


def _read_sidecars(
    listing: Listing, ids: Collection[str], notices: list[Notice]
) -> Iterator[Sequence[Record]]:
    """The records of each table, and of all the sidecars of each other kind. Deeper files come later."""
    matcher = Matcher(ids, map(filenames.recording_id, listing.excluded))
    found: dict[tuple[int, int, str], list[Record]] = defaultdict(list)
    for file in sorted(listing.sidecars, key=lambda file: (file.count("/"), file)):

        def note(reason: str, file: str = file) -> None:
            notices.append(_note(file, reason))

        reader = _reader(file)
        group = (file.count("/"), file) if reader is tables.read else (0, "")
        try:
            found[_READERS.index(reader), *group] += list(reader(listing.folder, file, matcher, note))
        except (InputError, ValueError, RecursionError) as error:
            if filenames.is_sidecar(file.rpartition("/")[2]):  # any other was read as a transcript too
                note("was not used: " + str(error).replace(str(listing.folder / file), "it"))
    return (found[group] for group in sorted(found))


def _reader(file: str) -> Reader:
    if filenames.extension(file) in filenames.FEEDS:
        return feeds.read
    if file.lower().endswith(downloads.SUFFIX):
        return downloads.read
    return tables.read if filenames.is_metadata_table(file.rpartition("/")[2]) else chapters.read


def _note(file: str, reason: str) -> Notice:
    return Notice(filenames.printable(file), one_line(reason), False)
