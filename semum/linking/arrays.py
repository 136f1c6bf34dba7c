"""Rows of unequal length, and joins between them, on plain NumPy arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def spread(starts: Array, ends: Array) -> tuple[Array, Array]:
    """Every position in the ranges, as (which range, position)."""
    sizes = ends - starts
    owners = np.repeat(np.arange(len(sizes)), sizes)
    return owners, np.arange(len(owners)) + (ends - np.cumsum(sizes))[owners]


def rows(bounds: Array, wanted: Array) -> tuple[Array, Array]:
    """The entries of some rows of a table in which row r spans bounds[r] to bounds[r + 1]."""
    return spread(bounds[wanted], bounds[wanted + 1])


def bounds_of(sorted_rows: Array, row_count: int) -> Array:
    return np.searchsorted(sorted_rows, np.arange(row_count + 1))


def join(left: Array, right: Array) -> tuple[Array, Array]:
    """The positions (i, j) at which left[i] equals right[j]."""
    order = np.argsort(right, kind="stable")
    ordered = np.append(right[order], -1)
    starts = np.searchsorted(ordered[:-1], left)
    found = np.flatnonzero(ordered[starts] == left)
    owners, positions = spread(starts[found], np.searchsorted(ordered[:-1], left[found], side="right"))
    return found[owners], order[positions]


def pack(high: Array, low: Array) -> Array:
    """Two numbers below 2³¹ and 2³² as one key."""
    packed: Array = high.astype(np.int64) << 32 | low
    return packed


def firsts(sorted_keys: Array) -> Array:
    """Where each run of equal keys begins."""
    return np.flatnonzero(np.diff(sorted_keys, prepend=-1))


def runs(*sorted_keys: Array) -> Array:
    """Numbers the runs in which all the keys stay the same."""
    changes = np.logical_or.reduce([np.diff(keys, prepend=-1) != 0 for keys in sorted_keys])
    return np.asarray(np.cumsum(changes) - 1)


def distinct_pairs(left: Array, right: Array) -> tuple[Array, Array]:
    """The same pairs, sorted and without repeats."""
    keys = np.sort(pack(left, right))
    return np.divmod(keys[firsts(keys)], 1 << 32)
