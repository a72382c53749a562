from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import lego_core as lego
from lego_core.data.catalogue import library, storage
from tests.data.survey import SAMPLES, assert_is_survey


def test_storage_is_exact():
    X = pd.DataFrame(
        {
            "number": [0.1 + 0.2, np.nan],
            "bit": np.int8([0, 1]),
            "text": pd.Categorical(["NA", None], ["unused", "NA"]),
            "code": pd.Categorical([3, 1]),
            "on": pd.to_datetime(["2024-01-31 12:00:00.000001", None]),
        }
    )
    Y = pd.DataFrame({"number": [1, 0], "é": [0, 0]}, dtype=np.int8)
    dataset = lego.Dataset(
        "n", X, Y, np.array([False, True]), ("note",), "a", "c", True, {"id": "identifier"}, {"k": 1}
    )
    back = storage.from_bytes(storage.to_bytes(dataset))
    pd.testing.assert_frame_equal(back.X, X, check_exact=True)
    pd.testing.assert_frame_equal(back.Y, Y)
    assert back.test_rows.tolist() == [False, True]
    assert vars(replace(back, X=0, Y=0, test_rows=0)) == vars(replace(dataset, X=0, Y=0, test_rows=0))


def test_the_first_stored_format_still_opens():
    assert_is_survey(storage.from_bytes((SAMPLES / "stored" / "version-1.zip").read_bytes()))


def test_import_rename_and_remove():
    dataset = lego.load(SAMPLES / "excel-german.csv")
    reference = library.store(dataset)
    library.rename(reference, "Travel")
    assert library.store(replace(dataset, name="Commuting")) == reference
    assert library.imported() == {reference: "Commuting"}
    opened = lego.load("commuting")
    assert_is_survey(opened)
    assert (opened.name, opened.settings["separator"], opened.settings["decimal"]) == ("Commuting", ";", ",")
    library.remove(reference)
    assert reference not in library.available()


def test_names_stay_distinct():
    reference = library.store(replace(lego.load(SAMPLES / "clean.csv"), name="Emotions"))
    assert library.available()[reference] == "Emotions (2)"
    with pytest.raises(lego.LegoError, match="already named"):
        library.rename(reference, "yeast")


def test_a_reference_is_never_a_path():
    reference = library.store(lego.load(SAMPLES / "clean.csv"))
    for wrong in (str(SAMPLES / "clean.csv"), f"../datasets/{reference}"):
        with pytest.raises(lego.LegoError, match="no dataset"):
            library.open_dataset(wrong)


def test_a_damaged_dataset_says_so_and_can_be_removed(workspace):
    reference = library.store(lego.load(SAMPLES / "clean.csv"))
    (workspace / "datasets" / f"{reference}.zip").write_bytes(b"PK\x03\x04 cut")
    with pytest.raises(lego.LegoError, match="damaged"):
        library.open_dataset(reference)
    library.remove(reference)
    assert not library.imported()
