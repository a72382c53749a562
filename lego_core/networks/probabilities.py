"""The numbers on a network: probability tables, and what-if queries through pgmpy."""

from collections.abc import Mapping, Sequence

import networkx as nx
import numpy as np
import pandas as pd

from lego_core.arrays.bits import as_masks
from lego_core.networks.network import MAX_FACTOR_LABELS, Network

SAMPLES = 100_000


def probability_table(network: Network, label: str, names: Mapping[str, str] | None = None) -> pd.DataFrame:
    """A row for each combination of the label's parents that occurs: `given`, `rows` and `probability`."""
    combinations, rows, chance = network.tally(label)
    parents = [names[parent] if names else parent for parent in network.parents(label)]
    given = [
        ", ".join(name if value else f"no {name}" for name, value in zip(parents, values, strict=True))
        for values in combinations
    ]
    return pd.DataFrame(
        {"given": [text or "(no parents)" for text in given], "rows": rows, "probability": chance}
    )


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
    inference = VariableElimination(network.to_pgmpy({label: label for label in graph}))
    chances = [inference.query([label], dict(fixed), show_progress=False).values[1] for label in asked]
    return pd.Series(chances, index=list(asked), dtype=float), True


def _sampled(network: Network, order: list[str], fixed: Mapping[str, int]) -> pd.Series:
    """Likelihood weighting. Unlike pgmpy's, it needs no table row for combinations that never occur."""
    random, weights = np.random.default_rng(0), np.ones(SAMPLES)
    drawn: dict[str, np.ndarray] = {}
    for label in order:
        combinations, _, seen = network.tally(label)
        keys = np.zeros(SAMPLES, np.int64)
        for place, parent in enumerate(network.parents(label)):
            keys |= drawn[parent] << place
        places = pd.Index(as_masks(combinations)).get_indexer(keys)
        chance = np.append(seen, 0.5)[places]
        if label in fixed:
            drawn[label] = np.full(SAMPLES, fixed[label], np.int64)
            weights *= chance if fixed[label] else 1 - chance
        else:
            drawn[label] = (random.random(SAMPLES) < chance).astype(np.int64)
    return pd.Series({label: np.average(values, weights=weights) for label, values in drawn.items()})
