"""Adding new terms to a tree that is kept: as new categories, or beside their nearest neighbours."""

from collections.abc import Set

import numpy as np

from taxogen.arrays import Rows, dense
from taxogen.clustering.shape import MAX_CHILDREN, MAX_DEPTH, flatten_below
from taxogen.clustering.tree import NONE, OTHER, Node

_NEW_SUBJECT = 0.7  # a category is a new subject if this share of its terms is new
_LEAST_TERMS = 3  # in a new category
_BELONGS = 0.12  # the mean similarity that puts a new subject under a top category; twice that a level down
_FULL_PAGE = 25  # terms


def is_new_subject(node: Node, new: Set[int]) -> bool:
    members = node.members()
    return sum(term in new for term in members) >= max(_LEAST_TERMS, _NEW_SUBJECT * len(members))


def graft(root: Node, closed: Set[Node], new: set[int], points: Rows, afresh: Node) -> None:
    """Add the categories of the tree made `afresh` that are mostly new. Other new terms join the nearest.

    The `closed` categories gain nothing. `points` has a row for each term.
    """
    shelves = {node.heading: node for node in root.walk() if node.heading != NONE and node not in closed}
    pending = [(node, root) for node in afresh.children]  # each with the kept shelf that it is under
    while pending:
        node, shelf = pending.pop(0)
        shelf, arrived = shelves.get(node.heading, shelf), new.intersection(node.members())
        if is_new_subject(node, new) and (subject := node.only(arrived)):
            for inner in subject.walk():
                inner.heading = NONE if inner.heading in shelves else inner.heading
            _attach(subject, shelf, root, closed, points)
            new -= arrived
        else:
            pending += [(child, shelf) for child in node.children]
    homes = {term: home for term, home in root.homes().items() if home not in closed}
    placed, rest = list(homes), sorted(new)
    nearest = [homes[placed[at]] for at in similarities(points, rest, placed).argmax(axis=1)] if rest else []
    for term, home in zip(rest, nearest, strict=True):
        home.items.append(term)
    depths = root.depths()
    for home in dict.fromkeys(nearest):
        if len(home.items) > _FULL_PAGE and depths[home] < MAX_DEPTH:
            _split_page(home, afresh)


def _attach(subject: Node, parent: Node, root: Node, closed: Set[Node], points: Rows) -> None:
    """Go down from `parent` for as long as a child is about the subject, or there is no room for another.

    A subject with a heading is where it belongs already.
    """
    depth, terms = root.depths()[parent], subject.members()
    while depth < MAX_DEPTH - 1 and (
        children := [c for c in parent.children if c not in closed and c.members()]
    ):
        likeness = [similarities(points, terms, child.members()).mean() for child in children]
        if subject.heading == NONE and max(likeness) >= _BELONGS * (depth + 1):
            parent = children[int(np.argmax(likeness))]
        elif len(parent.children) >= MAX_CHILDREN:
            parent = next((c for c in children if c.heading == OTHER), children[int(np.argmax(likeness))])
        else:
            break
        depth += 1
    flatten_below(subject, MAX_DEPTH - depth - 1)
    parent.children.append(subject)


def _split_page(node: Node, afresh: Node) -> None:
    """Give the node the topics that the tree made `afresh` finds among its own terms."""
    found = afresh.only(set(node.items))
    topics = [
        Node(terms)
        for child in (found.children if found else [])
        if len(terms := child.members()) >= _LEAST_TERMS
    ]
    if 1 < len(topics) <= MAX_CHILDREN - len(node.children):
        moved = {term for topic in topics for term in topic.items}
        node.items, node.children = [term for term in node.items if term not in moved], node.children + topics


def similarities(points: Rows, rows: list[int], columns: list[int]) -> np.ndarray:
    return dense(points[rows] @ points[columns].T)
