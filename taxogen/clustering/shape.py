"""Making a partition fit to browse, by dissolving nodes into their parents. Nothing is ever split here.

A shelf is a node that stands for a subject heading. Any other is a topic, or a bundle of unrelated ones.
"""

from collections.abc import Callable
from functools import cache
from math import sqrt

import numpy as np

from taxogen.clustering.front_page import arrange_front_page
from taxogen.clustering.tree import NONE, Node

MAX_CHILDREN = 24
MAX_DEPTH = 7
_MAX_MEAN_DEPTH = 5

_NEARLY_ALL = 0.85  # of its parent's items; a larger topic only repeats the parent
_LEAST_FIT = 0.04  # a shelf that fits less is only a grouping of narrower ones
_TO_REPLACE = 1.3  # times better a narrower heading must fit, to replace a shelf that holds little else

_LEAST_ITEMS = 3  # in a category, where items have no weights
_LEAST_MINUTES = 3  # of speech in a category...
_LEAST_SHARE = 0.1  # ...or this share of a very small archive
_FULLNESS = 0.25  # times the square root of all the minutes: larger archives get fuller categories


def make_browsable(root: Node, weights: np.ndarray | None = None) -> Node:
    """`weights` has the minutes of speech that each item stands for."""
    fold(root, weights)
    arrange_front_page(root, MAX_CHILDREN)
    bound(root)
    return root


def fold(root: Node, weights: np.ndarray | None = None) -> None:
    """Take out the nodes that are no use to a reader: bundles, thin ones, and near copies of their parent."""
    if weights is None:
        weights, least = np.ones(max(root.members(), default=0) + 1), float(_LEAST_ITEMS)
    else:
        least = max(min(_LEAST_MINUTES, _LEAST_SHARE * weights.sum()), _FULLNESS * sqrt(weights.sum()))

    each = weights.tolist()

    @cache  # a node keeps its members when those below it are folded
    def weight(node: Node) -> float:
        return sum(each[item] for item in node.items) + sum(map(weight, node.children))

    shelves = [node for node in root.walk() if node.heading != NONE]
    # Beside shelves, the front page's leftovers get a page of their own, which doubles the room.
    _open_bundles(root, weight, least, MAX_CHILDREN * (2 if shelves else 1))
    for shelf in shelves:
        _open_bundles(shelf, weight, least, MAX_CHILDREN)
    _tidy(root, weight, least)
    for top in root.children:
        _open_groupings(top)


def bound(root: Node, keeps_shelves: bool = False) -> None:
    """Fold the smallest and the deepest nodes into their parents, until the tree is within the limits."""
    sizes = root.sizes()
    for node in root.walk():
        spare = [child for child in node.children if child.heading == NONE or not keeps_shelves]
        for child in sorted(spare, key=sizes.__getitem__)[: max(len(node.children) - MAX_CHILDREN, 0)]:
            node.absorb(child)
    for deepest in range(MAX_DEPTH, 0, -1):
        flatten_below(root, deepest, keeps_shelves)
        total_depth = sum(depth * len(node.items) for node, depth in root.depths().items())
        if total_depth <= _MAX_MEAN_DEPTH * sizes[root]:
            return


def flatten_below(root: Node, deepest: int, keeps_shelves: bool = False) -> None:
    for node, depth in root.depths().items():
        for child in list(node.children) if depth >= deepest else []:
            if child.heading == NONE or not keeps_shelves:
                node.absorb(child)


def _open_bundles(shelf: Node, weight: Callable[[Node], float], least: float, room: int) -> None:
    """Replace bundles of unrelated topics by those topics, the loosest first, while there is room."""

    def full(node: Node) -> int:
        return sum(weight(child) >= least for child in node.children)

    while bundles := [child for child in shelf.children if child.is_bundle]:
        loosest = max(bundles, key=lambda bundle: bundle.height)
        if len(shelf.children) > 1 and full(shelf) - 1 + full(loosest) > room:
            return
        shelf.dissolve(loosest)


def _open_groupings(top: Node) -> None:
    """Replace shelves whose headings do not fit by their narrower ones, which do, while there is room."""
    for node in top.bottom_up():
        for shelf in sorted(node.children, key=lambda child: child.fit):
            is_grouping = shelf.fit < _LEAST_FIT and any(child.heading != NONE for child in shelf.children)
            if is_grouping and len(node.children) - 1 + len(shelf.children) <= MAX_CHILDREN:
                node.dissolve(shelf)


def _tidy(node: Node, weight: Callable[[Node], float], least: float) -> None:
    """Drop the nodes that are too thin, or nearly the same as their parent."""
    size, pending = len(node.members()), list(node.children)
    while pending:
        child = pending.pop()
        if weight(child) < least:
            node.absorb(child)
        elif child.heading == NONE and len(child.members()) > _NEARLY_ALL * size:
            pending += child.children
            node.dissolve(child)
    for at, child in enumerate(node.children):
        _tidy(child, weight, least)
        # A shelf that has little but one narrower shelf gives way to it, if that fits clearly better.
        if len(child.children) == 1 and len(child.items) < (1 - _NEARLY_ALL) * len(child.members()):
            (only,) = child.children
            if only.heading == NONE or only.fit < _TO_REPLACE * child.fit:
                child.dissolve(only)
            else:
                only.items += child.items
                node.children[at] = only
