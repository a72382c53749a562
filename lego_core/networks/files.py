"""Networks in the formats of other tools."""

import re

import networkx as nx

from lego_core.networks.network import Network


def to_bif(network: Network) -> str:
    """BIF has no quoting, so a label becomes a word of letters, digits and underscores."""
    from pgmpy.readwrite import BIFWriter

    names: dict[str, str] = {}
    for label in network.labels:
        word = re.sub(r"\W+", "_", label, flags=re.ASCII).strip("_")
        word = word if word[:1].isalpha() else f"label_{word}"
        while word in names.values():
            word += "_"
        names[label] = word
    return str(BIFWriter(network.to_pgmpy(names)))


def to_graphml(network: Network) -> str:
    """An edge is `compelled` if all equivalent networks agree on its direction."""
    graph = network.to_networkx()
    graph.graph["bdeu_score"] = network.score
    nx.set_edge_attributes(graph, {edge: edge in network.arrows for edge in network.edges}, "compelled")
    return "\n".join(nx.generate_graphml(graph))
