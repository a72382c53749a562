"""Getting ready for the first click. `run.py` runs this module while it installs, to fill numba's cache."""

import warnings
from importlib import import_module


def compile_kernels() -> None:
    """Run the miner's and the layout's kernels once, which compiles them or loads them from the cache."""
    from lego_core.charts.networks import network_figure
    from lego_core.mining import search
    from lego_core.networks.learning import learn_network

    search.compile_kernels()
    network_figure(learn_network([[0, 0], [1, 1]] * 10))


def warm_up() -> None:
    """The kernels and the slow imports, in the order in which the pages need them."""
    compile_kernels()
    warnings.filterwarnings("ignore", category=FutureWarning, module="pgmpy")  # about its own imports
    for module in (
        "lego_core.ui.mine.findings",
        "lego_core.ui.experiment.form",
        "pgmpy.inference",
    ):
        import_module(module)


if __name__ == "__main__":
    warm_up()
