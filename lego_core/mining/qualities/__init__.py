"""The quality measures: how exceptional a subgroup is. Each is one file, and one line here."""

from lego_core.mining.qualities.base import Quality
from lego_core.mining.qualities.edit import EDIT
from lego_core.mining.qualities.odds import ODDS
from lego_core.mining.qualities.shift import SHIFT
from lego_core.mining.qualities.weed import WEED

QUALITIES: dict[str, Quality] = {entry.key: entry for entry in (ODDS, WEED, EDIT, SHIFT)}
