"""How long a run still needs: the estimate for each kind of task, corrected by those that have finished."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from pathlib import Path
from statistics import median

from lego_core.experiments import control
from lego_core.experiments.estimate import duration

# A task that outlasts its forecast is taken to need this share of its time so far again.
_OVERRUN = 0.5


class Forecast:
    """Tasks of one kind differ only in their fold, so one that has finished tells the time of the rest."""

    def __init__(self, estimates: dict[Hashable, float], waiting: Counter) -> None:
        self._estimates, self._unfinished = estimates, waiting
        self._taken: defaultdict[Hashable, list[float]] = defaultdict(list)

    def finish(self, kind: Hashable, seconds: float) -> None:
        self._taken[kind].append(seconds)
        self._unfinished[kind] -= 1

    def seconds_left(self, in_flight: Iterable[tuple[Hashable, float]], workers: int) -> float:
        """`in_flight` has the kind of each task under way, and its seconds so far."""
        in_flight = list(in_flight)
        # The median, because a process's first task also pays for the imports.
        known = {kind: median(seconds) for kind, seconds in self._taken.items()}
        factor = self._factor(known)
        for kind, so_far in in_flight:
            if kind not in self._taken and so_far > factor * self._estimates[kind]:
                known[kind] = max(known.get(kind, 0), so_far * (1 + _OVERRUN))
        factor = self._factor(known)
        expected = {kind: known.get(kind, factor * seconds) for kind, seconds in self._estimates.items()}
        waiting = self._unfinished - Counter(kind for kind, _ in in_flight)
        under_way = [
            expected[kind] - so_far if so_far < expected[kind] else _OVERRUN * so_far
            for kind, so_far in in_flight
        ]
        work = sum(under_way) + sum(expected[kind] * count for kind, count in waiting.items())
        return max([work / workers, *under_way])

    def _factor(self, known: dict[Hashable, float]) -> float:
        """By how much the estimates were off. A second on each side keeps brief tasks from deciding it."""
        return (1 + sum(known.values())) / (1 + sum(self._estimates[kind] for kind in known))


def progress_in_words(folder: Path, settled: int, total: int) -> str:
    seconds = control.seconds_left(folder)
    return f"{settled:,} of {total:,} fits" + ("" if seconds is None else f", {duration(seconds)} to go")
