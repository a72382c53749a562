"""What a search finds in shuffled labels, and which measure recovers a planted subgroup."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lego_core.data.catalogue.teaching.dice import Dice
from lego_core.data.dataset import Dataset
from lego_core.mining import overlap
from lego_core.mining.noise import ALPHA
from lego_core.mining.result import MiningResult, Subgroup
from lego_core.mining.search import mine
from lego_core.mining.settings import QUALITIES, MiningSettings
from lego_core.text.phrases import counted, joined, mid_sentence

CHANGES = ("vanish", "move", "flip")
RECOVERED = 0.7  # Jaccard overlap; a search cuts at eighths, so it seldom hits the planted edge exactly
_ROWS, _LABELS, _COPIED, _SHUFFLES = 1200, "ABCDEF", 0.85, 19


def mine_shuffled(dataset: Dataset, shuffle: int) -> MiningResult:
    """Shuffle 0 leaves the labels where they are."""
    order = np.random.RandomState(shuffle).permutation(len(dataset.Y)) if shuffle else slice(None)
    return mine(dataset.X, dataset.Y.iloc[order].reset_index(drop=True), n_jobs=1)


def shuffle_finding(result: MiningResult, shuffle: int) -> str:
    best = result[0]
    found = (
        f"the best of {result.evaluated:,} candidates is **{best.description}**: "
        f"{counted(best.edits, 'edit')}, quality {best.quality:.2f}."
    )
    if not shuffle:
        return f"With the real labels, {found}"
    return f"After shuffle {shuffle}, {found} It is pure chance: the labels were dealt out at random."


def noise_finding(result: MiningResult) -> str:
    """For a result with a noise test."""
    best, bests = result[0], np.asarray(result.shuffled_bests)
    reached, p_value = int((bests >= best.quality).sum()), float(best.p_value)
    verdict = "stands out from noise" if p_value <= ALPHA else "could be noise"
    return (
        f"{reached} of {len(bests)} shuffled searches did as well as the real one, so "
        f"p = (1 + {reached}) / (1 + {len(bests)}) = {p_value:.3g}: {best.description} **{verdict}**."
    )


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
        return self.best.p_value is not None and self.best.p_value <= ALPHA


def attempts(dataset: Dataset, corner: np.ndarray) -> dict[str, Attempt]:
    """Each measure's best description, by the measure's title."""
    found = {}
    for quality, title in QUALITIES.items():
        best = mine(dataset.X, dataset.Y, quality=quality, permutations=_SHUFFLES, n_jobs=1)[0]
        shared = overlap.jaccard(overlap.pack(np.column_stack([best.mask, corner])))[0, 1]
        found[title] = Attempt(best, float(shared))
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
