import json

import numpy as np
import pytest

from lego_core import LegoError, MiningSettings
from lego_core.experiments.spec import PRESETS, ExperimentSpec


def test_no_cell_is_listed_twice():
    spec = ExperimentSpec(
        selectors=("random", "diverse", "random"),
        methods=("mlknn", "br", "mlc45"),
        learners=("tree", "forest"),
    )
    assert len(set(spec.configurations)) == len(spec.configurations) == (1 + 2 * 2) * (2 + 2)
    assert {c.selector for c in spec.configurations if c.attributes == "O"} == {""}
    assert {c.learner for c in spec.configurations if c.method != "br"} == {""}


def test_the_thesis_preset_is_its_section_9_4():
    spec = PRESETS["thesis"]
    assert (len(spec.configurations), spec.folds, spec.split) == (4 * 5 * 3, 10, "random")
    assert (spec.selectors, spec.size, spec.mining) == (("random",), None, MiningSettings(quality="weed"))


def test_numpys_numbers_and_a_single_name_make_the_same_spec():
    typed = ExperimentSpec(methods="cc", folds=np.int64(3), threshold=np.float32(0.5))
    assert json.dumps(typed.to_record()) == json.dumps(
        ExperimentSpec(methods=["cc"], folds=3, threshold=0.5).to_record()
    )


def test_a_spec_survives_json_and_ignores_the_order_of_choices():
    spec = ExperimentSpec(MiningSettings(labels=("a", "b")), methods=("cc", "br"), size=7)
    assert ExperimentSpec.from_record(json.loads(json.dumps(spec.to_record()))) == spec
    assert spec.differences(ExperimentSpec(spec.mining, methods=["br", "cc"], size=7)) == []


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"methods": ("svm",)}, "no method 'svm'"),
        ({"learners": ()}, "at least one learner"),
        ({"selectors": ()}, "at least one selector"),
        ({"attributes": ()}, "at least one attribute set"),
        ({"folds": 1}, "folds cannot be 1"),
        ({"seed": -1}, "seed"),
        ({"size": 0}, "size cannot be 0"),
        ({"threshold": float("nan")}, "threshold cannot be nan"),
        ({"threshold": "high"}, "threshold cannot be 'high'"),
        ({"folds": 2.5}, "whole number"),
        ({"mining": "weed"}, "mining cannot be"),
        ({"repeats": 2, "split": "given"}, "cannot be repeated"),
        ({"repeats": 50, "folds": 20}, "999 at most"),
        ({"split": "time"}, "no split"),
    ],
)
def test_wrong_settings_are_named(wrong, message):
    with pytest.raises(LegoError, match=message):
        ExperimentSpec(**wrong)
