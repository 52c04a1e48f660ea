"""Dot products of many rows, a strip at a time."""

import numpy as np

from taxogen.arrays import Rows

_STRIP_CELLS = 4_000_000  # 32 MB for each thread, in double precision
_STRIP_ROWS = 32, 512  # BLAS is slow on fewer, and no faster on more
_TILE_ROWS = 1024  # sparse rows made dense at a time, to bound the memory
_DENSE_GAIN = 100  # BLAS does about this many multiplications in the time of one sparse one


def strips(count: int, width: int) -> list[slice]:
    """`count` rows in runs of equal length, whose products with `width` other rows fit in one strip."""
    runs = -(-count // np.clip(_STRIP_CELLS // width, *_STRIP_ROWS))
    runs += runs % 2 if count >= _STRIP_ROWS[0] else 0  # even, so that two cores finish together
    return [slice(count * run // runs, count * (run + 1) // runs) for run in range(runs)]


def products(left: Rows, right: Rows) -> np.ndarray:
    """`left @ right.T` as an array. The columns that many sparse rows share are multiplied densely."""
    if isinstance(left, np.ndarray) or isinstance(right, np.ndarray):
        return left @ right.T
    counts = np.bincount(left.indices, minlength=left.shape[1])
    shared = (counts > 1) & (counts**2 * _DENSE_GAIN > left.shape[0] ** 2)
    common, rare = np.flatnonzero(shared), np.flatnonzero(~shared & (counts > 0))
    left_common, left_rare = left[:, common].toarray(), left[:, rare].T.tocsr()
    result = np.empty((left.shape[0], right.shape[0]))
    for start in range(0, right.shape[0], _TILE_ROWS):
        tile, part = right[start : start + _TILE_ROWS], result[:, start : start + _TILE_ROWS]
        part[:] = (tile[:, rare] @ left_rare).toarray().T
        part += left_common @ tile[:, common].toarray().T
    return result
