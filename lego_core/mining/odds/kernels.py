"""Compiled passes of the odds measure: each row's evidence, and its sums over subgroups.

A row's evidence on a pair is a score s, its variance V, and s². They are held as 16-bit whole numbers, in
blocks of shape (rows, 3, 8 pairs), and scaled so that every sum is exact in single precision. A subgroup's
quality therefore depends on its rows alone, and not on the way to them.
"""

from typing import Any

import numpy as np

from lego_core.mining.kernels import BEGIN, CONDITIONS, END, KNOWN, OPPOSITE, START, STOP, WITH_MODE
from lego_core.mining.odds.lanes import LANES, larger, load, spread, store
from lego_core.networks.kernels import Array, kernel

_LARGEST_VALUE, _LARGEST_SUM = 2**15 - 2, 2**23
_TILE_BITS, _UNTILED = 11, 4  # tiles of 2,048 rows, unless there are only this many
type Sums = tuple[Any, Any, Any]  # of s, V and s², for eight pairs


@kernel
def fill_block(
    labels: Array,
    odds: Array,
    slopes: Array,
    pairs: Array,
    order: Array,
    groups: Array,
    block: Array,
    units: Array,
) -> None:
    """Write the evidence on up to eight pairs into `block`, and their three units and design effect.

    `labels` and the background's `odds` have shape (labels, rows). They and `groups` are in the canonical
    `order`, while the block is in the table's.
    """
    n = len(order)
    values, in_group = np.empty((3, n)), np.empty(n)
    for lane in range(len(pairs)):
        j, k = pairs[lane, 0], pairs[lane, 1]
        without_k, without_j = np.exp(-slopes[j, k]), np.exp(-slopes[k, j])
        link, scores, variances = np.exp((slopes[j, k] + slopes[k, j]) / 2), 0.0, 0.0
        for i in range(n):
            a, b = labels[j, i], labels[k, i]
            only_a, only_b = odds[j, i] * (without_k if b else 1), odds[k, i] * (without_j if a else 1)
            both = only_a * only_b * link
            harmonic = both / (both + only_b * link + only_a * link + 1)
            own = (both if b else -only_a) if a else (-only_b if b else 1)
            values[0, i], values[1, i] = harmonic / own, harmonic / (1 + only_a + only_b + both)
            scores, variances = scores + values[0, i], variances + values[1, i]
        in_group[:] = 0
        for i in range(n):
            values[0, i] -= values[1, i] * scores / variances
            values[2, i] = values[0, i] ** 2
            in_group[groups[i]] += values[0, i]
        by_group = by_row = 0.0
        for i in range(n):
            by_group, by_row = by_group + in_group[i] ** 2, by_row + values[2, i]
        # Rows of one group that agree tell less than as many separate rows.
        units[3, lane] = max(by_group / (by_row + 1e-9), 1)

        for part in range(3):
            largest = total = 1e-9
            for i in range(n):
                largest, total = max(largest, abs(values[part, i])), total + abs(values[part, i])
            unit = max(largest / _LARGEST_VALUE, total / _LARGEST_SUM)
            # Rounding the running sum carries each row's error on, so that small values still count.
            running = rounded = 0.0
            for i in range(n):
                running += values[part, i] / unit
                block[order[i], part, lane] = np.rint(running) - rounded
                rounded = np.rint(running)
            units[part, lane] = unit * (units[3, lane] if part else 1)


@kernel
def _sum(block: Array, signs: Array, rows: Array, start: int, stop: int) -> Sums:
    scores = variances = squares = spread(0)
    for i in range(start, stop):
        row = np.uint32(rows[np.uint64(i)])
        scores = scores + load(block, 3 * row) * spread(signs[row])
        variances, squares = variances + load(block, 3 * row + 1), squares + load(block, 3 * row + 2)
    return scores, variances, squares


@kernel
def _plus(one: Sums, other: Sums) -> Sums:
    return one[0] + other[0], one[1] + other[1], one[2] + other[2]


@kernel
def _less(one: Sums, other: Sums) -> Sums:
    return one[0] - other[0], one[1] - other[1], one[2] - other[2]


@kernel
def _signed_square(inside: Sums, outside: Sums, units: Array) -> Any:
    """z² with the sign of z, multiplied through by (ΣV)² so that a subgroup's complement ties exactly."""
    s, v, square = load(units, 0), load(units, 1), load(units, 2)
    here, there = inside[1] * v, outside[1] * v
    contrast = (there * inside[0] - here * outside[0]) * s
    variance = there * there * larger(inside[2] * square, here) + here * here * larger(
        outside[2] * square, there
    )
    variance = variance + (here + there) * (here + there) * spread(0.25) + spread(1e-12)
    return contrast * larger(contrast, spread(0) - contrast) / variance


@kernel
def totals(blocks: Array, signs: Array, rows: Array) -> Array:
    """Each block's sums over these rows, shape (blocks, 3, 8)."""
    sums = np.empty((len(blocks), 3, LANES), np.float32)
    for b in range(len(blocks)):
        found = _sum(blocks[b], signs, rows, 0, len(rows))
        for part in range(3):
            store(sums, 3 * b + part, found[part])
    return sums


@kernel
def _segments(candidates: Array) -> tuple[Array, Array]:
    """Cut each attribute's listed rows wherever a candidate starts or stops.

    Returns the segments as (start, stop), each attribute's beginning with an empty one, and for each
    candidate the segments that end at its KNOWN, START, STOP and END.
    """
    segments, places = (
        np.empty((5 * len(candidates) + 1, 2), np.int64),
        np.empty((len(candidates), 4), np.int64),
    )
    e = last = 0

    def cut_at(position: int, e: int) -> int:
        segments[e + 1, 0], segments[e + 1, 1] = segments[e, 1], position
        return e + (position > segments[e, 1])

    while last < len(candidates):
        first, start = last, candidates[last, BEGIN]
        segments[e, 0] = segments[e, 1] = start
        at_start, known = e, cut_at(candidates[first, KNOWN], e)
        e = known
        while last < len(candidates) and candidates[last, END] == candidates[first, END]:
            if candidates[last, START] != start:
                start = candidates[last, START]
                at_start = e = cut_at(start, e)
            e = cut_at(candidates[last, STOP], e)
            places[last, 0], places[last, 1], places[last, 2] = known, at_start, e
            last += 1
        e = cut_at(candidates[first, END], e)
        for c in range(first, last):
            places[c, 3] = e
        e += 1
    return segments[:e], places


@kernel
def _tiled(segments: Array, ordered: Array, rows: int) -> tuple[Array, Array]:
    """Each segment's rows split by tiles of the table, so that a tile is summed while it is in the cache.

    Returns (start, stop) for each tile and segment, and the rows that those refer to.
    """
    tiles, count = (rows >> _TILE_BITS) + 1, len(segments)
    if tiles <= _UNTILED:
        return segments.reshape(1, count, 2), ordered
    runs, total = np.zeros((tiles, count, 2), np.int64), 0
    for e in range(count):
        for i in range(segments[e, 0], segments[e, 1]):
            runs[np.uint32(ordered[np.uint64(i)] >> _TILE_BITS), np.uint64(e), 1] += 1
    for tile in range(tiles):
        for e in range(count):
            runs[tile, e, 0], runs[tile, e, 1], total = total, total, total + runs[tile, e, 1]
    tiled = np.empty(total, np.int32)
    for e in range(count):
        for i in range(segments[e, 0], segments[e, 1]):
            row = ordered[np.uint64(i)]
            tiled[np.uint64(runs[np.uint32(row >> _TILE_BITS), np.uint64(e), 1])] = row
            runs[np.uint32(row >> _TILE_BITS), np.uint64(e), 1] += 1
    return runs, tiled


@kernel
def compare(
    evidence: tuple[Array, Array, Array, Array],
    threshold: float,
    charge: float,
    parent: Array,
    candidates: Array,
    ordered: Array,
    signed_squares: Array,
) -> Array:
    """For each candidate, Σ max(z² − threshold, 0) over the pairs, less the charge for further conditions.

    Fills `signed_squares`, unless that is empty.
    """
    blocks, units, signs, all_rows = evidence
    count, in_parent = len(candidates), totals(blocks, signs, parent)
    segments, places = _segments(candidates)
    runs, rows = _tiled(segments, ordered, len(signs))
    sums, excess = np.empty((len(segments), 3, LANES), np.float32), np.zeros((count, LANES), np.float32)

    def read(sums: Array, place: int) -> Sums:
        return load(sums, 3 * place), load(sums, 3 * place + 1), load(sums, 3 * place + 2)

    for b in range(len(blocks)):
        block, unit, nothing = blocks[b], units[b], (spread(0), spread(0), spread(0))
        for tile in range(len(runs)):
            so_far = nothing
            for e in range(len(segments)):
                # Running sums, which start again with each attribute and so stay exact.
                run = _sum(block, signs, rows, runs[tile, e, 0], runs[tile, e, 1])
                so_far = _plus(so_far, run) if segments[e, 1] > segments[e, 0] else nothing
                found = _plus(read(sums, e), so_far) if tile else so_far
                store(sums, 3 * e, found[0])
                store(sums, 3 * e + 1, found[1])
                store(sums, 3 * e + 2, found[2])

        for c in range(count):
            inside = _less(read(sums, places[c, 2]), read(sums, places[c, 1]))
            if candidates[c, WITH_MODE]:  # whose rows are those that are not listed
                inside = _plus(inside, _less(read(in_parent, b), read(sums, places[c, 3])))
            if candidates[c, OPPOSITE]:
                inside = _less(_less(read(in_parent, b), read(sums, places[c, 0])), inside)
            signed = _signed_square(inside, _less(read(all_rows, b), inside), unit)
            above = larger(signed, spread(0) - signed) - spread(threshold)
            store(excess, c, load(excess, c) + larger(above, spread(0)))
            if len(signed_squares):
                store(signed_squares, c * len(blocks) + b, signed)

    quality = np.zeros(count)
    for lane in range(LANES):
        for c in range(count):
            quality[c] += excess[c, lane]
    for c in range(count):
        quality[c] -= charge * max(candidates[c, CONDITIONS] - 1, 0)
    return quality
