"""The odds measure and the links, against a plain rendering of the definitions and against statsmodels."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from statsmodels.stats.contingency_tables import StratifiedTable

import lego_core as lego
from lego_core.data.catalogue.teaching.cafe import cafe
from lego_core.mining.odds import basis, evidence
from lego_core.mining.odds.background import fit_background
from lego_core.mining.odds.homogeneity import cap_by_counts
from lego_core.mining.odds.logistic import fit_logistic
from lego_core.mining.refinements import Refinements
from lego_core.mining.study import Study
from tests.mining.reference import mixed_table
from tests.networks.reference import dependent_labels
from tests.planted import planted_table
from tests.worlds import world


def plain_z(labels, background, pair, inside):
    (j, k), (a, b) = pair, labels[:, pair].T
    u = background.log_odds[j] - background.slopes[j, k] * b
    v = background.log_odds[k] - background.slopes[k, j] * a
    cells = np.exp([0 * u, v, u, u + v + (background.slopes[j, k] + background.slopes[k, j]) / 2])
    cells /= cells.sum(axis=0)
    V = 1 / (1 / cells).sum(axis=0)
    s = np.where(a == b, 1, -1) * V / cells[2 * a + b, np.arange(len(a))]
    s -= V * s.sum() / V.sum()
    f = V[inside].sum() / V.sum()
    here, there = (max(V[rows].sum(), (s[rows] ** 2).sum()) for rows in (inside, ~inside))
    return s[inside].sum() / np.sqrt((1 - f) ** 2 * here + f**2 * there + 0.25)


def test_the_evidence_agrees_with_its_definition():
    X, Y, planted, _ = world(1, "step", "appears", rows=1500, labels=7)
    study = Study.of(X, Y, lego.MiningSettings())
    columns = basis.regressors(map(study.expanded, X), study.labels)
    background, adjusted = fit_background(study.labels, columns, np.arange(7)), study.evidence()[0]
    for mask in (planted, ~planted, X["a0"].to_numpy() > 0.3):
        z = np.array([plain_z(study.labels, background, pair, mask[study.order]) for pair in study.pairs])
        subgroup = Refinements.from_masks(mask[None], 2)
        assert adjusted.z(subgroup)[0] == pytest.approx(z, abs=0.01)
        expected = np.maximum(z**2 - adjusted.threshold, 0).sum() - evidence.CHARGE
        assert adjusted.quality(subgroup)[0] == pytest.approx(expected, abs=0.1)
    assert len(study.pairs) > 16


def test_the_regression_and_its_left_out_predictions_agree_with_scikit_learn():
    random = np.random.default_rng(0)
    design = random.normal(size=(150, 6))
    y = 1.0 * (random.random(150) < expit(design @ random.normal(size=6)))
    fit = fit_logistic(design, y, np.full(6, 2.0), np.zeros(6), 1e-8)
    oracle = LogisticRegression(alpha=2, fit_intercept=False, tol=1e-9)
    assert fit.coefficients == pytest.approx(oracle.fit(design, y).coef_[0], abs=1e-4)
    rest = ~np.eye(150, dtype=bool)
    exact = [oracle.fit(design[rest[i]], y[rest[i]]).decision_function(design[[i]])[0] for i in range(20)]
    assert fit.left_out(design, y)[:20] == pytest.approx(exact, abs=0.02)
    assert np.abs(fit.log_odds[:20] - exact).max() > 0.1


def test_the_cap_is_breslow_and_days_statistic():
    Y = dependent_labels(0, 400, 5)
    study, mask = Study.of(np.zeros((400, 1)), Y, lego.MiningSettings()), np.arange(400) < 130
    squares = np.float32([[1e6] * 10, [-1e6] * 10])
    cap_by_counts(
        squares, 2.0, Refinements.from_masks(np.array([mask, mask])), study.asked_pairs, study.learner
    )
    for (a, b), (up, down) in zip(study.asked_pairs, squares.T, strict=True):
        tables = [pd.crosstab(Y[rows][f"y{a}"], Y[rows][f"y{b}"]).to_numpy() for rows in (mask, ~mask)]
        assert up - down == pytest.approx(StratifiedTable(tables).test_equal_odds().statistic, rel=1e-4)
        rises = np.subtract(*(sm.stats.Table2x2(table).log_oddsratio for table in tables)) > 0
        assert (up > 0, down < 0) == (rises, not rises)


@pytest.mark.parametrize("adjust", ["all", "none"])
def test_links_agree_with_statsmodels(adjust):
    X, Y, _, pairs = world(2, "flat", "reverses", rows=4000, labels=5)
    random = np.random.default_rng(0)
    X["cause"] = random.random(4000) < 0.5
    for label in ("p", "q"):
        Y[label] = 1 * (random.random(4000) < np.where(X["cause"], 0.75, 0.25))
    best = lego.mine(X, Y, adjust=adjust, permutations=0)[0]
    given = X[["cause"]] * 1 if adjust == "all" else X[[]]

    def estimate(rows, one, other):
        fits = {
            b: sm.Logit(Y.loc[rows, a], sm.add_constant(Y.drop(columns=a).join(given)[rows])).fit(disp=0)
            for a, b in ((one, other), (other, one))
        }
        return np.mean([(fit.params[name], fit.bse[name] ** 2) for name, fit in fits.items()], axis=0)

    for link in best.links.dropna(subset="ratio").itertuples():
        (here, a), (there, b) = (
            estimate(rows, link.label_a, link.label_b) for rows in (best.mask, ~best.mask)
        )
        ours = np.log([link.odds_ratio_inside, link.odds_ratio_outside, link.ratio_low, link.ratio_high])
        margin = 1.96 * np.sqrt(a + b)
        assert ours == pytest.approx([here, there, here - there - margin, here - there + margin], abs=0.1)
        assert link.both_inside == (Y[link.label_a] & Y[link.label_b])[best.mask].sum()
    assert best.links["ratio"].notna().sum() > 15
    assert sorted(best.links.loc[:1, ["label_a", "label_b"]].itertuples(index=False)) == sorted(pairs)
    assert best.links["changed"][:2].all()


def test_planted_changes_are_ranked_first():
    kinds = [
        (moved, change) for moved in ("flat", "step", "smooth", "box") for change in ("appears", "reverses")
    ]
    tables = [world(seed, *kind)[:3] for seed, kind in enumerate(kinds * 3)]
    tables += [planted_table(seed, change=("rewired", "vanished")[seed % 2], decoy=True) for seed in range(6)]
    hits = 0
    for X, Y, planted in tables:
        mask = lego.mine(X, Y, permutations=0, keep=1)[0].mask
        hits += (mask & planted).sum() >= 0.8 * (mask | planted).sum()
    assert hits >= len(tables) - 3


def test_the_attributes_that_matter_are_adjusted_for_among_hundreds():
    X, Y, *_ = world(0, "step", rows=1500, labels=4)
    wide = X.join(pd.DataFrame(np.random.default_rng(1).random((1500, 200))).add_prefix("noise"))
    narrow, among = (Study.of(table, Y, lego.MiningSettings()) for table in (X, wide))
    offsets = [study.evidence()[0].offsets[:, np.argsort(study.order)] for study in (narrow, among)]
    assert np.corrcoef(offsets[0].ravel(), offsets[1].ravel())[0, 1] > 0.8


def test_of_a_subgroup_and_its_complement_the_smaller_is_listed():
    X, Y = mixed_table(0, rows=400)
    result = lego.mine(X, Y, depth=1, permutations=0)
    masks = result.covers(X).T
    assert not {mask.tobytes() for mask in masks} & {(~mask).tobytes() for mask in masks}
    assert all(found.coverage <= 0.5 for found in result if found.description.attributes == ("real",))


def test_a_search_for_one_pair_finds_where_that_link_changes():
    random = np.random.default_rng(0)
    X, Y = random.random((3000, 2)), random.random((3000, 4)) < 0.5
    Y[:, 1] = np.where(X[:, 0] > 0.75, Y[:, 0], Y[:, 1])
    Y[:, 3] = np.where((X[:, 1] > 0.75) & (random.random(3000) < 0.5), Y[:, 2], Y[:, 3])
    everywhere = lego.mine(X, Y)
    overview = everywhere.pair_overview()
    assert overview.loc[:1, ["label_a", "label_b", "changed"]].to_numpy().tolist() == [
        ["y0", "y1", True],
        ["y2", "y3", True],
    ]
    for row, cause in zip(overview[:2].itertuples(), ("x0", "x1"), strict=True):
        assert cause in everywhere[row.rank - 1].description.attributes
    best = lego.mine(X, Y, pairs=[("y3", "y2")])[0]
    assert best.description.attributes == ("x1",)
    assert best.links["reading"].tolist() == ["changes", *["not examined"] * 5]


def test_the_sentence_leads_with_the_link_and_its_figures():
    best = lego.mine(cafe())[0]
    link = best.links.iloc[0]
    assert best.sentence == (
        f"Here soup and sandwich go together (odds ratio {link.odds_ratio_inside:.0f}); elsewhere they avoid "
        f"each other ({link.odds_ratio_outside:.2g})."
    )


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ([0, 1, 1, 283], "too few cases to tell"),
        ([1, 0, 0, 283], "too few cases to tell"),
        ([0, 40, 50, 200], "are never together"),
        ([60, 0, 2, 200], "go together"),
        ([0, 0, 30, 40], "too few cases to tell"),
    ],
)
def test_a_nearly_empty_cell_gives_no_ratio(cells, words):
    Y = np.repeat([[1, 1], [1, 0], [0, 1], [0, 0]], cells, axis=0)
    X = pd.DataFrame({"side": np.repeat([0, 1], len(Y))})
    result = lego.mine(X, np.vstack([Y, Y]), permutations=0)
    link = result.evaluate(lego.Description((lego.Condition("side", ">", 0),))).links.iloc[0]
    assert np.isnan(link.odds_ratio_inside) and link.inside == words


def test_rare_illnesses_of_the_young_are_not_said_to_lose_their_links():
    result = lego.mine(lego.load("nhanes"), depth=1, permutations=0)
    young = result.evaluate(
        lego.Description((lego.Condition("age", "≤", 36), lego.Condition("BMI", "≤", 38.3)))
    )
    rare = young.links[young.links[["label_a", "label_b"]].isin(["heart attack", "stroke"]).any(axis=1)]
    assert (young.rows, len(rare)) == (1163, 13)
    assert set(rare["reading"]) == {"too few cases to tell"}


@pytest.mark.parametrize(("rows", "labels"), [(3, 2), (40, 3), (500, 2), (600, 64)])
def test_every_part_of_a_result_works_on_few_rows_and_many_labels(rows, labels):
    X, Y = mixed_table(0, rows, labels)
    result = lego.mine(X, Y, permutations=2, keep=30, width=2)
    assert len(result.to_frame()) == len(result)
    assert len(result.pair_overview()) == len(result.study.pairs)
    assert len(result[0].links) == labels * (labels - 1) // 2
    assert result[0].sentence and result.settings.measure.explain(result[0])
    assert not result.evaluate(lego.Description()).links["changed"].any()


def test_the_best_measured_pairs_are_kept_where_all_would_not_fit(monkeypatch):
    labels = 1 * (np.random.default_rng(0).random((2000, 12)) < np.repeat([0.5, 0.15], 6))
    monkeypatch.setattr(evidence, "MAX_CELLS", 2000 * 16)
    kept = evidence.informative_pairs(labels, np.column_stack(np.triu_indices(12, 1)))
    assert (len(kept), (kept < 6).all(axis=1).sum()) == (16, 15)


def test_a_table_of_many_tiles_gives_the_plain_sums():
    X, Y = mixed_table(0, rows=9000)
    result = lego.mine(X, Y, adjust="none", keep=60, permutations=0)
    model = replace(result.study.evidence()[0], learner=None)
    values = model.blocks[0].astype(float) * model.units[0, :3]
    for found in result:
        inside, outside = (values[rows].sum(axis=0)[:, :6] for rows in (found.mask, ~found.mask))
        f = inside[1] / (inside[1] + outside[1])
        variance = (1 - f) ** 2 * inside[1:].max(axis=0) + f**2 * outside[1:].max(axis=0) + 0.25
        z = ((1 - f) * inside[0] - f * outside[0]) / np.sqrt(variance)
        assert model.z(found.as_refinements())[0] == pytest.approx(z, abs=1e-3)
        assert result.evaluate(found.description).quality == found.quality
