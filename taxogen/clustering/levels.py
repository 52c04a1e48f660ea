"""The levels at which a binary tree can be cut, and their quality QC = F·S·M.

QC depends on the similarity of every pair of leaves. These are read a strip of rows at a time, so that
memory grows with the number of leaves and not with its square.
"""

import heapq
from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import groupby
from math import inf
from typing import NamedTuple

import numpy as np

from taxogen.arrays import Rows, dense, spans
from taxogen.clustering.engine.products import products, strips

# Up to this many leaves, all similarities are kept (64 MB in single precision), as each depth rereads them.
_MOST_KEPT = 4000
_FEW_CLUSTERS = (
    256  # up to this many at the lowest level, the links of all pairs of clusters are held at once
)
# A cluster stands apart if its lifetime is this many times the median leaf's...
_APART_RATIO = 3
# ...and at least this distance, since near-copies can bring the median down to 0.
_APART_DISTANCE = 0.25


class Level(NamedTuple):
    """One way to cut a subtree, and the three factors of its quality."""

    clusters: tuple[int, ...]
    cohesion: float  # F: how similar the leaves within each cluster are
    isolation: float  # S: how far apart two clusters' closest leaves are, on average
    balance: float  # M: how near the count of clusters is to the expected one

    @property
    def quality(self) -> float:
        return self.cohesion * self.isolation * self.balance


class _Links(NamedTuple):
    """The similarities between one cluster's leaves and those of each cluster of the lowest level."""

    total: np.ndarray
    highest: np.ndarray

    def joined(self, other: "_Links") -> "_Links":
        return _Links(self.total + other.total, np.maximum(self.highest, other.highest))


class _Sums(NamedTuple):
    """What F and S need at every level. Closeness is the sum, over pairs of clusters, of their top link."""

    within: dict[int, float]  # by cluster: the sum of similarities over ordered pairs of its leaves
    closeness: float  # at the lowest level
    closeness_lost: dict[int, float]  # by merge
    highest: float  # the similarity of the two closest leaves


class Dendrogram:
    """A linkage matrix with its leaves laid out so that each cluster is one range of them.

    Clusters are numbered as in SciPy: the leaves, then the merges in order. A `popular` leaf matters enough
    to stand apart alone.
    """

    def __init__(self, tree: np.ndarray, vectors: Rows, popular: Iterable[int] = ()) -> None:
        self._popular = set(popular)
        self.leaves = n = len(tree) + 1
        self.parts: list[list[int]] = [[]] * n + tree[:, :2].astype(int).tolist()
        self.size: list[int] = [1] * n + tree[:, 3].astype(int).tolist()
        self.height: list[float] = [0.0] * n + tree[:, 2].tolist()
        self.root = 2 * n - 2
        self.first = [0] * (2 * n - 1)  # where a cluster's range starts
        self.lifetime = [0.0] * (2 * n - 1)  # how far above its own height a cluster is merged
        for cluster in range(self.root, n - 1, -1):
            left, right = self.parts[cluster]
            self.first[left], self.first[right] = self.first[cluster], self.first[cluster] + self.size[left]
            for part in left, right:
                self.lifetime[part] = self.height[cluster] - self.height[part]
        self._apart = max(_APART_DISTANCE, _APART_RATIO * float(np.median(self.lifetime[:n])))
        self.order = np.argsort(self.first[:n])
        self._rows = rows = vectors[self.order]
        self._kept = _as_similarities(products(rows, rows), np.arange(n)) if n <= _MOST_KEPT else None

    def span(self, cluster: int) -> slice:
        return slice(self.first[cluster], self.first[cluster] + self.size[cluster])

    def members(self, cluster: int) -> list[int]:
        return self.order[self.span(cluster)].tolist()

    def stands_apart(self, cluster: int) -> bool:
        """It is merged much later than a typical leaf is, and is tight or popular enough to matter."""
        if self.lifetime[cluster] < self._apart:
            return False
        tight = self.size[cluster] > 1 and self.height[cluster] < self.lifetime[cluster]
        return tight or not self._popular.isdisjoint(self.members(cluster))

    def levels(self, top: int, expected: float, most: float = inf, least: int = 1) -> Iterator[Level]:
        """Each level below `top`, from the lowest up to that of two clusters.

        The lowest is the first, going down, that has `most` clusters of `least` leaves or more.
        """
        n = self.size[top]
        heap, merges, large = [-top], [], 1
        while len(heap) < n and 0 < large < most:  # the latest merge is undone first
            merges.append(-heapq.heappop(heap))
            large -= self.size[merges[-1]] >= least
            for part in self.parts[merges[-1]]:
                heapq.heappush(heap, -part)
                large += self.size[part] >= least
        lowest = sorted((-cluster for cluster in heap), key=self.first.__getitem__)
        sums = (self._sums_at_once if len(lowest) <= _FEW_CLUSTERS else self._sums_in_turn)(
            top, lowest, merges
        )
        singleton = expected / n * sums.highest  # the cohesion granted to a cluster of one leaf

        def weighted_cohesion(cluster: int) -> float:
            return sums.within[cluster] / (self.size[cluster] - 1) if self.size[cluster] > 1 else singleton

        clusters = dict.fromkeys(lowest)
        cohesion, closeness = sum(map(weighted_cohesion, clusters)), sums.closeness
        for merged in reversed(merges):
            k = len(clusters)
            isolation = 1 - closeness / (k * (k - 1) / 2)
            yield Level(tuple(clusters), cohesion / n, isolation, 1 - abs(k - expected) / n)
            for part in self.parts[merged]:
                del clusters[part]
            clusters[merged] = None
            cohesion -= sum(map(weighted_cohesion, self.parts[merged]))
            cohesion += weighted_cohesion(merged)
            closeness -= sums.closeness_lost[merged]

    def _sums_at_once(self, top: int, lowest: list[int], merges: list[int]) -> _Sums:
        """From a table of the links between every two clusters, of any level."""
        span, count, clusters = self.span(top), len(lowest), [*lowest, *reversed(merges)]
        ranges = np.array([(self.first[at], self.first[at] + self.size[at]) for at in clusters]) - span.start
        starts, ufuncs = ranges[:count, 0], (np.add, np.maximum)
        columns = [
            [ufunc.reduceat(strip, starts, axis=1) for ufunc in ufuncs]
            for _, strip in self._similarities(np.arange(span.start, span.stop), top)
        ]
        total, highest = (
            ufunc.reduceat(np.concatenate(some, dtype=float), starts)
            for ufunc, some in zip(ufuncs, zip(*columns, strict=True), strict=True)
        )
        inside = (ranges[:, :1] <= starts) & (starts < ranges[:, 1:])  # the lowest clusters that each has
        within = ((inside @ total) * inside).sum(axis=1)

        number = {cluster: at for at, cluster in enumerate(clusters)}
        parts = np.array([[number[part] for part in self.parts[merged]] for merged in clusters[count:]])
        links = np.zeros((len(clusters), len(clusters)))
        links[:count, :count] = highest
        for lines in links, links.T:
            for at, (left, right) in enumerate(parts.tolist(), count):
                np.maximum(lines[left], lines[right], out=lines[at])
        # A merge drops the link between its parts, and the weaker of their links to each other cluster.
        turns, merged_at = np.arange(count, len(clusters))[:, None], np.zeros(len(clusters), int)
        merged_at[parts] = turns
        others = (np.arange(len(clusters)) < turns) & (turns < merged_at)
        lost = links[*parts.T] + (links[parts].min(axis=1) * others).sum(axis=1)
        return _Sums(
            dict(zip(clusters, within.tolist(), strict=True)),
            float(highest.sum() - highest.trace()) / 2,
            dict(zip(clusters[count:], lost.tolist(), strict=True)),
            float(highest.max()),
        )

    def _sums_in_turn(self, top: int, lowest: list[int], merges: list[int]) -> _Sums:
        """Replay the merges depth first, so that only a few clusters' links are held at a time."""
        column = {self.first[cluster]: number for number, cluster in enumerate(lowest)}
        joined_by = np.full(len(lowest), top)  # the merge that joins each column to the one before it
        for merged in merges:
            joined_by[column[self.first[self.parts[merged][1]]]] = merged
        walk = self._depth_first(top, set(merges))
        ends = set(lowest)
        rows = self._links([cluster for cluster in walk if cluster in ends], top, lowest)
        held: dict[int, _Links] = {}
        within, lost, closeness, highest = {}, {}, 0.0, 0.0
        for cluster in walk:
            start = column[self.first[cluster]]
            if cluster in ends:
                held[cluster] = links = next(rows)
                within[cluster], highest = links.total[start], max(highest, links.highest.max())
                closeness += links.highest[:start].sum()
                continue
            left, right = self.parts[cluster]
            a, b, middle = held.pop(left), held.pop(right), column[self.first[right]]
            held[cluster] = a.joined(b)
            within[cluster] = within[left] + within[right] + 2 * b.total[start:middle].sum()
            # The merge drops the link between its parts, and the weaker of their links to each other cluster.
            starts = np.flatnonzero(joined_by >= cluster)  # of the clusters that exist at this merge
            from_a, from_b = np.maximum.reduceat(a.highest, starts), np.maximum.reduceat(b.highest, starts)
            weaker, at = np.minimum(from_a, from_b), starts.searchsorted(start)
            weaker[at : at + 2] = 0
            lost[cluster] = from_b[at] + weaker.sum()
        return _Sums(within, closeness, lost, highest)

    def _depth_first(self, top: int, merges: set[int]) -> list[int]:
        """Parts before their merge, and the larger part first: then at most log₂ n wait for a sibling."""
        walk, pending = [], [top]
        while pending:
            walk.append(pending.pop())
            if walk[-1] in merges:
                pending += sorted(self.parts[walk[-1]], key=self.size.__getitem__, reverse=True)
        return walk[::-1]

    def _links(self, clusters: list[int], top: int, lowest: list[int]) -> Iterator[_Links]:
        """The links of each of `clusters` to the `lowest` clusters, which together make up `top`."""
        sizes = np.array([self.size[cluster] for cluster in clusters])
        places = spans(np.array([self.first[cluster] for cluster in clusters]), sizes)
        owners = np.repeat(clusters, sizes)
        column_starts = np.array([self.first[cluster] - self.first[top] for cluster in lowest])

        def pieces() -> Iterator[tuple[int, _Links]]:  # a large cluster runs over several strips
            for run, strip in self._similarities(places, top):
                starts = np.flatnonzero(np.diff(owners[run], prepend=-1))
                total = np.add.reduceat(strip, column_starts, axis=1)
                highest = np.maximum.reduceat(strip, column_starts, axis=1)
                for start, end in zip(starts, [*starts[1:], len(strip)], strict=True):
                    links = _Links(total[start:end].sum(0, float), highest[start:end].max(0).astype(float))
                    yield owners[run][start], links

        for _, group in groupby(pieces(), key=lambda piece: piece[0]):
            yield reduce(_Links.joined, (links for _, links in group))

    def _similarities(self, places: np.ndarray, cluster: int) -> Iterator[tuple[slice, np.ndarray]]:
        """Runs of `places`, each with the similarities of the leaves there to those of `cluster`."""
        span = self.span(cluster)
        runs = strips(len(places), self.size[cluster])
        if self._kept is not None:
            yield from ((run, self._kept[places[run], span]) for run in runs)
            return
        others = self._rows[span].T
        if not isinstance(others, np.ndarray):
            others = others.tocsr()  # once, or each product would
        for run in runs:
            yield run, _as_similarities(dense(self._rows[places[run]] @ others), places[run] - span.start)


def _as_similarities(strip: np.ndarray, own_columns: np.ndarray) -> np.ndarray:
    """Dot products as QC counts them, in place: a leaf's with itself is 0, and none is negative."""
    # Centred vectors can be opposed. Counting that as unrelated keeps QC's factors positive.
    np.clip(strip, 0, 1, out=strip)
    rows = np.flatnonzero((own_columns >= 0) & (own_columns < strip.shape[1]))
    strip[rows, own_columns[rows]] = 0
    return strip
