"""How much of a subgroup's network would survive another sample of its rows."""

import numpy as np

from lego_core.arrays.bits import unpack_masks
from lego_core.mining.subgroup import Subgroup
from lego_core.networks.network import Pair

RESAMPLES = 200


def link_stability(
    subgroup: Subgroup, resamples: int = RESAMPLES, random_state: int = 0
) -> dict[Pair, float]:
    """Relearn a subgroup's network on bootstrap samples of its rows.

    Parameters
    ----------
    subgroup : Subgroup
    resamples : int, default 200
    random_state : int, default 0

    Returns
    -------
    dict
        For each pair of labels that is ever linked, the share of the samples that link it. Repeated rows
        make chance links look stronger, so this is an order of trust, and no probability.

    Examples
    --------
    >>> import lego_core as lego
    >>> lego.link_stability(lego.mine(lego.load("cafe"))[0])["soup", "sandwich"]
    1.0
    """
    learner, random = subgroup.learner, np.random.default_rng(random_state)
    shares = learner.count(subgroup.mask) / subgroup.rows
    arcs = np.zeros((len(learner.labels),) * 2, np.int64)
    for _ in range(resamples):
        # Drawing counts instead of rows is the same bootstrap, and does not depend on the rows' order.
        counts = random.multinomial(subgroup.rows, shares).astype(np.int32)
        arcs += unpack_masks(learner.fit(counts[None]).masks[0], len(learner.labels))
    links = np.triu(arcs + arcs.T) / resamples
    return {(learner.labels[i], learner.labels[j]): float(links[i, j]) for i, j in np.argwhere(links)}
