"""How well each heading fits a group of terms, by the cues that the terms' snippets say."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from taxogen.arrays import by_rows, owners, widened
from taxogen.clustering.tree import Node, membership
from taxogen.search.snippets import Snippets
from taxogen.subjects.cues import Cues
from taxogen.subjects.scheme import Scheme

_ENOUGH_SNIPPETS = 30  # a term with fewer says less about its topic
_RARE_SHARE = 0.001  # of the passages: however seldom a cue is said, it is expected this often
_OWNERS_DISCOUNT = 0.55  # their cues are partly the archive's own terms, so they fit more easily
_GROUPS_AT_ONCE = 256  # bounds memory


class Fitter(NamedTuple):
    parents: np.ndarray  # of each heading
    weights: sparse.csr_array  # of the cues, with a column of unit length for each heading
    snippets: sparse.csr_array  # a row for each term: its passages, weighted for the mean over a group
    said: sparse.csr_array  # a row for each passage, with a 1 for each cue that it says
    usual: np.ndarray  # the share of all passages that say each cue

    def fit(self, groups: Sequence[Node]) -> np.ndarray:
        """From 0 to 1, for each group and each heading.

        It is the cosine between the heading's cues and those that the snippets say more than usual, less
        about what the strongest cue adds to it: one cue is no evidence, as it may be meant in another sense.
        """
        members, squares = membership(groups, self.snippets.shape[0]), self.weights.power(2)

        def fit_some(rows: slice) -> np.ndarray:
            shares = self._excess_shares(members[rows])
            strongest = np.sqrt((shares @ squares).toarray())
            np.sqrt(shares.data, out=shares.data)
            return np.maximum((shares @ self.weights).toarray() - strongest, 0)

        return by_rows(fit_some, len(groups), _GROUPS_AT_ONCE)

    def _excess_shares(self, members: sparse.csr_array) -> sparse.csr_array:
        """For each group, each cue's part in how its snippets differ from the archive. Rows add up to 1."""
        snippets = members @ self.snippets
        shares = sparse.csr_array(snippets @ self.said)
        counts = np.diff(shares.indptr)
        shares.data /= np.repeat(snippets.sum(axis=1), counts)
        shares.data *= np.log(np.maximum(shares.data / self.usual[shares.indices], 1))
        shares.data /= np.repeat(np.maximum(shares.sum(axis=1), 1e-12), counts)
        shares.eliminate_zeros()
        return shares


def make_fitter(scheme: Scheme, cues: Cues, said: sparse.csr_array, snippets: Snippets) -> Fitter:
    """`said` has the cues of the archive's own passages."""
    chosen = snippets.own
    if outside := snippets.outside:
        said = cues.said_in(outside.corpus, outside.muted)
        chosen = (widened(chosen, said.shape[1]) + outside.weights).tocsr()
    chosen, counts = chosen.sign(), np.diff(chosen.indptr)
    chosen.data *= (np.sqrt(np.minimum(counts, _ENOUGH_SNIPPETS)) / np.maximum(counts, 1))[
        owners(chosen.indptr)
    ]
    weights = cues.weights * (_OWNERS_DISCOUNT if scheme.is_owners else 1)
    weights.data /= np.sqrt(cues.weights.power(2).sum(axis=1)).clip(1e-12)[owners(weights.indptr)]
    usual = (np.diff(said.indptr) + 2) / said.shape[1] + _RARE_SHARE
    parents = np.array([heading.parent for heading in scheme.headings], int)
    return Fitter(parents, weights.T.tocsr(), chosen, said.T.tocsr(), usual.astype(np.float32))
