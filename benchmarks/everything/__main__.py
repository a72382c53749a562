import os
import sys
import tempfile
from pathlib import Path

from benchmarks.everything import app, commands, inputs, library

INTERFACES = {"library": library, "commands": commands, "app": app}


def print_table(title, columns):
    """`columns` maps each input's name to its figures by feature."""
    print(f"\n| {title} | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for feature in dict.fromkeys(feature for figures in columns.values() for feature in figures):
        cells = (figures.get(feature, "") for figures in columns.values())
        print(f"| {feature} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["LEGO_HOME"] = str(Path(scratch, "home"))
        files = inputs.write(Path(scratch), quick="--quick" in sys.argv)
        for name in [name for name in INTERFACES if name in sys.argv] or INTERFACES:
            for title, columns in INTERFACES[name].measure(files, Path(scratch)):
                print_table(title, columns)
