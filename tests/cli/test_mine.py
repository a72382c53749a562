import subprocess
import sys

import pandas as pd

import lego_core as lego


def run(*arguments):
    return subprocess.run(
        [sys.executable, "-m", "lego_core", *map(str, arguments)], capture_output=True, encoding="utf-8"
    )


def test_mine_prints_findings_and_writes_what_the_library_finds(tmp_path):
    done = run(
        "mine", "tidepools", "--quality", "shift", "--permutations", 19, "--out", tmp_path / "found.csv"
    )
    assert "wave exposure = sheltered and depth (cm) ≤ 50" in done.stdout
    assert "Stands out (p = 0.05" in done.stdout
    data = lego.load("tidepools")
    expected = lego.mine(data.X, data.Y, quality="shift", permutations=19).to_frame()
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "found.csv"), expected, check_dtype=False)


def test_a_bad_setting_is_a_message():
    done = run("mine", "tidepools", "--depth", 0)
    assert (done.returncode, done.stderr) == (1, "Error: depth must be a whole number from 1 to 6, not 0.\n")


def test_help_imports_no_heavy_library():
    check = "import sys, lego_core.cli; print({'numpy', 'pandas', 'streamlit'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", check], text=True) == "set()\n"


def test_out_never_overwrites_the_data(tmp_path):
    path = tmp_path / "data.csv"
    path.write_text("x,a,b")
    assert "would be lost" in run("mine", path, "--out", path).stderr
    assert path.read_text() == "x,a,b"
