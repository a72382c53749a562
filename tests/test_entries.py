"""What every entry owes, and that a new one takes one file and one line."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from lego_core import ExperimentSpec, LegoError, MiningSettings, evaluate, mine
from lego_core.classifiers import LEARNERS, METHODS, make_method
from lego_core.classifiers.cost import Shape, fit_seconds
from lego_core.classifiers.savable import KINDS
from lego_core.classifiers.training import TrainingSet
from lego_core.evaluation.measures import MEASURES
from lego_core.experiments.estimate import search_seconds
from lego_core.mining.qualities import QUALITIES
from lego_core.selection import SELECTORS, select
from tests.classifiers.tables import problem

ROOT = Path(__file__).parents[1]
TABLES = {
    "methods.md": [METHODS, LEARNERS],
    "features.md": [SELECTORS],
    "mining.md": [QUALITIES],
    "results.md": [MEASURES],
}
ENTRIES = [(page, table, key) for page, tables in TABLES.items() for table in tables for key in table]
SHAPE = Shape.of(*map(pd.DataFrame, problem()[:2]))


@pytest.mark.parametrize(("page", "table", "key"), ENTRIES, ids=[key for _, _, key in ENTRIES])
def test_an_entry_describes_itself_and_does_its_job(page, table, key):
    entry = table[key]
    assert [other.title for other in table.values()].count(entry.title) == 1
    assert entry.help.endswith(".")
    assert f"`{key}`" in (ROOT / "docs" / page).read_text(encoding="utf-8")
    X, Y, _ = problem(rows=40, labels=3)
    if table is MEASURES:
        perfect, wrong = (evaluate(Y, said, said).get(key) for said in (Y, 1 - Y))
        assert (
            perfect is None
            if entry.cost
            else perfect != wrong and (perfect > wrong) == entry.higher_is_better
        )
        return
    if table is QUALITIES:
        best = mine(X, Y, quality=key, permutations=0)[0]
        stated = re.search(r"Quality (-?[\d.,]+\d)", entry.explain(best)[-1])[1].replace(",", "")
        assert entry.definition and float(stated) == pytest.approx(best.quality, abs=0.05)
        spec = ExperimentSpec(MiningSettings(key))
        assert search_seconds(spec, SHAPE) < search_seconds(spec, replace(SHAPE, labels=60)) < np.inf
        return
    assert entry.explanation.endswith(".") and entry.help != entry.explanation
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


@pytest.mark.parametrize("table", [METHODS, LEARNERS, SELECTORS, QUALITIES], ids=lambda table: table.what)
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


# For each new entry: its file in samples/entries, where that goes, and the line that its table gains.
NEW_ENTRIES = [
    ("prior", "classifiers", "classifiers/registry.py", '"br": "per', '"prior": "prior.PRIOR",'),
    (
        "centroid",
        "classifiers/learners",
        "classifiers/registry.py",
        '"tree": "',
        '"centroid": "centroid.CENTROID",',
    ),
    ("best", "selection", "selection/__init__.py", '"random": "', '"best": "best.BEST",'),
    ("size", "mining/qualities", "mining/qualities/__init__.py", '"odds": "', '"size": "size.SIZE",'),
    (
        None,
        None,
        "evaluation/measures.py",
        '"micro_f1": M',
        '"said": Measure("Said", "Yes.", lambda s: s.predicted),',
    ),
]


def test_a_new_entry_of_each_kind_reaches_help_forms_estimates_reports_and_model_files(tmp_path):
    samples, package = Path(__file__).with_name("samples") / "entries", tmp_path / "lego_core"
    for folder in ("lego_core", "pages"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for name, folder, table, neighbour, line in NEW_ENTRIES:
        if name:
            shutil.copy(samples / f"{name}.py", package / folder)
        text = (package / table).read_text(encoding="utf-8")
        (package / table).write_text(text.replace(neighbour, f"{line} {neighbour}", 1), encoding="utf-8")
    script = (samples / "use_them.py").read_text(encoding="utf-8")
    environment = os.environ | {"PYTHONPATH": str(tmp_path), "COLUMNS": "400"}
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, check=True)
