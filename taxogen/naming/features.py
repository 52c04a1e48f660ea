"""The paper's names: the five features that hold a category together."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from taxogen.clustering.tree import Node, membership

_FEATURES = 5


class FeatureNamer(NamedTuple):
    terms: Sequence[str]

    def name(self, node: Node, features: list[str]) -> str:
        """A category with one term has no features, so its terms stand in."""
        return ", ".join(features or [self.terms[term] for term in node.items[:_FEATURES]])


def top_features(
    nodes: Sequence[Node], vectors: sparse.csr_array, spellings: Sequence[str]
) -> list[list[str]]:
    """The features that add most to the similarity within each node: the square of a feature's sum over
    its terms, less the sum of its squares, is twice what it adds over all pairs."""
    members = membership(nodes, vectors.shape[0])
    sums = members @ vectors
    sums.data **= 2  # `power` would first sort each row
    added = sums - members @ vectors.power(2)
    features = []
    for first, last in zip(added.indptr, added.indptr[1:], strict=False):
        best = largest(added.data[first:last], added.indices[first:last], _FEATURES)
        features.append(
            [spellings[added.indices[first + at]] for at in best if added.data[first + at] > 1e-7]
        )
    return features


def largest(values: np.ndarray, labels: np.ndarray, count: int) -> np.ndarray:
    """Where the largest values are, largest first. Ties go to the lower label."""
    places = np.arange(len(values))
    if len(values) > count:
        places = np.flatnonzero(values >= np.partition(values, -count)[-count])
    return places[np.lexsort((labels[places], -values[places]))][:count]
