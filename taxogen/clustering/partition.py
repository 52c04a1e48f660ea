"""Cutting a binary tree into a multi-way one, at the levels with the best quality.

The quality QC is cohesion (F) times isolation (S) times a preference for some count of clusters (M).
"""

from collections.abc import Iterable
from math import sqrt

import numpy as np

from taxogen.arrays import Rows
from taxogen.clustering.levels import Dendrogram, Level
from taxogen.clustering.shape import MAX_CHILDREN
from taxogen.clustering.tree import Node
from taxogen.config.settings import PartitionSettings

_DEEPEST = 40  # levels; single linkage can make a tree deeper than JSON readers allow
_SMALLEST = 3  # items in a cluster that counts as a category
_LOPSIDED = 0.7  # of the items: a level with a larger cluster only peels off a few strays
_SMALL = 8  # items; a cluster of this size never makes a level lopsided
# F and S both rise as a cut gets finer. The paper's M is too flat to offset that, so each doubling of the
# count of clusters must raise them by a quarter instead.
_COUNT_EXPONENT = -0.3
_LONG_LIFE = 0.1  # a cluster that is merged this far above its own height is a topic, and is not cut across


def partition(
    tree: np.ndarray,
    vectors: Rows,
    settings: PartitionSettings,
    popular: Iterable[int] = (),
) -> Node:
    """The multi-way tree for a linkage matrix over `vectors`, whose rows have unit length.

    A `popular` row may have a category to itself.
    """
    if vectors.shape[0] < 3:
        return Node(list(range(vectors.shape[0])))
    dendrogram = Dendrogram(tree, vectors, popular)
    return (_bounded_cut if settings.bounded else _cut)(dendrogram, dendrogram.root, 0)


def _cut(dendrogram: Dendrogram, top: int, depth: int) -> Node:
    """The paper's rule: cut at the level with the best QC, expecting √n clusters, then cut each of those."""
    n = dendrogram.size[top]
    if n < 3 or depth == _DEEPEST:
        return Node(dendrogram.members(top), height=dendrogram.height[top])
    clusters = max(dendrogram.levels(top, sqrt(n)), key=lambda level: level.quality).clusters
    return Node(
        [cluster for cluster in clusters if dendrogram.size[cluster] == 1],
        [_cut(dendrogram, cluster, depth + 1) for cluster in clusters if dendrogram.size[cluster] > 1],
        dendrogram.height[top],
    )


def _bounded_cut(dendrogram: Dendrogram, top: int, depth: int) -> Node:
    """The default rule: the best QC among the levels that a page can show, with a steeper M."""
    size, n = dendrogram.size, dendrogram.size[top]
    node = Node(height=dendrogram.height[top], lifetime=dendrogram.lifetime[top])
    if (
        depth == _DEEPEST
        or n == 1
        or (n <= _SMALLEST + 1 and not any(map(dendrogram.stands_apart, dendrogram.parts[top])))
    ):
        node.items = dendrogram.members(top)
        return node

    def quality(level: Level) -> float:
        return level.cohesion * level.isolation * len(level.clusters) ** _COUNT_EXPONENT

    levels = list(dendrogram.levels(top, sqrt(n), MAX_CHILDREN, _SMALLEST if n > MAX_CHILDREN else 1))
    even = [
        level for level in levels if max(map(size.__getitem__, level.clusters)) <= max(_LOPSIDED * n, _SMALL)
    ]
    chosen, pending = set(max(even or levels[:1], key=quality).clusters), list(dendrogram.parts[top])
    while pending:
        cluster = pending.pop()
        if cluster not in chosen and dendrogram.lifetime[cluster] < _LONG_LIFE:
            pending += dendrogram.parts[cluster]
        elif size[cluster] == 1 and not dendrogram.stands_apart(cluster):
            node.items.append(cluster)
        else:
            node.children.append(_bounded_cut(dendrogram, cluster, depth + 1))
    return node
