from dataclasses import replace

import pytest

from lego_core.evaluation.measures import MEASURES
from lego_core.evaluation.ranks import Ranking, rank_cases
from lego_core.lessons import ranks


@pytest.fixture(scope="module")
def cases(small_example):
    return ranks.thesis_cases(small_example.measures(), "attributes")


def test_the_table_shows_the_runs_own_scores_and_their_ranks(small_example, cases):
    measures = small_example.measures()
    table = ranks.case_table(cases, 20, 20)
    by_hand = []
    for levels, cells in zip(cases.losses.index, table.to_numpy()[:-1], strict=False):
        case = dict(zip(cases.losses.index.names, levels, strict=True))
        rows = measures.query(" and ".join(f"{k} == {v!r}" for k, v in case.items() if k != "selector"))
        scores = rows.groupby("attributes")["value"].mean()[["O", "S", "L"]].round(12)
        by_hand.append(scores.rank(ascending=not MEASURES[case["measure"]].higher_is_better))
        assert list(cells) == [f"{s:.4f} → **{r:g}**" for s, r in zip(scores, by_hand[-1], strict=True)]
    assert table.iloc[-1].tolist() == [f"**{rank:.2f}**" for rank in sum(by_hand) / 20]


def test_the_first_cases_are_a_mixed_sample_and_four_times_as_many_halve_the_difference(cases):
    assert len(ranks.first(cases, 10).levels("dataset")) == 3
    few, many = (rank_cases(ranks.first(cases, count)).critical_difference for count in (10, 40))
    assert few == pytest.approx(2 * many)


def test_the_reading_claims_no_more_than_the_test():
    apart = Ranking({"a": 1.2, "b": 2.0, "c": 2.8}, 10, "", False, 0.001, 12.8, 1.05)
    assert "**1 of 3 pairs can be told apart**. These cases share datasets" in ranks.reading(apart)
    assert ranks.reading(replace(apart, independent=True)).endswith("told apart**.")
    assert "**0 of 3 pairs can be told apart**. Friedman's" in ranks.reading(replace(apart, p_value=0.06))
    assert "too little evidence" in ranks.reading(replace(apart, critical_difference=1.9))
