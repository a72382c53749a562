import csv
import io
import json
import re

import numpy as np
import pandas as pd
import pytest

import lego_core as lego
from lego_core.networks.files import to_bif
from lego_core.text import exports
from lego_core.text.latex import tabular


def test_no_csv_cell_runs_as_a_formula_and_numbers_stay_numbers():
    table = pd.DataFrame({"=1+1": ["@SUM(A1)", "-1 < a ≤ 2", "-3", None], "n": [-1.5, 2, 3, 4]})
    table["kind"] = pd.Categorical(["+x", "y", "y", "y"])
    assert list(csv.reader(io.StringIO(exports.to_csv(table).decode("utf-8-sig")))) == [
        ["'=1+1", "n", "kind"],
        ["'@SUM(A1)", "-1.5", "'+x"],
        ["'-1 < a ≤ 2", "2.0", "y"],
        ["-3", "3.0", "y"],
        ["", "4.0", "y"],
    ]


def test_latex_shows_text_as_typed():
    latex = tabular(pd.DataFrame({"50% & more_": ["\\input{x} ≤ $5", "[a]"], "n": [0.12345, None]}))
    assert r"50\% \& more\_ & n \\" in latex
    assert r"\textbackslash{}input\{x\} $\leq$ \$5 & 0.123 \\" in latex
    assert r"{[}a{]} & -- \\" in latex


@pytest.mark.parametrize("text", ["a;=1+1", "a\t@SUM(A1)", 'a;"=1+1', "a; -2+3", "a\n=1+1", "=1;=2"])
@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_no_cell_is_a_formula_whichever_separator_the_spreadsheet_expects(text, separator):
    written = exports.to_csv(pd.DataFrame({"n": [1], "text": [text]})).decode("utf-8-sig")
    cells = [cell for row in csv.reader(io.StringIO(written), delimiter=separator) for cell in row]
    assert not [cell for cell in cells if cell.strip().startswith(tuple("=+-@"))]


def test_latex_has_a_stand_in_for_each_character_that_pdflatex_lacks():
    latex = tabular(pd.DataFrame({"β ✓": ["Жук größe"]}))
    assert "β $\\surd$ \\\\" in latex
    assert "Жук größe \\\\" in latex
    assert dict(re.findall(r"\\standin\{(.)\}\{(.*)\}%", latex)) == {
        "β": r"$\beta$",
        "Ж": "Zh",
        "у": "u",
        "к": "k",
    }


def test_bif_names_are_distinct_words_with_a_key():
    from pgmpy.readwrite import BIFReader

    labels = ["table", "Table", "Жук", "Zhuk", "Паук", "1st", "???", "!!!"]
    Y = pd.DataFrame(np.random.default_rng(0).integers(0, 2, (40, 1)).repeat(len(labels), 1), columns=labels)
    network = lego.learn_network(Y)
    bif = to_bif(network)
    key = {word: json.loads(label) for word, label in re.findall(r"// (\w+) is (.*)", bif)}
    assert {"label_table": "table", "Zhuk_2": "Жук", "Pauk": "Паук"}.items() <= key.items()
    edges = BIFReader(string=bif).get_model().edges()
    assert {(key.get(a, a), key.get(b, b)) for a, b in edges} == set(network.edges) != set()
