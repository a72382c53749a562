"""Set up a private environment in .venv, then start the app or run the tests. It needs only Python 3.11+.

python run.py [Streamlit's options]
python run.py test [pytest's options]
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extras: str) -> None:
    """Only on the first run, and again when the requirements change."""
    wanted = hashlib.sha256(
        b"".join((ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml"))
    )
    done = ENVIRONMENT / f"installed{extras}"
    if PYTHON.exists() and done.exists() and done.read_bytes() == wanted.digest():
        return
    print("Installing into .venv. This takes a few minutes, once.", flush=True)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--editable", f".{extras}"], cwd=ROOT):
        sys.exit("The installation failed; pip gives the reason above. Run this command again to retry.")
    print("Compiling the miner for this computer.", flush=True)
    subprocess.call([str(PYTHON), "-m", "lego_core.ui.shared.warm_up"], cwd=ROOT)  # or the app does it later
    done.write_bytes(wanted.digest())


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this file is what an older Python would be asked to run)
        sys.exit("Multi-label LeGo needs Python 3.11 or newer.")
    if arguments[:1] == ["test"]:
        install("[dev]")
        command = ["pytest", "--numprocesses", "2", "--dist", "loadfile", *arguments[1:]]
    else:
        install("")
        command = ["lego_core", "app", *arguments]
    try:
        return subprocess.call([str(PYTHON), "-m", *command], cwd=ROOT)
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
