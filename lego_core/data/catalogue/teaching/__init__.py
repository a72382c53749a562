"""Generated datasets, each with a story and a planted subgroup. They need no network."""

from collections.abc import Callable

from lego_core.data.catalogue.teaching.bicycles import bicycles
from lego_core.data.catalogue.teaching.cafe import cafe
from lego_core.data.catalogue.teaching.tidepools import tidepools
from lego_core.data.dataset import Dataset

TEACHING_SETS: dict[str, Callable[[], Dataset]] = {"tidepools": tidepools, "cafe": cafe, "bicycles": bicycles}
