import pandas as pd
import pytest

from lego_core import LegoError, give_verdict
from lego_core.evaluation.scores import Scores, read_scores
from tests.evaluation.made_up import measures_of

EXPECTED = {
    ("Reef", "Mine", "micro_f1"): 0.71,
    ("Reef", "Theirs", "micro_f1"): 0.65,
    ("Shore", "Mine", "micro_f1"): 0.58,
    ("Shore", "Theirs", "micro_f1"): 0.6,
}
LAYOUTS = {
    "long": "dataset,method,measure,value\nReef,Mine,micro_f1,0.71\nReef,Theirs,micro_f1,0.65\n"
    "Shore,Mine,micro_f1,0.58\nShore,Theirs,micro_f1,0.60\n",
    "by measure": ",Data set,Algorithm,Micro-F1,Micro-F1 std,notes\n0,Reef,Mine,0.71,0.01,ok\n"
    "1,Reef,Theirs,0.65,0.02,ok\n2,Shore,Mine,0.58,0.03,slow\n3,shore,theirs,0.60,0.01,ok\n",
    "by method": "Table 3\n\nDataset;Metric;Mine;Theirs;Mean\nReef;Micro F1;0,71 ± 0,02;0,65 (2);0,68\n"
    "Shore;Micro F1;0,58*;0,60 (1);0,59\nAvg. rank;Micro F1;1,5;1,5;\n",
    "by dataset": "measure,method,Reef,Shore\nmicroF1 ↑,Mine,0.71,0.58\n,Theirs,0.65,0.60\n",
    "with folds": "dataset,method,fold,micro_f1\n,,,share\nReef,Mine,1,0.71\nReef,Mine,mean,0.71\n"
    "Reef,Theirs,1,0.65\nShore,Mine.,1,0.58\nShore,Ｔheirs,1,0.60\n",
    "named by the file": "dataset,Mine,Theirs\nReef,0.71,0.65\nShore,0.58,0.60\n",
}


def read(tmp_path, text, **options):
    (tmp_path / "micro_f1.csv").write_text(text, "utf-8")
    return read_scores(tmp_path / "micro_f1.csv", **options)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_scores(tmp_path, layout):
    measures = read(tmp_path, LAYOUTS[layout]).measures()
    assert measures.set_index(["dataset", "method", "measure"])["value"].to_dict() == EXPECTED


def test_a_runs_own_export_gives_the_runs_verdict(tmp_path):
    measures = measures_of(lambda cell: 0.1 * (cell.attributes == "L"), "AB", folds=6)
    measures.insert(2, "repeat", (measures["fold"] + 2) // 3)
    scores = read(tmp_path, measures.to_csv(index=False))
    pd.testing.assert_frame_equal(Scores.from_bytes(scores.to_bytes(), "").measures(), measures)
    assert give_verdict(scores.measures()).sentence == give_verdict(measures).sentence


def test_folds_may_be_columns_or_have_any_names(tmp_path):
    wide = read(tmp_path, "method,fold 0,fold 1\nMine,0.5,0.7\nTheirs,0.4,0.2\n")
    long = read(tmp_path, "method,seed,score\nMine,42,0.5\nMine,7,0.7\nTheirs,42,0.4\nTheirs,7,0.2\n")
    assert wide.rows == long.rows and [row[1] for row in long.rows] == [1, 2, 1, 2]


@pytest.mark.parametrize(
    ("name", "lower", "best"),
    [
        ("Tasty", None, "Mine"),
        ("Tasty", ["tasty"], "Theirs"),
        ("Tasty ↓", None, "Theirs"),
        ("RMSE", None, "Theirs"),
        ("logLoss", None, "Theirs"),
        ("train_time", None, "Theirs"),
        ("Sentiment accuracy", None, "Mine"),
        ("Loss avoided", [], "Mine"),
        ("Hamming Loss", None, "Theirs"),
        ("Coverage ↑", None, "Mine"),
    ],
)
def test_the_direction_follows_the_name_unless_it_is_given(name, lower, best):
    table = pd.DataFrame({"dataset": "Reef", "method": ["Mine", "Theirs"], name: [0.9, 0.2]})
    assert f"{best} has the best mean rank" in give_verdict(read_scores(table).measures(lower)).sentence


def test_a_dataset_that_lacks_a_score_is_left_out_of_the_ranks_and_says_so(tmp_path):
    scores = read(tmp_path, "dataset,A,B\nReef,0.7,0.6\nShore,0.5,DNF\nDeep,0.4,0.3\n", missing=["DNF"])
    assert "on 2 datasets" in (sentence := give_verdict(scores.measures()).sentence)
    assert "Left out for a missing score: 1 dataset" in sentence


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("name,A,B\nReef,0.7,0.6\n", "no column named dataset or method"),
        ("dataset,method\nReef,Mine\nReef,Theirs\n", "no scores"),
        ("dataset,method,value\nReef,A,0.7\nReef,A,0.6\n", r"second .* \(line 3\).* column named fold"),
        ("dataset,A,B\nReef,0.7,0.6\nShore,0.5,DNF\nDeep,0.4,0.3\n", r"'DNF' in row 2"),
        ("dataset,A,B\nReef,70%,0.6\nShore,50%,0.4\n", "different units"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, text, words):
    with pytest.raises(LegoError, match=words):
        read(tmp_path, text)
