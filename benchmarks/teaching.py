"""How often each measure recovers a teaching set's planted rows, on other draws of the same story.

python benchmarks/teaching.py [tables]
"""

import sys
from importlib import import_module

import lego_core as lego
from lego_core.data.catalogue.teaching import TEACHING_SETS
from lego_core.mining.noise import Verdict

FIRST_SEED, RECOVERED = 1000, 0.8  # the least Jaccard overlap


def main(tables: int) -> None:
    print(f"Of {tables} tables | odds | and it stands out | weed | shift")
    for name in TEACHING_SETS:
        module = import_module(f"lego_core.data.catalogue.teaching.{name}")
        counts = dict.fromkeys(("odds", "stands out", "weed", "shift"), 0)
        for seed in range(FIRST_SEED, FIRST_SEED + tables):
            dataset = getattr(module, name)(seed)
            planted = module.planted(dataset.X)
            for quality in ("odds", "weed", "shift"):
                best = lego.mine(dataset, quality=quality)[0]
                found = (best.mask & planted).sum() >= RECOVERED * (best.mask | planted).sum()
                counts[quality] += found
                counts["stands out"] += found and best.verdict == Verdict.STANDS_OUT
        print(name, *counts.values(), sep=" | ", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100)
