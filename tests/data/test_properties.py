"""Tables written by other libraries come back exactly, and mangled files give a dataset or our own error."""

import io
import random
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import dump_svmlight_file

import lego_core as lego
from lego_core.data.readers.files import File
from lego_core.data.writers import to_arff
from tests.data.survey import SAMPLES

WORDS = st.text("abé斧 ,;\t'\"%{}\\\n", max_size=6).map(lambda text: f"w{text}w")
NUMBERS = st.integers(-(10**9), 10**9).map(lambda n: n / 1000) | st.just(np.nan)
DATES = st.integers(0, 2 * 10**9).map(lambda seconds: pd.Timestamp(seconds, unit="s"))
TABLES = st.lists(
    st.tuples(WORDS, NUMBERS, DATES, st.integers(0, 1), st.integers(0, 1)), min_size=1, max_size=8
).map(lambda rows: pd.DataFrame(rows, columns=["it's, a word", "number", "on", "first", "second"]))


def as_workbook(frame):
    frame.to_excel(content := io.BytesIO(), index=False)
    return content.getvalue()


WRITERS = {
    "a.csv": lambda frame: frame.to_csv(index=False).encode(),
    "a.tsv": lambda frame: frame.to_csv(index=False, sep="\t").encode("utf-16"),
    "comma.csv": lambda frame: frame.to_csv(index=False, sep=";", decimal=",").encode("utf-8-sig"),
    "a.xlsx": as_workbook,
    "a.parquet": lambda frame: frame.to_parquet(),
    "a.arff": lambda frame: to_arff(frame.iloc[:, :3], frame.iloc[:, 3:], "it's -C 1").encode(),
}


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=25)
@given(frame=TABLES)
def test_written_tables_come_back(name, frame):
    kinds = {"nominal": frame.columns[0], "numeric": "number", "dates": "on"}
    decimal = "," if name == "comma.csv" else "."
    dataset = lego.load(File(name, WRITERS[name](frame)), ["first", "second"], decimal=decimal, **kinds)
    back = dataset.X.join(dataset.Y).astype({frame.columns[0]: "str"})
    pd.testing.assert_frame_equal(back, frame, check_dtype=False, check_exact=True)


@pytest.mark.parametrize("seed", range(5))
def test_libsvm_from_scikit_learn_comes_back(seed):
    generator = np.random.default_rng(seed)
    X, Y = (
        generator.integers(-9, 9, (40, 3)) / 4 * (generator.random((40, 3)) < 0.4),
        generator.integers(0, 2, (40, 2)),
    )
    dump_svmlight_file(X, Y, content := io.BytesIO(), multilabel=True, zero_based=bool(seed % 2))
    dataset = lego.load(File("a.txt", content.getvalue()))
    np.testing.assert_array_equal(dataset.X.join(dataset.Y), np.hstack([X, Y]))


PIECES = [
    *(bytes([byte]) for byte in b"\n\r\t ,;:'\"{}%\\?@-.019x#[]\0\xff"),
    b"",
    b"1e999",
    b"9" * 30,
    "²٣".encode(),
]


def mangled(content, generator):
    for _ in range(generator.randint(1, 4)):
        start = generator.randrange(len(content) + 1)
        piece = generator.choice([*PIECES, content[generator.randrange(len(content) + 1) :][:40]])
        content = content[:start] + piece + content[start + generator.choice([0, 0, 1, 1, 5, 40, 10**6]) :]
    return content


@pytest.mark.parametrize("sample", sorted(path.name for path in SAMPLES.glob("*.*")))
def test_mangled_files_give_a_dataset_or_a_message(sample):
    generator, content = random.Random(sample), (SAMPLES / sample).read_bytes()
    for _ in range(80):
        with suppress(lego.LegoError):
            dataset = lego.load(File(sample, mangled(content, generator)))
            assert len(dataset.X) == len(dataset.Y) > 0
            assert dataset.Y.isin([0, 1]).all(axis=None)
