"""Measures from a run's stored predictions. A cache in the folder spares all but the newest cells."""

import io
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import pyarrow as pa

from lego_core import __version__
from lego_core.evaluation.measures import MEASURES, label_quality_of, quality_of
from lego_core.evaluation.scored import Scored
from lego_core.experiments.spec import Configuration
from lego_core.storage import workspace

if TYPE_CHECKING:
    from lego_core.experiments.store import Cell, Run

KEYS = ["dataset", "fold", *Configuration._fields]
EXAMPLE_MEASURES = "measures.csv.gz"


def measures(run: "Run") -> pd.DataFrame:
    if run.is_example:
        text = dict.fromkeys(["dataset", *Configuration._fields], str)
        missing = {name: [""] for name in MEASURES}
        wide = pd.read_csv(
            run.folder / EXAMPLE_MEASURES, dtype=text, keep_default_na=False, na_values=missing
        )
    else:
        wide = by_cell(run)
    return _long(wide[[name for name in [*KEYS, *MEASURES] if name in wide]], KEYS)


def label_measures(run: "Run", only: dict[str, Any]) -> pd.DataFrame:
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


def by_cell(run: "Run") -> pd.DataFrame:
    """A row for each finished cell: its measures, and a `label_…` array for each per-label measure."""
    path = run.folder / f"cache-{__version__}.parquet"
    known: dict[tuple, dict[str, Any]] = {}
    with suppress(OSError, pa.ArrowException, KeyError):  # no cache yet, or a damaged one
        cached = pd.read_parquet(io.BytesIO(path.read_bytes()))[
            [*KEYS, "stamp", *MEASURES, *_label_columns()]
        ]
        known = {(*(row[key] for key in KEYS), row["stamp"]): row for row in cached.to_dict("records")}
    rows, truths, changed = [], {}, False
    for cell in run.finished_cells():
        stamp = run.stamp(cell)
        row = known.get((*cell.key, stamp))
        if row is None:
            if cell[:2] not in truths:
                truths[cell[:2]] = run.dataset(cell.dataset).Y.to_numpy()[
                    run.folds(cell.dataset) == cell.fold
                ]
            row, changed = _measure(run, cell, truths[cell[:2]]) | {"stamp": stamp}, True
        rows.append(row)
    table = pd.DataFrame(rows, columns=[*KEYS, "stamp", *MEASURES, *_label_columns()])
    if changed:
        with suppress(OSError):  # a full or read-only disk only makes the next look slower
            workspace.write_atomically(path, table.to_parquet())
    return table


def _label_columns() -> list[str]:
    return [f"label_{name}" for name in label_quality_of(Scored([[1]], [[1]], [[1.0]]))]


def _measure(run: "Run", cell: "Cell", truth: np.ndarray) -> dict[str, Any]:
    stored = run.predictions(cell)
    scored = Scored(truth, stored["predicted"], stored["scores"])
    selector = cell.configuration.selector
    mined = run.mined(cell.dataset, cell.fold) if selector else None
    stored["descriptions"] = np.array(
        len(mined["selected"][selector]) if mined else np.nan if selector else 0
    )
    return {
        **dict(zip(KEYS, cell.key, strict=True)),
        **quality_of(scored),
        **{name: float(stored[name].mean()) for name, measure in MEASURES.items() if measure.cost},
        **{f"label_{name}": values for name, values in label_quality_of(scored).items()},
    }


def means(run: "Run", names: Sequence[str]) -> pd.DataFrame:
    """A row for each dataset and configuration: its finished folds, and the mean of these measures."""
    wide = measures(run).pivot(index=KEYS, columns="measure", values="value").reindex(columns=list(names))
    groups = wide.groupby([key for key in KEYS if key != "fold"])
    table = groups.mean().rename_axis(columns=None)
    table.insert(0, "folds", groups.size())
    order = [(name, *configuration) for name in run.datasets for configuration in run.spec.configurations]
    return table.loc[[key for key in order if key in table.index]].reset_index()
