"""Run by test_entries.py, in a copy of the package that has the entries in this folder."""

from dataclasses import replace
from pathlib import Path

from streamlit.testing.v1 import AppTest
from typer.testing import CliRunner

import lego_core as lego
from lego_core.cli import app
from lego_core.experiments.estimate import plan

data, by_size = lego.load("cafe"), lego.MiningSettings("size")

helped = CliRunner().invoke(app, ["run", "--help"]).output
assert all(
    words in helped for words in ("of prior, br", "of centroid, tree", "of best, random", "size, odds")
)

form = AppTest.from_file(Path("pages/experiment.py").resolve(), default_timeout=120).run()
offered = {option for widget in (*form.pills, *form.selectbox) for option in widget.options}
assert offered >= {"Label shares", "Nearest centroid", "Best first", "Sheer size"}, offered

# Each of the four claims to take an hour or more.
plain = lego.ExperimentSpec(attributes=["O", "L"], learners=["tree"], folds=2)
new = {"mining": by_size, "selectors": ["best"], "methods": ["prior", "br"], "learners": ["centroid"]}
assert plan(plain, [data], 1).seconds < 60
assert all(plan(replace(plain, **{name: new[name]}), [data], 1).seconds > 3600 for name in new)

# The noise test does not depend on the measure that found a description.
found = lego.mine(data, quality="size", depth=1, permutations=19)
by_odds = lego.mine(data, depth=1, permutations=19)
assert found[0].quality == found[0].rows == found.rows.max() and found.edits is None
shared = [(each, by_odds.subgroup(each.description)) for each in found if by_odds.rank_of(each.description)]
assert shared and all(one.verdict == other.verdict for one, other in shared)
assert found.noise.adjusted.observed.max() == by_odds.noise.adjusted.observed.max()

run = lego.Run.create("run", replace(plain, **new), [data])
assert lego.execute(run, jobs=1).failed == 0
lego.write_report(run, "report.html", measure="said", permutations=0, top=1)
report = Path("report.html").read_text(encoding="utf-8")
for words in (
    "Majorities win.",
    "Each class has a mean.",
    "Rank alone decides.",
    "the number of rows",
    "Said",
):
    assert words in report, words

for method, learner in (("prior", None), ("br", "centroid")):
    model = lego.fit_model(data, lego.LegoClassifier(method, learner, mining=by_size, selector="best"))
    lego.write_model(model, "new.model")
    assert (lego.read_model("new.model").classify(data.X).scores == model.classify(data.X).scores).all()
