"""The background model: attributes may move every frequency, but each pair has one odds ratio everywhere."""

from typing import NamedTuple

import numpy as np

from lego_core.concurrency.threads import Map
from lego_core.mining.odds.logistic import fit_logistic, log_loss

RIDGES = (100, 20, 5, 1.25, 0.3)  # on the attributes, tried in turn while the left-out loss falls
_INTERCEPT_RIDGE, _LABEL_RIDGE = 0.01, 0.25
_TOLERANCE = 0.5  # nats; the step that gains less is still taken, and the next would gain about its square


class Background(NamedTuple):
    """One logistic regression for each label, on the other labels and on the attributes."""

    log_odds: np.ndarray  # (labels, rows), each from a fit without its row, so that none explains itself
    slopes: np.ndarray  # (labels, labels): in the first one's regression, the second one's coefficient
    offsets: np.ndarray  # (labels, rows): what the attributes add to the log odds


def fit_background(labels: np.ndarray, basis: np.ndarray, wanted: np.ndarray, run: Map = map) -> Background:
    """Fit the `wanted` columns of `labels`, through `run`; the others' entries stay 0."""
    rows, m = labels.shape
    frequencies = (labels.sum(axis=0) + 0.5) / (rows + 1)
    shared = np.asfortranarray(np.hstack([labels - frequencies, basis], dtype=np.float32))
    model = Background(np.zeros((m, rows)), np.zeros((m, m)), np.zeros((m, rows), np.float32))

    def fit(label: int) -> None:
        # The label's own column serves as the intercept.
        design, y = shared.copy("F"), labels[:, label].astype(float)
        design[:, label] = 1
        penalties, coefficients = np.full(design.shape[1], _LABEL_RIDGE), np.zeros(design.shape[1])
        penalties[label] = _INTERCEPT_RIDGE
        coefficients[label] = np.log(frequencies[label] / (1 - frequencies[label]))
        # The labels alone are quick to fit, and leave few of the costly steps.
        coefficients[:m] = fit_logistic(design[:, :m], y, penalties[:m], coefficients[:m], _TOLERANCE)[0]
        least = np.inf
        for ridge in RIDGES if basis.size else RIDGES[:1]:
            penalties[m:] = ridge
            found = fit_logistic(design, y, penalties, coefficients, _TOLERANCE if basis.size else 1e-3)
            left_out = found.left_out(design, y)
            if (loss := log_loss(left_out, y)) >= least:
                break
            least, coefficients, model.log_odds[label] = loss, found.coefficients, left_out
        model.slopes[label] = coefficients[:m] * (np.arange(m) != label)
        model.offsets[label] = basis @ coefficients[m:].astype(np.float32)

    list(run(fit, wanted))
    return model
