"""A folder of transcripts, each of which is a call."""

from pathlib import Path

from taxogen.config.settings import Settings
from taxogen.corpus.cuts import withhold
from taxogen.corpus.withholding import Withholding
from taxogen.errors import InputError
from taxogen.files.tables import Table
from taxogen.transcripts.folder import report, scan
from taxogen.transcripts.whole import read_whole
from taxogen.utterances.dialogue import Call, Turn


def read_folder(folder: Path, settings: Settings) -> tuple[Table, list[Call]]:
    """A row for each call, and its turns. What `build` would withhold is left out."""
    listing = scan(folder, settings)
    cuts = Withholding(folder, listing, settings.withhold).cuts
    recordings, details, notices = read_whole(listing, settings.catalogue)
    recordings, _ = withhold(recordings, cuts)
    report(len(recordings), notices, strict=False)
    if not recordings:
        raise InputError(f"No speech was found in {folder}. `taxogen read --help` lists the formats.")
    rows = [[each.id, details[each.id].date or ""] for each in recordings]
    transcripts = [
        [Turn(segment.speaker or "", segment.text) for segment in recording.segments if not segment.is_gap]
        for recording in recordings
    ]
    return Table(["recording", "date"], rows), transcripts
