"""One description, with the rows that it covers and what is different about them."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np
import pandas as pd

from lego_core.mining.description import Description
from lego_core.mining.links import compare_links, explaining_attributes
from lego_core.mining.noise import Verdict, verdict_of
from lego_core.mining.refinements import Refinements
from lego_core.mining.sentences import change_sentence
from lego_core.mining.study import Study
from lego_core.networks.learning import NetworkLearner
from lego_core.networks.network import Network
from lego_core.text.names import without_stem

if TYPE_CHECKING:
    import plotly.graph_objects as go


@dataclass(frozen=True, eq=False)
class Subgroup:
    """The rows that meet a description, and how their labels go together.

    Attributes
    ----------
    description : Description
    quality : float
        By the search's measure.
    p_value, p_value_crude : float or None
        From the noise test, with and without adjusting for the attributes. None without a test, and for a
        description that the search did not find.
    verdict : Verdict
        "Stands out", "Differs, but other attributes may explain it", "Could be chance" or "Not tested".
    sentence : str
        Which links change, and by how much.
    links : DataFrame
        A row for each pair of labels, the clearest change first: `label_a`, `label_b`, `both_inside`,
        `both_outside`, `odds_ratio_inside`, `odds_ratio_outside`, their `ratio` with the 95% interval from
        `ratio_low` to `ratio_high`, a `p_value` corrected for the pairs, `changed`, and a `reading` in words.
        The other cells' counts and each side's interval follow. Odds ratios hold the other labels fixed, and
        the attributes too if `is_adjusted`. They are NaN where a cell has fewer than five rows.
    explained_by : tuple of str
        Where the difference is only crude, the attributes that most explain it.
    mask : ndarray of shape (rows,)
        Which of the mined rows it covers. `rows` counts them, and `coverage` is their share.
    network : Network
        Learned on those rows. It differs from the global one on `edits` pairs, a share of `distance`.

    Examples
    --------
    >>> import lego_core as lego
    >>> best = lego.mine(lego.load("cafe"))[0]
    >>> print(best.verdict)
    Stands out
    >>> best.links.loc[0, ["label_a", "label_b", "inside", "outside"]].tolist()
    ['soup', 'sandwich', 'go together', 'avoid each other']
    """

    description: Description
    quality: float
    p_value: float | None
    p_value_crude: float | None
    mask: np.ndarray = field(repr=False)
    study: Study = field(repr=False)

    @property
    def learner(self) -> NetworkLearner:
        return self.study.learner

    @property
    def rows(self) -> int:
        return int(self.mask.sum())

    @property
    def coverage(self) -> float:
        return self.rows / len(self.mask)

    @property
    def verdict(self) -> Verdict:
        return verdict_of(self.p_value, self.p_value_crude)

    @property
    def is_adjusted(self) -> bool:
        """Whether `links` hold the attributes fixed. Where the difference is only crude, they show that."""
        return bool(self.study.covariates) and self.verdict != Verdict.CRUDE

    @cached_property
    def links(self) -> pd.DataFrame:
        evidence = self.study.evidence()[0 if self.is_adjusted else -1]
        return compare_links(self.study, evidence, self.mask, self.verdict)

    @cached_property
    def explained_by(self) -> tuple[str, ...]:
        if self.verdict != Verdict.CRUDE:
            return ()
        return explaining_attributes(self.study, self.mask, self.links)

    @cached_property
    def sentence(self) -> str:
        return change_sentence(self.links, without_stem(self.learner.labels), self.verdict, self.explained_by)

    @cached_property
    def network(self) -> Network:
        return self.learner.network(self.mask)

    @cached_property
    def edits(self) -> int:
        return int(self.learner.edits(self.learner.fit(self.learner.count(self.mask)[None]))[0])

    @property
    def distance(self) -> float:
        return self.edits / self.learner.pairs

    def as_refinements(self) -> Refinements:
        return Refinements.from_masks(self.mask[None], len(self.description.conditions))

    def plot(
        self,
        kind: Literal["networks", "whole", "matrix", "forest"] = "networks",
        focus: str | None = None,
        size: tuple[int, int] = (1000, 420),
    ) -> "go.Figure":
        """Draw what is different here, as the Inspect page does.

        Parameters
        ----------
        kind : {"networks", "whole", "matrix", "forest"}, default "networks"
            "networks" puts its network beside the global one; with many labels, only the changed links and
            their neighbours, and "whole" all of them. "matrix" has every pair's odds ratio, and "forest" the
            intervals of the twelve clearest differences.
        focus : str, optional
            Narrow the networks or the forest plot to this label's links.
        size : (int, int)
            Width and height in pixels. The figure is made higher if it needs the room.

        Returns
        -------
        plotly.graph_objects.Figure
            `save_figure` writes it to a file.

        Examples
        --------
        >>> import lego_core as lego
        >>> figure = lego.mine(lego.load("cafe"))[0].plot("forest")
        """
        from lego_core.charts.changes import subgroup_figure

        return subgroup_figure(self, kind, focus=focus, size=size)

    def _repr_html_(self) -> str:
        from lego_core.charts.notebook import subgroup_html

        return subgroup_html(self)

    def __str__(self) -> str:
        test = (
            "" if self.p_value is None else f" (p = {self.p_value:.2g}, crude p = {self.p_value_crude:.2g})"
        )
        return f"{self.description}: {self.rows:,} rows\n{self.sentence}\n{self.verdict}{test}"
