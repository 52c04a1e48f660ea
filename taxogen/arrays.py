"""Array operations that several stages use: runs laid end to end, and rows as vectors."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from scipy import sparse

from taxogen.runtime.threads import in_threads

Rows: TypeAlias = np.ndarray | sparse.csr_array

_BLOCK_CELLS = 1_000_000
_ROWS_AT_ONCE = 2048  # few enough to stay in the processor's cache
_LEAST_SETS = 256  # NumPy is slow to take the maxima of fewer at a time


def offsets(lengths: Sequence[int] | np.ndarray) -> np.ndarray:
    """Where each run of these lengths starts, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def spans(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The ranges [start, start + length), end to end."""
    ends = np.cumsum(lengths)
    return np.arange(ends[-1] if len(ends) else 0) + np.repeat(starts - ends + lengths, lengths)


def owners(starts: np.ndarray) -> np.ndarray:
    """The run that each item is in, given where each run starts and where the last one ends."""
    return np.repeat(np.arange(len(starts) - 1, dtype=np.int32), np.diff(starts))


def best_first(groups: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """The order of items by group, and within each from the highest score. Tied items keep their order."""
    # One key sorts faster than two. Read as an integer, a float's bits rise with its distance from zero.
    bits = scores.astype(np.float32).view(np.int32)
    return np.argsort(
        (groups.astype(np.int64) << 32) - np.where(bits < 0, ~(bits & 0x7FFFFFFF), bits), kind="stable"
    )


def ranks(groups: np.ndarray) -> np.ndarray:
    """Each item's place within its run of equal `groups`, from 0."""
    places = np.arange(len(groups))
    return places - np.maximum.accumulate(places * (np.diff(groups, prepend=groups[:1]) != 0))


def count_runs(flags: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """How many items of each run are flagged."""

    def count(runs: slice) -> np.ndarray:
        edges = starts[runs.start : runs.stop + 1]
        return np.diff(np.searchsorted(np.flatnonzero(flags[edges[0] : edges[-1]]), edges - edges[0]))

    return np.concatenate(in_threads(count, whole_runs(starts, _BLOCK_CELLS)))


def slices(count: int, size: int) -> list[slice]:
    """`count` items in runs of at most `size`. There is at least one run."""
    return [slice(start, min(start + size, count)) for start in range(0, max(count, 1), size)]


def whole_runs(starts: np.ndarray, size: int) -> list[slice]:
    """The runs with these `starts`, in batches of about `size` items. There is at least one batch."""
    firsts = np.flatnonzero(np.diff(starts[:-1] // size)) + 1
    return [slice(*ends) for ends in pairwise([0, *firsts.tolist(), len(starts) - 1])]


def by_rows(make: Callable[[slice], np.ndarray], count: int, size: int = _ROWS_AT_ONCE) -> np.ndarray:
    """An array of `count` rows, which `make` gives a few at a time, on every core."""
    if count <= size:
        return make(slice(0, count))
    first = make(slice(0, 1))
    made = np.empty((count, *first.shape[1:]), first.dtype)
    in_threads(lambda rows: np.copyto(made[rows], make(rows)), slices(count, size))
    return made


def times(left: Rows, right: np.ndarray) -> np.ndarray:
    """`left @ right`, on every core."""
    return by_rows(lambda rows: left[rows] @ right, left.shape[0])


def tally(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    """How often each (row, column) pair occurs."""
    cells = rows.astype(np.int64) << 32 | columns
    cells.sort()
    firsts = np.flatnonzero(np.append(cells[:1] >= 0, cells[1:] != cells[:-1]))
    counts = np.diff(firsts, append=len(cells)).astype(np.float32)
    cells = cells[firsts]
    starts = np.searchsorted(cells, np.arange(shape[0] + 1) << 32).astype(np.int32)
    return sparse.csr_array((counts, cells.astype(np.int32), starts), shape=shape)


def dense(rows: Rows) -> np.ndarray:
    return rows if isinstance(rows, np.ndarray) else rows.toarray()


def widened(rows: sparse.csr_array, columns: int) -> sparse.csr_array:
    """The same rows, with empty columns added."""
    return sparse.csr_array((rows.data, rows.indices, rows.indptr), shape=(rows.shape[0], columns))


def unit_rows(rows: np.ndarray) -> np.ndarray:
    """Rows scaled to length 1. Empty rows stay empty."""
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    return rows / np.maximum(lengths, 1e-12)[:, None]


def nearest(queries: np.ndarray, rows: np.ndarray, count: int) -> sparse.csr_array:
    """For each query, its dot products with the `count` rows for which they are largest."""
    count = min(count, len(rows))
    columns = np.tile(np.arange(count, dtype=np.int32), (len(queries), 1))
    products = np.zeros((len(queries), count), rows.dtype)

    def search(some: np.ndarray) -> None:
        block = queries[some] @ rows.T
        columns[some] = best = _largest_columns(block, count)
        products[some] = np.take_along_axis(block, best, axis=1)

    wanted = np.flatnonzero(queries.any(axis=1))  # an empty query ties with every row, which is slow
    if len(wanted):
        in_threads(search, (wanted[part] for part in slices(len(wanted), max(1, _BLOCK_CELLS // len(rows)))))
    starts = np.arange(len(queries) + 1) * count
    return sparse.csr_array((products.ravel(), columns.ravel(), starts), shape=(len(queries), len(rows)))


def _largest_columns(block: np.ndarray, count: int) -> np.ndarray:
    """Where each row's `count` largest values are, in rising order of column. Ties go to the lower one."""
    # The maxima of a few sets of columns give a floor that hardly any other value reaches.
    sets = min(max(4 * count, _LEAST_SETS), block.shape[1])
    maxima = block[:, : block.shape[1] // sets * sets].reshape(len(block), -1, sets).max(axis=1)
    rows, columns = np.divmod(np.flatnonzero(block >= np.sort(maxima)[:, [-count]]), block.shape[1])
    order = np.lexsort((-block[rows, columns], rows))
    firsts = np.searchsorted(rows, np.arange(len(block)))
    return np.sort(columns[order[firsts[:, None] + np.arange(count)]])
