"""Choosing the nodes of a tree that head its front page.

A node is worth its share of the items, times how surely its name is true of them. The page gets those that
are worth most together, and the rest of the tree goes under one heading.
"""

from math import sqrt

from taxogen.clustering.tree import NONE, OTHER, Node

_LEAST_HEADINGS = 4

# Shares of all items.
_LARGEST = 0.39  # a larger node gives way to its parts
_LARGEST_TOP_SHELF = 0.3  # so does a larger top shelf, as its narrower shelves make as good a front page
_LEAST_WORTH = 0.005  # of a heading, where there are shelves

# How sure a name is.
_SURE_FIT = 0.1  # a shelf that fits less is largely a grouping of unlike ones, such as Society
_TOPIC = 0.4  # beside shelves, whose names an editor would print as they are

_PRICE_STEP = 1.1
_ROUNDING = 1e-9


def arrange_front_page(root: Node, room: int) -> None:
    """Leave the root with at most `room` children. Whatever stood above those is dissolved."""
    if not root.children:
        return
    sizes, shelved = root.sizes(), any(top.heading != NONE for top in root.children)
    shares = {node: size / sizes[root] for node, size in sizes.items()}
    worths = {node: _worth(node, share, node in root.children, shelved) for node, share in shares.items()}
    worths[root], least = 0, _LEAST_WORTH if shelved else 0
    while True:
        chosen = _best_headings(root, worths, shares, room, least)
        divisible = [node for node in chosen if len(node.children) > 1]
        if len(chosen) >= _LEAST_HEADINGS or not divisible:
            break
        worths[max(divisible, key=shares.__getitem__)] = 0
    paths = root.paths()
    for above in dict.fromkeys(above for node in chosen for above in paths[node][1:-1]):
        root.dissolve(above)

    rest = sorted((top for top in root.children if top not in chosen), key=worths.__getitem__)
    room_for_items = _LARGEST - len(root.items) / sizes[root]
    while rest and len(chosen) < room - 1:
        if worths[rest[-1]] <= least and sum(map(shares.__getitem__, rest)) <= room_for_items:
            break
        chosen.append(rest.pop())
    if len(rest) > 1:
        root.items, root.children = [], [*chosen, Node(root.items, rest, heading=OTHER)]


def _worth(node: Node, share: float, is_top: bool, shelved: bool) -> float:
    has_shelves = sum(child.heading != NONE for child in node.children) > 1
    if len(node.children) > 1 and share > (_LARGEST_TOP_SHELF if is_top and has_shelves else _LARGEST):
        return 0
    if node.heading != NONE:
        return share * min(sqrt(node.fit / _SURE_FIT), 1)
    if shelved:
        return 0 if node.is_bundle else share * _TOPIC
    return share


def _best_headings(
    root: Node, worths: dict[Node, float], shares: dict[Node, float], room: int, price: float
) -> list[Node]:
    """Each place on the page has a price, which rises until few enough nodes are worth it."""

    def best(node: Node) -> tuple[float, list[Node]]:
        """The greatest profit from this node or from nodes below it, and which those are."""
        below = [best(child) for child in node.children if shares[child] > price]
        own, total = worths[node] - price, sum(profit for profit, _ in below)
        if own > max(total - _ROUNDING, 0):
            return own, [node]
        return total, [heading for _, some in below for heading in some]

    while len(chosen := best(root)[1]) >= room:  # one place is kept for the rest
        price = max(price * _PRICE_STEP, min(shares.values()) / 2, _ROUNDING)
    return chosen
