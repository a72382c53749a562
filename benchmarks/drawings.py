"""CPU time to build each figure of the best findings, laid out afresh and from the cache, and its faults.

python benchmarks/drawings.py [dataset ...]
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from statistics import median

import numpy as np
import plotly.graph_objects as go

import lego_core as lego

SIZE, FINDINGS = (1120, 380), 5


def milliseconds(draw: Callable[[], go.Figure]) -> float:
    start = time.process_time()
    draw().to_json()
    return 1000 * (time.process_time() - start)


def links_under_nodes(figure: go.Figure) -> int:
    nodes, count = figure.data[-1], 0
    centres, radii = np.column_stack([nodes.x, nodes.y]), np.array(nodes.marker.size) / 2
    for trace in figure.select_traces({"name": "links", "xaxis": "x2"}):
        for start, end, _ in np.column_stack([trace.x, trace.y]).reshape(-1, 3, 2):
            gaps = np.linalg.norm(np.linspace(start, end, 300)[:, None] - centres, axis=2).min(axis=0)
            count += (gaps < radii).sum() > 2
    return count


def main(names: list[str]) -> None:
    lego.learn_network(lego.load("cafe").Y).plot()  # loads the kernel
    print("dataset | figure | first ms | again ms | height | links under a node")
    for name in names:
        result = lego.mine(lego.load(name), depth=1, permutations=0)
        findings = [result[i] for i in result.findings[:FINDINGS]]
        for finding in findings:
            _ = finding.links, finding.network
        for kind in ("networks", "whole", "matrix", "forest"):
            draws = [partial(finding.plot, kind, size=SIZE) for finding in findings]
            first, again = (median(map(milliseconds, draws)) for _ in range(2))
            figures = [draw() for draw in draws]
            under = sum(map(links_under_nodes, figures)) if kind in ("networks", "whole") else ""
            height = max(figure.layout.height for figure in figures)
            print(name, kind, f"{first:.0f}", f"{again:.0f}", height, under, sep=" | ", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or ["nhanes", "yeast", "birds", "enron", "cal500"])
