"""The quality measures: how exceptional a subgroup is. Each is one file, and one line here."""

from lego_core.entries import Entries
from lego_core.mining.qualities.base import Quality

QUALITIES: Entries[Quality] = Entries(
    "quality measure",
    __name__,
    {
        "odds": "odds.ODDS",
        "weed": "weed.WEED",
        "edit": "edit.EDIT",
        "shift": "shift.SHIFT",
    },
)
