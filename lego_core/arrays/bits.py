"""Zeros and ones packed into 64-bit words."""

import numpy as np


def pack_rows(flags: np.ndarray) -> np.ndarray:
    """Flags of shape (rows, columns) as words, shape (rows, words). Column 0 is the first byte's top bit."""
    packed = np.packbits(flags, axis=1)
    padding = -packed.shape[1] % 8 if packed.shape[1] else 8  # a row without flags still needs a word
    return np.ascontiguousarray(np.pad(packed, ((0, 0), (0, padding)))).view(np.uint64)


def count_shared(words: np.ndarray, other: np.ndarray) -> np.ndarray:
    """For each packed row, how many of its flags are set in `other` too."""
    return np.bitwise_count(words & other).sum(axis=1, dtype=np.int64)


def distinct_label_sets(labels: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The distinct rows of 0/1 labels in lexical order, each row's place among them, and their counts."""
    words = pack_rows(labels)
    keys = words.view(f"V{words.shape[1] * 8}").ravel()
    _, first, set_of_row, counts = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    return labels[first], set_of_row, counts


def as_masks(flags: np.ndarray) -> np.ndarray:
    """Up to 64 flags along the last axis as one integer, in which the first is the lowest bit."""
    return flags @ (1 << np.arange(flags.shape[-1]))


def unpack_masks(masks: np.ndarray, width: int) -> np.ndarray:
    """Bit masks as zeros and ones, along a new last axis."""
    return (masks[..., None] >> np.arange(width) & 1).astype(np.int8)
