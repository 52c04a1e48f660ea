"""Shelves for the headings that many recordings are about, although no whole topic is."""

from collections import Counter
from collections.abc import Collection, Set
from functools import cache

import numpy as np

from taxogen.clustering.shape import MAX_CHILDREN, MAX_DEPTH
from taxogen.clustering.tree import NONE, OTHER, Node
from taxogen.subjects.evidence import Subjects
from taxogen.subjects.tagging import Tags

_LEAST_RECORDINGS = 6  # fewer do not fill a page
_LEAST_EVIDENCE = 24  # recordings times suited terms; with no such term, its cues are meant in other senses
_FRONT_PAGE_SHARE = 0.1  # of all recordings, for a shelf on the front page
_SAME_SENSE = 0.04  # the fit at which a term that is a heading's cue is taken to mean it
_RIVALLED = 0.4  # of the term's best fit; below that, it means something else
_KEPT_TERMS = 3  # a topic is never left with fewer


def add_popular_shelves(
    root: Node, subjects: Subjects, tags: Collection[Tags], hidden: Set[int] = frozenset()
) -> dict[Node, list[int]]:
    """Each goes under the nearest shelf above it, or else among the leftovers.

    Returns them, still empty, with the terms that would suit each.
    """
    ancestors = cache(subjects.scheme.ancestors)
    shelves, depths = {node.heading: node for node in root.walk()}, root.depths()
    counts = Counter(tag.heading for tagged in tags for tag in tagged.best[: tagged.room])
    popular = (heading for heading, count in counts.items() if count >= _LEAST_RECORDINGS)
    wanted = [at for at in popular if at not in shelves and hidden.isdisjoint([at, *ancestors(at)])]
    wanted.sort(key=lambda heading: (len(ancestors(heading)), -counts[heading], heading))
    added = {}
    for heading, terms in zip(wanted, suited_terms(root, wanted, subjects), strict=True):
        parent = next((shelves[above] for above in [*ancestors(heading), OTHER] if above in shelves), root)
        beside = [node.heading for node in (*parent.children, *root.children) if node.heading >= 0]
        has_given_way = any(heading in ancestors(other) for other in beside)
        is_minor = counts[heading] * len(terms) < _LEAST_EVIDENCE
        is_minor |= parent is root and counts[heading] < _FRONT_PAGE_SHARE * len(tags)
        if has_given_way or is_minor or len(parent.children) >= MAX_CHILDREN or depths[parent] >= MAX_DEPTH:
            continue
        shelves[heading] = shelf = Node(heading=heading)
        parent.children.append(shelf)
        depths[shelf], added[shelf] = depths[parent] + 1, terms
    return added


def suited_terms(root: Node, headings: list[int], subjects: Subjects) -> list[list[int]]:
    """For each heading, the terms that are its cues and mean it. A distinct topic gives up none."""
    if not headings:
        return []
    cued = subjects.cue_terms[headings].T.tocsr()
    kept = [term for node in root.walk() if node.is_distinct for term in node.members()]
    terms = np.setdiff1d(np.intersect1d(np.flatnonzero(np.diff(cued.indptr)), root.members()), kept)
    fits = subjects.fitter.fit([Node([term]) for term in terms.tolist()])
    suited = fits[:, headings] * (cued[terms].toarray() > 0)
    rivals = fits[:, subjects.fitter.parents != NONE].max(axis=1, initial=0)  # a top heading fits too easily
    is_meant = suited.max(axis=1) >= np.maximum(_SAME_SENSE, _RIVALLED * rivals)
    best = suited.argmax(axis=1)
    return [terms[is_meant & (best == at)].tolist() for at in range(len(headings))]


def move_terms(root: Node, suited: dict[Node, list[int]]) -> None:
    """Move terms to the shelves that they suit, where their topics can spare them."""
    homes, sizes = root.homes(), root.sizes()
    for shelf, terms in suited.items():
        for term in terms:
            home = homes[term]
            if sizes[home] > _KEPT_TERMS and (len(home.items) > 1 or len(home.children) > 1):
                home.items.remove(term)
                sizes[home] -= 1
                shelf.items.append(term)


def drop_only_children(root: Node, added: Collection[Node]) -> None:
    """No page should only lead to one other."""
    for node in root.bottom_up():
        if not node.items and len(node.children) == 1 and node.children[0] in added:
            node.dissolve(node.children[0])
