"""Checking a shelved tree against the archive's own phrases, which name whatever no heading does."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from taxogen.clustering.tree import NONE, Node, membership

# Shares of a category's snippets that say a phrase.
_TELLING = 0.33  # more than in the rest of its shelf, for the phrase to say what the topic is
_DOMINANT = 0.65  # for a proper name to be its whole subject

_LEAST_TERMS, _LEAST_SHARE = 5, 0.1  # of a shelf's terms; a topic with less than both is not listed there


class NamePhrases(NamedTuple):
    """Those that would pass for a name."""

    texts: list[str]
    shares: sparse.csr_array  # for each term, the part of its best snippets that has each phrase

    def said_in(self, nodes: Sequence[Node]) -> dict[Node, tuple[np.ndarray, np.ndarray]]:
        """For each node, the phrases in its terms' snippets, and the sums of their shares."""
        sums = membership(nodes, self.shares.shape[0]) @ self.shares
        spans = map(slice, sums.indptr, sums.indptr[1:])
        return {node: (sums.indices[span], sums.data[span]) for node, span in zip(nodes, spans, strict=True)}

    def not_in(self, names: Sequence[str], phrases: np.ndarray) -> list[str]:
        """The phrases that no name has at the start of a word: "Art" is in Arts, not in Earth."""
        taken = " ".join(names).lower()
        texts = (self.texts[at] for at in phrases)
        return [text for text in texts if not re.search(f"(?<![a-z]){re.escape(text.lower())}", taken)]


def prefer_proper_names(root: Node, names: Sequence[Sequence[str]], phrases: NamePhrases) -> None:
    """Below the front page, take the heading off a distinct topic about one named thing.

    An article on Kenya fits East Africa, but is better called Kenya. `names` are each heading's.
    """
    lone = [
        node for node, depth in root.depths().items() if depth > 1 and node.heading >= 0 and node.is_distinct
    ]
    for shelf, (columns, sums) in phrases.said_in(lone).items():
        dominant = columns[sums >= _DOMINANT * len(shelf.members())]
        others = phrases.not_in(names[shelf.heading], dominant)
        if len(others) == len(dominant) and not all(map(str.islower, others)):
            shelf.heading = NONE


def dissolve_nameless(root: Node, names: Sequence[Sequence[str]], phrases: NamePhrases) -> None:
    """Replace each topic of a top heading by its parts, unless a phrase tells it from the rest there.

    Such a topic is general talk or leftovers, and would be named for one part of it.
    """
    sizes = root.sizes()
    for top in root.children:
        pending, name = list(top.children), names[top.heading] if top.heading >= 0 else ()
        topics = [node for child in pending if child.heading == NONE for node in child.walk()]
        said = phrases.said_in([top, *topics])
        whole = np.bincount(*said[top], minlength=len(phrases.texts))
        while pending:
            topic = pending.pop()
            if topic.heading != NONE or topic.is_distinct:
                continue
            (columns, inside), size = said[topic], sizes[topic]
            excess = inside / size - (whole[columns] - inside) / max(sizes[top] - size, 1)
            is_slight = size < min(_LEAST_TERMS, _LEAST_SHARE * sizes[top])
            if is_slight or not phrases.not_in(name, columns[excess >= _TELLING]):
                pending += topic.children
                top.dissolve(topic)
