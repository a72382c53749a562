"""Slow, obvious versions of the network kernels."""

from collections import Counter
from functools import cache
from itertools import combinations, permutations, product
from math import lgamma, log

import networkx as nx
import numpy as np
import pandas as pd


def dependent_labels(seed, rows, labels):
    """Each label is a noisy function of up to two earlier ones."""
    random = np.random.default_rng(seed)
    values = random.random((rows, labels)) < random.uniform(0.2, 0.6, labels)
    for label in range(1, labels):
        parents = values[:, random.integers(label, size=2)].any(axis=1)
        values[:, label] = np.where(random.random(rows) < random.random(), parents, values[:, label])
    return pd.DataFrame(values.astype(np.int8)).add_prefix("y")


def scorer(Y, name="bdeu"):
    columns = {label: Y[label].tolist() for label in Y}

    @cache
    def H(labels):
        prior = 0.5 ** len(labels)
        counts = Counter(zip(*(columns[label] for label in labels), strict=True)).values() or [len(Y)]
        if name == "bic":
            return sum(count * log(count) for count in counts) - 2 ** len(labels) * log(len(Y)) / 2
        return sum(lgamma(count + prior) - lgamma(prior) for count in counts)

    def score(graph):
        return sum(H(frozenset([x, *graph.pred[x]])) - H(frozenset(graph.pred[x])) for x in graph)

    return score


def varying(Y):
    return [label for label in Y if Y[label].nunique() > 1]


def graph_of(labels, edges):
    graph = nx.DiGraph(list(edges))
    graph.add_nodes_from(labels)
    return graph


def all_dags(labels):
    choices = [([], [pair], [pair[::-1]]) for pair in combinations(labels, 2)]
    graphs = (graph_of(labels, [edge for edges in chosen for edge in edges]) for chosen in product(*choices))
    return [graph for graph in graphs if nx.is_directed_acyclic_graph(graph)]


def neighbours(graph):
    """Every network that one addition, removal or reversal gives."""
    edges = set(graph.edges)
    for arc in permutations(graph, 2):
        for changed in [edges ^ {arc}] + [edges - {arc} | {arc[::-1]}] * (arc in edges):
            if nx.is_directed_acyclic_graph(candidate := graph_of(graph, changed)):
                yield candidate


def edits(one, other):
    def pairs(graph):
        return {frozenset(edge) for edge in graph.edges}

    return len((pairs(one) ^ pairs(other)) | (pairs(nx.moral_graph(one)) ^ pairs(nx.moral_graph(other))))
