"""What every method's, learner's and selector's entry owes. test_contract.py tests what the methods do."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from lego_core import LegoError
from lego_core.classifiers import LEARNERS, METHODS, make_method
from lego_core.classifiers.cost import Shape, fit_seconds
from lego_core.classifiers.savable import KINDS
from lego_core.classifiers.training import TrainingSet
from lego_core.selection import SELECTORS, select
from tests.classifiers.tables import problem

TABLES = {"methods.md": [METHODS, LEARNERS], "features.md": [SELECTORS]}
ENTRIES = [(page, table, key) for page, tables in TABLES.items() for table in tables for key in table]
SHAPE = Shape.of(*map(pd.DataFrame, problem()[:2]))


@pytest.mark.parametrize(("page", "table", "key"), ENTRIES, ids=[key for _, _, key in ENTRIES])
def test_an_entry_describes_itself_and_does_its_job(page, table, key):
    entry = table[key]
    assert [other.title for other in table.values()].count(entry.title) == 1
    assert entry.help.endswith(".") and entry.explanation.endswith(".") and entry.help != entry.explanation
    assert f"`{key}`" in (Path(__file__).parents[2] / "docs" / page).read_text(encoding="utf-8")
    X, Y, _ = problem(rows=40, labels=3)
    if table is SELECTORS:
        [picks] = select([key], lambda at: X[:, at] > 0, 5, Y, 3).values()
        assert len(set(picks) & set(range(5))) == 3 and entry.seconds(1000, 1000) >= 0
        return
    pair = (key, "tree") if table is METHODS else ("br", key)
    assert 0 < fit_seconds(SHAPE, [pair]) < fit_seconds(replace(SHAPE, rows=20_000), [pair]) < np.inf
    shares = []
    method = make_method(*pair, n_jobs=1).fit_shared(TrainingSet(X, Y, progress=shares.append))
    assert type(method) in KINDS.values()
    assert shares == sorted(shares) and shares[-1] == pytest.approx(1)


@pytest.mark.parametrize("table", [METHODS, LEARNERS, SELECTORS], ids=lambda table: table.what)
def test_an_unknown_key_is_an_error_that_names_the_choices(table):
    assert "other" not in table and table.get("other") is None
    with pytest.raises(LegoError, match=f"no {table.what} 'other'. Choose from {next(iter(table))}, "):
        table["other"]


def test_an_unknown_key_has_no_cost_and_shared_work_is_counted_once():
    for pair in (("other", "tree"), ("br", "other")):
        with pytest.raises(LegoError, match="'other'"):
            fit_seconds(SHAPE, [pair])
    alone = fit_seconds(SHAPE, [("clr", "tree")])
    assert fit_seconds(SHAPE, [(key, "tree") for key in ("br", "clr", "tsvm")]) == pytest.approx(alone)
    assert fit_seconds(SHAPE, [("clr", "tree")], "cardinality") > 2 * alone


def test_listing_the_keys_imports_no_library():
    code = (
        "import sys; from lego_core.classifiers import METHODS; from lego_core.selection import SELECTORS; "
        "list(METHODS), list(SELECTORS); print({'numpy', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
