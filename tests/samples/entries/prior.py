import numpy as np

from lego_core.classifiers.base import MultiLabelMethod
from lego_core.classifiers.registry import MethodEntry


class Prior(MultiLabelMethod):
    saved_as = "prior"
    saved_state = (*MultiLabelMethod.saved_state, "shares_")

    def _fit(self, training):
        self._encode(training, scaled=False, keep_rows=False)
        self.shares_ = training.labels.mean(axis=0)

    def _classify(self, cache):
        shares = np.tile(self.shares_, (len(cache.matrix), 1))
        return shares > 0.5, shares, 1


PRIOR = MethodEntry(
    "Label shares",
    "Prior",
    "Ignores the row.",
    "Majorities win.",
    "baseline",
    Prior,
    lambda *_: {"shares": 3600},
)
