"""A run: an experiment's folder, and what can be read from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

import pandas as pd

from lego_core.data.dataset import Dataset
from lego_core.errors import LegoError
from lego_core.experiments import control, tables
from lego_core.experiments.folder import RunFolder
from lego_core.experiments.manifest import MANIFEST, write_new
from lego_core.experiments.spec import ExperimentSpec
from lego_core.mining.description import Description


@dataclass(frozen=True)
class Status:
    state: Literal["running", "finished", "stopped"]
    done: int  # cells with predictions
    total: int
    failed: int


class Run(RunFolder):
    """An experiment's folder: its settings, its own copy of the data, and the predictions so far.

    Parameters
    ----------
    folder : str or path
        From `Run.create` or ``lego run --out``. Opening it runs and imports nothing that it names.

    Attributes
    ----------
    spec : ExperimentSpec
    title : str
    datasets : dict
        Each dataset's fingerprint, labels and fold sizes, by name.

    Examples
    --------
    >>> import tempfile
    >>> import lego_core as lego
    >>> spec = lego.ExperimentSpec(attributes=["O"], learners=["tree"], folds=2)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     run = lego.Run.create(folder, spec, [lego.load("cafe")])
    ...     lego.execute(run).state, len(run.measures().query("measure == 'micro_f1'"))
    ('finished', 2)
    """

    @classmethod
    def create(
        cls, folder: str | Path, spec: ExperimentSpec, datasets: Sequence[Dataset], title: str = ""
    ) -> Self:
        """Make a run in a new or empty folder, or open the one there if it is this very experiment."""
        folder = Path(folder)
        if not (folder / MANIFEST).exists():
            write_new(folder, spec, datasets)
        run = cls(folder)
        run.check_same(spec, datasets)
        run.spec = spec  # with the user's estimators, which the folder only names
        if title:
            run.rename(title)
        return run

    def check_same(self, spec: ExperimentSpec, datasets: Sequence[Dataset] = ()) -> None:
        differences = self.spec.differences(spec)
        own = {info.fingerprint for info in self.datasets.values()}
        if datasets and own != {dataset.fingerprint for dataset in datasets}:
            differences.append(f"other data, groups or test rows ({', '.join(self.datasets)}, as it began)")
        if differences:
            raise LegoError(
                f"{self.folder} holds a different experiment. It has {'; '.join(differences)}. "
                f"Choose another folder, or resume that one as it is: lego run --out {self.folder}"
            )

    def descriptions(self, dataset: str, fold: int) -> dict[str, list[Description]]:
        """What each selector chose on the fold's training rows."""
        selected = mined.selected if (mined := self.mined(dataset, fold)) else {}
        return {name: [Description.from_record(record) for record in selected[name]] for name in selected}

    def status(self) -> Status:
        total = len(self.cells)
        if self.is_example:
            return Status("finished", total, total, 0)
        running = control.is_running(self.folder)  # first, or a run that ends meanwhile would seem stopped
        done, failed = len(self.finished_cells()), len(self.failed_cells())
        if running and done < total:
            return Status("running", done, total, failed)
        return Status("finished" if done + failed >= total else "stopped", done, total, failed)

    def failures(self) -> pd.DataFrame:
        """A row for each fit that failed, with its reason."""
        rows = [(*cell.key, self.failure(cell)) for cell in self.failed_cells()]
        return pd.DataFrame(rows, columns=[*tables.KEYS, "reason"])

    def measures(self) -> pd.DataFrame:
        """A row for each finished fit and measure."""
        return tables.measures(self)

    def label_measures(self, **only: Any) -> pd.DataFrame:
        """A row for each finished fit, label and measure or confusion count. `dataset="Yeast"` narrows it."""
        return tables.label_measures(self, only)
