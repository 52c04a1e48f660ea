"""The recordings that an archive's topics are learnt from: all of them, up to a limit."""

from functools import cache
from itertools import compress
from typing import NamedTuple

import numpy as np
from scipy import sparse

from taxogen.arrays import offsets
from taxogen.corpus.archive import Archive
from taxogen.corpus.shard import Shard, Summary
from taxogen.corpus.stored import StoredSample
from taxogen.corpus.survey import survey
from taxogen.runtime.cache import fingerprint
from taxogen.runtime.workers import Workers

SAMPLE_TOKENS = 25_000_000  # learning from this many takes under 1 GB
# An archive of LARGE_TOKENS or more keeps its sample until it has grown by the factor GROWTH, or has a new
# subject, so that adding one episode does not mean learning everything again.
LARGE_TOKENS = 10_000_000
GROWTH = 1.02

_DRAWN = 0.8  # of the sample is drawn by lot. The rest is for the subjects that the draw missed
_SHARED = 3  # recordings with one keyword may be a subject
_NEW_SUBJECT = 10  # a `_neglect` that is worth learning again for: 5 recordings with 2 new keywords each
# A subject is learnt from this many recordings, and this share of the sample, if it has so much.
_SUBJECT_RECORDINGS, _SUBJECT_SHARE = 5, 0.005


class Sample(NamedTuple):
    recordings: list[Summary]
    stored: StoredSample


def choose_sample(archive: Archive, workers: Workers, earlier: StoredSample | None = None) -> Sample:
    """Of several recordings with the same words, only one is chosen."""
    summaries, copies = archive.summaries, find_copies(archive, [])
    tokens = sum(summary.tokens for summary in summaries)
    sizes = np.array([summary.tokens * (summary.id not in copies) for summary in summaries])
    chosen = np.array([summary.id not in copies for summary in summaries])

    @cache
    def subjects() -> sparse.csr_array:
        """A row for each keyword that several recordings have, with a 1 for each of them."""
        holders = (survey(archive.shards, archive.language, workers) * (sizes > 0)).tocsr()
        holders.eliminate_zeros()
        return holders[np.diff(holders.indptr) >= _SHARED]

    def missed(sampled: np.ndarray) -> int:
        is_near_whole = np.count_nonzero(sizes[~sampled]) < _SHARED
        return 0 if is_near_whole else int(_neglect(subjects(), sampled).max(initial=0))

    if earlier and LARGE_TOKENS <= earlier.archive_tokens <= tokens <= GROWTH * earlier.archive_tokens:
        hashes = set(earlier.recordings)
        kept = np.array([summary.content_hash in hashes for summary in summaries])
        if kept.sum() == len(hashes) and missed(kept) < earlier.missed + _NEW_SUBJECT:
            return Sample(list(compress(summaries, kept)), earlier)
    if sizes.sum() > SAMPLE_TOKENS:
        chosen &= _draw(archive.shards, sizes, subjects())
    sampled = list(compress(summaries, chosen))
    recordings = [summary.content_hash for summary in sampled if tokens >= LARGE_TOKENS]
    return Sample(sampled, StoredSample(recordings, tokens, missed=missed(chosen)))


def _neglect(subjects: sparse.csr_array, sampled: np.ndarray) -> np.ndarray:
    """For each keyword, how many unsampled keywords its recordings have in all; less, if some are sampled.

    One keyword can be absent by chance. The recordings of an absent subject have several such.
    """
    drawn = subjects @ sampled
    return subjects @ ((drawn == 0) @ subjects) / (1 + drawn)


def _draw(shards: list[Shard], sizes: np.ndarray, subjects: sparse.csr_array) -> np.ndarray:
    """For each recording: it is in the sample."""
    # Whole shards are quickest to load, so they are what is drawn, in the order of their hashes.
    lots = np.repeat(
        [fingerprint(shard.ids[0]) for shard in shards], [len(shard.summaries) for shard in shards]
    )
    order, chosen = np.argsort(lots, kind="stable"), np.zeros(len(sizes), bool)

    def take(recordings: np.ndarray, tokens: float, least: int = 0) -> int:
        """Choose these in turn until that many tokens are added, and at least so many recordings."""
        new = recordings[~chosen[recordings]]
        new = new[: max(np.searchsorted(offsets(sizes[new]), tokens), least)]
        chosen[new] = True
        return sizes[new].sum()

    room = SAMPLE_TOKENS - take(order, _DRAWN * SAMPLE_TOKENS)
    enough = _SUBJECT_SHARE * SAMPLE_TOKENS
    for subject in np.argsort(-_neglect(subjects, chosen), kind="stable").tolist():
        if room <= 0:
            break
        holders = subjects.indices[subjects.indptr[subject] : subjects.indptr[subject + 1]]
        drawn = sizes[holders[chosen[holders]]]
        room -= take(holders, enough - drawn.sum(), _SUBJECT_RECORDINGS - len(drawn))
    take(order, room)
    return chosen


def find_copies(archive: Archive, sampled: list[Summary]) -> set[str]:
    """The ids of the recordings that have the same words as a sampled one, or as an earlier one."""
    originals = {summary.digest: summary.id for summary in sampled}
    return {s.id for s in archive.summaries if originals.setdefault(s.digest, s.id) != s.id}
