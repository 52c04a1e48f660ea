"""Putting the partition's topics under the headings that fit them.

The terms are divided among the top headings, each heading's terms among its narrower ones, and so on.
"""

from collections import defaultdict

import numpy as np

from taxogen.clustering.tree import NONE, Node
from taxogen.subjects.dividing import LOOSE, divide
from taxogen.subjects.fitting import Fitter

# Fits (see `Fitter.fit`), set by reading real archives. A clear case scores 0.15 or more; chance, 0.03.
_SHELVING = 0.07  # needed to be put under a heading
_NAMING = 0.1  # needed to be called by one that is not a shelf

_LEAST_PART = 6  # terms; a smaller part of a topic has too few snippets to be judged by itself
_PARENT_WEIGHT = 0.3  # a heading and a narrower one confirm each other, by this much of the lesser fit
# To take terms from its parent, a heading needs...
_OF_PARENT = 0.35  # ...this much of the parent's fit, which is higher as a broad heading's cues are commoner,
_OVER_SIBLING = 1.15  # ...and this many times the fit of its best sibling

_NEARLY_BEST = 0.6  # of a topic's best fit: enough for another heading to name it
_SIZE_EXPONENT = 0.1  # of two topics that a heading fits about equally, the larger gets its name


def shelve(topics: Node, fitter: Fitter) -> Node:
    """The scheme's tree as far as the archive fills it, with each topic under its heading.

    Topics that fit no heading stay as they are, beside the top shelves.
    """
    if not topics.children:
        return topics
    shelves = {NONE: Node()}

    def shelf(heading: int) -> Node:
        if heading not in shelves:
            shelves[heading] = Node(heading=heading)
            shelf(int(fitter.parents[heading])).children.append(shelves[heading])
        return shelves[heading]

    for heading, part in sorted(topics.split(_term_headings(topics, fitter)).items()):
        shelf(heading).children.append(part)
    root = shelves.pop(NONE)
    for node, fits in zip(shelves.values(), fitter.fit(list(shelves.values())), strict=True):
        node.fit = float(fits[node.heading])
    return root


def _term_headings(topics: Node, fitter: Fitter) -> list[int]:
    tree, units, evidence = _in_units(topics)
    sizes, below = np.array([len(unit) for unit in units]), defaultdict[int, list[int]](list)
    for heading, parent in enumerate(fitter.parents.tolist()):
        below[parent].append(heading)
    fits = _branch_fits(fitter.fit(evidence).T, sizes, below)
    headings, pending = np.full(len(units), NONE), [(tree, NONE)]
    while pending:
        part, heading = pending.pop()
        members = part.members()
        headings[members] = heading
        if narrower := below.get(heading):
            options = fits[np.ix_(narrower, members)]
            needed = np.full(len(members), _SHELVING)
            if heading != NONE:
                rival = np.sort(options, axis=0)[-2] if len(narrower) > 1 else 0
                needed = needed.clip(np.maximum(_OF_PARENT * fits[heading, members], _OVER_SIBLING * rival))
            parts = divide(part, np.vstack([needed, options]).T, sizes)
            pending += [(some, narrower[option - 1]) for option, some in parts.items() if option]
    return np.repeat(headings, sizes)[np.argsort(np.concatenate(units))].tolist()


def _in_units(topics: Node) -> tuple[Node, list[list[int]], list[Node]]:
    """Group the terms into units, which are judged and moved together.

    Returns a copy of the tree whose items are units; each unit's terms; and the topic that speaks for each.
    """
    sizes, units, evidence = topics.sizes(), list[list[int]](), list[Node]()

    def copy(topic: Node) -> Node:
        first = len(units)
        if topic.height > LOOSE and (topic.children or not topic.is_distinct):
            parts = topic.children
            units.extend([term] for term in topic.items)
            evidence.extend(Node([term]) for term in topic.items)
        else:
            parts = [child for child in topic.children if sizes[child] >= _LEAST_PART or child.is_distinct]
            if rest := Node(topic.items, [child for child in topic.children if child not in parts]).members():
                units.append(rest)
                evidence.append(topic)
        own = list(range(first, len(units)))
        return Node(own, list(map(copy, parts)), topic.height, lifetime=topic.lifetime)

    return copy(topics), units, evidence


def _branch_fits(fits: np.ndarray, sizes: np.ndarray, below: dict[int, list[int]]) -> np.ndarray:
    """From each heading's own fit with each unit, that of the best heading in its branch. Works in place."""
    # In an archive about business, Business fits nearly everything, and so says little about any topic.
    broad = [heading for top in below[NONE] for heading in (top, *below.get(top, ()))]
    usual = np.quantile(fits[broad], 0.5, axis=1, keepdims=True, weights=sizes, method="inverted_cdf")
    fits[broad] = np.maximum(fits[broad] - usual, 0)
    for heading in sorted(below.keys() - {NONE}, reverse=True):
        own, best = fits[heading], fits[below[heading]].max(axis=0)
        fits[heading] = np.maximum(own, best) + _PARENT_WEIGHT * np.minimum(own, best)
    return fits


def name_topics(root: Node, fitter: Fitter) -> None:
    """Give a topic the name of a heading that fits it well and is no shelf."""
    topics = [node for node in root.walk() if node.heading == NONE and node is not root]
    fits, sizes, used = fitter.fit(topics), root.sizes(), {node.heading for node in root.walk()}
    apt = fits >= np.maximum(_NAMING, _NEARLY_BEST * fits.max(axis=1, keepdims=True))
    rows, columns = np.nonzero(apt & (fitter.parents != NONE))
    weights = np.array([sizes[topic] for topic in topics]) ** _SIZE_EXPONENT
    for at in np.argsort(-fits[rows, columns] * weights[rows], kind="stable"):
        topic, heading = topics[rows[at]], int(columns[at])
        if topic.heading == NONE and heading not in used:
            topic.heading, topic.fit = heading, float(fits[rows[at], heading])
            used.add(heading)
