"""Beam search, level by level. Candidates stay in arrays."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from lego_core.mining import kernels, overlap
from lego_core.mining.attributes import UNUSED, RankedAttributes
from lego_core.mining.kernels import ABOVE, COVER, EQUAL, ROWS
from lego_core.mining.quality import assess
from lego_core.mining.settings import MiningSettings
from lego_core.networks.learning import NetworkLearner

Progress = Callable[[float], None]  # told the share done; it may raise to stop the work
# Bounds on one task, in cells: they keep memory flat, progress smooth and the threads evenly loaded.
_SORTED_ROWS = 250_000
_COUNTS = 250_000
_DIVERSE_POOL = 50  # a diverse beam is picked from this many times its width


class Candidates(NamedTuple):
    rules: np.ndarray  # see attributes.UNUSED
    rows: np.ndarray
    covers: np.ndarray  # equal where the same rows are covered
    quality: np.ndarray
    edits: np.ndarray

    def take(self, chosen: np.ndarray | slice) -> "Candidates":
        return Candidates(*(values[chosen] for values in self))

    def ranked(self) -> "Candidates":
        """Best first, with one description for each set of rows."""
        attributes, operators, codes, _ = self.rules.T[:, ::-1]
        length = (attributes != UNUSED).sum(axis=0)
        order = np.lexsort([*codes, *operators, *attributes, -self.rows, length, -self.quality])
        _, first = np.unique(self.covers[order], return_index=True)
        return self.take(order[np.sort(first)])


def join(parts: Iterable[Candidates]) -> Candidates:
    return Candidates(*map(np.concatenate, zip(*parts, strict=True)))


class Level(NamedTuple):
    scored: Candidates
    beam: Candidates  # those that the next level refines


def _extend(rule: np.ndarray, conditions: np.ndarray) -> np.ndarray:
    """The rule with each condition added, less what that implies, in column order."""
    rules = np.repeat(rule[None], len(conditions), axis=0)
    attribute, operator = conditions[:, :1], conditions[:, 1:2]
    replaces = (operator == EQUAL) | ((operator <= ABOVE) & (rule[:, 1] == operator))
    rules[(rule[:, 0] == attribute) & replaces] = UNUSED
    rules[:, -1] = conditions
    order = np.lexsort([rules[:, :, 2], rules[:, :, 1], rules[:, :, 0]])
    return rules[np.arange(len(rules))[:, None], order]


@dataclass(frozen=True)
class BeamSearch:
    attributes: RankedAttributes
    learner: NetworkLearner
    settings: MiningSettings
    set_of_row: np.ndarray  # the learner's own, or a shuffle of it

    def levels(
        self, run: Callable[..., Iterable[Any]] = map, threads: int = 1, progress: Progress | None = None
    ) -> Iterator[Level]:
        """`run` maps a function over tasks, in order, on `threads` threads."""
        settings, (columns, total) = self.settings, self.attributes.codes.shape
        row_keys = np.random.default_rng(0).integers(-(2**63), 2**63, total)
        beam = np.full((1, settings.depth, 4), UNUSED, np.int32)
        seen = np.zeros(0, np.int64)
        parents_done, parents_in_all = 0, 1 + settings.width * (settings.depth - 1)
        for depth in range(1, settings.depth + 1):
            tasks = []
            for rule in beam:
                rows = np.flatnonzero(self.attributes.covers(rule))
                step = min(math.ceil(columns * len(beam) / threads / 2), _SORTED_ROWS // len(rows) + 1)
                tasks += [(rule, rows, a, min(a + step, columns)) for a in range(0, columns, step)]
            parts = []
            for part in run(partial(self._refine, row_keys), tasks):
                parts.append(part)
                if progress:
                    progress((parents_done + len(beam) * len(parts) / len(tasks)) / parents_in_all)
            parents_done += len(beam)
            scored = join(parts)
            new = ~np.isin(scored.covers, seen) if depth < settings.depth else slice(0)
            chosen = self._choose(scored.take(new).ranked())
            yield Level(scored, chosen)
            if not len(chosen.rules):
                return
            beam, seen = chosen.rules, np.concatenate([seen, scored.covers])

    def best_quality(self, progress: Progress | None = None) -> float:
        return max(level.scored.quality.max(initial=-np.inf) for level in self.levels(progress=progress))

    def _choose(self, ranked: Candidates) -> Candidates:
        """The next beam. A diverse one passes over near-duplicates of its better members."""
        width = self.settings.width
        if self.settings.diverse and len(ranked.rules):
            pool = ranked.rules[: _DIVERSE_POOL * width]
            bits = np.concatenate([overlap.pack(self.attributes.covers(rule)[:, None]) for rule in pool])
            ranked = ranked.take(np.unique(overlap.fold(bits)))
        return ranked.take(slice(width))

    def _refine(self, row_keys: np.ndarray, task: tuple[np.ndarray, np.ndarray, int, int]) -> Candidates:
        rule, rows, first, last = task
        table, settings, total = self.attributes, self.settings, len(self.set_of_row)
        # The margin keeps 10% of 30 rows at 3, whatever rounding does.
        fewest = max(1, math.ceil(settings.min_coverage * total - 1e-9))
        most = math.floor(settings.max_coverage * total + 1e-9)
        found, ordered = kernels.refine(
            table.codes,
            table.sizes,
            table.nominal,
            (first, last),
            rows,
            row_keys,
            settings.bins,
            (fewest, most),
        )
        parent = np.bincount(self.set_of_row[rows], minlength=len(self.learner.sets))
        quality, edits = np.empty(len(found)), np.empty(len(found), np.int64)
        step = max(_COUNTS // len(parent), 2 * settings.bins)
        for start in range(0, len(found), step):
            batch = slice(start, start + step)
            counts = kernels.count_sets(found[batch], ordered, self.set_of_row, parent)
            quality[batch], edits[batch] = assess(self.learner, settings.quality, counts)
        return Candidates(_extend(rule, found[:, :4]), found[:, ROWS], found[:, COVER], quality, edits)
