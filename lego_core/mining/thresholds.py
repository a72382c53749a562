"""The roundest threshold that separates two neighbouring values."""

from collections.abc import Iterable

import numpy as np

# A step is (multiplier, divisor), both exact as floats, so that its multiples print as short decimals.
_DECIMAL_STEPS = [(10.0 ** max(power, 0), 10.0 ** max(-power, 0)) for power in range(22, -23, -1)]
_DATE_STEPS = [(86400.0, 1.0), (3600.0, 1.0), (60.0, 1.0), (1.0, 1.0), (1.0, 1e3)]


def _roundest(low: np.ndarray, high: np.ndarray, steps: Iterable[tuple[float, float]]) -> np.ndarray:
    thresholds, open_ = low.copy(), np.flatnonzero(np.isfinite(low))
    low = low[open_]
    high = np.where(np.isinf(high[open_]), low + np.abs(low) + 1, high[open_])
    middle = low / 2 + high / 2
    # Stay clear of the upper value, which may be 0.1 in single precision and so just above 0.1.
    high = high - np.minimum(np.abs(high) * 2.0**-22, (high - low) / 4)
    for multiplier, divisor in steps:
        nearest = np.rint(middle * divisor / multiplier)
        rounded = (nearest - (nearest * multiplier / divisor >= high)) * multiplier / divisor
        fits = (low <= rounded) & (rounded < high)
        thresholds[open_[fits]] = rounded[fits]
        open_, low, high, middle = open_[~fits], low[~fits], high[~fits], middle[~fits]
    return thresholds


def roundest_between(low: np.ndarray, high: np.ndarray, is_date: np.ndarray) -> np.ndarray:
    """For each gap, a t with low ≤ t < high: the shortest decimal, or the roundest time of day."""
    thresholds = np.empty_like(low)
    with np.errstate(over="ignore", invalid="ignore"):
        for part, steps in ((~is_date, _DECIMAL_STEPS), (is_date, _DATE_STEPS)):
            thresholds[part] = _roundest(low[part], high[part], steps)
    return thresholds
