"""Reading and writing `taxonomy.json`."""

import json
from collections.abc import Iterator, Mapping
from os import PathLike
from pathlib import Path

import msgspec
from msgspec.structs import asdict

from taxogen.errors import InputError
from taxogen.runtime.spool import Spool, spooled
from taxogen.taxonomy.anchors import ranked_anchors
from taxogen.taxonomy.model import FORMAT, Entry, Taxonomy

FILE_NAME = "taxonomy.json"


class _Header(msgspec.Struct):
    format: int


class _Skimmed(Taxonomy, kw_only=True):
    """The entries may be too many to decode at once."""

    entries: dict[str, msgspec.Raw] = {}  # type: ignore[assignment]


def load(site: str | PathLike[str]) -> Taxonomy:
    """Open a site's taxonomy, given the site's folder or the file itself."""
    path = Path(site) / FILE_NAME if Path(site).is_dir() else Path(site)
    try:
        stored = path.read_bytes()
    except OSError as error:
        inner = path.parent / "site"  # where `cluster` puts its own
        remedy = f"Try {inner}." if (inner / FILE_NAME).exists() else "Give a site made by taxogen."
        raise InputError(f"Cannot read {path}: {error.strerror}. {remedy}") from error
    try:
        encoding = json.detect_encoding(stored)
        text = stored if encoding == "utf-8" else stored.decode(encoding)
        version = msgspec.json.decode(text, type=_Header).format
        if version > FORMAT:
            raise InputError(f"{path} has format {version}, from a newer taxogen. Upgrade taxogen.")
        skimmed = msgspec.json.decode(text, type=_Skimmed)
        entries = ((id, msgspec.json.decode(raw, type=Entry)) for id, raw in skimmed.entries.items())
        taxonomy = Taxonomy(**asdict(skimmed))
        taxonomy.entries = spooled(Entry, entries)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"{path} is damaged ({error}). Restore it, or build with --fresh.") from error
    if version < FORMAT:
        _migrate_from_1(taxonomy)
    return taxonomy


def _migrate_from_1(taxonomy: Taxonomy) -> None:
    """Format 2 only adds fields. Fill in here those whose default is wrong for an older site."""
    taxonomy.format = FORMAT
    taxonomy.anchors = ranked_anchors(taxonomy.root)


def encode(taxonomy: Taxonomy) -> Iterator[bytes]:
    """The file's content, in pieces."""
    yield from _encode_mapping(asdict(taxonomy))
    yield b"\n"


def _encode_mapping(mapping: Mapping[str, object]) -> Iterator[bytes]:
    yield b"{"
    for number, key in enumerate(mapping):
        yield b"%b%b:" % (b"," if number else b"", msgspec.json.encode(key))
        if isinstance(mapping, Spool):
            yield mapping.encoded(key)
        elif isinstance(value := mapping[key], Mapping):
            yield from _encode_mapping(value)
        else:
            yield msgspec.json.encode(value)
    yield b"}"
