import unicodedata

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lego_core as lego
from lego_core.data.readers.delimited import BLOCK
from lego_core.data.readers.files import File
from tests.data.survey import (
    CLEAN,
    HEADER,
    LABELS,
    ROWS,
    assert_is_survey,
    assert_refused,
    noted,
    save,
    with_column,
)

GERMAN = CLEAN.replace(",", ";").replace(".", ",")
BODY = "\n".join(ROWS) + "\n"
SAME_TABLE = {
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "no final line end": CLEAN.rstrip(),
    "bars": CLEAN.replace(",", "|"),
    "spaces after commas": CLEAN.replace(",", ", "),
    "quoted, after spaces": "\n".join('"' + line.replace(",", '", "') + '"' for line in (HEADER, *ROWS)),
    "sep line": "sep=;\n" + GERMAN,
    "titles with commas": "Survey, 2024\nOslo, Köln, Málaga\n\n" + GERMAN,
    "export details": "Exported,2024-05-01\nRows,8\n" + CLEAN,
    "comments": "# made up\n" + CLEAN.replace("\n5,", "\n# second day\n5,"),
    "many comments": "# made up\n" * 40 + GERMAN,
    "group names": "Person,,,,Transport,,\n" + CLEAN,
    "repeated group names": "Person,Person,Person,Person,Mode,Mode,Mode\n" + CLEAN,
    "units among dashes": f"{HEADER}\n-,,-,%,-,-,-\n{BODY}",
    "units": f"{HEADER}\n,,years,EUR,,,\n{BODY}",
    "two rows of wording": f"{HEADER}\nWho?,Where?,How "
    f"old?,Pay?,Bus?,Bike?,Train?\nq1,q2,q3,q4,q5,q6,q7\n{BODY}",
    "blank lines": "\n\n" + CLEAN.replace("\n4,", "\n  \n\n,,,,,,\n4,") + "\n\n",
    "header repeated": CLEAN.replace("\n5,", f"\n{HEADER}\n5,"),
    "empty columns at both ends": "".join(f",{line},,\n" for line in (HEADER, *ROWS)),
    "footnote": CLEAN + "\nSource: made up\n",
    "padded footnote": CLEAN + ",,,,,,\nConfidential,,,,,,\n",
    "titled totals": CLEAN + "Total,,,,5,4,4\n",
    "untitled totals": CLEAN + ",,282,12927.25,5,4,4\n",
    "totals and means": CLEAN + "Sum,,,,5,4,4\nMean,,40.29,1615.91,0.625,0.5,0.5\n",
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "labels with decimals": CLEAN.replace(",1\n", ",1.0\n").replace(",0\n", ",0.0\n"),
    "UTF-16 big-endian": b"\xfe\xff" + CLEAN.encode("utf-16-be"),
}


@pytest.mark.parametrize("change", SAME_TABLE)
def test_layouts_that_hold_the_same_table(tmp_path, change):
    assert_is_survey(lego.load(save(tmp_path, SAME_TABLE[change])))


@pytest.mark.parametrize(
    ("change", "words"),
    [("titled totals", "totals row, at line 10"), ("footnote", "note"), ("units", "explanatory row")],
)
def test_what_is_left_out_is_announced(tmp_path, change, words):
    assert noted(lego.load(save(tmp_path, SAME_TABLE[change])), "Left out", words)


def test_a_last_row_that_is_merely_called_total_stays(tmp_path):
    text = "firm,staff,a,b\nShell,10,1,0\nBP,20,0,1\nShell,45,1,1\nBP,70,0,0\nTotal,33,1,0\n"
    assert lego.load(save(tmp_path, text)).X.firm.tolist()[-1] == "Total"


def test_a_file_without_a_header_keeps_its_first_row(tmp_path):
    dataset = lego.load(save(tmp_path, BODY))
    assert dataset.Y.to_numpy().T.tolist() == list(LABELS.values())
    assert noted(dataset, "no header")


@pytest.mark.parametrize("header", ["0,1,2,3,4,5,6", "id,region,2020,2021,401,250,428"])
def test_numbers_can_be_column_names(tmp_path, header):
    dataset = lego.load(save(tmp_path, f"{header}\n{BODY}"))
    assert (list(dataset.Y), len(dataset.Y)) == (header.split(",")[4:], 8)


def test_the_layout_can_be_stated(tmp_path):
    path = save(tmp_path, "a:b:c:d:e:f:g\n" + CLEAN.replace(",", ":"))
    assert_is_survey(lego.load(path, separator=":", header_row=2))


def test_duplicate_names_are_numbered(tmp_path):
    dataset = lego.load(save(tmp_path, CLEAN.replace("income", "age")))
    assert list(dataset.X) == ["region", "age", "age (2)"]
    assert noted(dataset, "Duplicate column names", "age (2)")


def test_dropped_trailing_blanks_are_restored_for_ticks(tmp_path):
    dataset = lego.load(save(tmp_path, "age,bus,bike\n30,x\n41,,x\n25\n38,x,x\n"))
    assert dataset.Y.to_dict("list") == {"bus": [1, 0, 0, 1], "bike": [0, 1, 0, 1]}


def test_line_numbers_count_the_line_breaks_inside_cells(tmp_path):
    text = with_column("remark", ["one,\ntwo", *"aabbaab"]).replace("760.0", "lots")
    assert_refused(save(tmp_path, text), "'lots'", "row 7 (line 9)")


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        (CLEAN[:-8], ["line 9", "'bus', 'bike', 'train' missing"]),
        (CLEAN.replace("Köln,51,", "Köln,"), ["line 3", "6 cells"]),
        (CLEAN.replace("980.25", "980,25"), ["line 3", "8 cells"]),
        (CLEAN.replace("5,Köln", '5,"Köln'), ["line 6", "quote"]),
        (CLEAN.replace("Köln", '"Köln'), ["line 3", "quote"]),
        ('a,b,x,note\n1,0,5,"open\n0,1,6,fine\n1,1,7,fine\n', ["line 2", "quote"]),
        ("", ["empty"]),
        (bytes(range(256)), ["not text"]),
    ],
)
def test_broken_files_are_refused(tmp_path, text, parts):
    assert_refused(save(tmp_path, text), "survey.csv", *parts)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("name", ["é", "Ñuñoa", "Besançon", "€ ½ ±", "Ærø", "ÀÉÎÕÜ", "l’été"])
def test_accents_survive_each_encoding(tmp_path, name, encoding):
    text = f"place;a;b\n{name};1;0\nx;0;1\n{name};1;1\n"
    dataset = lego.load(save(tmp_path, text.encode(encoding)))
    assert dataset.X.place[0] == name
    assert noted(dataset, "Windows-1252") == (encoding == "cp1252")


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")))
def test_valid_utf_8_is_never_taken_for_something_else(text):
    assert File("a.csv", text.encode()).text == text


TICKS = "town,age,bus,bike\nOslo,30,x,\nBonn,41,x,x\nOslo,22,,x\nBonn,57,,\n"
SAME_TICKS = {
    "totals": TICKS + "Total,,2,2\n",
    "untitled totals": TICKS + ",,2,2\n",
    "a title of several cells": "Survey,2024,draft,\n" + TICKS,
    "a title that could be a row": "Survey,2024,,\n" + TICKS,
    "the options' own wording": TICKS.replace(",x,", ",Bus,").replace(",x\n", ",Bike\n"),
    "options below their question": TICKS.replace(
        "town,age,bus,bike", "town,age,How do you travel?,\n,,bus,bike"
    ),
}


@pytest.mark.parametrize("change", SAME_TICKS)
def test_tick_box_layouts(tmp_path, change):
    dataset = lego.load(save(tmp_path, SAME_TICKS[change]))
    assert dataset.Y.to_dict("list") == {"bus": [1, 1, 0, 0], "bike": [0, 1, 1, 0]}
    assert dataset.X.to_dict("list") == {"town": ["Oslo", "Bonn"] * 2, "age": [30, 41, 22, 57]}


@pytest.mark.parametrize("text", [TICKS + "New York,,,\n", TICKS.replace("Oslo,30", "Rome,-,,\nOslo,30")])
def test_a_nearly_empty_row_at_either_end_is_still_a_row(tmp_path, text):
    assert len(lego.load(save(tmp_path, text)).Y) == 5


@pytest.mark.parametrize("first", ["34,5,1,0", "Oslo,red,yes,no", "Oslo,3.5,x,"])
def test_a_first_row_like_the_others_is_not_a_header(tmp_path, first):
    one, two, yes, no = first.split(",")
    text = f"{first}\n{one}1,{two},{no},{yes}\n{one},{two},{yes},{yes}\n"
    assert lego.load(save(tmp_path, text)).Y.to_numpy().tolist() == [[1, 0], [0, 1], [1, 1]]


def test_tags_that_outnumber_the_columns_do_not_set_the_separator(tmp_path):
    dataset = lego.load(save(tmp_path, "age,tags\n30,a;b;c\n41,b;c;d\n25,a;c;d\n"))
    assert list(dataset.Y) == list("abcd")


def test_a_file_long_enough_for_threads_and_several_blocks_reads_as_pandas_does():
    random, rows = np.random.default_rng(0), 120_000
    table = pd.DataFrame(
        {
            "depth": random.normal(size=rows),
            "gaps": np.where(random.random(rows) < 0.1, np.nan, random.random(rows).round(4)),
            "count": random.integers(90, size=rows),
            "shore": random.choice(["north", "south", "west"], rows),
            "kelp": random.integers(2, size=rows),
            "urchin": random.integers(2, size=rows),
        }
    )
    content = table.to_csv(index=False).encode()
    assert len(content) > BLOCK
    data = lego.load(File("long.csv", content), ["kelp", "urchin"])
    read = data.X.join(data.Y).astype({"shore": str})
    pd.testing.assert_frame_equal(read, table, check_dtype=False, check_exact=True)
