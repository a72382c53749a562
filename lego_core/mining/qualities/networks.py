"""What the measures share that learn a network on every candidate."""

from collections.abc import Callable
from typing import Any


def network_scorer(quality: Callable[..., Any]) -> Callable[..., Any]:
    """A measure's `scorer`, from its quality given the learner, label-set counts, fits and edits."""

    def scorer(study: Any, _run: Any = map) -> Callable[..., Any]:
        import numpy as np

        learner = study.learner
        _ = learner.global_fit  # learned here, before several threads ask for it

        def score(refinements: Any) -> tuple[Any, ...]:
            batches = []
            for counts in refinements.label_set_counts(learner):
                edits = learner.edits(fits := learner.fit(counts))
                batches.append((quality(learner, counts, fits, edits), edits))
            return tuple(map(np.concatenate, zip(*batches, strict=True)))

        return score

    return scorer
