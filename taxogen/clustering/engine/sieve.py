"""Complete linkage from the strongest pairs alone.

Two clusters are above a level of similarity only if every pair of their parts is. So the pairs above that
level, which are few enough to store, decide all the merges above it.
"""

from collections.abc import Callable

import numpy as np

from taxogen.clustering.engine.products import strips
from taxogen.runtime.threads import in_threads

_PAIRS_PER_CLUSTER = 40  # the aim: enough for a pass to merge most clusters, in little memory
_MOST_EXCESS = 8  # a strip with more than this many times its share of pairs raises the level
_SAMPLE = 128  # clusters from whose similarities the level is estimated


class Sieve:
    """The pairs of `live` clusters whose similarity is above `level`, for `merge_in_rounds`.

    `similarities(places, first)` compares clusters with all from `first` on, by their places in `live`.
    `n` is the number of rows.
    """

    def __init__(
        self,
        similarities: Callable[[np.ndarray, int], np.ndarray],
        live: np.ndarray,
        n: int,
        floor: float,
    ) -> None:
        places = np.arange(len(live))
        sample = similarities(places[:: 1 + len(live) // _SAMPLE], 0)
        aim = max(floor, _level(sample.ravel(), len(sample) * 2 * _PAIRS_PER_CLUSTER))

        def sift(run: slice) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
            strip = similarities(places[run], run.start)
            strip[np.tril_indices(len(strip))] = -np.inf
            level = max(
                aim, _level(strip[strip > np.float64(aim)], len(strip) * _MOST_EXCESS * _PAIRS_PER_CLUSTER)
            )
            a, b = np.nonzero(strip > np.float64(level))
            return live[run.start + a], live[run.start + b], strip[a, b], level

        *columns, levels = zip(*in_threads(sift, strips(len(live), n)), strict=True)
        self.a, self.b, self.similarity = map(np.concatenate, columns)
        self.level, self.n = max(levels), n

    def search(self, queries: np.ndarray, live: np.ndarray, partner: np.ndarray, best: np.ndarray) -> None:
        asked = np.zeros(self.n, bool)
        asked[queries] = True
        for own, other in ((self.a, self.b), (self.b, self.a)):
            pairs = np.flatnonzero(asked[own])
            pairs = pairs[self.similarity[pairs] > best[own[pairs]]]
            np.maximum.at(best, own[pairs], self.similarity[pairs].astype(float))
            pairs = pairs[self.similarity[pairs] == best[own[pairs]]]
            partner[own[pairs]] = other[pairs]

    def merge(self, kept: np.ndarray, gone: np.ndarray) -> None:
        """Two clusters stay a pair only if all pairs of their parts were; the weakest of those counts."""
        renamed, parts = np.arange(self.n), np.ones(self.n, np.int8)
        renamed[gone], parts[kept], parts[gone] = kept, 2, 2
        touched = parts[self.a] + parts[self.b] > 2
        a, b = renamed[self.a[touched]], renamed[self.b[touched]]
        keys = np.minimum(a, b) * self.n + np.maximum(a, b)
        order = np.argsort(keys)
        starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
        a, b = np.divmod(keys[order[starts]], self.n)
        whole = np.diff(starts, append=len(keys)) == parts[a] * parts[b]
        least = np.minimum.reduceat(self.similarity[touched][order], starts)
        self.a, self.b, self.similarity = (
            np.concatenate([old[~touched], new[whole]])
            for old, new in ((self.a, a), (self.b, b), (self.similarity, least))
        )


def _level(values: np.ndarray, count: int) -> float:
    """The lowest level that no more than `count` of the values exceed."""
    return float(np.partition(values, -count - 1)[-count - 1]) if len(values) > count else -np.inf
