"""How well the blocks of each stretch of a recording agree: the length of the sum of their vectors."""

import numpy as np
from scipy import sparse

from taxogen.arrays import owners, unit_rows
from taxogen.passages.svd import Space

_SAME_WORD = 3  # how much more a repeated word counts than a related one
_FIXED_POINT = 256  # lengths are summed in units of one part in this many


def stretch_lengths(rows: sparse.csr_array, windows: int, space: Space, trust: float) -> np.ndarray:
    """[w, i, j] is the length of the sum of the vectors of window w's blocks from i up to j.

    `rows` has the blocks' tf-idf, the same number for each window. A vector has those words, and their
    meaning in the `space`, which counts as far as there is `trust` in it.
    """
    size = rows.shape[0] // windows
    window_of = owners(rows.indptr[::size])
    meanings = (rows @ space.axes).reshape(windows, size, -1)
    # Scaled to weigh as much as the words themselves, or less in a small archive.
    wanted, actual = (
        np.bincount(window_of, rows.data**2, windows),
        np.einsum("wij,wij->w", meanings, meanings),
    )
    meanings *= np.sqrt(trust * wanted / np.maximum(actual, 1e-9), dtype=np.float32)[:, None, None]
    shared = unit_rows(space.centre[None])  # what all passages have in common
    meanings -= meanings @ shared.T * shared
    products = meanings @ meanings.mT
    products += _word_products(rows, window_of, size).reshape(products.shape)
    products *= _FIXED_POINT**2

    # Running totals of integers are several times faster than those of floats, and lose no precision.
    totals = np.zeros((windows, size + 1, size + 1), np.int64)
    totals[:, 1:, 1:] = products
    sums = totals.cumsum(1, out=totals).cumsum(2, out=totals).astype(np.float32)
    own = sums.diagonal(axis1=1, axis2=2).copy()
    squares = own[:, None] + own[:, :, None] - 2 * sums
    return np.sqrt(np.abs(squares, out=squares), out=squares) / _FIXED_POINT


def _word_products(rows: sparse.csr_array, window_of: np.ndarray, size: int) -> np.ndarray:
    """Each row's weighted product with each row of its own window."""
    used, columns = np.unique(window_of.astype(np.int64) << 32 | rows.indices, return_inverse=True)
    words = sparse.csr_array((rows.data, columns, rows.indptr), shape=(rows.shape[0], len(used)))
    products = words @ words.T
    folded = _SAME_WORD * products.data, products.indices % size, products.indptr
    return sparse.csr_array(folded, shape=(rows.shape[0], size)).toarray()
