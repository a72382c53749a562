"""Each link's size inside a subgroup and outside it, and whether the two differ."""

from enum import StrEnum

import numpy as np
import pandas as pd
from scipy.special import ndtr

from lego_core.arrays.statistics import ALPHA
from lego_core.concurrency.blas import one_blas_thread
from lego_core.mining.association import CELLS, FEWEST_CASES, TOO_FEW, directions, with_interval
from lego_core.mining.noise import Verdict
from lego_core.mining.odds import basis
from lego_core.mining.odds.evidence import Evidence, cell_counts
from lego_core.mining.odds.logistic import fit_logistic
from lego_core.mining.refinements import Refinements
from lego_core.mining.study import Study

_RIDGE = 0.1  # light: it only keeps a coefficient finite
_LARGEST_VARIANCE = 2.0  # of a log odds ratio; beyond it, the other labels leave too few cases to compare
_SUSPECTS, _CULPRITS, _EXPLAINED = 8, 3, 0.1


class LinkReading(StrEnum):
    """What may be said of one link in one subgroup."""

    CHANGES = "changes"
    CRUDE = "differs, but other attributes may explain it"
    CHANCE = "could be chance"  # it differs, by no more than a search turns up in noise
    SAME = "no evidence of a change"
    TOO_FEW = TOO_FEW
    NOT_EXAMINED = "not examined"  # the search was for other pairs


def corrected_p(z: np.ndarray, pairs: int) -> np.ndarray:
    """Two-sided, with Bonferroni's correction."""
    return np.minimum(2 * ndtr(-np.abs(z)) * pairs, 1)


@one_blas_thread()
def _refit(labels: np.ndarray, offsets: np.ndarray, pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each pair's log odds ratio and its variance, as the means of its two labels' regressions.

    The other links are refitted too: held at their global values, one that changes drags its neighbours.
    """
    m = labels.shape[1]
    slopes, variances = np.zeros((2, m, m))
    design = np.empty((len(labels), m + 1), order="F")
    for label in np.unique(pairs):
        design[:, :m], design[:, m] = labels, offsets[label]
        design[:, label] = 1
        fit = fit_logistic(design, labels[:, label], np.full(m + 1, _RIDGE), np.zeros(m + 1), 1e-4)
        slopes[label], variances[label] = fit.coefficients[:m], (fit.root[:m] ** 2).sum(axis=1)
    return tuple((values + values.T)[*pairs.T] / 2 for values in (slopes, variances))


def compare_links(study: Study, evidence: Evidence, mask: np.ndarray, verdict: Verdict) -> pd.DataFrame:
    """The table of `Subgroup.links`."""
    names = np.array(study.learner.labels, object)
    pairs = np.column_stack(np.triu_indices(len(names), 1))
    keys = pairs @ [len(names), 1]
    asked, tested = (np.isin(keys, some @ [len(names), 1]) for some in (study.asked_pairs, evidence.pairs))
    subgroup, (effects, score_z, capped_z) = Refinements.from_masks(mask[None]), np.zeros((3, len(pairs)))
    effects[tested] = evidence.design_effects
    score_z[tested], capped_z[tested] = evidence.z(subgroup)[0], evidence.capped(study.learner).z(subgroup)[0]

    columns: dict[str, np.ndarray] = {}
    estimates = []
    for side, rows in (("inside", mask[study.order]), ("outside", ~mask[study.order])):
        cells = cell_counts(study.labels[rows], pairs)
        enough, estimate = tested & (cells.min(axis=1) >= FEWEST_CASES), np.full((2, len(pairs)), np.nan)
        estimate[:, enough] = _refit(study.labels[rows], evidence.offsets[:, rows], pairs[enough])
        estimate[:, estimate[1] > _LARGEST_VARIANCE] = np.nan
        estimates.append((estimate[0], estimate[1] * effects))
        ratio, low, high = with_interval(*estimates[-1])
        columns |= {f"{cell}_{side}": count for cell, count in zip(CELLS, cells.T, strict=True)}
        columns |= {f"odds_ratio_{side}{end}": v for end, v in (("", ratio), ("_low", low), ("_high", high))}
        columns[side] = directions(cells, low, high)

    (here, variance_here), (there, variance_there) = estimates
    ratio, low, high = with_interval(here - there, variance_here + variance_there)
    wald_z = (here - there) / np.sqrt(variance_here + variance_there)
    # The score test must be borne out by the refit or, where that gives no ratio, by the plain counts.
    second_z = np.where(np.isnan(ratio), capped_z, wald_z)
    z = np.clip(second_z, np.minimum(score_z, 0), np.maximum(score_z, 0))
    p_value = np.where(tested, corrected_p(z, len(evidence.pairs)), np.nan)
    claim = {Verdict.CRUDE: LinkReading.CRUDE, Verdict.CHANCE: LinkReading.CHANCE}.get(
        verdict, LinkReading.CHANGES
    )
    reading = np.select(
        [~asked, p_value <= ALPHA, np.isnan(ratio)],
        [LinkReading.NOT_EXAMINED, claim, LinkReading.TOO_FEW],
        LinkReading.SAME,
    )
    first = ("both_inside", "both_outside", "odds_ratio_inside", "odds_ratio_outside")
    table = pd.DataFrame(
        {
            "label_a": names[pairs[:, 0]],
            "label_b": names[pairs[:, 1]],
            **{name: columns.pop(name) for name in first},
            "ratio": ratio,
            "ratio_low": low,
            "ratio_high": high,
            "p_value": p_value,
            "changed": (p_value <= ALPHA) & (verdict != Verdict.CHANCE),
            "reading": reading,
            "z": np.where(tested, z, np.nan),
            **columns,
        }
    )
    return table.iloc[np.lexsort([-np.abs(score_z), ~tested, ~(p_value <= ALPHA)])].reset_index(drop=True)


def explaining_attributes(study: Study, mask: np.ndarray, links: pd.DataFrame) -> tuple[str, ...]:
    """The covariates that, each alone, take most from the crude difference of one of the leading links."""
    links = links[: np.clip(links["changed"].sum(), 1, _CULPRITS)]
    pairs = links[["label_a", "label_b"]].map(study.learner.labels.index).to_numpy()
    subgroup, sides = Refinements.from_masks(mask[None]), (mask[study.order], ~mask[study.order])

    def differences(names: list[str]) -> np.ndarray:
        """The refit's, or the score test's where there is no ratio."""
        evidence = study.weigh(names, pairs)
        inside, outside = (_refit(study.labels[rows], evidence.offsets[:, rows], pairs)[0] for rows in sides)
        return np.where(links["ratio"].isna(), evidence.z(subgroup)[0], inside - outside)

    # A shared cause goes with both labels of a pair, so only the likeliest few are worth a fit.
    centred = (study.labels - study.labels.mean(axis=0)).astype(np.float32)
    shared = {
        name: basis.association(study.expanded(name), centred)[pairs].prod(axis=1).max()
        for name in study.covariates
    }
    crude, suspects = differences([]), sorted(shared, key=lambda name: -shared[name])[:_SUSPECTS]
    taken = {name: (1 - differences([name]) * crude / (crude**2 + 1e-12)).max() for name in suspects}
    least = max(_EXPLAINED, max(taken.values()) / 2)
    culprits = sorted((name for name in taken if taken[name] >= least), key=lambda name: -taken[name])
    return tuple(culprits[:_CULPRITS])
