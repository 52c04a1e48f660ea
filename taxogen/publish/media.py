"""What plays a recording: its own file, brought into the site, a media URL or YouTube."""

import logging
import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Literal

from msgspec import Struct

from taxogen.publish.addresses import media_copy, web_address, youtube_address
from taxogen.publish.draft import Draft
from taxogen.runtime.cache import fingerprint
from taxogen.runtime.progress import some
from taxogen.taxonomy.model import Entry

log = logging.getLogger(__name__)

MediaMode = Literal["copy", "link", "none"]
_VIDEO = {"mp4", "m4v", "mov", "webm", "mkv", "ogv"}
# The most used browsers have no decoder for these.
_UNPLAYABLE = {"aif", "aiff", "amr", "au", "avi", "caf", "flv", "mpeg", "mpg", "sph", "ts", "wma", "wmv"}


class Player(Struct, gc=False):
    kind: Literal["audio", "video", "youtube", "file"]  # a file can only be downloaded
    source: str
    local: bool = False


def gather_media(
    entries: Mapping[str, Entry], archive: Path | None, mode: MediaMode, draft: Draft
) -> dict[str, Player]:
    """Put local media in the draft, and give the player of each recording that has one."""
    players = {}
    for recording, entry in entries.items():
        if entry.media_file and archive and mode != "none":
            name = media_copy(recording, entry.media_file)
            try:
                source = (archive / entry.media_file).resolve()
                if not source.is_relative_to(archive.resolve()):
                    raise FileNotFoundError(0, "it is outside the archive's folder")
                with source.open("rb") as file:
                    if not file.read(1):
                        raise FileNotFoundError(0, "it is empty")
            except OSError as error:
                log.warning("Leaving out the media file %s: %s.", entry.media_file, error.strerror)
            else:
                _bring(source, name, mode, draft)
                players[recording] = Player(_kind(name), name, local=True)
                continue
        if url := web_address(entry.media_url):
            youtube = youtube_address(url)
            players[recording] = Player("youtube", youtube) if youtube else Player(_kind(url), url)
    if unplayable := [recording for recording, player in players.items() if player.kind == "file"]:
        log.warning(
            "Browsers cannot play the media of %s, so it is offered for download. Convert it to MP3 or MP4.",
            some(unplayable),
        )
    return players


def _kind(address: str) -> Literal["audio", "video", "file"]:
    extension = address.partition("#")[0].partition("?")[0].rpartition(".")[2].lower()
    return "file" if extension in _UNPLAYABLE else "video" if extension in _VIDEO else "audio"


def _bring(source: Path, name: str, mode: MediaMode, draft: Draft) -> None:
    original, old, new = source.stat(), draft.site / name, draft.path / name
    # The time is compared on disk, to keep it out of the site.
    key = fingerprint(name, mode, original.st_size)
    if old.is_file() and old.stat().st_mtime_ns == original.st_mtime_ns and draft.reuse(key):
        return
    new.parent.mkdir(parents=True, exist_ok=True)
    if mode == "link":
        with suppress(OSError):  # as across file systems: then copy
            new.hardlink_to(source)
    if not new.exists():
        shutil.copyfile(source, new)
        os.utime(new, ns=(original.st_atime_ns, original.st_mtime_ns))
    draft.add({key: {name: original.st_size}})
