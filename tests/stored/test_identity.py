import hashlib
import struct
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import lego_core as lego
from lego_core.data.catalogue import library, storage

X = pd.DataFrame(
    {
        "depth": [0.5, np.nan, 0.0],
        "shore": pd.Categorical(["süd", None, "north"]),
        "day": pd.to_datetime(["1970-01-02", None, "1970-01-01"]),
    }
)
WHOLE = lego.Dataset(
    "Shore",
    X,
    pd.DataFrame({"kelp": [1, 0, 1]}, dtype=np.int8),
    np.array([False, False, True]),
    groups=pd.Series(["b", "b", "a"], dtype="category", name="diver"),
    adjust_only=pd.DataFrame({"weight": [1.0, 2.0, 4.0]}),
)


def test_the_canonical_bytes_are_pinned():
    nan = b"\0\0\0\0\0\0\xf8\x7f"
    spelled_out = b"".join(
        [
            b'["attribute", "depth", "numeric", 3, []]' + struct.pack("<d", 0.5) + nan + bytes(8),
            b'["attribute", "shore", "nominal", 3, ["north", "s\\u00fcd"]]' + struct.pack("<3i", 2, 0, 1),
            b'["attribute", "day", "date", 3, []]' + struct.pack("<3q", 86_400_000_000, -(2**63), 0),
            b'["label", "kelp", "numeric", 3, []]' + struct.pack("<3d", 1, 0, 1),
            b'["adjust only", "weight", "numeric", 3, []]' + struct.pack("<3d", 1, 2, 4),
            b'["group", "diver", "nominal", 3, ["a", "b"]]' + struct.pack("<3i", 2, 2, 1),
            b'["test row", "", "numeric", 3, []]' + struct.pack("<3d", 0, 0, 1),
        ]
    )
    assert WHOLE.fingerprint == hashlib.sha256(spelled_out).hexdigest()[:32]


def test_how_the_values_are_held_does_not_count():
    held_otherwise = pd.DataFrame(
        {
            "depth": pd.array([0.5, None, -0.0], "Float32"),
            "shore": pd.Categorical(["süd", None, "north"], ["unused", "süd", "north"]),
            "day": X["day"].astype("datetime64[s]"),
        }
    ).set_axis([7, 8, 9])
    same = replace(WHOLE, name="Other", X=held_otherwise, Y=WHOLE.Y.astype(np.int64), about="Words")
    assert same.fingerprint == WHOLE.fingerprint


@pytest.mark.parametrize(
    "change",
    [
        {"X": X.rename(columns={"depth": "height"})},
        {"X": X.assign(depth=[0.5, 0.0, 0.0])},
        {"X": X.assign(weight=[1.0, 2.0, 4.0]), "adjust_only": None},
        {"Y": 1 - WHOLE.Y},
        {"test_rows": None},
        {"groups": None},
        {"groups": pd.Series(["b", "a", "a"], name="diver")},
    ],
)
def test_whatever_results_depend_on_counts(change):
    assert replace(WHOLE, **change).fingerprint != WHOLE.fingerprint


def test_roles_are_stored():
    back = storage.from_bytes(storage.to_bytes(WHOLE))
    pd.testing.assert_series_equal(back.groups, WHOLE.groups)
    pd.testing.assert_frame_equal(back.adjust_only, WHOLE.adjust_only)
    assert back.fingerprint == WHOLE.fingerprint


def test_other_data_under_the_same_name_is_not_taken_for_it():
    reference = library.store(WHOLE)
    library.rename(reference, "Before")
    library.store(replace(WHOLE, Y=1 - WHOLE.Y))
    assert library.reference_of(WHOLE.fingerprint) == reference
    library.remove(reference)
    assert library.find("Shore")
    assert library.reference_of(WHOLE.fingerprint) is library.open_by_fingerprint(WHOLE.fingerprint) is None
    assert library.reference_of(lego.load("cafe").fingerprint) == "cafe"
