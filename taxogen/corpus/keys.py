"""Counting and finding n-grams by 64-bit keys, which are the same in every run and every shard."""

from typing import NamedTuple

import numpy as np

from taxogen.arrays import by_rows, offsets, owners

_ODD = np.uint64(0x9E3779B97F4A7C15)
_KEYS_AT_ONCE = 100_000  # few enough to stay in the processor's cache


def extend(keys: np.ndarray, following: np.ndarray | np.uint64) -> np.ndarray:
    """The keys of n-grams, each made longer by one word."""
    longer = keys >> np.uint64(29)
    longer ^= keys
    longer *= _ODD
    longer += following
    return longer


def ngram_keys(words: np.ndarray, length: int) -> np.ndarray:
    """The key of the n-gram that starts at each of `words`, as far as there is one."""
    keys = words[: max(len(words) - length + 1, 0)]
    for offset in range(1, length):
        keys = extend(keys, words[offset : offset + len(keys)])
    return keys


class Groups(NamedTuple):
    """Equal keys brought together: group g is `order[starts[g] : starts[g + 1]]`, in rising order."""

    order: np.ndarray
    starts: np.ndarray

    @property
    def sizes(self) -> np.ndarray:
        return np.diff(self.starts)

    @property
    def firsts(self) -> np.ndarray:
        return self.order[self.starts[:-1]]

    @property
    def labels(self) -> np.ndarray:
        """The group of each item of `order`."""
        return owners(self.starts)

    def only(self, kept: np.ndarray) -> "Groups":
        sizes = self.sizes
        return Groups(self.order[np.repeat(kept, sizes)], offsets(sizes[kept]))

    def between(self, first: int, end: int) -> "Groups":
        starts = self.starts[first : end + 1]
        return Groups(self.order[starts[0] : starts[-1]], starts - starts[0])

    def thinned(self, most: int) -> "Groups":
        """At most so many items of each group, evenly spread."""
        sizes = self.sizes
        kept = np.repeat(sizes <= most, sizes)
        large = np.flatnonzero(sizes > most)[:, None]
        kept[self.starts[large] + np.arange(most) * sizes[large] // most] = True
        return Groups(self.order[kept], offsets(np.minimum(sizes, most)))

    def total(self, values: np.ndarray) -> np.ndarray:
        """Each group's sum of `values`, which are in the order of `order`."""
        if not len(values):
            return np.zeros(0)
        return np.add.reduceat(values, self.starts[:-1], dtype=np.float64)

    def changes(self, holders: np.ndarray) -> np.ndarray:
        """Which items are their group's first with that holder. Within a group, holders must be in order."""
        changed = np.ones(len(holders), bool)
        changed[1:] = holders[1:] != holders[:-1]
        changed[self.starts[:-1]] = True
        return changed


def group(keys: np.ndarray, least: int = 1) -> Groups:
    """The groups that have at least `least` items."""
    # Sorting values is several times faster than argsort, so each index rides in its key's low bits.
    bits = np.uint64(len(keys).bit_length())
    packed = keys >> bits
    packed <<= bits
    packed |= np.arange(len(keys), dtype=np.uint32)
    packed.sort()
    order = packed.astype(np.int32)
    order &= (1 << int(bits)) - 1
    packed >>= bits
    is_first = np.ones(len(keys) + 1, bool)
    is_first[1:-1] = packed[1:] != packed[:-1]
    del packed  # the largest array by far
    if least > 1:  # most keys are said once, so those go before any group is listed
        shared = ~(is_first[:-1] & is_first[1:])
        order, is_first = order[shared], np.append(is_first[:-1][shared], True)
    groups = Groups(order, np.flatnonzero(is_first))
    return groups.only(groups.sizes >= least) if least > 2 else groups


class Table:
    """Known keys, arranged for finding others among them."""

    def __init__(self, known: np.ndarray) -> None:
        order = np.argsort(known, kind="stable")
        self._sorted = np.append(known[order], np.iinfo(np.uint64).max)
        self._indexes = np.append(order, -1).astype(np.int32)
        # Keys are evenly spread, so their high bits lead almost straight to the place.
        bits = len(known).bit_length() + 2
        self._shift = np.uint64(64 - bits)
        counts = np.bincount((known >> self._shift).astype(np.intp), minlength=1 << bits)
        self._places = np.cumsum(counts) - counts

    def __len__(self) -> int:
        return len(self._sorted) - 1

    def find(self, keys: np.ndarray) -> np.ndarray:
        """Where each key is among the known ones, or -1."""
        return by_rows(lambda some: self._find(keys[some]), len(keys), _KEYS_AT_ONCE)

    def _find(self, keys: np.ndarray) -> np.ndarray:
        places = self._places[(keys >> self._shift).view(np.int64)]
        behind = np.flatnonzero(self._sorted[places] < keys)
        while len(behind):
            places[behind] += 1
            behind = behind[self._sorted[places[behind]] < keys[behind]]
        return (self._indexes[places] + 1) * (self._sorted[places] == keys) - 1


def find(known: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Where each key is in `known`, or -1."""
    return Table(known).find(keys)
