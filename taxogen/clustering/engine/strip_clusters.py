"""Clusters whose nearest neighbours are found in strips of matrix products, for `rounds`."""

import numpy as np
from scipy import sparse

from taxogen.arrays import Rows
from taxogen.clustering.engine.products import products, strips
from taxogen.runtime.threads import in_threads

_MOST_REMEMBERED = 256  # clusters whose products are kept, which is about the memory of one strip
_COMPACT_BELOW = 0.95  # the share of means still live; copying them is worth it once a twentieth are not


def _nearest(strip: np.ndarray, places: np.ndarray) -> np.ndarray:
    """The column of each row's highest value. Row i belongs to the cluster in column `places[i]`.

    A tie goes to the column with the least XOR with the row's own. That rule is symmetric, so tied clusters
    choose each other in pairs. If all chose the first, a round could merge only one pair of them.
    """
    nearest = strip.argmax(axis=1)
    tied = strip == np.take_along_axis(strip, nearest[:, None], axis=1)
    for row in np.flatnonzero(np.count_nonzero(tied, axis=1) > 1):
        columns = np.flatnonzero(tied[row])
        nearest[row] = columns[(columns ^ places[row]).argmin()]
    return nearest


class _StripClusters:
    """Clusters whose similarities come in strips. A cluster's place is its position among `self.arranged`."""

    arranged: np.ndarray
    width: int  # the most columns that a strip can have

    def arrange(self, live: np.ndarray) -> None:
        """Set `arranged` to a sorted array that includes the `live` clusters."""
        raise NotImplementedError

    def similarities(self, places: np.ndarray) -> np.ndarray:
        """A strip: those of the clusters at `places` to all the arranged ones."""
        raise NotImplementedError

    def search(self, queries: np.ndarray, live: np.ndarray, partner: np.ndarray, best: np.ndarray) -> None:
        self.arrange(live)
        dead = np.flatnonzero(~np.isin(self.arranged, live, kind="table"))

        def search_strip(run: slice) -> None:
            places, each = np.searchsorted(self.arranged, queries[run]), np.arange(run.stop - run.start)
            strip = self.similarities(places)
            strip[:, dead] = strip[each, places] = -np.inf
            nearest = _nearest(strip, places)
            better = strip[each, nearest] > best[queries[run]]
            partner[queries[run][better]] = self.arranged[nearest[better]]
            best[queries[run][better]] = strip[each, nearest][better]

        in_threads(search_strip, strips(len(queries), self.width))


class Means(_StripClusters):
    """For average linkage: the mean similarity of two clusters is the product of their mean rows."""

    def __init__(self, rows: Rows, sizes: np.ndarray) -> None:
        self.means, self.sizes = rows, sizes
        self.arranged, self.width = np.arange(len(sizes)), len(sizes)

    def arrange(self, live: np.ndarray) -> None:
        if len(live) < _COMPACT_BELOW * len(self.arranged):
            self.means, self.arranged = self.means[np.searchsorted(self.arranged, live)], live

    def similarities(self, places: np.ndarray) -> np.ndarray:
        return products(self.means[places], self.means)

    def merge(self, kept: np.ndarray, gone: np.ndarray) -> None:
        self.sizes[kept] += self.sizes[gone]
        share = self.sizes[gone] / self.sizes[kept]
        a, b = np.searchsorted(self.arranged, [kept, gone])
        change = self.means[b] - self.means[a]
        if isinstance(self.means, np.ndarray):
            change *= share[:, None]
            self.means[a] += change
        else:
            self.means += sparse.csr_array((share, (a, range(len(a)))), (len(self.arranged), len(a))) @ change


class Members(_StripClusters):
    """For complete linkage: the similarity of two clusters is the least product of their rows.

    A large cluster remembers its least product with every row. Otherwise one that takes in rows one at a
    time would multiply all of its own again for each.
    """

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self.cluster, self.width = np.arange(rows.shape[0]), rows.shape[0]
        self.remembered: dict[int, np.ndarray] = {}  # by cluster, then by row
        self.counted = np.zeros(rows.shape[0], bool)  # the rows whose products are in `remembered`

    def arrange(self, live: np.ndarray) -> None:
        """Lay the rows out by cluster."""
        order = np.flatnonzero(np.isin(self.cluster, live, kind="table"))
        order = order[np.argsort(self.cluster[order], kind="stable")]
        self.arranged, self.order, self.grouped = live, order, self.rows[order]
        self.starts = np.append(np.searchsorted(self.cluster[order], live), len(order))

    def similarities(self, places: np.ndarray, first: int = 0) -> np.ndarray:
        """A strip: those of the clusters at `places` to all clusters from place `first` on."""
        members = np.concatenate([np.arange(self.starts[place], self.starts[place + 1]) for place in places])
        owners = np.repeat(np.arange(len(places)), self.starts[places + 1] - self.starts[places])
        others, starts = self.grouped[self.starts[first] :], self.starts[first:-1] - self.starts[first]
        least = np.full((len(places), others.shape[0]), np.inf, others.dtype)
        clusters, columns = self.arranged[places].tolist(), self.order[self.starts[first] :]
        for owner, cluster in enumerate(clusters):
            if cluster in self.remembered:
                least[owner] = self.remembered[cluster][columns]
        large = np.flatnonzero(np.bincount(owners) * _MOST_REMEMBERED > self.width).tolist()
        new = ~self.counted[self.order[members]]
        members, owners = members[new], owners[new]
        for run in strips(len(members), others.shape[0]):
            for owner, row in zip(owners[run], products(self.grouped[members[run]], others), strict=True):
                np.minimum(least[owner], row, out=least[owner])
        for owner in large if first == 0 else []:  # a partial strip cannot serve later searches
            self.remembered[clusters[owner]] = np.zeros(self.width, least.dtype)
            self.remembered[clusters[owner]][columns] = least[owner]
            self.counted[self.order[members[owners == owner]]] = True
        return least if len(starts) == others.shape[0] else np.minimum.reduceat(least, starts, axis=1)

    def merge(self, kept: np.ndarray, gone: np.ndarray) -> None:
        renamed = np.arange(len(self.cluster))
        renamed[gone] = kept
        while (renamed[renamed] != renamed).any():  # a kept cluster may itself go later
            renamed = renamed[renamed]
        self.cluster = renamed[self.cluster]
        before, self.remembered = self.remembered, {}
        for part, least in before.items():
            self.remembered[renamed[part]] = np.minimum(least, self.remembered.get(renamed[part], least))
