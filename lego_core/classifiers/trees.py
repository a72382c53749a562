"""Decision trees as plain arrays, which a model file can hold and any later release can follow."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy import sparse

from lego_core.classifiers.kernels import batches
from lego_core.classifiers.savable import Savable

LEAF = -1


def descend(nodes: Any, roots: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """The leaf that each row reaches from each root: shape (rows, roots).

    `nodes` has `children` (nodes, 2), `attributes` and `thresholds`. A greater value takes the second child.
    """
    children, cells = nodes.children.ravel(), matrix.ravel()
    leaves = np.repeat(roots.astype(np.intp), len(matrix))  # tree by tree, so that nodes stay in the cache
    moving = np.flatnonzero(children[2 * leaves] != LEAF)
    at, row_starts = leaves[moving], moving % max(len(matrix), 1) * matrix.shape[1]
    while moving.size:
        at = children[2 * at + (cells[row_starts + nodes.attributes[at]] > nodes.thresholds[at])]
        leaves[moving] = at
        inner = np.flatnonzero(children[2 * at] != LEAF)
        moving, at, row_starts = moving[inner], at[inner], row_starts[inner]
    return leaves.reshape(len(roots), len(matrix)).T


def check_nodes(nodes: Any) -> None:
    """Children come after their parent, so that every descent ends."""
    count = len(nodes.children)
    if nodes.children.shape != (count, 2) or not len(nodes.attributes) == len(nodes.thresholds) == count:
        raise ValueError("a tree miscounts its nodes")
    inner = np.flatnonzero(nodes.children[:, 0] != LEAF)
    below = nodes.children[inner]
    if not ((inner[:, None] < below) & (below < count)).all() or (nodes.attributes[inner] < 0).any():
        raise ValueError("a tree points outside itself")


class Forest(Savable):
    """Trees in one table of nodes. The leaves' values are a sparse matrix, as most labels are absent."""

    saved_as = "forest"
    saved_state = ("roots", "children", "attributes", "thresholds", "starts", "columns", "values", "width")

    def __init__(self, roots: Any, children: Any, attributes: Any, thresholds: Any, values: Any) -> None:
        """`values` has a row for each node, of zeros unless it is a leaf."""
        self.roots = np.asarray(roots, np.int32)
        self.children = np.ascontiguousarray(children, np.int32)
        self.attributes = np.array(attributes, np.int32)
        self.thresholds = np.array(thresholds, np.float64)
        self.leaf_values = table = sparse.csr_array(values)
        self.starts, self.columns, self.values = table.indptr, table.indices, table.data
        self.width = table.shape[1]

    @classmethod
    def of_tree(cls, tree: Any) -> Self:
        """From the `tree_` of a scikit-learn classifier or regressor."""
        children = np.column_stack([tree.children_left, tree.children_right])
        leaves, values = np.flatnonzero(children[:, 0] == LEAF), tree.value.reshape(len(children), -1)
        of_leaf, columns = np.nonzero(values[leaves])
        starts = leaves[of_leaf].searchsorted(np.arange(len(children) + 1))
        cells = values[leaves[of_leaf], columns], columns.astype(np.int32), starts.astype(np.int32)
        return cls([0], children, tree.feature, tree.threshold, sparse.csr_array(cells, values.shape))

    @classmethod
    def joined(cls, forests: Sequence[Self]) -> Self:
        offsets = np.cumsum([0, *(len(forest.children) for forest in forests[:-1])], dtype=np.int32)
        parts = list(zip(forests, offsets, strict=True))
        whole = cls(
            np.concatenate([part.roots + offset for part, offset in parts]),
            np.vstack(
                [np.where(part.children == LEAF, LEAF, part.children + offset) for part, offset in parts]
            ),
            np.concatenate([part.attributes for part in forests]),
            np.concatenate([part.thresholds for part in forests]),
            sparse.vstack([part.leaf_values for part in forests]),
        )
        whole.after_loading()  # the trees may have come from an old file
        return whole

    def after_loading(self) -> None:
        check_nodes(self)
        shape = (len(self.children), self.width)
        self.leaf_values = sparse.csr_array((self.values, self.columns, self.starts), shape)
        self.leaf_values.check_format(full_check=True)  # SciPy follows these indices unchecked
        if not ((self.roots >= 0) & (self.roots < len(self.children))).all():
            raise ValueError("a tree starts outside the forest")

    def total(self, matrix: np.ndarray) -> np.ndarray:
        """The sum of the values in each row's leaves: shape (rows, width)."""
        if self.attributes.max() >= matrix.shape[1]:
            raise ValueError("a tree asks for a column that the rows lack")
        totals, trees = np.zeros((len(matrix), self.width)), len(self.roots)
        for part in batches(len(matrix), 16 * trees):
            leaves = descend(self, self.roots, matrix[part]).ravel()
            reached = (np.ones(len(leaves)), leaves, np.arange(0, len(leaves) + 1, trees))
            shape = (len(leaves) // trees, len(self.children))
            totals[part] = (sparse.csr_array(reached, shape) @ self.leaf_values).toarray()
        return totals

    def mean(self, matrix: np.ndarray) -> np.ndarray:
        """For trees that scikit-learn grew, which it does in single precision."""
        return self.total(matrix.astype(np.float32)) / len(self.roots)
