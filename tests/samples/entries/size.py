from lego_core.mining.kernels import ROWS
from lego_core.mining.qualities.base import Quality


def _score(refinements):
    rows = refinements.candidates[:, ROWS]
    return rows.astype(float), rows


SIZE = Quality(
    "Sheer size",
    "The larger the better.",
    "the number of rows",
    lambda study, run=map: _score,
    lambda found: [f"**Quality {found.rows}**"],
    lambda *_: 3600,
)
