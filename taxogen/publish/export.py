"""A site's taxonomy and chapters in other programs' formats."""

import logging
import sys
from collections.abc import Callable
from os import PathLike
from pathlib import Path
from urllib.parse import quote

from taxogen.errors import ConfigError, InputError
from taxogen.files import outputs
from taxogen.publish import tree_formats
from taxogen.publish.addresses import slug, web_address
from taxogen.publish.chapters import podcast_chapters, timelines, webvtt_chapters
from taxogen.publish.ohms import ohms
from taxogen.publish.pages.tree_view import Outline
from taxogen.runtime.progress import some
from taxogen.taxonomy.store import load

log = logging.getLogger(__name__)


def export(
    site: str | PathLike[str],
    format: str,
    output: str | PathLike[str] | None = None,
    *,
    base_url: str | None = None,
    recording: str | None = None,
) -> None:
    """Write one of `FORMATS` to `output`, or else to standard output.

    The chapter formats give a file for each recording, in the folder `output` (by default SITE-chapters),
    unless `recording` names just one. `base_url` is where the site is published, if not at its own `url`.
    """
    if format not in FORMATS:
        raise ConfigError(f"Unknown format {format!r}. Choose from {', '.join(FORMATS)}.")
    if base_url and not web_address(base_url):
        raise ConfigError(f"The base URL {base_url!r} must start with http:// or https://.")
    if recording is not None and format not in _CHAPTER_FORMATS:
        raise ConfigError(f"--recording goes with the formats {', '.join(_CHAPTER_FORMATS)}.")
    outline = Outline(load(site))
    base_url = base_url or outline.taxonomy.url
    base = quote(base_url.rstrip("/"), safe=":/%@~+[]") + "/" if base_url else ""
    if format in _TREE_FORMATS:
        _put(_TREE_FORMATS[format](outline, base), output)
        return
    suffix, write = _CHAPTER_FORMATS[format]
    taxonomy = outline.taxonomy
    if recording is not None:
        timeline = next(timelines(taxonomy, base, taxonomy.entries.keys() & {recording}), None)
        if timeline is None:
            raise InputError(f"{site} has no recording {recording!r} with timed chapters. Check the id.")
        _put(write(timeline), output)
        return
    home = Path(site).resolve() if Path(site).is_dir() else Path(site).resolve().parent
    folder = Path(output or f"{home}-chapters")
    files = {
        slug(own.recording) + suffix: write(own).encode()
        for own in timelines(taxonomy, base, taxonomy.entries)
    }
    # Written even if there are none, so that the files of recordings that have gone are removed.
    if files or folder.is_dir():
        outputs.write_files(folder, files, f"{format} of {home.name}")
    if not files:
        raise InputError(f"{site} has no timed chapters. Build it from transcripts that have times.")
    if others := sorted({path.name for path in folder.glob(f"*{suffix}")} - outputs.written_in(folder)):
        log.warning("%s also has chapters that are not of this site as it is now: %s.", folder, some(others))
    log.info("Wrote the chapters of %d of %d recordings to %s", len(files), len(outline.homes), folder)


def _put(text: str, output: str | PathLike[str] | None) -> None:
    if output is not None:
        outputs.write_file(Path(output), text.encode())
    elif hasattr(sys.stdout, "buffer"):  # UTF-8, whatever the console's encoding
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode())
    else:
        sys.stdout.write(text)


_TREE_FORMATS: dict[str, Callable[[Outline, str], str]] = {
    "skos": tree_formats.skos,
    "csv": tree_formats.csv,
    "subjects": tree_formats.subjects,
    "graphml": tree_formats.graphml,
}
_CHAPTER_FORMATS = {
    "chapters": (".chapters.json", podcast_chapters),
    "webvtt": (".chapters.vtt", webvtt_chapters),
    "ohms": (".ohms.xml", ohms),
}
FORMATS = (*_TREE_FORMATS, *_CHAPTER_FORMATS)
