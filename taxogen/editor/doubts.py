"""What the vectors say about the tree: which categories to review first, and where to split one."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest

import numpy as np

from taxogen.arrays import Rows, dense, unit_rows
from taxogen.taxonomy.model import Category

_SHOWN = 20  # as many as can be reviewed at one sitting
_FEWEST_TERMS = 3  # fewer say little about a category, and are seldom worth a visit
_FEWEST_TYPES = 3  # two are each other's nearest however unlike they are


def find_doubts(root: Category, vectors: Mapping[str, np.ndarray]) -> dict[str, str]:
    """The categories that we are least sure of, each with the reason. The two kinds of doubt take turns."""
    doubts: dict[str, str] = {}
    for pair in zip_longest(_misplaced(root, vectors), _loose(root, vectors)):
        for id, reason in filter(None, pair):
            doubts.setdefault(id, reason)
    return dict(list(doubts.items())[:_SHOWN])


def find_twins(root: Category, ids: Sequence[str], centres: Rows) -> dict[str, str]:
    """The call types that may be one: the smaller of each two that are each other's nearest, closest first.

    `ids` has the type of each centre.
    """
    types = {category.id: category for category in list(root.walk())[1:]}
    rows = [row for row, id in enumerate(ids) if id in types]
    if len(rows) < _FEWEST_TYPES:
        return {}
    likeness = dense(centres[rows] @ centres[rows].T)
    np.fill_diagonal(likeness, 0)
    nearest, closeness, twins = likeness.argmax(axis=1), likeness.max(axis=1), dict[str, str]()
    for row in np.argsort(-closeness, kind="stable").tolist():
        one, other = (types[ids[rows[at]]] for at in (row, nearest[row]))
        if (
            nearest[nearest[row]] == row
            and closeness[row]
            and (one.volume, one.id) < (other.volume, other.id)
        ):
            twins[one.id] = f"It is much like “{other.name}”. Merge them if they are one reason for calling."
    return dict(list(twins.items())[:_SHOWN])


def smaller_half(terms: Sequence[str], vectors: Mapping[str, np.ndarray]) -> list[str]:
    """One side of a cut across the direction in which these terms differ most."""
    known = [term for term in terms if term in vectors]
    if len(known) < 2:
        return []
    rows = np.array([vectors[term] for term in known])
    sides = np.linalg.svd(rows - rows.mean(axis=0), full_matrices=False).U[:, 0] > 0
    smaller = 2 * sides.sum() < len(sides)
    return [term for term, side in zip(known, sides, strict=True) if side == smaller]


def _loose(root: Category, vectors: Mapping[str, np.ndarray]) -> list[tuple[str, str]]:
    """The half of the lowest categories whose terms are least alike, worst first."""
    cohesion = {}
    for category in list(root.walk())[1:]:
        if (count := len(category.terms)) >= _FEWEST_TERMS and not category.children:  # a heading is broad
            total = np.sum([vectors[term] for term in category.terms], axis=0)
            cohesion[category.id] = (total @ total - count) / (count * (count - 1))  # the mean over pairs
    loosest = sorted(cohesion, key=cohesion.__getitem__)[: len(cohesion) // 2]
    return [(id, "Its terms have little in common.") for id in loosest]


def _misplaced(root: Category, vectors: Mapping[str, np.ndarray]) -> list[tuple[str, str]]:
    """The categories that are more like another top category than like the rest of their own, worst first."""
    tops = [top for top in root.children if _terms(top)]
    if len(tops) < 2:
        return []
    sums = np.array([np.sum([vectors[term] for term in _terms(top)], axis=0) for top in tops])
    centres, found = unit_rows(sums), []
    for home, top in enumerate(tops):
        size, below = len(_terms(top)), set[str]()  # what is below a doubtful category would move with it
        for category in list(top.walk())[1:]:
            if category.id not in below and _FEWEST_TERMS <= len(terms := _terms(category)) <= size / 2:
                total = np.sum([vectors[term] for term in terms], axis=0)
                own, rest = unit_rows(np.array([total, sums[home] - total]))
                likeness = centres @ own
                likeness[home] = own @ rest
                if (best := int(likeness.argmax())) != home:
                    reason = f"It is more like “{tops[best].name}” than the rest of “{top.name}”."
                    found.append((likeness[home] - likeness[best], category.id, reason))
                    below.update(inner.id for inner in category.walk())
    return [(id, reason) for _, id, reason in sorted(found)]


def _terms(category: Category) -> list[str]:
    return [term for inner in category.walk() for term in inner.terms]
