"""The thesis's weighted edit distance."""

import numpy as np
from scipy.special import entr

from lego_core.mining.qualities.base import Quality
from lego_core.mining.qualities.edit import EDIT, distance_step
from lego_core.mining.qualities.networks import network_scorer, network_seconds
from lego_core.mining.subgroup import Subgroup
from lego_core.networks.learning import Fits, NetworkLearner


def size_weight(rows: np.ndarray | int, total: int) -> np.ndarray:
    """The square root of the entropy, in bits, of the split into subgroup and rest."""
    return np.sqrt((entr(rows / total) + entr((total - rows) / total)) / np.log(2))


def _quality(learner: NetworkLearner, counts: np.ndarray, _fits: Fits, edits: np.ndarray) -> np.ndarray:
    return size_weight(counts.sum(axis=1), len(learner.set_of_row)) * (edits / learner.pairs)


def _explain(subgroup: Subgroup) -> list[str]:
    weight = size_weight(subgroup.rows, len(subgroup.mask))
    return [
        distance_step(subgroup),
        f"**Size weight {weight:.3f}**: the square root of the entropy of splitting off "
        f"{subgroup.coverage:.1%} of the rows. It is 1 for half of them, and falls towards 0 for very few or "
        "nearly all.",
        f"**Quality {subgroup.quality:.3f}** = {subgroup.distance:.3f} × {weight:.3f}",
    ]


WEED = Quality(
    title="Weighted edit distance",
    help="The thesis's measure: edit distance, favouring large subgroups. Rare labels mislead it.",
    definition=f"{EDIT.definition}, times the square root of the entropy of the split into subgroup and rest",
    scorer=network_scorer(_quality),
    explain=_explain,
    seconds=network_seconds,
    details="edits",
    edit_based=True,
)
