"""Linkage from matrix products: all at once for SciPy, or a strip at a time in linear memory."""

from collections.abc import Callable

import numpy as np

from taxogen.arrays import Rows
from taxogen.clustering.engine.merges import Merges, concatenated
from taxogen.clustering.engine.products import products, strips
from taxogen.clustering.engine.rounds import merge_in_rounds
from taxogen.clustering.engine.sieve import Sieve
from taxogen.clustering.engine.strip_clusters import Means, Members
from taxogen.runtime.threads import in_threads, repeatable

_FEW_CLUSTERS = 2500  # complete linkage hands this many over to SciPy, whose distances then take 50 MB
_LEAST_SIEVE_YIELD = 10  # another pass of the sieve pays while the last merged one cluster in this many


def by_matrix(rows: Rows, method: str) -> Merges:
    """All the merges, by SciPy, from the full matrix of distances."""
    rows = rows.astype(np.float64, copy=False)
    with repeatable():
        return _by_scipy(lambda run: products(rows[run], rows[run.start :]), rows.shape[0], method)


def by_strips(rows: Rows, method: str, floor: float) -> Merges:
    """The merges above the similarity `floor`. Equal rows merge first and are searched for once."""
    original = _first_equal_rows(rows)
    distinct, sizes = np.unique_counts(original)
    copies = np.flatnonzero(original != np.arange(len(original)))
    rows = rows[distinct]
    with repeatable():
        if method == "single":
            left, right, similarity = _single(rows, floor)
        elif method == "complete":
            left, right, similarity = _complete(rows, floor)
        else:
            means = Means(rows, sizes)
            left, right, similarity = merge_in_rounds(means, means.arranged, floor)[0]
    equal = Merges(original[copies], copies, np.ones(len(copies)))
    return concatenated([equal, Merges(distinct[left], distinct[right], similarity)])


def _first_equal_rows(rows: Rows) -> np.ndarray:
    """For each row, the first that equals it. An empty row equals none."""
    from xxhash import xxh3_128_digest

    first: dict[bytes, int] = {}
    original = np.arange(rows.shape[0])
    for row in range(rows.shape[0]):
        if isinstance(rows, np.ndarray):
            values, columns = rows[row], b""
        else:
            span = slice(rows.indptr[row], rows.indptr[row + 1])
            values, columns = rows.data[span], rows.indices[span].tobytes()
        if values.any():
            original[row] = first.setdefault(xxh3_128_digest(columns + values.tobytes()), row)
    return original


def _by_scipy(upper: Callable[[slice], np.ndarray], n: int, method: str) -> Merges:
    """SciPy's merges. `upper(run)` has the similarities of a run of items to those from `run.start` on."""
    from scipy.cluster import hierarchy

    distances = np.empty(n * (n - 1) // 2)

    def fill(run: slice) -> None:
        for item, similarities in enumerate(upper(run), run.start):
            start = item * n - item * (item + 1) // 2
            distances[start : start + n - item - 1] = 1 - similarities[item - run.start + 1 :]

    in_threads(fill, strips(n, n))
    tree = hierarchy.linkage(distances.clip(0, 2, out=distances), method)
    parts = tree[:, :2].astype(np.intp)
    member = list(range(n))  # one item of each of SciPy's clusters
    for part in parts[:, 0].tolist():
        member.append(member[part])
    left, right = np.array(member)[parts.T]
    return Merges(left, right, 1 - tree[:, 2])


def _single(rows: Rows, floor: float) -> Merges:
    """Borůvka's spanning tree: in each round, every component takes the best edge that leaves it."""
    n = rows.shape[0]
    component, partner, best = np.arange(n), np.arange(n), np.full(n, np.inf)
    found = []

    def search(queries: np.ndarray) -> None:
        strip = products(rows[queries], rows)
        strip[component[queries, None] == component] = -np.inf
        partner[queries], best[queries] = strip.argmax(axis=1), strip.max(axis=1)

    while component.any():
        # Once a row's partner is in its own component, `best` is only an upper bound. The row is searched
        # again if that bound beats every edge that is known to leave the component.
        known = component[partner] != component
        to_beat = np.full(n, floor)
        np.maximum.at(to_beat, component[known], best[known])
        queries = np.flatnonzero(~known & (best > to_beat[component]))
        in_threads(search, [queries[run] for run in strips(len(queries), n)])
        edges = np.flatnonzero((component[partner] != component) & (best > floor))
        if not len(edges):
            break
        edges = edges[np.argsort(-best[edges], kind="stable")]
        # Each component keeps its best edge.
        edges = edges[np.sort(np.unique(component[edges], return_index=True)[1])]
        edges = edges[_join(component, edges, partner[edges])]
        found.append(Merges(edges, partner[edges], best[edges]))
    return concatenated(found)


def _join(component: np.ndarray, left: np.ndarray, right: np.ndarray) -> list[bool]:
    """Join components along these edges, in order. Returns whether each edge joined two separate ones."""
    parent = component.tolist()

    def root(row: int) -> int:
        while parent[row] != row:
            parent[row] = parent[parent[row]]
            row = parent[row]
        return row

    needed = []
    for ends in zip(left.tolist(), right.tolist(), strict=True):
        first, second = sorted(map(root, ends))
        parent[second] = first
        needed.append(first != second)
    component[:] = [root(row) for row in range(len(parent))]
    return needed


def _complete(rows: Rows, floor: float) -> Merges:
    """Complete linkage in three phases.

    Passes of the sieve go on while they merge many clusters, which ties can prevent. Rounds of searches
    then bring the count down to `_FEW_CLUSTERS`, and SciPy merges those.
    """
    members, live = Members(rows), np.arange(rows.shape[0])
    found: list[Merges] = []
    while len(live) > _FEW_CLUSTERS and (not found or len(found[-1].left) > len(live) // _LEAST_SIEVE_YIELD):
        members.arrange(live)
        sieve = Sieve(members.similarities, live, rows.shape[0], floor)
        found.append(merge_in_rounds(sieve, live, sieve.level)[0])
        members.merge(found[-1].left, found[-1].right)
        live = np.setdiff1d(live, found[-1].right)
        if sieve.level == floor:
            return _monotonic(concatenated(found), rows.shape[0])
    merges, live = merge_in_rounds(members, live, floor, _FEW_CLUSTERS)
    found.append(merges)
    if len(live) > 1:
        members.arrange(live)
        places = np.arange(len(live))
        left, right, similarity = _by_scipy(
            lambda run: members.similarities(places[run], run.start), len(live), "complete"
        )
        found.append(Merges(live[left], live[right], similarity))
    return _monotonic(concatenated(found), rows.shape[0])


def _monotonic(merges: Merges, n: int) -> Merges:
    """Cap each merge's similarity at those of the merges that made its parts, which rounding can exceed.

    `merges.left` must be the clusters kept.
    """
    formed = [1.0] * n
    for step, (a, b) in enumerate(zip(merges.left.tolist(), merges.right.tolist(), strict=True)):
        formed[a] = merges.similarity[step] = min(merges.similarity[step], formed[a], formed[b])
    return merges
