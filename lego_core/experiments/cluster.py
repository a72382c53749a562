"""The same tasks on a Dask cluster. Data and predictions travel through it, so no disk is shared."""

import warnings
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from typing import Any

from lego_core.data.catalogue import storage
from lego_core.data.dataset import Dataset
from lego_core.errors import LegoError
from lego_core.experiments.manifest import library_versions
from lego_core.experiments.workers import WorkerDiedError

try:
    import distributed
except ImportError:
    raise LegoError('A scheduler needs Dask. Install it with: pip install "dask[distributed]"') from None

CONNECT_SECONDS = 10


def _with_same_libraries(expected: dict[str, str], task: Callable, *arguments: Any) -> Any:
    for name, version in library_versions().items():
        if name != "python" and version != expected[name]:
            raise LegoError(
                f"A Dask worker has {name} {version}, but this machine has {expected[name]}. "
                "Install the same versions on both, so that the results are the same."
            )
    return task(*arguments)


class Cluster:
    def __init__(self, address: str) -> None:
        self._address = address
        try:
            self._client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise LegoError(f"No Dask scheduler answers at {address}: {error}") from None
        self._executor = self._client.get_executor(pure=False)
        self._datasets: dict[Dataset, Any] = {}

    def capacity(self) -> int:
        """Twice the threads, so that none waits for its next task, and a cluster that scales sees demand."""
        if self._client.status != "running":
            raise self._lost()
        try:
            return 2 * max(1, sum(self._client.nthreads().values()))
        except OSError, RuntimeError:
            raise self._lost() from None

    def submit(self, task: Callable, dataset: Dataset, *arguments: Any) -> Future:
        if dataset not in self._datasets:
            # As a task, not scattered: the scheduler can then restore it after any worker's death.
            with warnings.catch_warnings(action="ignore"):  # Dask's advice against large tasks
                self._datasets[dataset] = self._client.submit(storage.from_bytes, storage.to_bytes(dataset))
        return self._executor.submit(
            _with_same_libraries, library_versions(), task, self._datasets[dataset], *arguments
        )

    def result(self, future: Future) -> Any:
        try:
            return future.result()
        except distributed.KilledWorker:
            raise WorkerDiedError from None
        except CancelledError, OSError:
            raise self._lost() from None
        except (ImportError, RuntimeError) as error:
            raise LegoError(
                "The cluster cannot load the tasks. Install Multi-label LeGo where the scheduler and "
                f"the workers run. Dask says: {error}"
            ) from None

    def _lost(self) -> LegoError:
        return LegoError(f"The Dask scheduler at {self._address} no longer answers. Resume when it is back.")

    def close(self) -> None:
        self._client.close(timeout=2)
