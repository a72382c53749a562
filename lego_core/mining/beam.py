"""Beam search, level by level. Candidates stay in arrays."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from lego_core.arrays.bits import pack_rows
from lego_core.concurrency.progress import Progress
from lego_core.concurrency.threads import Map
from lego_core.mining import kernels, overlap
from lego_core.mining.attributes import RankedAttributes
from lego_core.mining.kernels import COVER, ROWS, UNUSED
from lego_core.mining.refinements import Refinements
from lego_core.mining.settings import MiningSettings

type Scorer = Callable[[Refinements], tuple[np.ndarray, np.ndarray]]  # each one's quality and details
_TASK_ROWS = 8_000_000  # listed rows in one task: it keeps memory flat and progress smooth
_DIVERSE_POOL = 50  # a diverse beam is picked from this many times its width


class Candidates(NamedTuple):
    rules: np.ndarray  # see kernels.UNUSED
    rows: np.ndarray
    covers: np.ndarray  # equal where the same rows are covered
    quality: np.ndarray
    details: np.ndarray  # what the measure worked out on the way: the edits, or each model's evidence

    def take(self, chosen: np.ndarray | slice) -> Candidates:
        return Candidates(*(values[chosen] for values in self))

    def ranked(self, smaller_first: bool = False) -> Candidates:
        """Best first, with one description for each set of rows."""
        attributes, operators, codes, _ = self.rules.T[:, ::-1]
        length, rows = (attributes != UNUSED).sum(axis=0), self.rows if smaller_first else -self.rows
        order = np.lexsort([*codes, *operators, *attributes, rows, length, -self.quality])
        return self.take(order[_first_occurrences(self.covers[order])])


def _first_occurrences(keys: np.ndarray) -> np.ndarray:
    return np.sort(np.unique(keys, return_index=True)[1])


def join(parts: Iterable[Candidates]) -> Candidates:
    return Candidates(*map(np.concatenate, zip(*parts, strict=True)))


class Level(NamedTuple):
    scored: Candidates
    beam: Candidates  # those that the next level refines


@dataclass(frozen=True)
class BeamSearch:
    attributes: RankedAttributes
    settings: MiningSettings
    score: Scorer
    symmetric: bool = False  # whether a subgroup and its complement always tie
    final_covers: bool = True  # whether to tell apart the last level's covers, which only the results need

    def levels(self, run: Map = map, threads: int = 1, progress: Progress | None = None) -> Iterator[Level]:
        """`run` maps a function over tasks, in order, on `threads` threads."""
        settings, columns = self.settings, len(self.attributes.names)
        beam = np.full((1, settings.depth, 4), UNUSED, np.int32)
        seen = np.zeros(0, np.int64)
        parents_done, parents_in_all = 0, 1 + settings.width * (settings.depth - 1)
        for depth in range(1, settings.depth + 1):
            pieces = max(len(self.attributes.listed) // _TASK_ROWS, 2 * (threads - 1) // len(beam)) + 1
            spans = list(pairwise([*range(0, columns, math.ceil(columns / pieces)), columns]))
            tasks = list(product(beam, spans))
            parts, parents = [], min(len(beam), settings.width)
            keys = self.attributes.row_keys[: None if self.final_covers or depth < settings.depth else 0]
            for part in run(partial(self._refine, keys), tasks):
                parts.append(part)
                if progress:
                    progress((parents_done + parents * len(parts) / len(tasks)) / parents_in_all)
            parents_done += parents
            scored = join(parts)
            if depth < settings.depth:
                chosen = self._choose(scored.take(~np.isin(scored.covers, seen)).ranked(self.symmetric))
            else:
                chosen = scored.take(slice(0))
            yield Level(scored, chosen)
            if not len(chosen.rules):
                return
            beam, seen = chosen.rules, np.concatenate([seen, scored.covers])

    def best(self, scored: Candidates) -> Candidates:
        """The results: where a subgroup and its complement tie, only the first of them."""
        ranked = scored.ranked(self.symmetric)
        return ranked.take(_first_occurrences(self._split_keys(ranked))[: self.settings.keep])

    def _split_keys(self, candidates: Candidates) -> np.ndarray:
        """Keys that are equal for the same rows and, where the two tie, for their complement."""
        covers = candidates.covers
        return np.minimum(covers, self.attributes.row_keys.sum() - covers) if self.symmetric else covers

    def best_quality(self, progress: Progress | None = None) -> float:
        levels = replace(self, final_covers=False).levels(progress=progress)
        return max(level.scored.quality.max(initial=-np.inf) for level in levels)

    def _choose(self, ranked: Candidates) -> Candidates:
        """The next beam. A diverse one passes over near-duplicates of its better members."""
        width = self.settings.width
        if self.settings.diverse and len(ranked.rules):
            masks = (
                kernels.members(self.attributes.codes, rule) for rule in ranked.rules[: _DIVERSE_POOL * width]
            )
            bits = np.concatenate([pack_rows(mask[None]) for mask in masks])
            ranked = ranked.take(
                np.unique(overlap.group_near_duplicates(bits, np.zeros(len(bits), np.int64)))
            )
        # Two sides that tie share a place, and both are refined.
        splits = self._split_keys(ranked := ranked.take(slice(2 * width)))
        return ranked.take((splits == splits[_first_occurrences(splits)[:width], None]).any(axis=0))

    def _refine(self, keys: np.ndarray, task: tuple[np.ndarray, tuple[int, int]]) -> Candidates:
        rule, span = task
        settings, total = self.settings, len(self.attributes.row_keys)
        # The margin keeps 10% of 30 rows at 3, whatever rounding does.
        fewest = max(1, math.ceil(settings.min_coverage * total - 1e-9))
        most = math.floor(settings.max_coverage * total + 1e-9)
        rules, parent, found, ordered = kernels.refine(
            self.attributes.arrays,
            span,
            rule,
            keys,
            settings.bins,
            (fewest, most),
        )
        quality, details = self.score(Refinements(parent, found, ordered))
        return Candidates(rules, found[:, ROWS], found[:, COVER], quality, details)
