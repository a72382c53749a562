import pytest
from typer.testing import CliRunner

from lego_core import LegoError
from lego_core.cli import app
from lego_core.data.catalogue import library
from lego_core.experiments import catalogue
from tests.experiments.small import small_dataset
from tests.publishing.material import analyse, finished_run, text_of


def lego(*arguments):
    done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.output


def test_report_takes_a_run_folder_or_a_dataset(tmp_path):
    out = tmp_path / "report.html"
    lego(
        "report",
        finished_run(small_dataset()).folder,
        "--out",
        out,
        "--measure",
        "macro_f1",
        "--author",
        "Åsa",
    )
    text = text_of(out.read_text("utf-8"))
    assert all(words in text for words in ("Åsa", "macro F1", "up to 99 times", "by rank"))
    lego("report", "tidepools", "--out", out, "--permutations", 0)
    text = text_of(out.read_text("utf-8"))
    assert all(words in text for words in ("generated data", "Not tested against noise"))


@pytest.mark.parametrize("command", ["report", "export"])
def test_a_slip_overwrites_no_data(tmp_path, command):
    (data := tmp_path / "survey.csv").write_text("a,b\n", encoding="utf-8")
    with pytest.raises(LegoError, match="add --force"):
        lego(command, "tidepools", "--out", data)
    assert data.read_text("utf-8") == "a,b\n"
    with pytest.raises(LegoError, match="not a run folder"):
        lego(command, tmp_path, "--out", tmp_path / "new")


def test_export_gives_other_data_away_only_when_its_run_is_named(tmp_path, monkeypatch):
    shared, secret = small_dataset(1, "shared"), small_dataset(2, "secret")
    library.store(shared), analyse(shared), finished_run(shared)
    both = finished_run(shared, secret)
    assert "also holds secret" in lego("export", "shared", "--out", tmp_path / "one.lego")
    lego("export", both.folder, "--out", tmp_path / "both.lego")

    monkeypatch.setenv("LEGO_HOME", str(tmp_path / "student"))
    assert "/mine?" in lego("import", tmp_path / "one.lego")
    assert [list(run.datasets) for run in catalogue.list_runs().values() if not run.is_example] == [
        ["shared"]
    ]
    assert "Imported 1 dataset and 1 run." in lego("import", tmp_path / "both.lego")
    assert list(library.imported().values()) == ["secret", "shared"]


def test_an_export_with_damage_keeps_the_last_good_one(tmp_path, workspace):
    library.store(data := small_dataset()), analyse(data)
    lego("export", data.name, "--out", backup := tmp_path / "backup.lego")
    good = backup.read_bytes()
    (findings := next(workspace.rglob("findings.json"))).write_bytes(b"")
    assert f"A search is left out: {findings}" in lego("export", data.name, "--out", backup)
    assert (tmp_path / "backup-earlier-1.lego").read_bytes() == good != backup.read_bytes()
    assert "Repaired 1 damaged part." in lego("import", tmp_path / "backup-earlier-1.lego")
