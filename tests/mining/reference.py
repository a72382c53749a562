"""A slow, obvious beam search on masks and lists, and a reader of printed rules."""

import math
import re

import numpy as np
import pandas as pd

from lego_core.networks.learning import NetworkLearner
from tests.networks import reference


def mixed_table(seed, rows=120, labels=4):
    random = np.random.default_rng(seed)

    def with_gaps(values):
        return pd.Series(values).mask(random.random(rows) < 0.15)

    X = pd.DataFrame(
        {
            "real": random.normal(size=rows) * 10.0 ** random.integers(-6, 7),
            "ties": with_gaps(random.integers(0, 5, rows)),
            "colour": with_gaps(random.choice(["red", "green", "blue", "NA"], rows)),
            "flag": random.random(rows) < 0.4,
            "day": with_gaps(
                pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(0, 9999, rows), "h")
            ),
            "single": np.round(random.random(rows), 2).astype(np.float32),
            "mostly": (random.random(rows) < 0.89).astype(int),
            "constant": 1.0,
        }
    )
    return X.assign(copy=X["flag"]), reference.dependent_labels(seed, rows, labels)


def conditions(column, within, bins):
    """Each condition as (operator's place in the order, value, mask)."""
    known = column.notna().to_numpy()
    yield 4, 0, ~known
    present = sorted(column[within & known])
    if column.dtype.kind not in "iufM":
        for value in sorted(set(present)):
            yield 2, str(value), (column == value).to_numpy()
            if column.nunique() > 2:
                yield 3, str(value), (column != value).to_numpy() & known
    elif len(set(present)) > 1:
        cuts = {present[math.ceil(i * len(present) / bins) - 1] for i in range(1, bins)}
        for cut in {min(cut, sorted(set(present))[-2]) for cut in cuts}:
            yield 0, cut, (column <= cut).to_numpy()
            yield 1, cut, (column > cut).to_numpy()


def quality_of(learner, Y, mask, measure):
    def gain(network, rows):
        return network.score - reference.scorer(rows)(reference.graph_of(reference.varying(rows), []))

    whole, network = learner.global_network, learner.network(mask)
    if measure == "shift":
        return gain(network, Y[mask]) + gain(learner.network(~mask), Y[~mask]) - gain(whole, Y)
    distance = reference.edits(whole.to_networkx(), network.to_networkx()) / math.comb(Y.shape[1], 2)
    entropy = -sum(p * math.log2(p) for p in (mask.mean(), (~mask).mean()))
    return distance * (math.sqrt(entropy) if measure == "weed" else 1)


def beam_search(X, Y, quality, width, depth, bins):
    """The (quality, mask) of each result, best first, and the number of candidates."""
    learner, found = NetworkLearner(Y), []
    beam = [(None, [], np.ones(len(X), bool))]

    def distinct(candidates, seen):
        for candidate in sorted(candidates, key=lambda candidate: candidate[0]):
            if candidate[2].tobytes() not in seen:
                seen.add(candidate[2].tobytes())
                yield candidate

    for _ in range(depth):
        level = []
        for _, parent, within in beam:
            for a, name in enumerate(X):
                for operator, value, meets in conditions(X[name], within, bins):
                    mask = within & meets
                    if not len(X) <= 10 * mask.sum() <= 9 * len(X) or mask.sum() == within.sum():
                        continue
                    implied = [c for c in parent if c[0] == a and (operator == 2 or c[1] == operator < 2)]
                    rule = sorted([c for c in parent if c not in implied] + [(a, operator, value)])
                    merit = round(quality_of(learner, Y, mask, quality), 7)
                    level.append(((-merit, len(rule), -mask.sum(), *zip(*rule, strict=True)), rule, mask))
        beam = list(distinct(level, {mask.tobytes() for *_, mask in found}))[:width]
        found += level
    return [(-key[0], mask) for key, _, mask in distinct(found, set())], len(found)


def rows_of_printed_rule(text, X):
    """What a reader gets by typing the rule into pandas."""
    mask = pd.Series(True, X.index)
    for part in text.split(" and "):
        low, name, operator, value = re.fullmatch(r"(?:(.+) < )?(.+?) (≤|>|=|≠|is) (.+)", part).groups()
        column = X[name]
        read = pd.Timestamp if column.dtype.kind == "M" else float
        if low:
            mask &= column > read(low)
        if operator == "is":
            mask &= column.isna()
        elif operator in "=≠":
            mask &= column.notna() & ((column.astype(str) == value) == (operator == "="))
        else:
            mask &= column <= read(value) if operator == "≤" else column > read(value)
    return mask.to_numpy()
