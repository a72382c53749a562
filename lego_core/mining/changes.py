"""Which links differ in many subgroups at once, by the score test alone, which needs no refit."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from lego_core.arrays.statistics import ALPHA
from lego_core.mining.links import corrected_p
from lego_core.mining.noise import Verdict
from lego_core.mining.refinements import Refinements
from lego_core.mining.study import Study
from lego_core.text.names import without_stem


def z_scores(study: Study, batches: Iterable[Refinements], verdicts: Sequence[Verdict]) -> np.ndarray:
    """Shape (subgroups, testable pairs), each under the model that its verdict speaks of."""
    models, crude = study.evidence(), np.array([verdict == Verdict.CRUDE for verdict in verdicts], bool)
    parts, first = [], 0
    for batch in batches:
        is_crude, z = crude[first : first + len(batch.candidates)], models[0].z(batch)
        z[is_crude] = models[-1].z(batch._replace(candidates=batch.candidates[is_crude]))
        parts.append(z)
        first += len(z)
    return np.vstack(parts)


def largest_changes(study: Study, z: np.ndarray, verdicts: Sequence[Verdict]) -> list[str]:
    """For each subgroup, the link that differs most, in a few words."""
    if not z.size:
        return ["no link"] * len(z)
    names, places = list(without_stem(study.learner.labels).values()), np.abs(z).argmax(axis=1)
    largest = z[np.arange(len(z)), places]

    def words(pair: list[int], rises: bool, differs: bool, verdict: Verdict) -> str:
        stands = verdict.differs
        change = f"{'' if stands and differs else 'perhaps '}{'more' if rises else 'less'} together"
        return f"{names[pair[0]]} – {names[pair[1]]}: {change}" if stands or differs else "no link"

    differs = corrected_p(largest, len(study.pairs)) <= ALPHA
    return list(map(words, study.pairs[places].tolist(), largest > 0, differs, verdicts, strict=True))


def overview_of_pairs(
    study: Study, z: np.ndarray, verdicts: Sequence[Verdict], ranks: np.ndarray
) -> pd.DataFrame:
    """The table of `MiningResult.pair_overview`, from the findings' z scores."""
    order, pairs = list(Verdict), study.pairs if len(z) else study.pairs[:0]
    own = np.array([verdict.tier for verdict in verdicts], int)[:, None]
    claims = np.where(corrected_p(z, len(pairs)) <= ALPHA, own, np.maximum(own, Verdict.CHANCE.tier))
    best = np.lexsort([-np.abs(z), claims], axis=0)[:1].ravel(), np.arange(len(pairs))
    names = np.array(study.learner.labels, object)
    table = pd.DataFrame(
        {
            "label_a": names[pairs[:, 0]],
            "label_b": names[pairs[:, 1]],
            "z": z[best].astype(float),
            "rank": ranks[best[0]],
            "verdict": pd.array([order[claim].value for claim in claims[best]], dtype="str"),
            "changed": claims[best] <= Verdict.CRUDE.tier,
        }
    )
    return table.iloc[np.lexsort([-np.abs(z[best]), claims[best]])].reset_index(drop=True)
