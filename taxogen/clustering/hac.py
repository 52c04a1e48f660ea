"""Exact hierarchical agglomerative clustering under cosine distance: input checks and the choice of route."""

from numbers import Real
from typing import Any

import numpy as np
from scipy import sparse

from taxogen.arrays import Rows
from taxogen.clustering.engine import blocks
from taxogen.clustering.engine.merges import assemble
from taxogen.errors import InputError

METHODS = ("single", "complete", "average")

_FEW_ROWS = 500  # up to here SciPy does it all; beyond, strips take less time than it takes to load
_FEW_SPARSE_ROWS = 6000  # SciPy finishes this many in the time that numba takes to load
_FEW_LONG_ROWS = 8000  # long rows' products are slow, so it pays to compute each once and keep it
_LONG_ROW = 40  # entries; in longer rows the inverted index rules out few pairs
_MOSTLY_UNUSED = 4  # columns per entry, as with hashed features; beyond this the unused ones are dropped
_SLACK = 1e-5  # searches go this far past the threshold, so that rounding loses no merge


def linkage(vectors: Any, method: str = "average", *, threshold: float | None = None) -> np.ndarray:
    """SciPy's linkage matrix for the rows of `vectors`, sparse or dense, under cosine distance.

    An empty row is at distance 1 from every other. With a `threshold`, the merges up to that distance
    are exact, and the clusters that they leave are joined at distance 1 (at 2 if `threshold` >= 1).
    """
    if method not in METHODS:
        raise InputError(f"Unknown linkage {method!r}. Use one of: {', '.join(METHODS)}.")
    if threshold is not None and not (isinstance(threshold, Real) and threshold >= 0):
        raise InputError(f"The threshold is a cosine distance, from 0 to 2, but got {threshold!r}.")
    threshold = 2.0 if threshold is None else threshold
    rows = _unit_rows(_checked(vectors))
    if rows.shape[0] < 2:
        return np.empty((0, 4))
    floor = 1 - threshold - _SLACK
    route = _route(rows, floor)
    if route == "index":
        from taxogen.clustering.engine import bands

        return bands.linkage(rows, method, floor, threshold)
    merges = blocks.by_matrix(rows, method) if route == "matrix" else blocks.by_strips(rows, method, floor)
    return assemble(merges, rows.shape[0], threshold)


def _route(rows: Rows, floor: float) -> str:
    """The cheapest way to cluster these rows down to the similarity `floor`: matrix, strips or index."""
    n = rows.shape[0]
    if isinstance(rows, np.ndarray):
        return "matrix" if n <= _FEW_ROWS else "strips"
    long = rows.nnz > _LONG_ROW * n
    if n <= (_FEW_LONG_ROWS if long else _FEW_SPARSE_ROWS):
        return "matrix"
    if long and np.square(np.unique_counts(rows.indices).counts, dtype=float).sum() > n * n:
        return "strips"  # most pairs share a column
    # The index finds positive similarities only.
    return "index" if floor >= 0 or rows.data.min(initial=0) >= 0 else "strips"


def _checked(vectors: Any) -> Rows:
    """`vectors` as a matrix of finite floats, which may share memory with it."""
    try:
        rows = vectors if sparse.issparse(vectors) else np.asarray(vectors)
        if rows.dtype.kind not in "biufO":
            raise TypeError(f"their type is {rows.dtype}")
        single_precision = isinstance(rows, np.ndarray) and rows.dtype in (np.float16, np.float32)
        rows = rows.astype(np.float32 if single_precision else np.float64, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"Vectors must be rows of real numbers, all of one width: {error}") from error
    if rows.shape == (0,):
        return np.empty((0, 0))
    if rows.ndim != 2:
        raise InputError(f"Vectors must be a matrix with one row per item, but have shape {rows.shape}.")
    if sparse.issparse(rows):
        rows = sparse.csr_array(rows)
        if not (rows.has_canonical_format and rows.data.all()):
            rows = rows.copy()
            rows.sum_duplicates()
            rows.eliminate_zeros()
    if not np.isfinite(rows.data if sparse.issparse(rows) else rows).all():
        raise InputError("Vectors contain NaN or infinity. Remove those rows or set them to zero.")
    return rows


def _unit_rows(rows: Rows) -> Rows:
    """Rows scaled to length 1; first by their largest entry, so that no square overflows or vanishes."""
    if isinstance(rows, np.ndarray):
        largest = np.maximum(rows.max(axis=1, initial=0), -rows.min(axis=1, initial=0))
        rows = np.divide(rows, np.where(largest, largest, 1)[:, None], order="C")
        rows /= np.sqrt(np.einsum("ij,ij->i", rows, rows, dtype=float).clip(1))[:, None]
        return rows
    owners = np.repeat(np.arange(rows.shape[0]), np.diff(rows.indptr))
    largest = np.zeros(rows.shape[0])
    np.maximum.at(largest, owners, abs(rows.data))
    data = rows.data / largest.take(owners)
    data /= np.sqrt(np.bincount(owners, data * data)).take(owners)
    columns, width = rows.indices, rows.shape[1]
    if width > _MOSTLY_UNUSED * rows.nnz:
        used, columns = np.unique(columns, return_inverse=True)
        width = len(used)
    return sparse.csr_array((data, columns, rows.indptr), shape=(rows.shape[0], width))
