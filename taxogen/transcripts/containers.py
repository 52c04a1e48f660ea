"""Zip files and the like. They are not unpacked, so the user must hear of any that may hold speech."""

from collections.abc import Collection
from pathlib import Path

from taxogen.files.outputs import MANIFEST
from taxogen.transcripts import filenames

_REMEDY = "unpack it, or add it to `exclude` in taxogen.toml"


def unread_speech(container: Path, present: Collection[tuple[str, int]]) -> str | None:
    """What to say of it, unless it is known to hold no transcript but those `present`, by name and size."""
    import zipfile

    try:
        with zipfile.ZipFile(container) as archive:
            members = {
                (m.filename.replace("\\", "/").rpartition("/")[2], m.file_size) for m in archive.infolist()
            }
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError):
        return f"is a compressed file, which may hold transcripts; {_REMEDY}"
    if MANIFEST in dict(members):  # a site
        return None
    unread = sorted(name for name, _ in members.difference(present) if _may_hold_speech(name))
    return f"is a zip file that holds {filenames.printable(unread[0])}; {_REMEDY}" if unread else None


def _may_hold_speech(name: str) -> bool:
    if name.startswith(".") or filenames.is_clutter(name):
        return False
    kind = filenames.extension(name)
    return kind in filenames.MAY_BE_TRANSCRIPTS | filenames.UNREADABLE | filenames.CONTAINERS
