"""Confirmation: mine on one part of the rows, and rescore the best findings on the other."""

from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from lego_core.data.frames import as_tables
from lego_core.errors import LegoError
from lego_core.mining import noise
from lego_core.mining.attributes import RankedAttributes
from lego_core.mining.beam import Progress
from lego_core.mining.quality import assess
from lego_core.mining.search import mine
from lego_core.mining.settings import MiningSettings
from lego_core.networks.learning import NetworkLearner, spanned_labels

TOP = 10
_DRAWS = 999  # enough for p ≤ 0.05 after multiplying by TOP


def confirm(
    X: Any,
    Y: Any,
    *,
    held_out: float = 0.5,
    random_state: int = 0,
    progress: Progress | None = None,
    **settings: Any,
) -> pd.DataFrame:
    """The ten best distinct findings on the mining part, with their quality on the held-out part.

    `p_value` compares that quality with random sets of as many held-out rows, Bonferroni-corrected for the
    number of findings. No search has seen those rows, so no other correction is due.
    """
    X, Y = as_tables(X, Y)
    chosen = MiningSettings(**settings)
    held = round(held_out * len(X))
    if not 2 <= held <= len(X) - 2:
        raise LegoError("Both the mining part and the held-out part need at least two rows.")
    labels = spanned_labels(Y, chosen.labels)
    random = np.random.default_rng(random_state)
    order = random.permutation(RankedAttributes(X).canonical_order(NetworkLearner(Y, labels).set_of_row))
    test, train = order[:held], order[held:]

    searching = progress and (lambda share: progress(share / 2))
    found = mine(X.iloc[train], Y.iloc[train], progress=searching, **{**asdict(chosen), "labels": labels})
    top = found.findings[:TOP]
    learner = NetworkLearner(Y.iloc[test], labels, chosen.optimal)
    rescored = []
    for done, mask in enumerate(found.covers(X.iloc[test], top).T):
        rows, counts = int(mask.sum()), [learner.count(mask)]
        counts += list(random.multivariate_hypergeometric(learner.counts, rows, _DRAWS))
        quality, _ = assess(learner, chosen.quality, np.array(counts, np.int32))
        p_value = noise.p_values(quality[:1], quality[1:])[0] * len(top)
        rescored.append((rows, quality[0] if rows else np.nan, min(p_value, 1.0)))
        if progress:
            progress((1 + (done + 1) / len(top)) / 2)
    table = found.to_frame().iloc[top][["description", "rows", "quality"]].reset_index(drop=True)
    return table.join(pd.DataFrame(rescored, columns=["held_out_rows", "held_out_quality", "p_value"]))
