"""The thesis's search beside SubDisc and pyAgrum, in one run. Needs Java, and the `benchmarks` extra.

python -m benchmarks.mining [--quick]
"""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial

import lego_core as lego
from benchmarks import peers

WITH_SUBDISC = ("emotions", "scene", "yeast")
_PEAK = """
import resource, sys, lego_core as lego
data = lego.load(sys.argv[1])
lego.mine(data, quality="weed").descriptions
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
"""


def median_seconds(work: Callable[[], object], budget: float = 2.0, runs: int = 3) -> float:
    """At least so many runs, and more while they fit in the budget."""
    times: list[float] = []
    while len(times) < runs or sum(times) < budget:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def main(names: tuple[str, ...]) -> None:
    # First, while this process is small: on Linux a child's peak starts from its parent's.
    peaks = {name: float(subprocess.check_output([sys.executable, "-c", _PEAK, name])) for name in names}
    print(
        "| Dataset | Candidates | `mine` | Per candidate, 1 thread | pyAgrum | Ratio | `shift` ÷ `weed` | "
        "Peak |"
    )
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    searches = {}
    for name in names:
        data = lego.load(name)
        mine = partial(lego.mine, data, quality="weed")
        candidates = mine().evaluated
        searches[name] = median_seconds(mine)
        weed = median_seconds(partial(mine, n_jobs=1)) / candidates
        shift = median_seconds(partial(mine, n_jobs=1, quality="shift")) / mine(quality="shift").evaluated
        agrum = peers.pyagrum_seconds_per_network(data.Y)
        print(
            f"| {name} | {candidates:,} | {searches[name]:.3f} s | {weed * 1e6:.1f} µs | {agrum * 1e6:,.0f} "
            "µs "
            f"| {agrum / weed:.0f}× | {shift / weed:.2f} | {peaks[name]:.0f} MB |",
            flush=True,
        )

    print("\n| Dataset | SubDisc, 2 threads | `mine` | Ratio |\n|---|--:|--:|--:|")
    for name in (name for name in names if name in WITH_SUBDISC):
        data, ours = lego.load(name), searches[name]
        theirs = peers.subdisc_seconds(data.X, data.Y)
        print(f"| {name} | {theirs:.1f} s | {ours:.3f} s | {theirs / ours:,.0f}× |", flush=True)


if __name__ == "__main__":
    main(("emotions",) if "--quick" in sys.argv else (*WITH_SUBDISC, "medical", "enron"))
