"""How well flat clusters match known labels: Liu's two purities, and normalised mutual information."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from taxogen.evaluation.verdict import Scorer


class Purity(NamedTuple):
    acp: float  # average cluster purity: falls when a cluster mixes labels
    atp: float  # average call-type purity: falls when a label is split among clusters
    nmi: float  # over the mean of the two entropies

    @property
    def k(self) -> float:
        return (self.acp * self.atp) ** 0.5


class _Table:
    """The contingency table of labels and clusters, as its cells that are not empty."""

    def __init__(self, labels: Sequence[str], clusters: Sequence[str]) -> None:
        numbered = [np.unique(list(side), return_inverse=True)[1] for side in (labels, clusters)]
        self._sides, self._cell_of = np.unique(numbered, axis=1, return_inverse=True)

    def purity(self, times: np.ndarray) -> Purity:
        """With each item counted so many times."""
        joint, total = np.bincount(self._cell_of.ravel(), times), times.sum()
        margins = [np.bincount(side, joint) for side in self._sides]
        atp, acp = (
            (joint**2 / sizes[side].clip(1)).sum() / total
            for side, sizes in zip(self._sides, margins, strict=True)
        )
        both, *each = (sizes @ np.log(total / sizes.clip(1)) for sizes in (joint, *margins))  # entropies
        nmi = max(0, 2 - 2 * both / sum(each)) if any(each) else 1
        return Purity(float(acp), float(atp), float(nmi))


def purity(labels: Sequence[str], clusters: Sequence[str]) -> Purity:
    return _Table(labels, clusters).purity(np.ones(len(labels)))


def k_scorer(labels: Sequence[str], clusters: Sequence[str]) -> Scorer:
    table = _Table(labels, clusters)
    return lambda times: table.purity(times).k
