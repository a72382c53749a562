"""Streamlit's command line, with noise tests and each run's first start held until they are cancelled."""

import subprocess
import time
from pathlib import Path
from types import SimpleNamespace

from streamlit.web.cli import main

from lego_core.experiments import control
from lego_core.mining.search import noise_test
from lego_core.ui.shared import searches

launched = set()


def log(event):
    with Path("noise-tests.log").open("a") as file:
        print(event, file=file)


def held_noise_test(result, progress):
    def never_moves_on(share):
        while True:
            progress(share)
            time.sleep(0.01)

    log("started")
    try:
        return noise_test(result, progress=never_moves_on)
    finally:
        log("stopped")


def held_process(command, **options):
    folder = Path(command[-1].removeprefix("--out="))
    if folder in launched:
        return subprocess.Popen(command, **options)
    launched.add(folder)

    def wait():
        while not control.is_cancelled(folder):
            time.sleep(0.01)
        subprocess.run(command, cwd=options["cwd"], check=False)

    return SimpleNamespace(wait=wait)


if __name__ == "__main__":
    searches.noise_test = held_noise_test
    control.subprocess = SimpleNamespace(**vars(subprocess) | {"Popen": held_process})
    main()
