"""Measures from a run's stored predictions. A cache in the folder spares all but the newest cells."""

import io
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from lego_core import __version__
from lego_core.evaluation.measures import MEASURES, label_quality_of, quality_of
from lego_core.evaluation.scored import Scored
from lego_core.experiments.folder import Cell, RunFolder
from lego_core.experiments.spec import Configuration
from lego_core.experiments.tasks import Mined
from lego_core.storage import workspace

KEYS = ["dataset", "fold", *Configuration._fields]
EXAMPLE_MEASURES = "measures.csv.gz"


def measures(run: RunFolder) -> pd.DataFrame:
    if run.is_example:
        text = dict.fromkeys(["dataset", *Configuration._fields], str)
        missing = {name: [""] for name in MEASURES}
        wide = pd.read_csv(
            run.folder / EXAMPLE_MEASURES, dtype=text, keep_default_na=False, na_values=missing
        )
    else:
        wide = by_cell(run)
    table = _long(wide[[name for name in [*KEYS, *MEASURES] if name in wide]], KEYS)
    if run.spec.repeats > 1:
        table.insert(2, "repeat", (table["fold"] - 1) // run.spec.folds + 1)
    return table


def label_measures(run: RunFolder, only: dict[str, Any]) -> pd.DataFrame:
    wide = pd.DataFrame(columns=KEYS) if run.is_example else by_cell(run)
    for name, value in only.items():
        wide = wide[wide[name] == value]
    if wide.empty:
        return pd.DataFrame(columns=[*KEYS, "label", "measure", "value"])
    labels = [run.datasets[name].labels for name in wide["dataset"]]
    rows = wide[KEYS].take(np.repeat(np.arange(len(wide)), [len(names) for names in labels]))
    values = {
        name.removeprefix("label_"): np.concatenate(list(wide[name]))
        for name in wide
        if name.startswith("label_")
    }
    return _long(rows.assign(label=[name for names in labels for name in names], **values), [*KEYS, "label"])


def _long(wide: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    stacked = wide.reset_index(drop=True).melt(keys, var_name="measure", ignore_index=False)
    return stacked.sort_index(kind="stable").reset_index(drop=True).astype({"value": float})


def by_cell(run: RunFolder) -> pd.DataFrame:
    """A row for each finished cell: its measures, and a `label_…` array for each per-label measure."""
    path = run.folder / f"cache-{__version__}.parquet"
    known: dict[tuple, dict[str, Any]] = {}
    with suppress(OSError, pa.ArrowException, KeyError):  # no cache yet, or a damaged one
        cached = pd.read_parquet(io.BytesIO(path.read_bytes()))[
            [*KEYS, "stamp", *MEASURES, *_label_columns()]
        ]
        known = {(*(row[key] for key in KEYS), row["stamp"]): row for row in cached.to_dict("records")}
    rows, fold, changed = [], {}, False
    for cell in run.finished_cells():
        stamp = run.stamp(cell)
        row = known.get((*cell.key, stamp))
        if row is None:
            if cell[:2] not in fold:
                labels = run.dataset(cell.dataset).Y.to_numpy(bool)
                fold = {cell[:2]: (labels[run.tested(*cell[:2])], run.mined(*cell[:2]))}
            row, changed = _measure(run, cell, *fold[cell[:2]]) | {"stamp": stamp}, True
        rows.append(row)
    table = pd.DataFrame(rows, columns=[*KEYS, "stamp", *MEASURES, *_label_columns()])
    if changed:
        with suppress(OSError):  # a full or read-only disk only makes the next look slower
            workspace.write_atomically(path, table.to_parquet())
    return table


def _label_columns() -> list[str]:
    return [f"label_{name}" for name in label_quality_of(Scored([[1]], [[1]], [[1.0]]))]


def _measure(run: RunFolder, cell: Cell, truth: np.ndarray, mined: Mined | None) -> dict[str, Any]:
    stored = run.predictions(cell)
    scored = Scored(truth, stored["predicted"], stored["scores"])
    selector = cell.configuration.selector
    given = 0 if not selector else len(mined.selected.get(selector, ())) if mined else np.nan
    stored["descriptions"] = np.array(given)
    return {
        **dict(zip(KEYS, cell.key, strict=True)),
        **quality_of(scored),
        **{name: float(stored[name].mean()) for name, measure in MEASURES.items() if measure.cost},
        **{f"label_{name}": values for name, values in label_quality_of(scored).items()},
    }
