"""A beam search laid open, and what its width buys."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lego_core.data.dataset import Dataset
from lego_core.mining.search import beam_search, mine
from lego_core.mining.settings import MiningSettings
from lego_core.mining.study import Study
from lego_core.text.phrases import counted


@dataclass(frozen=True, eq=False)
class LevelReport:
    parents: int  # the descriptions that it refined
    tried: int
    candidates: pd.DataFrame  # description, quality, kept: best first, one for each new set of rows


def trace(dataset: Dataset, settings: MiningSettings) -> list[LevelReport]:
    search = beam_search(Study.of(dataset, None, settings))
    reports, parents, seen = [], 1, np.zeros(0, np.int64)
    for scored, beam in search.levels():
        new = scored.take(~np.isin(scored.covers, seen)).ranked(search.symmetric)
        table = pd.DataFrame(
            {
                "description": list(map(str, search.attributes.describe(new.rules))),
                "quality": new.quality,
                "kept": np.isin(new.covers, beam.covers),
            }
        )
        reports.append(LevelReport(parents, len(scored.rows), table))
        parents, seen = len(beam.rows), np.concatenate([seen, scored.covers])
    return reports


def level_finding(reports: list[LevelReport], level: int) -> str:
    report = reports[level - 1]
    kept, distinct = int(report.candidates["kept"].sum()), len(report.candidates)
    start = "from all rows" if level == 1 else f"from {counted(report.parents, 'description')}"
    text = f"Level {level} starts {start} and **tries {report.tried:,}**"
    if repeats := report.tried - distinct:
        text += f" ({repeats:,} of them on rows already tried)"
    text += f". It **keeps {kept}** to refine and drops {distinct - kept:,}." if kept else ", then stops."
    if level > 1:
        best = report.candidates["quality"].max()
        before = max(earlier.candidates["quality"].max() for earlier in reports[: level - 1])
        if best > before:
            return f"{text} The best quality rises from {before:.3f} to {best:.3f}."
        return f"{text} Nothing beats the earlier best, {before:.3f}."
    return text


def by_width(dataset: Dataset, quality: str, widths: Iterable[int]) -> pd.DataFrame:
    """For each width: the candidates tried, and the best description with its quality."""
    results = {
        width: mine(dataset, quality=quality, width=width, permutations=0, n_jobs=1) for width in widths
    }
    rows = [(found.evaluated, str(found[0].description), found[0].quality) for found in results.values()]
    return pd.DataFrame(rows, index=list(results), columns=["tried", "description", "quality"])


def width_finding(table: pd.DataFrame, width: int) -> str:
    here, enough = table.loc[width], table["quality"].idxmax()
    text = f"Width {width} tries {here['tried']:,} candidates and finds **{here['description']}**."
    if here["quality"] < table["quality"].max():
        return f"{text} A wider beam does better: this one dropped every parent of a better description."
    if width == enough:
        return f"{text} No beam up to width {table.index.max()} does better."
    return f"{text} Width {enough} does as well with {table.loc[enough, 'tried']:,}."
