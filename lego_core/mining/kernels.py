"""Compiled passes over the rows: which refinements a subgroup has, and the label sets that each covers."""

import numpy as np

from lego_core.networks.instructions import count_bits
from lego_core.networks.kernels import Array, kernel

AT_MOST, ABOVE, EQUAL, UNEQUAL, MISSING = range(5)
# The columns of a candidate. START and STOP bound a run of the sorted rows: the candidate is that run or,
# for ABOVE and UNEQUAL, the other rows from KNOWN on. LOW and HIGH are the codes on both sides of STOP.
ATTRIBUTE, OPERATOR, LOW, HIGH, ROWS, COVER, START, STOP, KNOWN = range(9)


@kernel
def rank(values: Array, order: Array, codes: Array, levels: Array) -> int:
    """Code a column by the rank of its values, from 1; 0 is missing. Return the number of codes."""
    code, levels[0] = 0, np.nan
    for row in order:
        if values[row] == values[row] and values[row] != levels[code]:
            code += 1
            levels[code] = values[row]
        codes[row] = code if values[row] == values[row] else 0
    return code + 1


@kernel
def refine(
    codes: Array,
    sizes: Array,
    nominal: Array,
    attributes: tuple[int, int],
    rows: Array,
    row_keys: Array,
    bins: int,
    bounds: tuple[int, int],
) -> tuple[Array, Array]:
    """Every condition on these attributes that leaves a number of `rows` within `bounds`.

    Returns the candidates, and the rows as sorted by each attribute in turn. COVER is the sum of the
    rows' random keys, which is equal for descriptions that cover the same rows.
    """
    first, last = attributes
    n, capacity, most_codes = len(rows), 0, 0
    for a in range(first, last):
        capacity += 2 * (min(sizes[a], n) if nominal[a] else bins) + 1
        most_codes = max(most_codes, sizes[a])
    found, ordered = np.empty((capacity, 9), np.int64), np.empty((last - first) * n, np.int32)
    ends, keys = np.empty(most_codes, np.int32), np.empty(n + 1, np.int64)
    runs = np.empty((max(bins, most_codes) + 1, 3), np.int64)
    count = keys[0] = 0

    for a in range(first, last):
        # A counting sort, after which `ends[code]` is where that code's run stops.
        column, offset = codes[a], (a - first) * n
        ends[: sizes[a]] = 0
        for row in rows:
            ends[np.uint32(column[np.uint64(row)])] += 1
        position = 0
        for code in range(sizes[a]):
            ends[code], position = position, position + ends[code]
        for row in rows:
            own = np.uint32(column[np.uint64(row)])
            ordered[np.uint64(offset + ends[own])] = row
            ends[own] += 1
        for i in range(n):
            keys[i + 1] = keys[i] + row_keys[np.uint32(ordered[np.uint64(offset + i)])]

        known, run_count = ends[0], 1
        runs[0, 0], runs[0, 1], runs[0, 2] = MISSING, 0, known
        if nominal[a]:
            for code in range(1, sizes[a]):
                if ends[code] > ends[code - 1]:
                    runs[run_count, 0], runs[run_count, 1], runs[run_count, 2] = (
                        EQUAL,
                        ends[code - 1],
                        ends[code],
                    )
                    run_count += 1
        elif known < n:
            for cut in range(1, bins):
                code = column[ordered[offset + known + (cut * (n - known) - 1) // bins]]
                # A cut goes after the ties at its place, or before them if they are the largest value.
                stop = ends[code] if ends[code] < n else ends[code - 1]
                if stop > runs[run_count - 1, 2]:
                    runs[run_count, 0], runs[run_count, 1], runs[run_count, 2] = AT_MOST, known, stop
                    run_count += 1

        for r in range(run_count):
            operator, start, stop = runs[r, 0], runs[r, 1], runs[r, 2]
            size, cover = stop - start, keys[stop] - keys[start]
            has_opposite = operator == AT_MOST or (operator == EQUAL and sizes[a] > 3)
            for _ in range(1 + has_opposite):
                if bounds[0] <= size <= bounds[1] and size < n:
                    new = found[count]
                    new[ATTRIBUTE], new[OPERATOR], new[ROWS], new[COVER] = a, operator, size, cover
                    new[START], new[STOP], new[KNOWN] = offset + start, offset + stop, offset + known
                    new[LOW] = column[ordered[offset + stop - 1]]
                    new[HIGH] = column[ordered[offset + min(stop, n - 1)]]
                    count += 1
                operator, size, cover = operator + 1, n - known - size, keys[n] - keys[known] - cover
    return found[:count], ordered


@kernel
def count_sets(candidates: Array, ordered: Array, set_of_row: Array, parent_counts: Array) -> Array:
    """The count of each label set in each candidate. Thresholds of one attribute share a single pass."""
    sets, n = len(parent_counts), parent_counts.sum()
    counts = np.empty((len(candidates), sets), np.int32)
    in_run, in_known = np.empty(sets, np.int32), np.empty(sets, np.int32)
    attribute = start = stop = -1
    for c in range(len(candidates)):
        if candidates[c, ATTRIBUTE] != attribute:
            attribute, start = candidates[c, ATTRIBUTE], -1
            for u in range(sets):
                in_known[u] = parent_counts[u]
            for i in range(candidates[c, START] // n * n, candidates[c, KNOWN]):
                in_known[set_of_row[ordered[i]]] -= 1
        if candidates[c, START] != start:
            start = stop = candidates[c, START]
            in_run[:] = 0
        for i in range(stop, candidates[c, STOP]):
            in_run[np.uint64(set_of_row[np.uint32(ordered[np.uint64(i)])])] += 1
        stop = candidates[c, STOP]
        opposite = candidates[c, OPERATOR] == ABOVE or candidates[c, OPERATOR] == UNEQUAL
        for u in range(sets):
            counts[c, u] = in_known[u] - in_run[u] if opposite else in_run[u]
    return counts


@kernel
def find_leaders(bits: Array, sizes: Array, threshold: float) -> Array:
    """For each packed cover, the first leader that it overlaps by `threshold`; without one, it leads."""
    leader_of, leaders, count = np.empty(len(bits), np.int64), np.empty(len(bits), np.int64), 0
    for i in range(len(bits)):
        leader_of[i] = i
        for j in leaders[:count]:
            if min(sizes[i], sizes[j]) < threshold * max(sizes[i], sizes[j]):
                continue
            both = 0
            for word in range(bits.shape[1]):
                both += count_bits(bits[i, word] & bits[j, word])
            if both >= threshold * (sizes[i] + sizes[j] - both):
                leader_of[i] = j
                break
        if leader_of[i] == i:
            leaders[count] = i
            count += 1
    return leader_of
