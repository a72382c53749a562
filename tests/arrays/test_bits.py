import numpy as np
import pytest

from lego_core.arrays.bits import count_shared, distinct_label_sets, pack_rows


@pytest.mark.parametrize("columns", [0, 1, 7, 64, 65, 200])
def test_packed_rows_agree_with_plain_numpy(columns):
    random = np.random.default_rng(columns)
    flags = (random.random((30, columns)) < 0.3).astype(np.int8)[random.integers(30, size=100)]
    expected = np.unique(flags, axis=0, return_inverse=True, return_counts=True)
    assert all(map(np.array_equal, distinct_label_sets(np.asfortranarray(flags)), expected, strict=True))
    words = pack_rows(flags)
    assert np.array_equal(count_shared(words, words[0]), (flags & flags[0]).sum(axis=1))
