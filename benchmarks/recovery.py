"""How often each measure finds a planted subgroup, and how often the noise test is fooled. Not a timing.

python -m benchmarks.recovery [--quick]
"""

import sys
from itertools import count, product

import numpy as np

import lego_core as lego
from lego_core.mining.settings import QUALITIES
from lego_core.mining.verdict import standing
from tests.planted import planted_table

FIRST_SEED = 10_000  # no test or design choice has seen these


def main(tables: int, shuffled: int) -> None:
    print(f"| Labels | Change | Decoy | {' | '.join(QUALITIES)} |\n|--:|---|---|{'--:|' * len(QUALITIES)}")
    seeds, overall = count(FIRST_SEED), []
    for labels, change, decoy in product((6, 12), ("rewired", "vanished"), (False, True)):
        hits = []
        for _ in range(tables):
            X, Y, planted = planted_table(next(seeds), labels=labels, change=change, decoy=decoy)
            tops = [lego.mine(X, Y, quality=quality, keep=1)[0].mask for quality in QUALITIES]
            hits.append([(top & planted).sum() / (top | planted).sum() >= 0.8 for top in tops])
        overall += hits
        print(
            f"| {labels} | {change} | {'yes' if decoy else 'no'} | {' | '.join(map(str, np.sum(hits, 0)))} |"
        )
    print(
        f"| all {len(overall)} tables | | | {' | '.join(f'{share:.1%}' for share in np.mean(overall, 0))} |\n"
    )

    for quality in QUALITIES:
        flagged = 0
        for seed in range(FIRST_SEED, FIRST_SEED + shuffled):
            X, Y, _ = planted_table(seed, rows=400)
            Y = Y.sample(frac=1, random_state=seed)
            flagged += (
                standing(lego.mine(X.iloc[:, :5], Y, quality=quality, permutations=99, random_state=seed)) > 0
            )
        print(f"{quality}: {flagged} of {shuffled} shuffled tables flag anything at 0.05")


if __name__ == "__main__":
    main(*((1, 2) if "--quick" in sys.argv else (25, 200)))
