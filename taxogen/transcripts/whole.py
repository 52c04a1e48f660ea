"""Reading a folder in one process and with no cache, for the commands that build no directory."""

from taxogen.config.settings import CatalogueSettings
from taxogen.transcripts.catalogue.describe import describe, take_header
from taxogen.transcripts.model import Details, Listing, Notice, Recording
from taxogen.transcripts.source import examine
from taxogen.transcripts.strays import find_strays


def read_whole(
    listing: Listing, settings: CatalogueSettings
) -> tuple[list[Recording], dict[str, Details], list[Notice]]:
    """The recordings, less strays, and each one's details. Nothing is withheld yet."""
    versions = {source.id: examine(source) for source in listing.sources}
    strays = find_strays(
        listing, {id: version.look for id, version in versions.items() if version.recordings}
    )
    recordings = [each for id, version in versions.items() if id not in strays for each in version.recordings]
    details, unmatched = describe(listing, {each.id: take_header(each) for each in recordings}, settings)
    noticed = [notice for version in versions.values() for notice in version.notices]
    return recordings, details, [*listing.notices, *noticed, *strays.values(), *unmatched]
