"""`taxogen read`: what was understood of a file or folder."""

import argparse
import sys
from pathlib import Path

import msgspec

from taxogen.config.settings import Settings, load_settings
from taxogen.corpus.cuts import withhold
from taxogen.corpus.withholding import Withholding
from taxogen.errors import InputError
from taxogen.transcripts.catalogue.describe import with_speakers
from taxogen.transcripts.catalogue.index import with_placed_index
from taxogen.transcripts.folder import report, scan
from taxogen.transcripts.formats.detection import FORMATS
from taxogen.transcripts.language_id import spoken_language
from taxogen.transcripts.model import Details, Recording
from taxogen.transcripts.whole import read_whole

_INDEX_KEYS = ("start", "segment", "title", "synopsis", "keywords")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.epilog = "formats, recognised by content:\n" + "\n".join(
        f"  {format.name:<25}{format.written_by}" for format in FORMATS
    )
    parser.add_argument("path", type=Path, metavar="PATH", help="a transcript, or a folder of them")
    parser.add_argument("--strict", action="store_true", help="fail if any file had to be skipped")
    parser.add_argument(
        "--config", metavar="FILE", help="a TOML file of settings, for [withhold], `include` and `exclude`"
    )
    parser.add_argument("--withheld", action="store_true", help="also print what [withhold] takes out")
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument(
        "--details", action="store_true", help="print what the catalogue says of each recording"
    )
    instead.add_argument("--notices", action="store_true", help="print every file that was skipped or mended")


def run(args: argparse.Namespace) -> None:
    listing = scan(args.path, load_settings(args.config) if args.config else None)
    settings = load_settings(args.config, folder=args.path)
    withholding = None if args.withheld else Withholding(args.path, listing, settings.withhold)
    recordings, details, notices = read_whole(listing, settings.catalogue)
    if withholding:
        recordings, affected = withhold(recordings, withholding.cuts)
        details = withholding.redact(details, affected)
    if args.details:
        _print([_details(recording, details[recording.id], settings) for recording in recordings])
    elif args.notices:
        _print([msgspec.structs.asdict(notice) for notice in notices])
    else:
        sys.stdout.buffer.writelines(map(_speech, recordings))
    report(len(recordings), notices, args.strict)
    if not recordings:
        raise InputError(f"No speech was found in {args.path}. `taxogen read --help` lists the formats.")


def _details(recording: Recording, details: Details, settings: Settings) -> dict:
    details = with_speakers(details, (s.speaker for s in recording.segments), settings.catalogue)
    details = with_placed_index(details, recording.segments)
    row = {"recording": recording.id} | msgspec.to_builtins(details)
    if details.index:
        row["index"] = [{key: getattr(entry, key) for key in _INDEX_KEYS} for entry in details.index]
    if language := spoken_language(recording.segments):
        row["language"] = language
    return row


def _speech(recording: Recording) -> bytes:
    return msgspec.json.Encoder().encode_lines(
        {"recording": recording.id, "start": s.start, "speaker": s.speaker, "text": s.text}
        for s in recording.segments
        if s.text
    )


def _print(objects: list[dict]) -> None:
    """JSON Lines are UTF-8, whatever the terminal's encoding."""
    sys.stdout.buffer.write(msgspec.json.Encoder().encode_lines(objects))
