"""Dividing a tree of topics among some options, so that each part gets one that fits it.

The division has the greatest total fit, less a price for every part that leaves its topic. It is found
exactly, by dynamic programming over the tree.
"""

from math import inf

import numpy as np

from taxogen.clustering.tree import Node

LOOSE = 0.55  # the height above which a topic says nothing about where its parts belong
_PRICE = 2  # in terms times fit, for each unit of height by which a topic is tighter than that
# A distinct topic is never split, unless it is loose and no option has this fit with this share of its terms.
_SUITING, _SUITED_SHARE = 0.04, 0.75


def divide(tree: Node, fits: np.ndarray, sizes: np.ndarray) -> dict[int, Node]:
    """For each option that is taken, its part of the tree.

    `fits` has a row for each of `tree.members()` and a column for each option; the first is to stay unplaced.
    `sizes` has the number of terms that each item stands for.
    """
    members = tree.members()
    rows = {item: row for row, item in enumerate(members)}
    prices, gains = _prices(tree, rows, fits, sizes[members]), fits * sizes[members, None]
    # For each topic, the best total of each of its items and then of each child, under each option.
    parts: dict[Node, np.ndarray] = {}
    totals: dict[Node, np.ndarray] = {}
    for topic in tree.bottom_up():
        some = [*(gains[rows[item]] for item in topic.items), *(totals[child] for child in topic.children)]
        if len(some) == 1:
            totals[topic] = some[0]
        else:
            parts[topic] = table = np.array(some)
            totals[topic] = np.maximum(table, table.max(axis=1, keepdims=True) - prices[topic]).sum(axis=0)
    chosen, pending = dict[int, int](), [(tree, int(totals[tree].argmax()))]
    while pending:
        topic, option = pending.pop()
        options = [option]
        if topic in parts:
            table = parts[topic]
            stays = table[:, option] >= table.max(axis=1) - prices[topic]
            options = np.where(stays, option, table.argmax(axis=1)).tolist()
        chosen.update(zip(topic.items, options, strict=False))
        pending += zip(topic.children, options[len(topic.items) :], strict=True)
    return tree.split(chosen)


def _prices(tree: Node, rows: dict[int, int], fits: np.ndarray, sizes: np.ndarray) -> dict[Node, float]:
    """For leaving each topic. One that is most of the tree may be split even if it is distinct."""
    prices, loosest = {tree: 0.0}, min(tree.height, LOOSE)
    for topic, parent in tree.parents().items():
        prices[topic] = max(prices[parent], _PRICE * (loosest - topic.height))
        if topic.is_distinct and prices[topic] < inf:
            inside = [rows[item] for item in topic.members()]
            size, suited = sizes[inside].sum(), sizes[inside] @ (fits[inside, 1:] >= _SUITING)
            if size <= sizes.sum() / 2 and (topic.height <= LOOSE or suited.max() >= _SUITED_SHARE * size):
                prices[topic] = inf
    return prices
