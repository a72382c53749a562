"""Turn a finished run into an example inside the package: its spec and fold-level measures, nothing else.

python -m benchmarks.ship_example DIR thesis "The thesis, reproduced"
"""

import argparse

from lego_core.experiments.catalogue import EXAMPLES, write_example
from lego_core.experiments.store import Run


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", help="the run's folder")
    parser.add_argument("name", help="the example opens as ?run=example-NAME")
    parser.add_argument("title")
    options = parser.parse_args()
    print(write_example(Run(options.folder), EXAMPLES / options.name, options.title).folder)


if __name__ == "__main__":
    main()
