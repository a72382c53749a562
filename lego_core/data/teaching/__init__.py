"""Generated datasets, each with a story and a planted subgroup. They need no network."""

from collections.abc import Callable

from lego_core.data.dataset import Dataset
from lego_core.data.teaching.bicycles import bicycles
from lego_core.data.teaching.cafe import cafe
from lego_core.data.teaching.tidepools import tidepools

TEACHING_SETS: dict[str, Callable[[], Dataset]] = {"tidepools": tidepools, "cafe": cafe, "bicycles": bicycles}
