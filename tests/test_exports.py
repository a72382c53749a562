import csv
import io

import pandas as pd

from lego_core.text import exports


def test_no_csv_cell_runs_as_a_formula_and_numbers_stay_numbers():
    table = pd.DataFrame({"=1+1": ["@SUM(A1)", "-1 < a ≤ 2", "-3", None], "n": [-1.5, 2, 3, 4]})
    table["kind"] = pd.Categorical(["+x", "y", "y", "y"])
    assert list(csv.reader(io.StringIO(exports.to_csv(table)))) == [
        ["'=1+1", "n", "kind"],
        ["'@SUM(A1)", "-1.5", "'+x"],
        ["'-1 < a ≤ 2", "2.0", "y"],
        ["-3", "3.0", "y"],
        ["", "4.0", "y"],
    ]


def test_latex_shows_text_as_typed():
    latex = exports.to_latex(pd.DataFrame({"50% & more_": ["\\input{x} ≤ $5", "[a]"], "n": [0.12345, None]}))
    assert r"50\% \& more\_ & n \\" in latex
    assert r"\textbackslash{}input\{x\} $\leq$ \$5 & 0.123 \\" in latex
    assert r"{[}a{]} & -- \\" in latex
