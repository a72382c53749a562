"""Compiled passes over the rows: which refinements a subgroup has, and the label sets that each covers.

Each attribute lists its rows by value, leaving out those with its commonest value, the mode. A pass over
a sparse attribute therefore costs only as much as its other values, and the mode's share is what is left.
"""

import numpy as np

from lego_core.networks.instructions import count_bits
from lego_core.networks.kernels import Array, kernel

AT_MOST, ABOVE, EQUAL, UNEQUAL, MISSING = range(5)
# In an array of rules, shape (rules, depth, 4), a condition is an attribute, an operator, and the codes on
# both sides of its cut. A rule's unused places come last, and hold UNUSED throughout.
UNUSED = np.iinfo(np.int32).max
# The columns of a candidate. Its attribute's listed rows run from BEGIN to END, the missing values up to
# KNOWN. The candidate is the run from START to STOP, with the mode's rows if WITH_MODE or, if OPPOSITE,
# the other known rows.
ROWS, COVER, CONDITIONS, BEGIN, KNOWN, END, START, STOP, WITH_MODE, OPPOSITE = range(10)
COLUMNS = 10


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
def members(codes: Array, rule: Array) -> Array:
    """1 for each row that meets the rule, else 0."""
    member = np.ones(codes.shape[1], np.uint8)
    for c in range(len(rule)):
        attribute, operator, code = rule[c, 0], rule[c, 1], rule[c, 2]
        if attribute != UNUSED:
            low = (
                0
                if operator == MISSING
                else code
                if operator == EQUAL
                else code + 1
                if operator == ABOVE
                else 1
            )
            high, but = UNUSED if operator in (ABOVE, UNEQUAL) else code, code if operator == UNEQUAL else -1
            for row in range(len(member)):
                own = codes[attribute, row]
                member[row] &= (low <= own) & (own <= high) & (own != but)
    return member


@kernel
def _extend(rule: Array, condition: tuple[int, int, int, int], extended: Array) -> int:
    """Write the rule with the condition added, less what that implies, in column order. Return its length."""
    attribute, operator, low, _ = condition
    length = place = 0
    for c in range(len(rule)):
        implied = operator == EQUAL or (operator <= ABOVE and rule[c, 1] == operator)
        if rule[c, 0] != UNUSED and not (rule[c, 0] == attribute and implied):
            later = (rule[c, 0], rule[c, 1], rule[c, 2]) > (attribute, operator, low)
            for field in range(4):
                extended[length + later, field] = rule[c, field]
            place += not later
            length += 1
    for field in range(4):
        extended[place, field] = condition[field]
        for c in range(length + 1, len(rule)):
            extended[c, field] = UNUSED
    return length + 1


@kernel
def refine(
    table: tuple[Array, Array, Array, Array, Array, Array],
    attributes: tuple[int, int],
    rule: Array,
    row_keys: Array,
    bins: int,
    bounds: tuple[int, int],
) -> tuple[Array, Array, Array, Array]:
    """Every condition on these attributes that leaves a number of the rule's rows within `bounds`.

    Returns their rules, the rule's rows, the candidates, and each attribute's listed rows in turn. COVER
    is the sum of the rows' random keys, which is equal for descriptions that cover the same rows.
    Without `row_keys` the candidates can only be scored: COVER is 0, and no rules are returned.
    """
    codes, sizes, nominal, modes, listed, parts = table
    first, last = attributes
    n = whole_key = capacity = most_runs = 0
    member, parent = members(codes, rule), np.empty(codes.shape[1] + 1, np.int32)
    for row in range(len(member)):
        parent[n] = row
        n += member[row]
    for row in range(len(row_keys)):
        whole_key += member[row] * row_keys[row]
    for a in range(first, last):
        most = min(sizes[a], n if nominal[a] else bins) + 1
        capacity, most_runs = capacity + 2 * most, max(most_runs, most)
    described, conditions = len(row_keys) > 0, np.count_nonzero(rule[:, 0] != UNUSED)
    found = np.empty((capacity, COLUMNS), np.int64)
    rules = np.empty((capacity if described else 1, len(rule), 4), np.int32)
    ordered = np.empty(parts[last - 1, 3] - parts[first, 0] + 1, np.int32)
    keys, runs, ends = np.zeros(n + 1, np.int64), np.empty((most_runs, 3), np.int64), np.empty(3, np.int64)
    count = begin = keys[0] = 0

    # Places count all n rows by value, as though the mode's stood in the `gap` that the list leaves.
    def code_at(place: int, column: tuple[int, int, int, int]) -> int:
        a, begin, gap, modal = column
        if gap <= place < gap + modal:
            return modes[a]
        return codes[a, ordered[begin + (place if place < gap else place - modal)]]

    for a in range(first, last):
        end = begin
        for part in range(3):
            for i in range(parts[a, part], parts[a, part + 1]):
                row = listed[np.uint64(i)]
                ordered[np.uint64(end)] = row
                end += member[np.uint32(row)]
            ends[part] = end - begin
        known, gap, modal = ends[0], ends[1], n - ends[2]
        column = a, begin, gap, modal
        key = 0
        for i in range(ends[2] if len(row_keys) else 0):
            key += row_keys[np.uint32(ordered[np.uint64(begin + i)])]
            keys[np.uint64(i + 1)] = key

        runs[0, 0], runs[0, 1], runs[0, 2] = MISSING, 0, known
        run_count, cut, stop = 1, 0, known
        while stop < n and (nominal[a] or cut < bins - 1):
            cut += 1
            place = stop if nominal[a] else known + (cut * (n - known) - 1) // bins
            if place >= stop:
                # A cut goes after the ties at its place, or before them if they are the largest value.
                start, code = stop, code_at(place, column)
                if not nominal[a] and code == code_at(n - 1, column):
                    stop, place, code = n, start - 1, code - 1
                bound = gap + modal if code == modes[a] else place + 1
                high = n if bound < n and code_at(bound, column) <= code else bound
                while bound < high:
                    middle = (bound + high) // 2
                    bound, high = (middle + 1, high) if code_at(middle, column) <= code else (bound, middle)
                stop = max(stop, bound)
                if bound > start:
                    runs[run_count, 0] = EQUAL if nominal[a] else AT_MOST
                    runs[run_count, 1], runs[run_count, 2] = start if nominal[a] else known, bound
                    run_count += 1

        before, a_in_rule = count, False
        for c in range(conditions):
            a_in_rule |= rule[c, 0] == a
        for r in range(run_count):
            operator, start, stop = runs[r, 0], runs[r, 1], runs[r, 2]
            low, high = start - modal * (start > gap), stop - modal * (stop > gap)
            size, with_mode = stop - start, start <= gap < stop
            cover = keys[high] - keys[low] + with_mode * (whole_key - key)
            for opposite in range(1 + (operator == AT_MOST or (operator == EQUAL and sizes[a] > 3))):
                if bounds[0] <= size <= bounds[1] and size < n:
                    length = conditions + 1
                    if described or a_in_rule:  # a condition on the same attribute may replace one
                        cut_codes = code_at(stop - 1, column), code_at(min(stop, n - 1), column)
                        length = _extend(rule, (a, operator + opposite, *cut_codes), rules[count * described])
                    found[count, ROWS], found[count, COVER], found[count, CONDITIONS] = size, cover, length
                    found[count, BEGIN], found[count, KNOWN], found[count, END] = begin, begin + known, end
                    found[count, START], found[count, STOP] = begin + low, begin + high
                    found[count, WITH_MODE], found[count, OPPOSITE] = with_mode, opposite
                    count += 1
                size, cover = n - known - size, whole_key - keys[known] - cover
        if count > before:
            begin = end
    return rules[: count * described], parent[:n], found[:count], ordered


@kernel
def count_sets(candidates: Array, ordered: Array, set_of_row: Array, parent_counts: Array) -> Array:
    """The count of each label set in each candidate. Thresholds of one attribute share a single pass."""
    sets = len(parent_counts)
    counts = np.empty((len(candidates), sets), np.int32)
    in_run, in_known, in_mode = np.empty(sets, np.int32), np.empty(sets, np.int32), np.empty(sets, np.int32)

    def add(tally: Array, start: int, stop: int, step: int) -> None:
        for i in range(start, stop):
            tally[np.uint64(set_of_row[np.uint32(ordered[np.uint64(i)])])] += step

    end = start = stop = -1
    for c in range(len(candidates)):
        if candidates[c, END] != end:
            end, start = candidates[c, END], -1
            for u in range(sets):
                in_known[u] = parent_counts[u]
            add(in_known, candidates[c, BEGIN], candidates[c, KNOWN], -1)
            for u in range(sets):
                in_mode[u] = in_known[u]
            add(in_mode, candidates[c, KNOWN], end, -1)
        if candidates[c, START] != start:
            start = stop = candidates[c, START]
            in_run[:] = 0
        add(in_run, stop, candidates[c, STOP], 1)
        stop, with_mode, opposite = candidates[c, STOP], candidates[c, WITH_MODE], candidates[c, OPPOSITE]
        for u in range(sets):
            inside = in_run[u] + with_mode * in_mode[u]
            counts[c, u] = in_known[u] - inside if opposite else inside
    return counts


@kernel
def find_leaders(bits: Array, sizes: Array, tiers: Array, threshold: float) -> Array:
    """For each packed cover, the first leader that it overlaps by `threshold`; without one, it leads."""
    leader_of, leaders, count = np.empty(len(bits), np.int64), np.empty(len(bits), np.int64), 0
    for i in range(len(bits)):
        leader_of[i] = i
        for j in leaders[:count]:
            if tiers[j] > tiers[i] or min(sizes[i], sizes[j]) < threshold * max(sizes[i], sizes[j]):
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
