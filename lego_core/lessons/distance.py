"""Two small networks, and why their edit distance is what it is."""

from collections.abc import Mapping
from itertools import combinations

from lego_core.networks.comparison import Comparison
from lego_core.networks.network import Network, Pair

LABELS = ("A", "B", "C", "D")
PAIRS = tuple(combinations(LABELS, 2))
NO_ARC, FORWARDS, BACKWARDS = ARCS = ("none", "→", "←")


def build(arcs: Mapping[Pair, str]) -> Network:
    edges = [pair if arc == FORWARDS else (pair[1], pair[0]) for pair, arc in arcs.items() if arc != NO_ARC]
    return Network.from_edges(LABELS, edges)


def finding(comparison: Comparison) -> str:
    left, right = comparison.before, comparison.after
    total = f"**Distance {comparison.edits} / {len(PAIRS)} = {comparison.distance:.2f}.**"
    if comparison.edits:
        skeleton, moral = left.skeleton ^ right.skeleton, left.moral_graph ^ right.moral_graph
        once = " A pair that differs in both counts once." if skeleton & moral else ""
        return f"{total} The skeletons {_differ(skeleton)}; the moral graphs {_differ(moral)}.{once}"
    if set(left.edges) == set(right.edges):
        return f"{total} The networks are the same."
    if left.v_structures == right.v_structures:
        return (
            f"{total} Arrows differ, but the links and the v-structures do not. The networks state the same "
            "independencies, so no data could tell them apart."
        )
    return (
        f"{total} Skeletons and moral graphs agree, although the same parents meet in different children. "
        "The networks are not equivalent, and the distance cannot see it."
    )


def _differ(pairs: frozenset[Pair]) -> str:
    return "differ in " + ", ".join(f"{one}–{other}" for one, other in sorted(pairs)) if pairs else "agree"
