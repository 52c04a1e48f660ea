"""From the partition's topics to the tree that a reader browses."""

from collections.abc import Collection

import numpy as np

from taxogen.clustering.front_page import arrange_front_page
from taxogen.clustering.shape import MAX_CHILDREN, bound, fold, make_browsable
from taxogen.clustering.tree import NONE, Node
from taxogen.subjects.evidence import Subjects
from taxogen.subjects.hierarchy import follow_hierarchy
from taxogen.subjects.own_names import NamePhrases, dissolve_nameless, prefer_proper_names
from taxogen.subjects.popular import add_popular_shelves, drop_only_children, move_terms, suited_terms
from taxogen.subjects.shelving import name_topics, shelve
from taxogen.subjects.tagging import Tags


def arrange(
    topics: Node, minutes: np.ndarray, phrases: NamePhrases, subjects: Subjects, tags: Collection[Tags]
) -> Node:
    """`minutes` is how much speech each term stands for."""
    if subjects.listing:
        return _arrange_listed(topics, minutes, subjects, subjects.listing.parents, tags)
    root = shelve(topics, subjects.fitter)
    fold(root, minutes)
    name_topics(root, subjects.fitter)
    arrange_front_page(root, MAX_CHILDREN)
    prefer_proper_names(root, subjects.names, phrases)
    dissolve_nameless(root, subjects.names, phrases)
    bound(root)
    added = add_popular_shelves(root, subjects, tags)
    move_terms(root, added)
    drop_only_children(root, added)
    return root


def _arrange_listed(
    topics: Node, minutes: np.ndarray, subjects: Subjects, parents: list[int], tags: Collection[Tags]
) -> Node:
    """The owner's shelves stay as they are listed, so only the topics on each one are tidied."""
    if not subjects.scheme.headings:
        return make_browsable(topics, minutes)
    root = shelve(topics, subjects.fitter)
    for shelf in [node for node in root.walk() if node is root or node.heading != NONE]:
        for part in [child for child in shelf.children if child.heading == NONE]:
            fold(part, minutes)
            shelf.dissolve(part)
    added = follow_hierarchy(root, parents, tags)
    empty = [shelf for shelf in added if shelf.heading < len(subjects.scheme.headings)]
    suited = suited_terms(root, [shelf.heading for shelf in empty], subjects)
    move_terms(root, dict(zip(empty, suited, strict=True)))
    bound(root, keeps_shelves=True)
    return root
