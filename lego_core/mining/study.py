"""A table made ready for one search. Each part is computed when first needed, and then shared."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from lego_core.arrays.bits import unpack_masks
from lego_core.concurrency.blas import one_blas_thread
from lego_core.concurrency.threads import Map
from lego_core.data.dataset import Dataset
from lego_core.data.frames import as_attributes, as_tables, group_numbers, nominal_codes
from lego_core.errors import LegoError
from lego_core.mining.attributes import RankedAttributes
from lego_core.mining.odds import basis
from lego_core.mining.odds.evidence import Evidence, informative_pairs
from lego_core.mining.settings import MiningSettings
from lego_core.networks.learning import NetworkLearner
from lego_core.text.phrases import quoted


@dataclass(frozen=True, eq=False)
class Study:
    X: pd.DataFrame
    Y: pd.DataFrame
    settings: MiningSettings
    learner: NetworkLearner
    groups: pd.Series | None
    adjust_only: pd.DataFrame | None

    @classmethod
    def of(
        cls, X: Any, Y: Any, settings: MiningSettings, groups: Any = None, adjust_only: Any = None
    ) -> Study:
        """Check what a caller passed. A `Dataset` as X brings its labels, groups and adjust-only columns."""
        if isinstance(X, Dataset):
            groups = X.groups if groups is None else groups
            adjust_only = X.adjust_only if adjust_only is None else adjust_only
            X, Y = X.X, X.Y if Y is None else Y
        if Y is None:
            raise LegoError("Mining needs labels: pass attributes and labels, or one Dataset.")
        X, Y = as_tables(X, Y)
        if isinstance(groups, str):
            if groups not in X.columns or X.shape[1] == 1:
                raise LegoError(f"To be the groups, {quoted(groups)} must be one of several attributes.")
            X, groups = X.drop(columns=groups), X[groups]
        group_numbers(groups, len(X))  # refuses the wrong number of them
        if adjust_only is not None and len(adjust_only := as_attributes(adjust_only)) != len(X):
            raise LegoError(f"The adjust-only columns need one value for each of the {len(X):,} rows.")
        learner = NetworkLearner(Y, settings.labels, settings.optimal, settings.measure.network_score)
        columns = {*X.columns, *(() if adjust_only is None else adjust_only.columns)}
        for name in () if isinstance(settings.adjust, str) else settings.adjust:
            if name not in columns:
                raise LegoError(f"The data has no attribute {quoted(name)} to adjust for.")
        for label in (label for pair in settings.pairs or () for label in pair):
            if label not in learner.labels:
                raise LegoError(f"The pairs name {quoted(label)}, which is not among the spanned labels.")
        return cls(X, Y, settings, learner, None if groups is None else pd.Series(groups), adjust_only)

    def take(self, rows: np.ndarray) -> Study:
        """The same study of some of the rows."""
        groups, extra = (
            None if part is None else part.iloc[rows] for part in (self.groups, self.adjust_only)
        )
        labels = self.Y.iloc[rows][list(self.learner.labels)]
        return Study.of(self.X.iloc[rows], labels, self.settings, groups, extra)

    @cached_property
    def attributes(self) -> RankedAttributes:
        return RankedAttributes(self.X)

    @cached_property
    def _tables(self) -> list[RankedAttributes]:
        has_more = self.adjust_only is not None and self.adjust_only.shape[1]
        return [self.attributes, *([RankedAttributes(self.adjust_only)] if has_more else [])]

    @cached_property
    def order(self) -> np.ndarray:
        """An order that the rows' contents fix. Whatever rounds or draws lots does so in this order."""
        hashes = (table.row_hashes() for table in self._tables)
        groups = [] if self.groups is None else [nominal_codes(self.groups)[0]]
        return np.lexsort([*groups, self.learner.set_of_row, *hashes])

    @cached_property
    def group_of_row(self) -> np.ndarray:
        """Numbered from 0 in canonical order. A row without a group is a group of its own."""
        numbers = group_numbers(self.groups, len(self.X))
        numbers[self.order] = pd.factorize(numbers[self.order])[0]
        return numbers

    @cached_property
    def labels(self) -> np.ndarray:
        """The spanned labels, with the rows in canonical order."""
        learner = self.learner
        return unpack_masks(learner.sets, len(learner.labels))[learner.set_of_row[self.order]]

    @cached_property
    def asked_pairs(self) -> np.ndarray:
        """The pairs that the search is about, as places among the labels."""
        names = self.learner.labels
        pairs = self.settings.pairs or combinations(names, 2)
        return np.array(sorted(sorted(map(names.index, pair)) for pair in pairs))

    @cached_property
    def pairs(self) -> np.ndarray:
        """Those of the asked pairs that have cases enough to be tested."""
        return informative_pairs(self.labels, self.asked_pairs)

    @cached_property
    def covariates(self) -> dict[str, tuple[np.ndarray, bool]]:
        """What is adjusted for, by name: its codes, and whether it is nominal."""
        adjust = self.settings.adjust
        return {
            name: (table.codes[a], table.nominal[a])
            for table in (self._tables if adjust != "none" else ())
            for a, name in enumerate(table.names)
            if adjust == "all" or name in adjust or table is not self.attributes
        }

    def expanded(self, name: str) -> np.ndarray:
        codes, nominal = self.covariates[name]
        return basis.expand(codes[self.order], nominal)

    def weigh(self, names: Iterable[str], pairs: np.ndarray, run: Map = map) -> Evidence:
        """The evidence on these pairs, adjusted for these covariates."""
        with one_blas_thread():
            columns = basis.regressors(map(self.expanded, names if len(pairs) else ()), self.labels)
            return Evidence.weigh(self.labels, columns, pairs, self.order, self.group_of_row[self.order], run)

    @cached_property
    def _evidence(self) -> list[Evidence]:
        return []

    def evidence(self, run: Map = map) -> list[Evidence]:
        """The adjusted evidence and then the crude; only the crude if nothing is adjusted for."""
        if not self._evidence:
            adjusted = [self.weigh(self.covariates, self.pairs, run)] if self.covariates else []
            self._evidence[:] = [*adjusted, self.weigh((), self.pairs, run).capped(self.learner)]
        return self._evidence
