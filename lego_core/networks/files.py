"""Networks in the formats of other tools."""

import json
import re

import networkx as nx
from anyascii import anyascii

from lego_core.networks.network import Network

_BIF_KEYWORDS = {"network", "variable", "probability", "property", "type", "discrete", "default", "table"}


def to_bif(network: Network) -> str:
    """BIF has no quoting, so a label becomes a word of Latin letters, digits and underscores.

    Comments at the top give the label of each word that differs from it.
    """
    from pgmpy.readwrite import BIFWriter

    names: dict[str, str] = {}
    for label in network.labels:
        word = re.sub(r"\W+", "_", anyascii(label)).strip("_")
        word = stem = word if word[:1].isalpha() and word.lower() not in _BIF_KEYWORDS else f"label_{word}"
        copies = 1
        taken = {name.lower() for name in names.values()}  # pgmpy's reader ignores case
        while word.lower() in taken or (word != label and word in network.labels):
            copies += 1
            word = f"{stem}_{copies}"
        names[label] = word
    key = "".join(
        f"// {word} is {json.dumps(label, ensure_ascii=not label.isprintable())}\n"
        for label, word in names.items()
        if word != label
    )
    return key + str(BIFWriter(network.to_pgmpy(names)))


def to_graphml(network: Network) -> str:
    """An edge is `compelled` if all equivalent networks agree on its direction."""
    graph = network.to_networkx()
    graph.graph["score"] = network.score
    nx.set_edge_attributes(graph, {edge: edge in network.arrows for edge in network.edges}, "compelled")
    return "\n".join(nx.generate_graphml(graph))
