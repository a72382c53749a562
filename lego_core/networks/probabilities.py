"""The numbers on a network: probability tables, and what-if queries through pgmpy."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import networkx as nx
import numpy as np
import pandas as pd

from lego_core.errors import LegoError
from lego_core.networks.network import Network

if TYPE_CHECKING:
    from pgmpy.models import DiscreteBayesianNetwork

MAX_FACTOR_LABELS = 20  # a table over more labels than this has over a million cells
SAMPLES = 100_000


def _tally(network: Network, label: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The parents' value combinations that occur, the rows of each, and its chance of the label.

    The chance is the posterior mean under the BDeu prior that the score uses, so it is never 0 or 1.
    """
    parents = network.parents(label)
    combinations, group = np.unique(network.sets[parents].to_numpy(np.int64), axis=0, return_inverse=True)
    rows = np.bincount(group, network.counts)
    positives = np.bincount(group, network.counts * network.sets[label].to_numpy())
    prior = 0.5 ** len(parents)
    return combinations, rows.astype(int), (positives + prior / 2) / (rows + prior)


def probability_table(network: Network, label: str, names: Mapping[str, str] | None = None) -> pd.DataFrame:
    """A row for each combination of the label's parents that occurs: `given`, `rows` and `probability`."""
    combinations, rows, chance = _tally(network, label)
    parents = [names[parent] if names else parent for parent in network.parents(label)]
    given = [
        ", ".join(name if value else f"no {name}" for name, value in zip(parents, values, strict=True))
        for values in combinations
    ]
    return pd.DataFrame(
        {"given": [text or "(no parents)" for text in given], "rows": rows, "probability": chance}
    )


def to_pgmpy(network: Network, names: Mapping[str, str] | None = None) -> "DiscreteBayesianNetwork":
    """The network with its tables; the states are 0 and 1. With `names`, only those labels, renamed."""
    # pgmpy takes seconds to import.
    from pgmpy.factors.discrete import TabularCPD
    from pgmpy.models import DiscreteBayesianNetwork

    names = names or {label: label for label in network.labels}
    model = DiscreteBayesianNetwork()
    model.add_nodes_from(names.values())
    for label, name in names.items():
        parents = [names[parent] for parent in network.parents(label)]
        if len(parents) >= MAX_FACTOR_LABELS:
            raise LegoError(f"{label} has {len(parents)} parents, too many for a full probability table.")
        combinations, _, seen = _tally(network, label)
        chance = np.full(2 ** len(parents), 0.5)
        chance[combinations @ (1 << np.arange(len(parents)))[::-1]] = seen
        model.add_edges_from([(parent, name) for parent in parents])
        model.add_cpds(TabularCPD(name, 2, [1 - chance, chance], parents, [2] * len(parents)))
    return model


def has_full_tables(network: Network) -> bool:
    return all(len(network.parents(label)) < MAX_FACTOR_LABELS for label in network.labels)


def what_if(network: Network, fixed: Mapping[str, int], asked: Sequence[str]) -> tuple[pd.Series, bool]:
    """The probability of each asked label given the fixed ones, and whether it is exact or sampled."""
    from pgmpy.inference import VariableElimination

    # A label that is no ancestor of those in the query cannot change the answer.
    graph = network.to_networkx()
    needed = {*fixed, *asked}.union(*(nx.ancestors(graph, label) for label in (*fixed, *asked)))
    graph.remove_nodes_from(set(network.labels) - needed)
    if nx.approximation.treewidth_min_fill_in(nx.moral_graph(graph))[0] >= MAX_FACTOR_LABELS:
        return _sampled(network, list(nx.topological_sort(graph)), fixed)[list(asked)], False
    inference = VariableElimination(to_pgmpy(network, {label: label for label in graph}))
    chances = [inference.query([label], dict(fixed), show_progress=False).values[1] for label in asked]
    return pd.Series(chances, index=list(asked), dtype=float), True


def _sampled(network: Network, order: list[str], fixed: Mapping[str, int]) -> pd.Series:
    """Likelihood weighting. Unlike pgmpy's, it needs no table row for combinations that never occur."""
    random, weights = np.random.default_rng(0), np.ones(SAMPLES)
    drawn: dict[str, np.ndarray] = {}
    for label in order:
        combinations, _, seen = _tally(network, label)
        keys = np.zeros(SAMPLES, np.int64)
        for place, parent in enumerate(network.parents(label)):
            keys |= drawn[parent] << place
        places = pd.Index(combinations @ (1 << np.arange(combinations.shape[1]))).get_indexer(keys)
        chance = np.append(seen, 0.5)[places]
        if label in fixed:
            drawn[label] = np.full(SAMPLES, fixed[label], np.int64)
            weights *= chance if fixed[label] else 1 - chance
        else:
            drawn[label] = (random.random(SAMPLES) < chance).astype(np.int64)
    return pd.Series({label: np.average(values, weights=weights) for label, values in drawn.items()})
