"""Linkage of many short sparse rows, one band of similarity at a time, from the highest down.

For each band, all threads list the pairs of clusters above its floor, which are few, and one thread then
merges along them. High floors keep the index small; by the low ones, few clusters remain.
"""

from concurrent.futures import Executor, ThreadPoolExecutor

import numpy as np
from scipy import sparse

from taxogen.clustering.engine.compiled import kernel
from taxogen.clustering.engine.graph import graph_of
from taxogen.clustering.engine.joins import History, boruvka_round, follow_neighbours
from taxogen.clustering.engine.merges import Merges, assemble, concatenated, number_clusters
from taxogen.clustering.engine.postings import empty_index, fill
from taxogen.clustering.engine.search import (
    AVERAGE,
    COMPLETE,
    EDGE,
    SINGLE,
    Band,
    Forest,
    add_findings,
    new_workspace,
    pairs_by_lists,
    pairs_by_sums,
)
from taxogen.clustering.engine.vectors import Vectors, first_equal_rows, renumbered, repacked
from taxogen.runtime.threads import thread_count

# Any floors give an exact tree. These are spaced so that a band of typical utterances has few pairs a row.
_FLOORS = {
    "single": (0.7, 0.5, 0.35, 0.2),
    "complete": (0.75, 0.58, 0.42, 0.3, 0.2, 0.1, 0.04),
    "average": (0.75, 0.55, 0.38, 0.22, 0.1, 0.04, 0.01),
}
_SUMS_BELOW = 0.15  # below this floor, means are so long that indexing only their rare terms saves little
_EDGES_PER_ROW = 4  # the pairs that a band may store, which keeps memory linear
_ROWS_PER_THREAD = 500  # fewer are not worth handing to another thread
# For sharing work evenly among threads: fixed costs, in units of one comparison.
_COST_PER_TERM = 4
_COST_PER_POSTING = 200

_number_clusters = kernel(number_clusters)


def linkage(rows: sparse.csr_array, method: str, floor: float, threshold: float) -> np.ndarray:
    """The linkage matrix of unit rows, from their merges above the similarity `floor`, or above 0."""
    n, floor = rows.shape[0], max(floor, 0.0)
    vectors, frequencies = renumbered(rows)
    original = first_equal_rows(vectors)
    copied = original != np.arange(n)
    copies, distinct = np.flatnonzero(copied), np.flatnonzero(~copied & (vectors.start < vectors.end))
    vectors = vectors._replace(start=vectors.start[distinct], end=vectors.end[distinct])
    with ThreadPoolExecutor(thread_count()) as pool:
        clusters = _Clusters(vectors, np.bincount(original)[distinct], frequencies, method, pool)
        del vectors
        for level in [*(level for level in _FLOORS[method] if level > floor), floor]:
            (clusters.merge_by_spanning_tree if method == "single" else clusters.merge_by_neighbours)(level)
    left, right, similarity = (column[: clusters.count] for column in clusters.history.merges)
    del clusters
    equal = Merges(original[copies], copies, np.ones(len(copies)))
    merges = concatenated([equal, Merges(distinct[left], distinct[right], similarity)])
    tree = assemble(merges, n, threshold, _number_clusters)
    tree[:, 2] = tree[:, 2].clip(0, 1)  # the clusters that remain share no term
    return tree


class _Clusters:
    """The clusters so far, and the arrays that every band reuses."""

    def __init__(
        self, vectors: Vectors, sizes: np.ndarray, frequencies: np.ndarray, method: str, pool: Executor
    ) -> None:
        n, width, entries = len(sizes), len(frequencies), int((vectors.end - vectors.start).sum())
        self.method = {"single": SINGLE, "complete": COMPLETE, "average": AVERAGE}[method]
        self.pool, self.count = pool, 0  # `count` is the number of merges so far
        self.live = np.arange(n, dtype=np.uint32)
        self.room = entries * (
            2 if method == "average" else 1
        )  # entries; a new mean is written after the old
        self.vectors, self.used = repacked(vectors, self.live, self.room)
        self.forest = Forest(self.live.copy(), self.live.copy(), sizes.astype(float))
        self.index = empty_index(n, width, entries)
        self.spaces = [new_workspace(n, width, int(_EDGES_PER_ROW * n)) for _ in range(thread_count())]
        cost = np.empty(0)
        if method == "complete":
            start, _, terms, weights = self.vectors
            cost = np.add.reduceat(frequencies.take(terms) * weights**2, start)
        merges = Merges(np.empty(n, np.uint32), np.empty(n, np.uint32), np.empty(n))
        changed, searched = np.zeros((2, n), np.uint32)
        self.history = History(merges, changed, searched, np.ones(n), np.zeros(n + 1, np.int64), cost)

    def merge_by_spanning_tree(self, floor: float) -> None:
        """Single linkage down to `floor`."""
        rows, (owner, _, size), space = self.live, self.forest, self.spaces[0]
        chosen = np.full(len(owner), -1)
        while len(rows):
            # The largest cluster's rows go first in each list, where the search does not compare them.
            largest = owner.take(rows) == size.argmax()
            rows, edges = self._search(
                np.concatenate([rows.compress(largest), rows.compress(~largest)]), floor
            )
            if edges is not None:
                while len(edges):
                    self.count, remaining = boruvka_round(
                        self.forest, edges, chosen, self.history.merges, self.count
                    )
                    edges = edges[:remaining]
                return
            edges = np.empty(len(rows), EDGE)  # too many pairs to store, but each row's best makes one round
            edges["a"], edges["b"], edges["similarity"] = rows, space.partner[rows], space.best[rows]
            self.count, _ = boruvka_round(self.forest, edges, chosen, self.history.merges, self.count)

    def merge_by_neighbours(self, floor: float) -> None:
        """Complete or average linkage down to `floor`."""
        rows, edges = self._search(self.live, floor)
        if edges is None:
            fill(self.index, self.vectors, rows, floor)
        graph = graph_of(self._band(floor), np.empty(0, EDGE) if edges is None else edges)
        self.history.searched.fill(self.count)
        while True:
            self.count, self.used, done = follow_neighbours(
                self._band(floor), self.spaces[0], rows, self.history, graph, self.count, self.used
            )
            self.live = self.live.compress(self.forest.owner.take(self.live) == self.live)
            if done:
                return
            self.vectors, self.used = repacked(self.vectors, self.live, self.room)

    def _band(self, floor: float) -> Band:
        return Band(self.index, self.vectors, self.forest, self.method, floor)

    def _search(self, rows: np.ndarray, floor: float) -> tuple[np.ndarray, np.ndarray | None]:
        """Those of `rows` that are in a pair above the floor; and the pairs, or None if they are too many.

        The first workspace then has each row's nearest neighbour. Threads take consecutive shares of the
        work, and the earlier one wins a tie, so their number changes nothing.
        """
        if self.method == AVERAGE and floor < _SUMS_BELOW:
            fill(self.index, self.vectors, rows, 0.0)
            entries = np.cumsum(self.vectors.end.take(rows) - self.vectors.start.take(rows), dtype=float)
            # `work` is a running estimate of the time that the items take.
            find, items, work = (
                pairs_by_sums,
                rows,
                entries * (entries + _COST_PER_TERM * len(self.index.start)),
            )
        else:
            fill(self.index, self.vectors, rows, floor)
            lengths = np.diff(self.index.start[:-1]).astype(float)
            items = np.flatnonzero(lengths > 1)
            find, work = pairs_by_lists, np.cumsum((lengths * (lengths + _COST_PER_POSTING)).take(items))
        first, *others = spaces = self.spaces[: 1 + len(rows) // _ROWS_PER_THREAD]
        cuts = [
            0,
            *np.searchsorted(work, work[-1:].sum() * np.arange(1, len(spaces)) / len(spaces)),
            len(items),
        ]
        for space in spaces:
            space.best.fill(floor)
            space.edge_count.fill(0)
        tasks = [
            self.pool.submit(find, self._band(floor), space, items[cuts[share] : cuts[share + 1]])
            for share, space in enumerate(others, 1)
        ]
        find(self._band(floor), first, items[: cuts[1]])
        for space, task in zip(others, tasks, strict=True):
            task.result()
            add_findings(first, space)
        edges = first.edges[: first.edge_count[0]]
        return rows.compress(first.best.take(rows) > floor), edges if len(edges) < len(first.edges) else None
