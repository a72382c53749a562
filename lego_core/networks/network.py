"""A Bayesian network on the labels, and what its equivalence class fixes about it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from typing import TYPE_CHECKING, Any

import networkx as nx
import numpy as np
import pandas as pd

from lego_core.arrays.bits import as_masks, distinct_label_sets, unpack_masks
from lego_core.errors import LegoError

if TYPE_CHECKING:
    import plotly.graph_objects as go
    from pgmpy.models import DiscreteBayesianNetwork

type Pair = tuple[str, str]
MAX_FACTOR_LABELS = 20  # a table over more labels than this has over a million cells


@dataclass(frozen=True)
class Network:
    """A Bayesian network whose nodes are labels.

    Undirected pairs of labels are always given in the order of `labels`.

    Attributes
    ----------
    labels : tuple of str
    edges : tuple of (parent, child)
    score : float
        BIC or BDeu, in nats.
    skeleton : frozenset of pairs
        The links, without direction.
    arrows : frozenset of (parent, child)
        The edges on whose direction all equivalent networks agree.
    frequencies : Series
        Each label's share of the rows that the network was learned on.
    strengths : dict
        Each link's log odds ratio, positive where its labels go together.

    Examples
    --------
    >>> import lego_core as lego
    >>> network = lego.learn_network(lego.load("cafe").Y)
    >>> network.strengths["coffee", "tea"] < 0
    True
    """

    labels: tuple[str, ...]
    edges: tuple[Pair, ...]
    score: float = 0.0
    # The rows that it was learned on: each distinct label set, and how many rows have it.
    sets: pd.DataFrame = field(default_factory=pd.DataFrame, compare=False, repr=False)
    counts: np.ndarray = field(default_factory=lambda: np.zeros(0), compare=False, repr=False)

    @classmethod
    def from_edges(cls, labels: Sequence[str], edges: Iterable[Pair]) -> Network:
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
        return as_masks(nx.to_numpy_array(self.to_networkx(), dtype=np.int8).T)

    @cached_property
    def constant_labels(self) -> dict[str, int]:
        """The labels that have one value on all of its rows, with that value."""
        return {
            str(label): int(values.iloc[0]) for label, values in self.sets.items() if values.nunique() == 1
        }

    @cached_property
    def frequencies(self) -> pd.Series:
        if not self.counts.size:
            return pd.Series(np.nan, index=list(self.labels))
        return self.counts @ self.sets / self.counts.sum()

    @cached_property
    def strengths(self) -> dict[Pair, float]:
        """Each link's log odds ratio, by Mantel and Haenszel's method given the child's other parents."""
        if not self.counts.size:
            return dict.fromkeys((self.pair(*edge) for edge in self.edges), 0.0)
        values, masks, strengths = self.sets.to_numpy(np.int64), self.masks, {}
        sets = as_masks(values)
        for edge in self.edges:
            parent, child = map(self.labels.index, edge)
            strata, stratum = np.unique(sets & masks[child] & ~(np.int64(1) << parent), return_inverse=True)
            places = 4 * stratum + 2 * values[:, parent] + values[:, child]
            # Half a row in each cell, shared between the strata, keeps the ratio finite.
            cells = np.bincount(places, self.counts, 4 * len(strata)).reshape(-1, 4) + 0.5 / len(strata)
            alike, unlike = (cells[:, :2] * cells[:, :1:-1] / cells.sum(axis=1, keepdims=True)).sum(axis=0)
            strengths[self.pair(*edge)] = float(np.log(alike / unlike))
        return strengths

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

    def plot(self, focus: str | None = None, size: tuple[int, int] = (640, 420)) -> "go.Figure":
        """Draw the network: a link's width is its strength, and a label's size its frequency.

        Parameters
        ----------
        focus : str, optional
            Draw only this label and its neighbours.
        size : (int, int)
            Width and height in pixels. The figure is made higher if the names need the room.

        Returns
        -------
        plotly.graph_objects.Figure
            `save_figure` writes it to a file.

        Examples
        --------
        >>> import lego_core as lego
        >>> figure = lego.learn_network(lego.load("cafe").Y).plot(focus="tea")
        """
        from lego_core.charts.networks import network_figure

        return network_figure(self, focus=focus, size=size)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        from lego_core.charts.notebook import network_bundle

        return network_bundle(self)

    def to_networkx(self) -> nx.DiGraph:
        graph = nx.DiGraph()
        graph.add_nodes_from(self.labels)
        graph.add_edges_from(self.edges)
        return graph

    def tally(self, label: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The parents' value combinations that occur, the rows of each, and its chance of the label.

        The chance is the posterior mean under a BDeu prior worth one row, so it is never 0 or 1.
        """
        parents = self.parents(label)
        combinations, group, _ = distinct_label_sets(self.sets[parents].to_numpy(np.int64))
        rows = np.bincount(group, self.counts)
        positives = np.bincount(group, self.counts * self.sets[label].to_numpy())
        prior = 0.5 ** len(parents)
        return combinations, rows.astype(int), (positives + prior / 2) / (rows + prior)

    def to_pgmpy(self, names: Mapping[str, str] | None = None) -> "DiscreteBayesianNetwork":
        """The network with its tables; the states are 0 and 1. With `names`, only those labels, renamed."""
        # pgmpy takes seconds to import.
        from pgmpy.factors.discrete import TabularCPD
        from pgmpy.models import DiscreteBayesianNetwork

        names = names or {label: label for label in self.labels}
        model = DiscreteBayesianNetwork()
        model.add_nodes_from(names.values())
        for label, name in names.items():
            parents = [names[parent] for parent in self.parents(label)]
            if len(parents) >= MAX_FACTOR_LABELS:
                raise LegoError(f"{label} has {len(parents)} parents, too many for a full probability table.")
            combinations, _, seen = self.tally(label)
            chance = np.full(2 ** len(parents), 0.5)
            chance[as_masks(combinations[:, ::-1])] = seen
            model.add_edges_from([(parent, name) for parent in parents])
            model.add_cpds(TabularCPD(name, 2, [1 - chance, chance], parents, [2] * len(parents)))
        return model


def network_from_masks(labels: tuple[str, ...], masks: np.ndarray, **fields: Any) -> Network:
    children, parents = np.nonzero(unpack_masks(masks, len(labels)))
    edges = tuple((labels[parent], labels[child]) for child, parent in zip(children, parents, strict=True))
    return Network(labels, edges, **fields)
