"""The change in odds ratios, the default. `mining.odds` holds the evidence that it adds up."""

import numpy as np

from lego_core.concurrency.threads import Map
from lego_core.mining.beam import Scorer
from lego_core.mining.noise import DRAWS
from lego_core.mining.odds.evidence import CHARGE, CRUDE_WEIGHT
from lego_core.mining.qualities.base import Quality
from lego_core.mining.refinements import Refinements
from lego_core.mining.study import Study
from lego_core.mining.subgroup import Subgroup
from lego_core.text.phrases import counted


def _scorer(study: Study, run: Map = map) -> Scorer:
    models = study.evidence(run)

    def score(refinements: Refinements) -> tuple[np.ndarray, np.ndarray]:
        parts = np.column_stack([model.quality(refinements) for model in models])
        return parts[:, 0] + CRUDE_WEIGHT * parts[:, 1:].sum(axis=1), parts

    return score


def _explain(subgroup: Subgroup) -> list[str]:
    models = subgroup.study.evidence()
    parts = [model.quality(subgroup.as_refinements())[0] for model in models]
    extra = max(len(subgroup.description.conditions) - 1, 0)
    charge = f", less {CHARGE * extra:g} for {counted(extra, 'further condition')}" if extra else ""
    counting = (models[0].z(subgroup.as_refinements()) ** 2 > models[0].threshold).sum()
    first = (
        f"each pair's odds ratio here is compared with the other rows' as a z score. Of "
        f"{counted(len(models[0].pairs), 'pair')} with cases enough, {counting} had a z² above "
        f"{models[0].threshold:.1f}, which chance often reaches. This is what they exceed it by{charge}."
    )
    if len(parts) == 1:
        return [f"**Quality {parts[0]:,.1f}**: {first}"]
    return [
        f"**{parts[0]:,.1f} adjusted** for the attributes: {first}",
        f"**{parts[1]:,.1f} crude**: the same, without adjusting.",
        f"**Quality {subgroup.quality:,.1f}** = the adjusted part + {CRUDE_WEIGHT:g} × the crude part.",
    ]


ODDS = Quality(
    title="Change in odds ratios",
    help="Where two labels go together differently, and are not merely rarer or commoner.",
    definition="the efficient score statistic z for a change in each pair's conditional log odds ratio, "
    "under ridge logistic regressions of each label on the others; what z² exceeds max(2, 2 ln pairs) by is "
    "summed over the pairs, less a charge for each further condition, with the attributes in the regressions "
    "and, at a quarter of the weight, without them; this measure is the software's own, not the thesis's",
    scorer=_scorer,
    explain=_explain,
    # A model of the labels first, and then sums over the label pairs.
    seconds=lambda _, cells, labels, _sets, candidates: (
        6e-7 * cells + candidates * (8e-6 + 2.5e-8 * labels**2)
    ),
    details="evidence",
    network_score="bic",
    symmetric=True,
    draws=DRAWS,
)
