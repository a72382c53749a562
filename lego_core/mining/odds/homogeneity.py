"""Whether two labels' plain counts have another odds ratio inside a subgroup than outside it.

Without the attributes in its model, the score test also responds to two labels that are both much rarer in
a subgroup. This test takes each side's own frequencies as given, and so does not.
"""

import numpy as np

from lego_core.mining.refinements import Refinements
from lego_core.networks.kernels import Array, kernel
from lego_core.networks.learning import NetworkLearner


@kernel
def _cells(sets: Array, counts: Array, a: int, b: int) -> tuple[float, float, float, float]:
    rows = with_a = with_b = both = 0
    for u in range(len(sets)):
        has_a, has_b = counts[u] & -(sets[u] >> a & 1), counts[u] & -(sets[u] >> b & 1)
        rows, with_a, with_b, both = rows + counts[u], with_a + has_a, with_b + has_b, both + (has_a & has_b)
    return float(both), float(with_a - both), float(with_b - both), float(rows - with_a - with_b + both)


@kernel
def _departure(cells: tuple[float, float, float, float], ratio: float) -> tuple[float, float]:
    """The rows with both labels beyond what this odds ratio gives the same margins, and the χ² of that."""
    both, only_a, only_b, neither = cells
    linear, constant = both + neither + ratio * (only_a + only_b), both * neither - ratio * only_a * only_b
    if linear == 0:
        return 0.0, 0.0
    excess = 2 * constant / (linear + np.sqrt(max(linear**2 - 4 * (1 - ratio) * constant, 0)))
    fitted = both - excess, only_a + excess, only_b + excess, neither - excess
    if min(fitted) < 1e-9:
        return 0.0, 0.0
    return excess, excess**2 * (1 / fitted[0] + 1 / fitted[1] + 1 / fitted[2] + 1 / fitted[3])


@kernel
def _cap(
    sets: Array, totals: Array, counts: Array, pairs: Array, least: float, signed_squares: Array
) -> None:
    for p in range(len(pairs)):
        whole = _cells(sets, totals, pairs[p, 0], pairs[p, 1])
        for c in range(len(counts)):
            own = signed_squares[c, p]
            if abs(own) > least:
                here = _cells(sets, counts[c], pairs[p, 0], pairs[p, 1])
                there = whole[0] - here[0], whole[1] - here[1], whole[2] - here[2], whole[3] - here[3]
                alike = unlike = 0.0
                for both, only_a, only_b, neither in (here, there):
                    rows = max(both + only_a + only_b + neither, 1)
                    alike, unlike = alike + both * neither / rows, unlike + only_a * only_b / rows
                common = max(alike, 1e-12) / max(unlike, 1e-12)  # Mantel and Haenszel's
                inside, outside = _departure(here, common), _departure(there, common)
                agrees = (inside[0] - outside[0]) * own > 0
                signed_squares[c, p] = np.sign(own) * min(abs(own), inside[1] + outside[1]) * agrees


def cap_by_counts(
    signed_squares: np.ndarray,
    least: float,
    subgroups: Refinements,
    pairs: np.ndarray,
    learner: NetworkLearner,
) -> None:
    """Cap each z² above `least` by Breslow and Day's statistic, or at 0 if the counts point the other way."""
    first = 0
    for counts in subgroups.label_set_counts(learner):
        _cap(learner.sets, learner.counts, counts, pairs, least, signed_squares[first : first + len(counts)])
        first += len(counts)
