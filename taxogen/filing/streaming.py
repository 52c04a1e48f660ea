"""Matching the recordings outside the sample, a few shards at a time, so that memory stays bounded."""

import pickle
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import msgspec

from taxogen.corpus.archive import Archive
from taxogen.corpus.mentions import find_mentions
from taxogen.corpus.sample import find_copies
from taxogen.corpus.shard import Shard, Summary
from taxogen.filing.matches import Matcher, Matches, match
from taxogen.passages.embedding import embed_with
from taxogen.runtime import cache
from taxogen.runtime.workers import Workers
from taxogen.stories.splitting import Parts, index_parts
from taxogen.subjects.tagging import tag
from taxogen.terms.nouns import noun_phrases

_SHARDS_AT_ONCE = 6  # about 15 MB of transcripts

Batch = tuple[list[Shard], list[Summary], Parts]


def match_the_rest(
    archive: Archive, sampled: list[Summary], matcher: Matcher, workers: Workers
) -> Iterator[Matches]:
    """A copy of another recording is filed, but is not quoted and adds no weight to its subject."""
    done, copies = {summary.id for summary in sampled}, find_copies(archive, sampled)
    shards = [shard for shard in archive.shards if not done.issuperset(shard.ids)]
    groups = [shards[start : start + _SHARDS_AT_ONCE] for start in range(0, len(shards), _SHARDS_AT_ONCE)]
    batches: list[Batch] = []
    for group in groups:
        rest = [summary for shard in group for summary in shard.summaries if summary.id not in done]
        batches.append((group, rest, index_parts(archive, rest)))
    if len(batches) < 2:
        yield from (_match(matcher, batch).without(copies) for batch in batches)
        return
    # The matcher is large, so workers get it by way of the cache.
    packed = pickle.dumps(matcher)
    path = archive.cache / f"{cache.fingerprint(packed)}.filing"
    cache.write(path, packed)
    for encoded in workers.map(partial(_match_in_worker, path), batches, "Filing"):
        yield msgspec.msgpack.decode(encoded, type=Matches).without(copies)


def _match_in_worker(matcher_path: Path, batch: Batch) -> bytes:
    shards, recordings, parts = batch
    key = cache.key(
        matcher_path.name, [shard.path.name for shard in shards], [r.id for r in recordings], parts
    )
    if (stored := cache.reuse(path := matcher_path.with_name(key))) is not None:
        return bytes(stored)
    encoded = msgspec.msgpack.encode(_match(pickle.loads(cache.require(matcher_path)), batch))
    cache.write(path, encoded)
    return encoded


def _match(matcher: Matcher, batch: Batch) -> Matches:
    passages = embed_with(matcher.model, *batch)
    mentions = find_mentions(passages.corpus, matcher.wordings, passages.noise.muted)
    matches = match(passages, noun_phrases(passages), mentions, matcher, Workers())
    matches.tags = tag(matcher.tagger, passages) if matcher.tagger else {}
    return matches
