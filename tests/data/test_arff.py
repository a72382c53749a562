import pandas as pd
import pytest

import lego_core as lego
from tests.data.survey import assert_refused, noted, save

SCATTERED = """@relation 'r: -C 1'
@attribute a {yes,no}
@attribute x numeric
@attribute b numeric
@attribute colour {red,
   'dark green'}
@data
yes,1.5,0,red
no,2.5,1,'dark green'
"""
XML = '<m:labels xmlns:m="urn:m"><m:label name="b"><m:label name="a"/></m:label></m:labels>'


def arff(folder, declaration, *rows):
    labels = "@attribute a {0,1}\n@attribute b {0,1}"
    header = f"@relation 'r: -C -2'\n@attribute v {declaration}\n{labels}\n@data\n"
    return save(folder, header + "\n".join(rows), "r.arff")


def test_a_nested_namespaced_xml_wins_over_the_relation(tmp_path):
    save(tmp_path, XML, "R.xml")
    dataset = lego.load(save(tmp_path, SCATTERED, "r-train.arff"))
    assert list(dataset.Y.to_dict("list").items()) == [("a", [1, 0]), ("b", [0, 1])]
    assert dataset.X.colour.tolist() == ["red", "dark green"]
    assert noted(dataset, "-C", "The XML was used")


def test_xml_entities_are_refused(tmp_path):
    xml = save(tmp_path, '<!DOCTYPE l [<!ENTITY e "a">]><labels><label name="&e;"/></labels>', "other.xml")
    assert_refused(save(tmp_path, SCATTERED, "r.arff"), "other.xml", "entities", labels_file=xml)


def test_escapes_work_only_inside_quotes(tmp_path):
    rows = [r"C:\new,0,1", r"'it\'s\n50%, {ok}',1,0", '"?",1,1', "?,0,0"]
    values = lego.load(arff(tmp_path, "string", *rows), nominal="v").X.v
    assert values.tolist()[:3] == ["C:\\new", "it's\n50%, {ok}", "?"]
    assert values.isna().tolist() == [False, False, False, True]


@pytest.mark.parametrize(
    ("declaration", "text"),
    [
        ("date", "2024-02-01T13:05:00"),
        ('date "dd/MM/yyyy HH:mm"', "'01/02/2024 13:05'"),
        ('date "d/M/yyyy H:m:s"', "'1/2/2024 13:5:0'"),
        ("date \"EEE, d MMM yy 'at' h:mm a\"", "'Thu, 1 Feb 24 at 1:05 PM'"),
    ],
)
def test_dates(tmp_path, declaration, text):
    dataset = lego.load(arff(tmp_path, declaration, f"{text},0,1", "?,1,0"))
    assert dataset.X.v.tolist() == [pd.Timestamp("2024-02-01 13:05"), pd.NaT]


def test_weights_and_mixed_dense_and_sparse_rows(tmp_path):
    dataset = lego.load(
        arff(tmp_path, "numeric", "1.200,0,1,{3}", "{0 7, 1 1}, {0.5}", "{}", "4 1 1 % why not")
    )
    assert dataset.X.join(dataset.Y).to_numpy().tolist() == [[1.2, 0, 1], [7, 1, 0], [0, 0, 0], [4, 1, 1]]
    assert noted(dataset, "weights (2 rows)")


def test_a_question_mark_in_a_label_leaves_the_row_out(tmp_path):
    assert lego.load(
        arff(tmp_path, "numeric", "5,1,1", "6,?,1", "7,1,1"), unknown_labels="drop"
    ).X.v.tolist() == [5, 7]


def test_labels_that_were_not_chosen_do_not_become_attributes(tmp_path):
    dataset = lego.load(arff(tmp_path, "numeric", "5,1,0", "6,0,1"), labels="a")
    assert (list(dataset.X), dataset.set_aside) == (["v"], {"b": "label not chosen"})


@pytest.mark.parametrize(
    ("row", "part"),
    [
        ("1,0,2", "'b' is '2'"),
        ("one,0,1", "a number"),
        ("1e999,0,1", "finite"),
        ("1,0,1,1", "4 values"),
        ("1,,1", "2 values"),
        ("'1,0,1", "quote"),
        ("{0 1, 1", "sparse row"),
        ("{2000000000000 1}", "from 0 to 2"),
        ("{1 1, 1 0}", "once"),
    ],
)
def test_bad_rows_name_their_line(tmp_path, row, part):
    assert_refused(arff(tmp_path, "numeric", "1,0,1", "", row), "r.arff, line 8", part)


def test_comments_and_spaces_leave_line_numbers_right(tmp_path):
    dataset = lego.load(
        arff(tmp_path, "numeric", "% first", "5, 1, 0", "", "6, ?, 1", "7, 0, 1", "%"), unknown_labels="drop"
    )
    assert dataset.X.v.tolist() == [5, 7]
    assert noted(dataset, "row 2 (line 9)")


@pytest.mark.parametrize(("options", "labels"), [("-c 1", ["a"]), ("-c 3 -C 1", ["a"])])
def test_mekas_label_count_in_either_case(tmp_path, options, labels):
    assert list(lego.load(save(tmp_path, SCATTERED.replace("-C 1", options), "r.arff")).Y) == labels
