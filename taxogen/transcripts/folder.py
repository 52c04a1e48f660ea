"""Finding the transcripts in a folder, and accounting for what was read."""

import logging
import os
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from pathlib import Path

from taxogen.config.settings import Settings
from taxogen.errors import InputError
from taxogen.files.outputs import LEDGER, MANIFEST, written_in
from taxogen.files.text import MAX_BYTES
from taxogen.runtime.progress import counted, some
from taxogen.transcripts import filenames
from taxogen.transcripts.auxiliary import needed_by
from taxogen.transcripts.companions import find_companions
from taxogen.transcripts.containers import unread_speech
from taxogen.transcripts.model import Listing, Notice, TranscriptFiles
from taxogen.transcripts.patterns import Choice, choose
from taxogen.transcripts.translations import tell_original_languages

log = logging.getLogger(__name__)

SHOWN = 10  # notices of each kind
_TOOL_FOLDERS = ("__MACOSX", "__pycache__", "node_modules", "@eaDir", "$RECYCLE.BIN")


def scan(folder: Path, settings: Settings | None = None) -> Listing:
    """Sort the files under `folder`, or the one file, by name and by the owner's patterns."""
    folder = Path(folder)
    if not folder.exists():
        raise InputError(f"{folder} does not exist. Give a folder of transcripts, or one transcript.")
    is_file = not folder.is_dir()
    listing = Listing(folder.parent if is_file else folder, [], [], [], [])
    sizes = dict(_neighbours(folder) if is_file else _walk(folder, listing.notices))
    seen = [*sizes, *(notice.file for notice in listing.notices)]
    choice = choose(listing.folder, seen, settings, is_whole=not is_file)
    companions = {} if is_file else find_companions(sizes)
    _leave_out(listing, choice, {file: what for file, what in companions.items() if file not in choice.named})
    for file in listing.excluded:
        sizes.pop(file, None)
    transcripts = _sort_files(listing, sizes, sizes if is_file else choice.named)
    listing.sources = _sources(listing.folder, transcripts, sizes, choice.included)
    tell_original_languages(listing, settings.language if settings else None)
    listing.notices.sort(key=lambda notice: notice.file)
    if not listing.sources:
        why = "".join(f" {notice.file} {notice.reason}." for notice in listing.notices[:3])
        advice = (
            "Transcribe the audio first." if listing.media else "`taxogen read --help` lists the formats."
        )
        raise InputError(f"There are no transcripts in {folder}.{why} {advice}")
    return listing


def _leave_out(listing: Listing, choice: Choice, companions: dict[str, str]) -> None:
    """List and report the files that the owner excludes, and those that only accompany a transcript."""
    listing.excluded = sorted(choice.excluded.union(companions))
    notices = [notice for notice in listing.notices if notice.file not in choice.excluded] + choice.notices
    if choice.excluded:
        names = filenames.printable(some(sorted(choice.excluded)))
        notices.append(Notice("taxogen.toml", f"excludes {names}", False))
    listing.notices = notices + [
        _notice(file, f"is left out, as it is {what}", False)
        for file, what in companions.items()
        if file not in choice.excluded
    ]


def _sort_files(listing: Listing, sizes: dict[str, int], named: Container[str]) -> list[str]:
    """List the media and sidecars, and return what may be transcripts. A `named` file is never clutter."""
    names = {file: file.rpartition("/")[2] for file in sorted(sizes)}
    present = {(name, sizes[file]) for file, name in names.items()}
    transcripts = []
    for file, name in names.items():
        kind = filenames.extension(name)
        is_clutter = file not in named and (kind in filenames.CLUTTER or filenames.is_clutter(name))
        if kind in filenames.MEDIA:
            listing.media.append(file)
        elif filenames.is_sidecar(name):
            listing.sidecars.append(file)
        elif is_clutter or filenames.is_auxiliary(name):
            continue
        elif kind in filenames.CONTAINERS:
            if reason := unread_speech(listing.folder / file, present):
                listing.notices.append(_notice(file, reason, True))
        elif sizes[file] > MAX_BYTES:
            reason = f"is over the limit of {MAX_BYTES >> 20} MB; split it"
            listing.notices.append(_notice(file, reason, kind in filenames.TRANSCRIPTS))
        else:
            transcripts.append(file)
            if filenames.may_be_sidecar(file):
                listing.sidecars.append(file)
    return transcripts


def _sources(
    folder: Path, transcripts: list[str], sizes: dict[str, int], included: set[str]
) -> list[TranscriptFiles]:
    """The transcripts by id, each with the other files that reading it needs."""
    groups: dict[str, list[str]] = defaultdict(list)
    for file in transcripts:
        groups[filenames.recording_id(file)].append(file)
    auxiliary = {file for file in sizes if filenames.is_auxiliary(file.rpartition("/")[2])}
    sources = []
    for id, own in sorted(groups.items()):
        needed = [
            other for file in own if auxiliary for other in needed_by(folder, file) if other in auxiliary
        ]
        files = dict.fromkeys(own + needed)
        paths, size = tuple(folder / file for file in files), sum(sizes[file] for file in files)
        sources.append(TranscriptFiles(id, paths, size, not included.isdisjoint(own)))
    return sources


def _notice(file: str, reason: str, skipped: bool) -> Notice:
    return Notice(filenames.printable(file), reason, skipped)


def report(recordings: int, notices: Iterable[Notice], strict: bool) -> None:
    """Log what was read and what was not."""
    ordered = sorted(set(notices), key=lambda notice: (notice.file, notice.reason))
    skipped = [notice for notice in ordered if notice.skipped]
    for heading, group in (("Note", [n for n in ordered if not n.skipped]), ("Skipped", skipped)):
        for notice in group[:SHOWN]:
            log.warning("%s: %s: %s", heading, notice.file, notice.reason)
        if len(group) > SHOWN:
            log.warning("%s: %d more; `taxogen read --notices` lists them all", heading, len(group) - SHOWN)
    files = len({notice.file for notice in skipped})
    lost = f"{counted(files, 'files')} skipped in whole or in part"
    log.info("Read %s%s.", counted(recordings, "recordings"), f"; {lost}" if files else "")
    if strict and skipped:
        example = f"{skipped[0].file} {skipped[0].reason}"
        raise InputError(f"{lost} ({example}). Mend or remove them, or drop --strict.")


def _walk(folder: Path, notices: list[Notice]) -> Iterator[tuple[str, int]]:
    """Each visible file's relative path and size. Links to folders are never followed, so none can loop."""
    root, pending = folder.resolve(), [""]
    while pending:
        place = pending.pop()
        try:
            with os.scandir(folder / place) as found:
                entries = {entry.name: entry for entry in found}
        except OSError as error:
            notices.append(_notice(place or ".", f"cannot be opened: {error.strerror}", True))
            continue
        if MANIFEST in entries or ("taxonomy.json" in entries and "index.html" in entries):
            continue
        own = written_in(folder / place) if LEDGER in entries else ()
        for name, entry in entries.items():
            if name.startswith(".") or name in _TOOL_FOLDERS or name in own:
                continue
            try:
                if entry.is_symlink() and not _stays_inside(Path(entry.path), root):
                    reason = "is a link that leaves the folder; copy its target in"
                    speech = entry.is_dir() or filenames.extension(name) in filenames.TRANSCRIPTS
                    notices.append(_notice(place + name, reason, speech))
                elif entry.is_dir(follow_symlinks=False):
                    pending.append(f"{place}{name}/")
                elif entry.is_file():
                    yield place + name, entry.stat().st_size
            except OSError as error:
                notices.append(_notice(place + name, f"cannot be opened: {error.strerror}", True))


def _stays_inside(link: Path, root: Path) -> bool:
    """Hidden files count as outside: they are not meant to be published either."""
    target = Path(os.path.realpath(link, strict=True))
    return target.is_relative_to(root) and not any(p.startswith(".") for p in target.relative_to(root).parts)


def _neighbours(file: Path) -> Iterator[tuple[str, int]]:
    """The file, with those that it needs, and the media and sidecars that may belong to it."""
    yield file.name, file.stat().st_size
    root = file.parent.resolve()
    names = (path.name for path in file.parent.iterdir())
    beside = (name for name in names if filenames.is_media(name) or filenames.is_sidecar(name))
    for name in sorted({*beside, *needed_by(file.parent, file.name)} - {file.name}):
        if name[0] != "." and (path := file.parent / name).is_file() and _stays_inside(path, root):
            yield name, path.stat().st_size
