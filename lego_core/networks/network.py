"""A Bayesian network on the labels, and what its equivalence class fixes about it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from typing import TYPE_CHECKING, Any

import networkx as nx
import numpy as np
import pandas as pd

from lego_core.errors import LegoError

if TYPE_CHECKING:
    from pgmpy.models import DiscreteBayesianNetwork

Pair = tuple[str, str]


@dataclass(frozen=True)
class Network:
    """Undirected pairs of labels are always given in the order of `labels`."""

    labels: tuple[str, ...]
    edges: tuple[Pair, ...]  # (parent, child)
    score: float = 0.0  # BDeu, in nats
    # The rows that it was learned on: each distinct label set, and how many rows have it.
    sets: pd.DataFrame = field(default_factory=pd.DataFrame, compare=False, repr=False)
    counts: np.ndarray = field(default_factory=lambda: np.zeros(0), compare=False, repr=False)

    @classmethod
    def from_edges(cls, labels: Sequence[str], edges: Iterable[Pair]) -> "Network":
        """A structure alone, without data or a score."""
        network = cls(tuple(labels), tuple(edges))
        if not nx.is_directed_acyclic_graph(network.to_networkx()):
            raise LegoError("These arcs form a cycle, which a Bayesian network cannot have.")
        return network

    def pair(self, one: str, other: str) -> Pair:
        return (one, other) if self.labels.index(one) < self.labels.index(other) else (other, one)

    def parents(self, label: str) -> list[str]:
        return [parent for parent, child in self.edges if child == label]

    @property
    def masks(self) -> np.ndarray:
        """Each label's parents as a bit mask, as the kernels take them."""
        masks = [sum(1 << self.labels.index(parent) for parent in self.parents(x)) for x in self.labels]
        return np.array(masks, dtype=np.uint64).view(np.int64)

    @cached_property
    def constant_labels(self) -> dict[str, int]:
        """The labels that have one value on all of its rows, with that value."""
        return {
            str(label): int(values.iloc[0]) for label, values in self.sets.items() if values.nunique() == 1
        }

    @cached_property
    def skeleton(self) -> frozenset[Pair]:
        return frozenset(self.pair(*edge) for edge in self.edges)

    @cached_property
    def v_structures(self) -> dict[Pair, list[str]]:
        """Each unlinked pair of labels that share a child, with those children."""
        found: dict[Pair, list[str]] = {}
        for child in self.labels:
            for couple in combinations(self.parents(child), 2):
                if self.pair(*couple) not in self.skeleton:
                    found.setdefault(self.pair(*couple), []).append(child)
        return found

    @property
    def moral_graph(self) -> frozenset[Pair]:
        return self.skeleton.union(self.v_structures)

    @cached_property
    def arrows(self) -> frozenset[Pair]:
        """The edges on whose direction all equivalent networks agree (Chickering, 1995)."""
        order = list(nx.topological_sort(self.to_networkx()))
        compelled: dict[str, set[str]] = {}
        for child in order:
            parents = set(self.parents(child))
            compelled[child] = set()
            if parents:
                last = max(parents, key=order.index)
                all_fixed = compelled[last] - parents or parents - {last, *self.parents(last)}
                compelled[child] = parents if all_fixed else compelled[last]
        return frozenset((parent, child) for child in order for parent in compelled[child])

    def to_networkx(self) -> nx.DiGraph:
        graph = nx.DiGraph()
        graph.add_nodes_from(self.labels)
        graph.add_edges_from(self.edges)
        return graph

    def to_pgmpy(self) -> "DiscreteBayesianNetwork":
        """The network with its probability tables."""
        from lego_core.networks.probabilities import to_pgmpy

        return to_pgmpy(self)


def network_from_masks(labels: tuple[str, ...], masks: np.ndarray, **fields: Any) -> Network:
    children, parents = np.nonzero(unpack(masks, len(labels)))
    edges = tuple((labels[parent], labels[child]) for child, parent in zip(children, parents, strict=True))
    return Network(labels, edges, **fields)


def unpack(masks: np.ndarray, width: int) -> np.ndarray:
    """Bit masks as zeros and ones, along a new last axis."""
    return (masks[..., None] >> np.arange(width) & 1).astype(np.int8)
