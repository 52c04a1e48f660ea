"""A folder, read into shards. Only the shards whose files have changed are read again."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec
from xxhash import xxh3_64_intdigest, xxh3_128

from taxogen.config.settings import Settings
from taxogen.corpus.cuts import Cuts, withhold
from taxogen.corpus.shard import PARTS, Shard, Summary, write_shard
from taxogen.corpus.withholding import Held, Withholding
from taxogen.errors import InputError
from taxogen.language.languages import Language, detect, language_for
from taxogen.runtime import cache
from taxogen.runtime.workers import Workers
from taxogen.transcripts.catalogue.describe import describe, take_header, with_speakers
from taxogen.transcripts.catalogue.index import with_placed_index
from taxogen.transcripts.folder import report, scan
from taxogen.transcripts.model import Details, Header, Listing, Look, Notice, TranscriptFiles
from taxogen.transcripts.source import examine
from taxogen.transcripts.strays import find_strays

log = logging.getLogger(__name__)

_SHARD_BYTES = 2_500_000  # on average: worth sending to a worker, yet quick to read again after a change
_BYTES_PER_FILE = 3_000  # opening a file and writing its page cost about as much as this much text


class Archive(NamedTuple):
    shards: list[Shard]
    details: dict[str, Details]
    language: Language
    cache: Path
    withheld: list[str]  # the text that was taken out
    affected: Sequence[str] = ()  # the recordings that it was taken from
    held: Sequence[Held] = ()  # what the site must remember of that

    @property
    def summaries(self) -> list[Summary]:
        return [summary for shard in self.shards for summary in shard.summaries]

    def title(self, summary: Summary) -> str:
        return self.details[summary.id].title or summary.id


class _Outcome(msgspec.Struct):
    """What came of reading one batch of sources."""

    summaries: tuple[Summary, ...]
    notices: list[Notice]
    affected: list[str]  # the recordings that are withheld, in whole or in part
    looks: dict[str, Look]  # of the sources that hold any text
    headers: dict[str, Header]  # of every recording, withheld or not


def open_archive(
    folder: Path,
    settings: Settings,
    area: Path,
    workers: Workers,
    strict: bool = False,
    site: Path | None = None,
    held: Sequence[Held] = (),
) -> Archive:
    """`area` is the archive's own part of the cache. `held` is what the `site` withheld before."""
    chosen = language_for(settings.language) if settings.language else None
    if chosen and not chosen.stop_words:
        log.warning("taxogen has no word lists for the language %r. Is that its ISO 639-1 code?", chosen.code)
    listing = scan(folder, settings)
    if site:
        _leave_out(listing, site)
    withholding = Withholding(folder, listing, settings.withhold, held)
    cuts = withholding.cuts
    read, left_out = _read_transcripts(listing, partial(_read, cuts, cache.key(cuts), area), workers)
    shards = [Shard(path, outcome.summaries) for path, outcome in read if outcome.summaries]
    ids = [id for shard in shards for id in shard.ids]
    affected = [id for _, outcome in read for id in outcome.affected]

    headers = {id: header for _, outcome in read for id, header in outcome.headers.items()}
    details, unmatched = describe(listing, headers, settings.catalogue)
    notices = [*listing.notices, *(notice for _, outcome in read for notice in outcome.notices), *unmatched]
    report(len(ids), [*notices, *left_out], strict)
    withholding.settle(affected, ids)
    _check_ids(folder, ids, affected)
    language = chosen or _main_language(shards)
    details = _of_published(withholding.redact(details, affected), shards, settings)
    return Archive(shards, details, language, area, withholding.texts, affected, withholding.held)


def _read_transcripts(
    listing: Listing, read_batch: Callable[[list[TranscriptFiles]], tuple[Path, _Outcome]], workers: Workers
) -> tuple[list[tuple[Path, _Outcome]], list[Notice]]:
    """Only the whole archive shows which documents are strays, so a batch with any is read again without."""
    batches = list(_batches(listing.sources))
    read = list(workers.map(read_batch, batches, "Reading"))
    strays = find_strays(listing, {id: look for _, outcome in read for id, look in outcome.looks.items()})
    mixed = [at for at, (_, outcome) in enumerate(read) if not strays.keys().isdisjoint(outcome.looks)]
    sifted = [[source for source in batches[at] if source.id not in strays] for at in mixed]
    for at, (path, outcome) in zip(mixed, workers.map(read_batch, sifted, "Reading"), strict=True):
        outcome.affected = read[at][1].affected  # a stray that is withheld too still bars its media
        outcome.headers |= {id: read[at][1].headers[id] for id in outcome.affected}
        read[at] = path, outcome
    return read, list(strays.values())


def _of_published(details: dict[str, Details], shards: list[Shard], settings: Settings) -> dict[str, Details]:
    """The details of the shards' recordings, with their speakers, and each index tied to its segments."""
    published = {
        s.id: with_speakers(details[s.id], s.speakers, settings.catalogue)
        for shard in shards
        for s in shard.summaries
    }
    for shard in shards:
        if any(details[id].index for id in shard.ids):
            published |= {r.id: with_placed_index(published[r.id], r.segments) for r in shard.recordings()}
    return published


def _leave_out(listing: Listing, site: Path) -> None:
    """A site inside the folder is no speech, even if it is incomplete."""
    site, top = site.resolve(), listing.folder.resolve()
    if site.is_relative_to(top):
        prefix = f"{site.relative_to(top).as_posix()}/"
        listing.sources = [source for source in listing.sources if not source.id.startswith(prefix)]


def _check_ids(folder: Path, ids: list[str], affected: list[str]) -> None:
    if not ids and affected:
        raise InputError(f"Every recording in {folder} is withheld, so there is nothing to index.")
    if not ids:
        raise InputError(f"There is no speech to index in {folder}. `taxogen read --help` lists the formats.")
    if len(set(ids)) < len(ids):
        raise InputError(f"Two recordings have the id {Counter(ids).most_common(1)[0][0]!r}. Rename a file.")


def _main_language(shards: list[Shard]) -> Language:
    """The one that most words are in. If no recording is long enough to tell, function words decide."""
    words: Counter[str] = Counter()
    for summary in (summary for shard in shards for summary in shard.summaries):
        if summary.language:
            words[summary.language] += summary.tokens
    return language_for(words.most_common(1)[0][0]) if words else detect(shards[0].tokens())


def _batches(sources: list[TranscriptFiles]) -> Iterator[list[TranscriptFiles]]:
    """Each source's own id decides whether a batch ends there, so that a new file disturbs one batch."""
    batch, size = [], 0
    for source in sources:
        batch.append(source)
        cost = source.size + _BYTES_PER_FILE
        size += cost
        lot = xxh3_64_intdigest(source.id.encode(errors="replace")) % (_SHARD_BYTES // 2)
        if size > _SHARD_BYTES // 2 and (lot < cost or size > 3 * _SHARD_BYTES):
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _read(cuts: Cuts, key: str, area: Path, sources: list[TranscriptFiles]) -> tuple[Path, _Outcome]:
    """Make these sources a shard, unless the cache has it. `key` stands for the cuts and the code."""
    path = area / cache.fingerprint(key, [_digest(source) for source in sources])
    stored = cache.reuse(path)
    if stored is not None and all(cache.reuse(path.with_suffix(part)) is not None for part in PARTS):
        return path, msgspec.msgpack.decode(stored, type=_Outcome)
    recordings, notices, looks = [], [], {}
    for source in sources:
        found, noticed, look, _ = examine(source)
        if found:
            looks[source.id] = look
        recordings += [recording for recording in found if recording.segments]
        notices += noticed
    headers = {recording.id: take_header(recording) for recording in recordings}
    recordings, affected = withhold(recordings, cuts)
    outcome = _Outcome(write_shard(path, recordings).summaries, notices, affected, looks, headers)
    cache.write(path, msgspec.msgpack.encode(outcome))
    return path, outcome


def _digest(source: TranscriptFiles) -> bytes:
    digest = xxh3_128(
        ascii((source.id, source.included, source.language, [file.name for file in source.files])).encode()
    )
    for file in source.files:
        try:
            with file.open("rb") as stream:
                while block := stream.read(1 << 20):
                    digest.update(block)
                digest.update(stream.tell().to_bytes(8))
        except OSError as error:  # the reader will report it
            digest.update(ascii(error).encode())
    return digest.digest()
