"""Compiled structure search. The kernels share this file because numba's cache only watches the caller's.

A set of labels is a bit mask, a network is one mask of parents per label, and the data is a count per
distinct label set. Scores are integers in units of 1/SCALE nats, so a sum does not depend on its order
and equivalent networks tie exactly. `terms[s, n]` is what a cell of n rows adds to H of s labels, and
`penalty` is what each of its 2^s cells takes away, which is 0 under BDeu.
"""

from typing import Any

import numpy as np
from numba import njit

from lego_core.networks.instructions import LANES, add_where, count_bits, lowest_bit

SCALE = 2**32
TOLERANCE = SCALE // 10**7
_FORBIDDEN = -(2**61)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)

Array = np.ndarray
kernel = njit(cache=True, nogil=True)
_inlined = njit(inline="always")


@_inlined
def _at(index: int) -> Any:
    """Unsigned, which spares the check for a negative index in the innermost loops."""
    return np.uint64(index)


@kernel
def _subset_terms(
    sets: Array, counts: Array, m: int, terms: Array, penalty: int, cells: Array, H: Array
) -> None:
    """H of every subset. Going down, each table is the sum of two halves of one that is a label larger."""
    full = (1 << m) - 1
    cells[1 << m :] = 0
    H[full] = -(penalty << m)
    for u in range(len(sets)):
        cells[(1 << m) + sets[u]] = counts[u]
        H[full] += terms[m, counts[u]]
    for subset in range(full - 1, -1, -1):
        size, dropped = count_bits(subset), 1 << lowest_bit(~subset)
        here, total = 1 << size, -(penalty << size)
        for cell in range(here):
            source = 2 * here + cell + (cell & -dropped)
            count = cells[_at(source)] + cells[_at(source + dropped)]
            cells[_at(here + cell)] = count
            total += terms[_at(size), _at(count)]
        H[subset] = total


@kernel
def _optimise(H: Array, live: int, best: Array, total: Array, parents: Array) -> int:
    """The optimal network on the `live` labels: the best parents within each subset, then the best order."""
    subset = 0
    while True:
        outside = live & ~subset
        while outside:
            x = lowest_bit(outside)
            outside &= outside - 1
            score, inside = H[_at(subset | 1 << x)] - H[_at(subset)], subset
            while inside:
                score = max(score, best[_at(x), _at(subset ^ (inside & -inside))])
                inside &= inside - 1
            best[_at(x), _at(subset)] = score
        score, inside = _FORBIDDEN if subset else 0, subset
        while inside:
            rest = subset ^ (inside & -inside)
            score = max(score, total[_at(rest)] + best[_at(lowest_bit(inside)), _at(rest)])
            inside &= inside - 1
        total[subset] = score
        if subset == live:
            break
        subset = (subset - live) & live

    # Ties go to the latest label as the sink, and to parent sets from which no label can be spared.
    parents[:] = 0
    while subset:
        for x in range(len(parents) - 1, -1, -1):
            rest = subset & ~(1 << x)
            if rest != subset and total[rest] + best[x, rest] >= total[subset] - TOLERANCE:
                break
        subset, chosen = rest, rest
        for y in range(len(parents) - 1, -1, -1):
            if best[x, chosen & ~(1 << y)] >= best[x, rest] - TOLERANCE:
                chosen &= ~(1 << y)
        parents[x] = chosen
    return total[live]


@_inlined
def _slot_of(key: int, slots: Array, groups: Array) -> int:
    """Open addressing: the slot that holds the group with this key, or the free one where it belongs."""
    slot: Any = np.int64((np.uint64(key) * _GOLDEN) >> np.uint64(64 - lowest_bit(len(slots))))
    while slots[_at(slot)] >= 0 and groups[_at(slots[_at(slot)]), 0] != key:
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@kernel
def _scan(
    x: int,
    parents: int,
    live: int,
    sets: Array,
    counts: Array,
    terms: Array,
    penalty: int,
    scratch: Any,
    gains: Array,
) -> tuple[int, int]:
    """Fill `gains[x]` with what adding or removing each parent gains. Return x's score and the good moves.

    Label sets are grouped by their parents' values. A group tallies every label, apart for x = 0 and
    x = 1; in a tally, x's own place counts all the rows.
    """
    slots, groups, tally = scratch
    width = (len(gains) + LANES - 1) // LANES * LANES
    used = 0
    for u in range(len(sets)):
        labels = sets[u]
        slot = _slot_of(labels & parents, slots, groups)
        group: Any = np.int64(slots[_at(slot)])
        if group < 0:
            group = slots[slot] = used
            groups[group, 0], groups[group, 1], groups[group, 2], groups[group, 3] = (
                labels & parents,
                slot,
                0,
                -1,
            )
            for i in range(2 * width):
                tally[_at(2 * width * group + i)] = 0
            used += 1
        groups[_at(group), 2] |= labels
        groups[_at(group), 3] &= labels
        start, bits = (2 * group + (labels >> x & 1)) * width, labels | 1 << x
        add_where(tally, start, bits, counts[u])
        for lane in range(LANES, width, LANES):
            add_where(tally, start + lane, bits >> lane, counts[u])

    def family(size: int, no: int, yes: int) -> int:
        return (
            terms[_at(size + 1), _at(no)] + terms[_at(size + 1), _at(yes)] - terms[_at(size), _at(no + yes)]
        )

    size = count_bits(parents)
    cost = penalty << size
    score, unsplit = -cost, -2 * cost
    others = live & ~parents & ~(1 << x)
    for y in range(len(gains)):
        gains[_at(x), _at(y)] = 0
    for group in range(used):
        start = 2 * width * group
        no, yes = tally[_at(start + x)], tally[_at(start + width + x)]
        score += family(size, no, yes)
        # Every new parent that is constant in this group scores the same here.
        whole = family(size + 1, no, yes)
        unsplit += whole
        splitting = others & groups[group, 2] & ~groups[group, 3]
        while splitting:
            y = lowest_bit(splitting)
            splitting &= splitting - 1
            no_y, yes_y = tally[_at(start + y)], tally[_at(start + width + y)]
            gains[_at(x), _at(y)] += (
                family(size + 1, no_y, yes_y) + family(size + 1, no - no_y, yes - yes_y) - whole
            )
        # Without a parent, the group merges with the one that differs in that parent alone.
        key, removable = groups[group, 0], parents
        while removable:
            y = lowest_bit(removable)
            removable &= removable - 1
            twin = slots[_at(_slot_of(key ^ 1 << y, slots, groups))]
            if twin < 0:
                gains[_at(x), _at(y)] += family(size - 1, no, yes)
            elif twin > group:
                at = 2 * width * twin + x
                gains[_at(x), _at(y)] += family(size - 1, no + tally[_at(at)], yes + tally[_at(at + width)])

    for group in range(used):
        slots[_at(groups[group, 1])] = -1
    good: Any = 0
    for y in range(len(gains)):
        gains[_at(x), _at(y)] += (unsplit if others >> y & 1 else -(cost // 2)) - score
        good |= np.int64(gains[_at(x), _at(y)] > TOLERANCE) << y
    return score, good & (others | parents)


@kernel
def _best_move(parents: Array, gains: Array, good: Array, ancestors: Array) -> tuple[int, int, bool]:
    """The legal move that gains most, as (child, parent, reverse); the first in label order among equals."""
    m = len(parents)
    for x in range(m):
        ancestors[x] = parents[x]
    for y in range(m):
        above = ancestors[y]
        if above:
            for x in range(m):
                ancestors[x] |= above & -(ancestors[x] >> y & 1)

    to_beat, move = TOLERANCE, (-1, -1, False)
    for x in range(m - 1, -1, -1):
        options = good[x]
        while options:
            y = lowest_bit(options)
            options &= options - 1
            if gains[_at(x), _at(y)] > to_beat and not ancestors[_at(y)] >> x & 1:
                to_beat, move = gains[x, y] + TOLERANCE, (x, y, False)
        options = parents[x]
        while options:
            y = lowest_bit(options)
            options &= options - 1
            gain = gains[_at(x), _at(y)] + gains[_at(y), _at(x)]
            if gain > to_beat:
                indirect, rest = 0, parents[x]
                while rest:
                    indirect |= ancestors[lowest_bit(rest)]
                    rest &= rest - 1
                if not indirect >> y & 1:
                    to_beat, move = gain + TOLERANCE, (x, y, True)
    return move


@kernel
def _climb(
    sets: Array,
    counts: Array,
    live: int,
    terms: Array,
    penalty: int,
    scratch: Any,
    gains: Array,
    state: Array,
    parents: Array,
) -> int:
    """Add, remove and reverse arcs of `parents` while that pays. Only a label that changed is rescanned."""
    scores, good, ancestors = state[0], state[1], state[2]
    for x in range(len(parents)):
        parents[x] &= live if live >> x & 1 else 0
        scores[x] = good[x] = 0
    stale = live
    while True:
        while stale:
            x = lowest_bit(stale)
            stale &= stale - 1
            scores[x], good[x] = _scan(x, parents[x], live, sets, counts, terms, penalty, scratch, gains)
        x, y, reverse = _best_move(parents, gains, good, ancestors)
        if x < 0:
            return scores.sum()
        parents[x] ^= 1 << y
        stale = 1 << x
        if reverse:
            parents[y] |= 1 << x
            stale |= 1 << y


@kernel
def learn(
    sets: Array, counts: Array, terms: Array, penalised: bool, start: Array, optimal: bool
) -> tuple[Array, Array, Array]:
    """A network for each row of `counts`: its parents, its score, and the empty network's score.

    Unless it is `optimal`, each is climbed from `start`. Constant labels stay isolated and score 0.
    """
    m, capacity = len(start), len(sets)
    networks = np.empty((len(counts), m), np.int64)
    scores, baselines = np.empty(len(counts), np.int64), np.empty(len(counts), np.int64)
    seen_sets, seen_counts = np.empty(capacity, np.int64), np.empty(capacity, np.int32)
    positives = np.empty(64, np.int32)

    subsets = 1 << m if optimal else 0
    cells, H = np.empty(2 * subsets, np.int32), np.empty(subsets, np.int64)
    best, total = np.empty((m, subsets), np.int64), np.empty(subsets, np.int64)

    slot_count = 256
    while slot_count < 4 * capacity:
        slot_count *= 2
    slots, groups = np.empty(slot_count, np.int32), np.empty((capacity, 4), np.int64)
    slots[:] = -1
    scratch = slots, groups, np.empty(2 * capacity * (m + LANES), np.int32)
    gains, state = np.empty((m, m), np.int64), np.empty((3, m), np.int64)

    for i in range(len(counts)):
        seen = rows = 0
        for u in range(capacity):
            seen_sets[_at(seen)], seen_counts[_at(seen)] = sets[u], counts[i, u]
            seen += counts[i, u] > 0
            rows += counts[i, u]
        positives[:] = 0
        for lane in range(0, m, LANES):
            for u in range(seen):
                add_where(positives, lane, seen_sets[u] >> lane, seen_counts[u])
        live = baseline = 0
        penalty = round(np.log(max(rows, 1)) / 2 * SCALE) if penalised else 0
        for x in range(m):
            networks[i, x] = start[x]
            if 0 < positives[x] < rows:
                live |= 1 << x
                baseline += terms[1, positives[x]] + terms[1, rows - positives[x]] - terms[0, rows] - penalty
        baselines[i] = baseline
        if optimal:
            _subset_terms(seen_sets[:seen], seen_counts[:seen], m, terms, penalty, cells, H)
            scores[i] = _optimise(H, live, best, total, networks[i])
        else:
            scores[i] = _climb(
                seen_sets[:seen], seen_counts[:seen], live, terms, penalty, scratch, gains, state, networks[i]
            )
    return networks, scores, baselines


@kernel
def _undirected(parents: Array, skeleton: Array, moral: Array) -> None:
    for x in range(len(parents)):
        skeleton[x] = moral[x] = parents[x]
    for x in range(len(parents)):
        rest = parents[x]
        while rest:
            y = lowest_bit(rest)
            rest &= rest - 1
            skeleton[y] |= 1 << x
            moral[y] |= 1 << x | parents[x] ^ 1 << y


@kernel
def count_edits(reference: Array, networks: Array) -> Array:
    """For each network, the label pairs on which its skeleton or moral graph differs from the reference's."""
    m = len(reference)
    graphs, edits = np.empty((4, m), np.int64), np.empty(len(networks), np.int64)
    _undirected(reference, graphs[0], graphs[1])
    for i in range(len(networks)):
        _undirected(networks[i], graphs[2], graphs[3])
        ends = 0
        for x in range(m):
            ends += count_bits(graphs[0, x] ^ graphs[2, x] | graphs[1, x] ^ graphs[3, x])
        edits[i] = ends // 2
    return edits
