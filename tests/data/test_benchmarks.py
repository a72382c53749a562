import shutil
import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

import lego_core as lego
from lego_core.data.catalogue import benchmarks
from tests.data.survey import assert_refused
from tests.ui.test_view_state import opened, ran

# Rows, attributes, labels, cardinality, label sets and test rows.
PUBLISHED = {
    "emotions": (593, 72, 6, 1.868, 27, 202),
    "scene": (2407, 294, 6, 1.074, 15, 1196),
    "yeast": (2417, 103, 14, 4.237, 198, 917),
    "flags": (194, 19, 7, 3.392, 54, 0),
    "foodtruck": (407, 21, 12, 2.290, 116, 0),
    "birds": (645, 260, 19, 1.014, 133, 323),
    "medical": (978, 1449, 45, 1.245, 94, 0),
    "enron": (1702, 1001, 53, 3.378, 753, 0),
    "cal500": (502, 68, 174, 26.044, 502, 0),
}


def figures(dataset):
    test_rows = 0 if dataset.test_rows is None else dataset.test_rows.sum()
    return (*(round(value, 3) for value in dataset.summary.values()), test_rows)


@pytest.mark.parametrize("name", PUBLISHED)
def test_by_name_and_by_path(datasets, name):
    dataset, stem = lego.load(name), datasets / name / name
    assert figures(dataset) == PUBLISHED[name]
    if name in ("scene", "birds"):
        by_path = lego.load(f"{stem}-train.arff", test_file=f"{stem}-test.arff")
    else:
        by_path = lego.load(f"{stem}.arff")
    assert replace(by_path, test_rows=dataset.test_rows).fingerprint == dataset.fingerprint
    assert dataset.fingerprint == benchmarks.BENCHMARKS[name].fingerprint


def test_meka_labels_come_first(datasets):
    assert figures(lego.load(datasets / "meka/Music.arff")) == (592, 71, 6, 1.870, 27, 0)


def test_sparse_binary_data_takes_a_byte_a_cell(datasets):
    X = lego.load("enron").X
    assert {column.cat.codes.dtype.itemsize for _, column in X.items()} == {1}


@pytest.fixture
def mirror(datasets, tmp_path, monkeypatch):
    shutil.copytree(datasets / "flags", tmp_path / "flags", copy_function=shutil.copyfile)
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    monkeypatch.delenv("LEGO_DATA_DIR")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(benchmarks, "URL", f"http://127.0.0.1:{server.server_port}/")
    yield server
    server.shutdown()
    server.server_close()


def test_a_download_is_kept_and_offline_is_explained(mirror):
    assert benchmarks.needs_download("flags")
    assert figures(lego.load("flags")) == PUBLISHED["flags"]
    mirror.shutdown()
    mirror.server_close()
    assert not benchmarks.needs_download("flags")
    assert figures(lego.load("Flags")) == PUBLISHED["flags"]
    assert_refused("enron", "Enron could not be downloaded", "offline", "LEGO_DATA_DIR")


def test_a_changed_download_is_discarded(mirror, tmp_path):
    (tmp_path / "flags/flags.arff").write_text("@relation other")
    assert_refused("flags", "flags.arff", "checksum")
    assert benchmarks.needs_download("flags")


def test_a_download_that_breaks_off_leaves_nothing(mirror, monkeypatch, workspace):
    monkeypatch.setattr(SimpleHTTPRequestHandler, "copyfile", lambda _, file, out: out.write(file.read(100)))
    assert_refused("flags", "Flags could not be downloaded")
    assert not [path for path in workspace.rglob("*") if path.is_file()]


def test_every_benchmarks_files_pass_their_checksums(mirror, datasets, tmp_path):
    for name in PUBLISHED.keys() - {"flags"}:
        (tmp_path / name).symlink_to(datasets / name)
    for name in PUBLISHED:
        for path in benchmarks._paths(name):
            assert benchmarks._fetch(path, name).read_bytes() == (datasets / path).read_bytes()
        assert not benchmarks.needs_download(name)


def test_the_data_page_downloads_only_when_asked(mirror, workspace):
    app = opened("data", {"data": "flags"})
    assert not (workspace / "benchmarks").exists()
    next(button for button in app.button if button.label == "Download Flags").click()
    assert ran(app).metric[0].value == "194"
