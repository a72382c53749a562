"""The built wheel, installed away from the checkout."""

import json
import os
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

from tests.browser.driver import ROOT, running_app, settle


def test_an_installed_wheel_serves_the_app_and_the_commands(tmp_path, page):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    (wheel,) = tmp_path.glob("*.whl")
    assert {name.split("/")[0] for name in zipfile.ZipFile(wheel).namelist() if ".dist-info" not in name} == {
        "lego_core"
    }

    # A fresh environment that borrows the dependencies, but not the checkout: .pth files do not nest.
    environment = tmp_path / "environment"
    venv.create(environment)
    paths = {name: Path(path) for name, path in sysconfig.get_paths("venv", {"base": environment}).items()}
    pip = [sys.executable, "-m", "pip", "--python", environment]
    subprocess.run([*pip, "install", "--quiet", "--no-deps", "--no-index", wheel], check=True)
    (paths["purelib"] / "dependencies.pth").write_text(sysconfig.get_path("purelib"))

    def output(program, *arguments):
        variables = os.environ | {"PYTHONPATH": "", "PYTHONUTF8": "1"}
        return subprocess.check_output(
            [paths["scripts"] / program, *arguments], cwd=tmp_path, env=variables, encoding="utf-8"
        )

    assert str(environment) in output("python", "-c", "import lego_core; print(lego_core.__file__)")
    assert json.loads(output("lego", "info", "tidepools", "--json"))["labels"] == 8
    assert "wave exposure = sheltered" in output("lego", "mine", "tidepools")
    with running_app(tmp_path / "home", [paths["scripts"] / "lego", "app"]) as url:
        page.goto(url)
        page.get_by_role("button", name="Find those pools").click()
        page.get_by_text("against 99 searches on noise").wait_for()
        settle(page)
        assert page.get_by_test_id("stAppDeployButton").count() == 0
        page.goto("about:blank")
