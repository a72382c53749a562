"""The dependence shift."""

import numpy as np

from lego_core.mining.qualities.base import Quality
from lego_core.mining.qualities.networks import network_scorer, network_seconds
from lego_core.mining.subgroup import Subgroup
from lego_core.networks.kernels import SCALE
from lego_core.networks.learning import Fits, NetworkLearner


def _quality(learner: NetworkLearner, counts: np.ndarray, fits: Fits, _edits: np.ndarray) -> np.ndarray:
    return (fits.gains + learner.fit(learner.counts - counts).gains - learner.global_fit.gains) / SCALE


def _explain(subgroup: Subgroup) -> list[str]:
    learner = subgroup.learner
    sides = (learner.fit(learner.count(rows)[None]) for rows in (subgroup.mask, ~subgroup.mask))
    inside, outside, whole = (fit.gains[0] / SCALE for fit in (*sides, learner.global_fit))
    return [
        f"**{inside:,.1f} inside**: how much better the subgroup's network explains its labels than no links "
        "do, in nats (natural log units).",
        f"**{outside:,.1f} outside**: the same for a network on the other rows.",
        f"**{whole:,.1f} in all rows**: the same for the global network.",
        f"**Quality {subgroup.quality:,.1f}** = {inside:,.1f} + {outside:,.1f} − {whole:,.1f}. Below 0, a "
        "second network does not pay for itself.",
    ]


SHIFT = Quality(
    title="Dependence shift",
    help="How much better two networks fit than one. It also responds to labels that are merely rarer.",
    definition="what links add to the score in the subgroup and in the other rows, less what they add in all "
    "rows, in nats; this measure is the software's own, not the thesis's",
    scorer=network_scorer(_quality),
    explain=_explain,
    seconds=lambda *size: 2 * network_seconds(*size),
    details="edits",
)
