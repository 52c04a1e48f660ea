"""What `taxonomy.json` keeps about the corpus. Opening a site imports this, so it needs no NumPy."""

from msgspec import Struct

from taxogen.corpus.cuts import Cuts, Span


class StoredSample(Struct):
    """The sample, as `taxonomy.json` keeps it for the next build."""

    recordings: list[str]  # their content hashes; empty for an archive that is small enough to relearn
    archive_tokens: int  # the size of the whole archive at that time
    inputs: str = ""  # a hash of the recordings and the settings that the terms came from
    carried: list[str] = []  # hashes of the terms that were kept from the site before
    missed: int = 0  # how badly it lacks the subject that it lacks most; see sample.py


class Held(Struct):
    """A withheld recording or folder, as a site remembers it. Names and texts are hashed."""

    name: str
    within: list[str]  # the folders and the file that hold it, and itself
    times: list[Span]  # these apply if its text has changed
    cuts: Cuts  # for each text that it has had


class Moment(Struct, omit_defaults=True, gc=False):
    """A place where a term is said, with a quotation in three parts."""

    term: str
    recording: str
    segment: int  # index into the recording's segments
    before: str
    said: str  # the term as the transcript has it, perhaps misheard
    after: str
    start: float | None = None
    speaker: str | None = None
