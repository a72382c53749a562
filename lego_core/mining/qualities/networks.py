"""What the measures share that learn a network on every candidate."""

from collections.abc import Callable

import numpy as np

from lego_core.concurrency.threads import Map
from lego_core.mining.beam import Scorer
from lego_core.mining.refinements import Refinements
from lego_core.mining.settings import MiningSettings
from lego_core.mining.study import Study
from lego_core.networks.learning import OPTIMAL_ON_REQUEST, OPTIMAL_SUBGROUP


def network_scorer(quality: Callable[..., np.ndarray]) -> Callable[..., Scorer]:
    """A measure's `scorer`, from its quality given the learner, label-set counts, fits and edits."""

    def scorer(study: Study, _run: Map = map) -> Scorer:
        learner = study.learner
        _ = learner.global_fit  # learned here, before several threads ask for it

        def score(refinements: Refinements) -> tuple[np.ndarray, np.ndarray]:
            qualities, counted = [], []
            for counts in refinements.label_set_counts(learner):
                edits = learner.edits(fits := learner.fit(counts))
                qualities.append(quality(learner, counts, fits, edits))
                counted.append(edits)
            return np.concatenate(qualities), np.concatenate(counted)

        return score

    return scorer


def network_seconds(
    settings: MiningSettings, _cells: float, labels: int, label_sets: int, candidates: float
) -> float:
    """For one network on each candidate."""
    is_exhaustive = settings.optimal and OPTIMAL_SUBGROUP < labels <= OPTIMAL_ON_REQUEST
    each = 2e-8 * labels * 2**labels if is_exhaustive else 5e-8 * labels**2
    return candidates * each * (1 + label_sets / 500)
