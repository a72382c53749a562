"""Set up a private environment in .venv, then start the app or run the tests. It needs only Python.

python run.py [Streamlit's options]
python run.py test [pytest's options]
"""

import hashlib
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
VERSION = (ROOT / ".python-version").read_text().strip()


def is_right_python(command: list[str]) -> bool:
    check = f"import sys; sys.exit(not sys.version.startswith('{VERSION}.'))"
    with suppress(OSError):
        return not subprocess.run([*command, "-c", check], cwd=ROOT, capture_output=True).returncode
    return False


def make_environment() -> None:
    """With Python of `VERSION`, which need not be the one that runs this."""
    python = next(
        filter(is_right_python, ([sys.executable], [f"python{VERSION}"], ["py", f"-{VERSION}"])), None
    )
    if not python:
        sys.exit(
            f"Multi-label LeGo needs Python {VERSION}, the newest that all of its libraries support. "
            "Install it beside your other versions, then run this command again."
        )
    if ENVIRONMENT.exists():  # not deleted, since it may hold packages of the user's own
        kept = ENVIRONMENT.rename(ROOT / f".venv-{time.strftime('%Y%m%d-%H%M%S')}")
        print(f".venv had no Python {VERSION}. It is now {kept.name}, which you may delete.", flush=True)
    if subprocess.call([*python, "-m", "venv", str(ENVIRONMENT)], cwd=ROOT):
        sys.exit("The environment could not be made; the reason is above.")


def install(extras: str) -> None:
    """Only on the first run, and again when the requirements change."""
    names = ("requirements.txt", "pyproject.toml", ".python-version")
    wanted = hashlib.sha256(b"".join((ROOT / name).read_bytes() for name in names))
    done = ENVIRONMENT / f"installed{extras}"
    if PYTHON.exists() and done.exists() and done.read_bytes() == wanted.digest():
        return
    if not is_right_python([str(PYTHON)]):
        make_environment()
    subprocess.call([str(PYTHON), "-m", "ensurepip"], stdout=subprocess.DEVNULL)  # uv's environments lack pip
    print("Installing into .venv. This takes a few minutes, once.", flush=True)
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--editable", f".{extras}"], cwd=ROOT):
        sys.exit("The installation failed; pip gives the reason above. Run this command again to retry.")
    print("Compiling the miner for this computer.", flush=True)
    subprocess.call([str(PYTHON), "-m", "lego_core.ui.shared.warm_up"], cwd=ROOT)  # or the app does it later
    done.write_bytes(wanted.digest())


def main(arguments: list[str]) -> int:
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
