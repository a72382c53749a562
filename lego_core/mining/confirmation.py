"""Confirmation: mine on one part of the rows, and test the best findings on the other."""

from typing import Any

import numpy as np
import pandas as pd

from lego_core.concurrency.progress import Progress, stretch
from lego_core.errors import LegoError
from lego_core.mining import noise
from lego_core.mining.changes import largest_changes, z_scores
from lego_core.mining.refinements import Refinements
from lego_core.mining.search import search
from lego_core.mining.settings import MiningSettings
from lego_core.mining.study import Study

TOP = 10
_DRAWS = 999  # enough for p ≤ 0.05 after multiplying by TOP


def confirm(
    X: Any,
    Y: Any = None,
    *,
    held_out: float = 0.5,
    groups: Any = None,
    adjust_only: Any = None,
    random_state: int = 0,
    progress: Progress | None = None,
    **settings: Any,
) -> pd.DataFrame:
    """Mine one random part of the rows, and test the ten best findings on the other.

    Parameters
    ----------
    X, Y, groups, adjust_only, progress
        As for `mine`. A group's rows stay on one side.
    held_out : float, default 0.5
        The share of the rows, or of the groups, that the search does not see.
    random_state : int, default 0
        Seeds the split and the test.
    **settings
        The parameters of `MiningSettings`.

    Returns
    -------
    DataFrame
        A row for each finding: `description`, then `what_changed` and the `verdict` on the held-out rows,
        `rows` and `quality` on each part, `p_value` and `p_value_crude`. These come from the noise test
        without a search, since none has seen those rows, with Bonferroni's correction for the findings.

    Examples
    --------
    >>> import lego_core as lego
    >>> lego.confirm(lego.load("cafe")).loc[0, "verdict"]
    'Stands out'
    """
    study = Study.of(X, Y, MiningSettings.from_keywords(settings), groups, adjust_only)
    count = study.group_of_row.max() + 1
    if not 2 <= (held := round(held_out * count)) <= count - 2:
        unit = "rows" if study.groups is None else "groups"
        raise LegoError(f"Both the mining part and the held-out part need at least two {unit}.")
    split, *seeds = np.random.SeedSequence(random_state).spawn(1 + _DRAWS)
    is_held = np.random.default_rng(split).permutation(count)[study.group_of_row] < held
    found = search(study.take(~is_held), progress=stretch(progress, 0, 0.5))
    top, unseen = found.findings[:TOP], study.take(is_held)

    masks = found.covers(unseen.X, top).T
    lengths = np.array([len(found.descriptions[i].conditions) for i in top], int)
    subgroups = Refinements.from_masks(masks, lengths)
    tests: list[np.ndarray] = []
    for evidence in unseen.evidence():
        observed, beaten = evidence.quality(subgroups), np.ones(len(top))
        for done, seed in enumerate(seeds):
            beaten += evidence.with_signs(noise.random_signs(unseen, seed)).quality(subgroups) >= observed
            stretch(progress, 0.5, 1)((len(tests) + done / _DRAWS) / len(unseen.evidence()))
        tests.append(np.minimum(beaten / (_DRAWS + 1) * len(top), 1))

    rows, quality = masks.sum(axis=1), study.settings.measure.scorer(unseen)(subgroups)[0]
    verdicts = list(map(noise.verdict_of, tests[0], tests[-1], strict=True))
    return pd.DataFrame(
        {
            "description": pd.array([str(found.descriptions[i]) for i in top], dtype="str"),
            "what_changed": largest_changes(unseen, z_scores(unseen, [subgroups], verdicts), verdicts),
            "verdict": [verdict.value for verdict in verdicts],
            "rows": found.rows[top],
            "quality": found.quality[top],
            "held_out_rows": rows,
            "held_out_quality": np.where(rows > 0, quality, np.nan),
            "p_value": tests[0],
            "p_value_crude": tests[-1],
        }
    )
