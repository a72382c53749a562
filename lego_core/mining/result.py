"""What a search found."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from lego_core.arrays.bits import pack_rows
from lego_core.errors import LegoError
from lego_core.mining import overlap
from lego_core.mining.changes import largest_changes, overview_of_pairs, z_scores
from lego_core.mining.description import Description, covers
from lego_core.mining.noise import NoiseTest, Verdict, p_values, verdict_of
from lego_core.mining.refinements import Refinements
from lego_core.mining.settings import MiningSettings
from lego_core.mining.study import Study
from lego_core.mining.subgroup import Subgroup
from lego_core.networks.learning import NetworkLearner
from lego_core.networks.network import Network

if TYPE_CHECKING:
    import plotly.graph_objects as go

_COVER_CELLS = 10_000_000  # how many booleans are unpacked at a time
_CLOSELY_READ = 300  # the best findings, which are checked for echoes and make up the overview of pairs
_REMEMBERED = 32
type Indices = Sequence[int] | np.ndarray


@dataclass(frozen=True, eq=False, repr=False)
class MiningResult:
    """A sequence of `Subgroup`, best first.

    Attributes
    ----------
    descriptions : list of Description
    quality, rows : ndarray
        One entry for each description.
    p_values, p_values_crude : ndarray or None
        From the noise test, with and without adjusting for the attributes.
    verdicts : list of Verdict
    findings : ndarray
        The indices of the descriptions that do not repeat a better one, the strongest verdicts first.
    leaders : ndarray
        For each description, the index of the finding that it repeats, or its own.
    global_network : Network
    settings : MiningSettings
    evaluated : int
        The candidates that the search scored.

    Examples
    --------
    >>> import lego_core as lego
    >>> result = lego.mine(lego.load("tidepools"))
    >>> print(result[0].description)
    wave exposure = sheltered and depth (cm) ≤ 50
    >>> table = result.to_frame().iloc[result.findings]
    """

    study: Study
    evaluated: int
    describe: Callable[[], list[Description]]  # deferred: making the objects costs as much as a small search
    quality: np.ndarray
    rows: np.ndarray
    edits: np.ndarray | None  # if the measure counts them
    evidence: np.ndarray | None = None  # (models, descriptions), if the search has it at hand for the test
    noise: NoiseTest | None = None
    shuffled_bests: np.ndarray | None = None  # of a stored test on shuffled labels, which earns no verdict

    @classmethod
    def empty(cls, study: Study) -> MiningResult:
        """No search, but ready to `evaluate` a description."""
        return cls(study, 0, list, np.zeros(0), np.zeros(0, np.int64), None)

    @property
    def X(self) -> pd.DataFrame:
        return self.study.X

    @property
    def settings(self) -> MiningSettings:
        return self.study.settings

    @property
    def learner(self) -> NetworkLearner:
        return self.study.learner

    @property
    def global_network(self) -> Network:
        return self.learner.global_network

    @cached_property
    def descriptions(self) -> list[Description]:
        return self.describe()

    @cached_property
    def p_values(self) -> np.ndarray | None:
        return None if self.noise is None else self.noise.adjusted.p_values

    @cached_property
    def p_values_crude(self) -> np.ndarray | None:
        return None if self.noise is None else self.noise.crude.p_values

    @cached_property
    def verdicts(self) -> list[Verdict]:
        if self.p_values is None or self.p_values_crude is None:
            return [Verdict.UNTESTED] * len(self)
        return list(map(verdict_of, self.p_values.tolist(), self.p_values_crude.tolist(), strict=True))

    def __len__(self) -> int:
        return len(self.quality)

    def __iter__(self) -> Iterator[Subgroup]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, index: int | slice) -> Any:
        """A subgroup, or a list of them for a slice."""
        if isinstance(index, slice):
            return [self[i] for i in range(len(self))[index]]
        return self._subgroup(range(len(self))[index])

    @cached_property
    def _subgroup(self) -> Callable[[int], Subgroup]:
        """The last few are remembered, with their links and networks."""

        def make(i: int) -> Subgroup:
            p_value, crude = (None if p is None else float(p[i]) for p in tests)
            return Subgroup(
                descriptions[i], float(quality[i]), p_value, crude, descriptions[i].covers(study.X), study
            )

        descriptions, quality, study = self.descriptions, self.quality, self.study
        tests = self.p_values, self.p_values_crude
        return lru_cache(_REMEMBERED)(make)

    def __repr__(self) -> str:
        return f"<MiningResult: {len(self):,} descriptions by {self.settings.quality}>"

    def _repr_html_(self) -> str:
        from lego_core.charts.notebook import result_html

        return result_html(self)

    def plot(self, size: tuple[int, int] = (640, 420)) -> "go.Figure":
        """Draw which links change anywhere: the table of `pair_overview`, as on the Mine page.

        Parameters
        ----------
        size : (int, int)
            Width and height in pixels. A higher figure has room for more labels, up to 16.

        Returns
        -------
        plotly.graph_objects.Figure
            `save_figure` writes it to a file.

        Examples
        --------
        >>> import lego_core as lego
        >>> figure = lego.mine(lego.load("cafe")).plot()
        """
        from lego_core.charts.matrices import pairs_figure

        return pairs_figure(self, size=size)

    def covers(self, X: Any, indices: Iterable[int] | None = None) -> np.ndarray:
        """Which rows of X each description covers, shape (rows, descriptions)."""
        return covers(self.descriptions if indices is None else [self.descriptions[i] for i in indices], X)

    @cached_property
    def _ranks(self) -> dict[frozenset, int]:
        return {found.key: rank for rank, found in enumerate(self.descriptions, 1)}

    def rank_of(self, description: Description) -> int | None:
        """From 1, whatever the order of its conditions. None if the search did not find it."""
        return self._ranks.get(description.key)

    def subgroup(self, description: Description) -> Subgroup:
        """The one that the search found, with its p-value, or else what `evaluate` gives."""
        rank = self.rank_of(description)
        return self.evaluate(description) if rank is None else self[rank - 1]

    def evaluate(self, description: Description) -> Subgroup:
        """Score any description as the search would have. It gets no p-value."""
        mask = description.covers(self.X)
        if not mask.any():
            raise LegoError("No row meets all of these conditions.")
        unscored = Subgroup(description, np.nan, None, None, mask, self.study)
        quality, _ = self.settings.measure.scorer(self.study)(unscored.as_refinements())
        return replace(unscored, quality=float(quality[0]))

    def _batches(self, indices: Indices) -> Iterator[tuple[Indices, np.ndarray]]:
        """Some of the indices at a time, and their masks, shape (descriptions, rows)."""
        step = _COVER_CELLS // len(self.X) + 1
        for first in range(0, max(len(indices), 1), step):
            some = indices[first : first + step]
            yield some, self.covers(self.X, some).T

    def refinements(self, indices: Indices) -> Iterator[Refinements]:
        for some, masks in self._batches(indices):
            lengths = [len(self.descriptions[i].conditions) for i in some]
            yield Refinements.from_masks(masks, np.array(lengths, np.int64))

    def _packed_covers(self, indices: Indices) -> np.ndarray:
        return np.concatenate([pack_rows(masks) for _, masks in self._batches(indices)])

    def overlaps(self, indices: Indices) -> np.ndarray:
        """The Jaccard overlap of the rows of each two of these descriptions."""
        return overlap.jaccard(self._packed_covers(indices))

    @cached_property
    def _tiers(self) -> np.ndarray:
        return np.array([verdict.tier for verdict in self.verdicts], np.int64)

    @cached_property
    def leaders(self) -> np.ndarray:
        bits = self._packed_covers(range(len(self)))
        leaders = overlap.group_near_duplicates(bits, self._tiers)
        # The thesis's measures rank by something other than the evidence, which matters only where it stands.
        symmetric = self.settings.measure.symmetric
        best = np.array([i for i in np.unique(leaders) if symmetric or self.verdicts[i].differs], int)
        if not len(best := best[:_CLOSELY_READ]):
            return leaders
        z, threshold = self._z_and_verdicts(best)[0], self.study.evidence()[0].threshold
        moved = np.arange(len(self))
        moved[best] = best[overlap.group_echoes(bits[best], self._tiers[best], len(self.X), z, threshold)]
        return moved[leaders]

    @property
    def findings(self) -> np.ndarray:
        own = np.flatnonzero(self.leaders == np.arange(len(self)))
        return own[np.argsort(self._tiers[own], kind="stable")]

    def _z_and_verdicts(self, indices: Indices) -> tuple[np.ndarray, list[Verdict]]:
        verdicts = [self.verdicts[i] for i in indices]
        return z_scores(self.study, self.refinements(indices), verdicts), verdicts

    def changes(self, indices: Indices) -> list[str]:
        """For each of these descriptions, the link that differs most, in a few words."""
        return largest_changes(self.study, *self._z_and_verdicts(indices))

    def pair_overview(self) -> pd.DataFrame:
        """Which links change anywhere: a row for each testable pair, the clearest change first.

        `rank` names the finding in which the pair differs most clearly, with its `z` there (positive where
        the labels go together more). `verdict` is that finding's, if the pair's own difference counts.
        """
        findings = self.findings[:_CLOSELY_READ]
        return overview_of_pairs(self.study, *self._z_and_verdicts(findings), findings + 1)

    def to_frame(self, indices: Indices | None = None, changes: bool = True) -> pd.DataFrame:
        """A row for each description, or for these: the verdict, the figures and, slower, what changed."""
        chosen = np.arange(len(self)) if indices is None else np.array(indices, int)
        texts = {
            "description": [str(self.descriptions[i]) for i in chosen],
            **({"what_changed": self.changes(chosen)} if changes else {}),
            "verdict": [self.verdicts[i].value for i in chosen],
        }
        figures = {
            "quality": self.quality,
            "rows": self.rows,
            "coverage": self.rows / len(self.X),
            "distance": None if self.edits is None else self.edits / self.learner.pairs,
            "p_value": self.p_values,
            "p_value_crude": self.p_values_crude,
            "p_value_shuffled": None
            if self.shuffled_bests is None
            else p_values(self.quality, self.shuffled_bests),
        }
        return pd.DataFrame(
            {"rank": chosen + 1}
            | {name: pd.array(values, dtype="str") for name, values in texts.items()}
            | {name: values[chosen] for name, values in figures.items() if values is not None},
            index=chosen,
        )
