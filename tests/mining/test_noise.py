from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binom

import lego_core as lego
from lego_core.data.catalogue.teaching.tidepools import tidepools
from lego_core.mining import noise
from lego_core.mining.search import noise_test
from lego_core.mining.verdict import noise_sentence, standing
from tests.mining.twins import mixed_table


def test_p_values_count_the_shuffles_that_do_at_least_as_well():
    bests = np.arange(1.0, 100)
    assert noise.p_values(np.array([100, 99, 95.5, 95, 0]), bests).tolist() == [0.01, 0.02, 0.05, 0.06, 1]
    assert noise.noise_level(bests) == 95
    assert noise.noise_level(bests[:19]) == 19
    assert noise.noise_level(bests[:18]) is None


@pytest.mark.parametrize("quality", ["weed", "shift"])
def test_few_tables_of_noise_flag_anything(quality):
    flagged = 0
    for seed in range(200):
        X, Y = mixed_table(seed)
        result = lego.mine(
            X.iloc[:, :3], Y, quality=quality, width=2, permutations=19, random_state=seed, n_jobs=1
        )
        flagged += standing(result) > 0
    assert 0 < flagged <= binom.ppf(0.99, 200, 0.05)


def test_testing_afterwards_gives_what_mining_with_permutations_gives():
    X, Y = mixed_table(1)
    together = lego.mine(X, Y, permutations=20)
    assert np.array_equal(noise_test(lego.mine(X, Y), 20).p_values, together.p_values)
    assert not np.array_equal(
        lego.mine(X, Y, permutations=20, random_state=1).shuffled_bests, together.shuffled_bests
    )
    assert together.evaluate(together[0].description).p_value is None


def test_the_sentence_follows_the_p_values():
    result = lego.mine(*mixed_table(1))
    assert "not been tested" in noise_sentence(result)
    assert "needs at least 19" in noise_sentence(replace(result, shuffled_bests=np.zeros(5)))
    assert "Try the dependence shift" in noise_sentence(replace(result, shuffled_bests=np.ones(99)))
    level = result.quality[10]
    assert noise_sentence(replace(result, shuffled_bests=np.full(99, level))).startswith(
        f"{(result.quality > level).sum()} of"
    )


def test_held_out_rows_confirm_the_planted_pools_and_not_noise():
    data = tidepools()
    table = lego.confirm(data.X, data.Y)
    assert table["description"][0].startswith("wave exposure = sheltered and depth")
    assert table["p_value"][0] <= 0.05
    assert table.equals(lego.confirm(data.X[::-1], data.Y[::-1]))
    unrelated = lego.confirm(data.X, data.Y.sample(frac=1, random_state=0))
    assert (unrelated["p_value"] > 0.05).all()
    assert unrelated["held_out_quality"].mean() < unrelated["quality"].mean()
