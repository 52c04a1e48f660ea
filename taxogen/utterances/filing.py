"""Filing utterances under the nearest call type."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from taxogen.arrays import Rows, dense
from taxogen.utterances.cuts import OTHER

HOMELESS = 0.15  # a row that is less similar than this to every type has no plausible home
_CELLS_AT_ONCE = 4_000_000


class Filing(NamedTuple):
    """Arrays with an item for each distinct utterance."""

    labels: np.ndarray  # its type, or OTHER
    similarity: np.ndarray  # to the centre of its type
    confidence: np.ndarray  # the share of that similarity which the runner-up lacks


def file_under(
    vectors: Rows, centres: Rows, labels: np.ndarray | None = None, floor: float = HOMELESS
) -> Filing:
    """Each row under its nearest type, if it is as near as `floor`; or under the type in `labels`."""
    count, types = vectors.shape[0], centres.shape[0]
    chosen, own, rival = np.full(count, OTHER), np.zeros(count), np.zeros(count)
    columns = sparse.csr_array(centres.T) if sparse.issparse(centres) else centres.T
    step = _CELLS_AT_ONCE // max(types, 1)
    for start in range(0, count if types else 0, step):
        run = slice(start, start + step)
        block = dense(vectors[run] @ columns)
        chosen[run] = block.argmax(axis=1) if labels is None else labels[run]
        cells = np.arange(len(block)), chosen[run]
        own[run] = block[cells]
        block[cells] = HOMELESS
        rival[run] = block.max(axis=1)
    if labels is None:
        chosen[(own < floor) | (own == 0)] = OTHER
    own[chosen == OTHER] = 0
    return Filing(chosen, own, (1 - np.maximum(rival, HOMELESS) / own.clip(HOMELESS)).clip(0))


def members_of(labels: np.ndarray, types: int) -> list[np.ndarray]:
    """The utterances of each type, and then those of OTHER."""
    labels = np.where(labels == OTHER, types, labels)
    return np.split(
        np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels, minlength=types + 1))[:-1]
    )
