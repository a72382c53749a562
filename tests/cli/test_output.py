import codecs
import os
import signal
import subprocess
import sys
import time

import pytest

from lego_core import LegoError
from lego_core.cli import terminal
from lego_core.cli.output import OutputFile
from tests.experiments.small import ROOT


def test_a_command_replaces_only_what_it_wrote(tmp_path):
    out = tmp_path / "found.csv"
    for content in (b"first", b"second"):
        OutputFile(out, "mine").write(content)
    with pytest.raises(LegoError, match="--force"):
        OutputFile(out, "predict")
    file = OutputFile(out, "mine")
    out.write_bytes(b"second, with my remarks")  # while the command works
    with pytest.raises(LegoError, match="--force"):
        file.write(b"third")
    assert out.read_bytes() == b"second, with my remarks"
    OutputFile(out, "mine", force=True).write(b"third")
    assert out.read_bytes() == b"third"


def test_not_even_force_replaces_an_input(tmp_path):
    (data := tmp_path / "data.csv").write_text("a,b")
    with pytest.raises(LegoError, match="is read by this command"):
        OutputFile(data, "mine", True, [None, str(data)])
    with pytest.raises(LegoError, match="not a folder"):
        OutputFile(data / "out.csv", "mine")


def started(body, **streams):
    """A command with this body, run through `main` as on Windows."""
    code = f"from lego_core import cli\n@cli.app.command()\ndef probe():\n    {body}\ncli.main()"
    variables = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONIOENCODING": "cp1252"}
    return subprocess.Popen(
        [sys.executable, "-c", code, "probe"],
        env=variables,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # CI may run in the background
        **streams,
    )


def test_redirected_text_is_utf_8_and_only_a_csv_file_gets_a_byte_order_mark(tmp_path):
    assert started("print('≤ −')", stdout=subprocess.PIPE).communicate()[0].decode().strip() == "≤ −"
    body = "import pandas as pd; cli.output.write_csv(pd.DataFrame({'≤': [1]}))"
    assert started(body, stdout=subprocess.PIPE).communicate()[0] == "≤\n1\n".encode()
    with (tmp_path / "out.csv").open("wb") as file:
        started(body, stdout=file).wait()
    assert (tmp_path / "out.csv").read_bytes() == codecs.BOM_UTF8 + "≤\n1\n".encode()


def test_ctrl_c_ends_a_command_that_is_inside_compiled_code():
    body = (
        "import hashlib; print(flush=True); hashlib.pbkdf2_hmac('sha512', b'', b'', 2**31 - 1)"  # for hours
    )
    with started(body, stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            time.sleep(0.1)
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == -signal.SIGINT
        finally:
            process.kill()


def test_progress_shows_in_a_pipe_and_quick_work_is_silent(capsys, monkeypatch):
    with terminal.progress("Reading"):
        pass
    assert not capsys.readouterr().err
    monkeypatch.setattr(terminal, "_PIPE_PACE", (0.01, 0.01))
    with terminal.progress("Fitting") as report:
        report(0.25, "1 of 4 fits")
        while "25%" not in (printed := capsys.readouterr().err):
            time.sleep(0.01)
    assert printed.splitlines()[-1].startswith("Fitting…  25%  0:00:")
