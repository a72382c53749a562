"""What survives the noise test, and which measure recovers a planted subgroup."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lego_core.arrays.statistics import ALPHA
from lego_core.data.catalogue.teaching.dice import Dice
from lego_core.data.dataset import Dataset
from lego_core.mining.noise import FEWEST_DRAWS, Draws, Verdict
from lego_core.mining.qualities import QUALITIES
from lego_core.mining.result import MiningResult
from lego_core.mining.search import mine
from lego_core.mining.settings import MiningSettings
from lego_core.mining.subgroup import Subgroup
from lego_core.text.phrases import joined, mid_sentence

CHANGES = ("vanish", "move", "flip")
QUALITIES_TRIED = ("odds", "weed", "shift")
RECOVERED = 0.7  # Jaccard overlap; a search cuts at eighths, so it seldom hits the planted edge exactly
_ROWS, _LABELS, _COPIED = 1200, "ABCDEF", 0.85


def models_of(result: MiningResult) -> dict[str, Draws]:
    """The two halves of a result's noise test, by their titles."""
    assert result.noise is not None
    return {"Adjusted": result.noise.adjusted, "Crude": result.noise.crude}


def survival_finding(result: MiningResult) -> str:
    best, counts = result[0], []
    for title, draws in models_of(result).items():
        reached, total = int((draws.bests >= draws.observed[0]).sum()), len(draws.bests)
        counts.append(f"{title}, {reached} of {total} do as well (p = {draws.p_values[0]:.2g}).")
    cause = f" It may be due to {joined(best.explained_by)}." if best.explained_by else ""
    return f"The best is {best.description}. {' '.join(counts)} **{best.verdict}.**{cause}"


def plant(size: float, strength: float, change: str, seed: int) -> tuple[Dataset, np.ndarray]:
    """A chain of labels, each of which tends to copy the one before, and the mask of a planted corner.

    The corner holds about `size` of the rows. In `strength` of those, the links vanish, move to other
    labels, or flip from copying to opposing. Every label has the chance ½ everywhere.
    """
    dice = Dice(seed, _ROWS)
    X = pd.DataFrame({name: dice.between(0, 100, 1) for name in ("x", "y", "u", "v")})
    corner = (X[["x", "y"]] <= 100 * np.sqrt(size)).all(axis=1).to_numpy()
    changed = corner & dice.happens(strength)
    labels = [dice.happens(0.5)]
    for _ in _LABELS[1:]:
        unusual = {"vanish": dice.happens(0.5), "move": labels[0], "flip": ~labels[-1]}[change]
        labels.append(np.where(changed, unusual, labels[-1]) == dice.happens(_COPIED))
    Y = pd.DataFrame(dict(zip(_LABELS, labels, strict=True))).astype(np.int8)
    return Dataset("planted", X, Y, generated=True), corner


@dataclass(frozen=True)
class Attempt:
    best: Subgroup
    overlap: float  # with the planted rows

    @property
    def stands_out(self) -> bool:
        return self.best.verdict == Verdict.STANDS_OUT


def attempts(dataset: Dataset, corner: np.ndarray) -> dict[str, Attempt]:
    """Each measure's best description, by the measure's title."""
    found = {}
    for quality in QUALITIES_TRIED:
        best = mine(dataset, quality=quality, permutations=FEWEST_DRAWS, n_jobs=1)[0]
        found[QUALITIES[quality].title] = Attempt(
            best, (best.mask & corner).sum() / (best.mask | corner).sum()
        )
    return found


def planted_finding(found: dict[str, Attempt], size: float, strength: float) -> str:
    if not strength:
        alarms = [mid_sentence(title) for title, attempt in found.items() if attempt.stands_out]
        if not alarms:
            return "Nothing is planted, yet each measure names a subgroup. **None stands out from noise.**"
        return (
            f"Nothing is planted, yet the noise test passes what {joined(alarms)} found: **a false alarm**, "
            f"as about one test in {1 / ALPHA:.0f} gives."
        )
    winners = [mid_sentence(title) for title, attempt in found.items() if attempt.overlap >= RECOVERED]
    text = f"**Recovered by {joined(winners or ['no measure'])}** (overlap of {RECOVERED:.0%} or more)."
    if size < (smallest := MiningSettings().min_coverage):
        text += f" The search tries nothing under {smallest:.0%} of the rows."
    return text
