import json

from typer.testing import CliRunner

from lego_core.cli import app
from tests.data.survey import CLEAN, SAMPLES, save


def info(*arguments):
    result = CliRunner().invoke(app, ["info", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def test_json_needs_no_flag_and_keeps_notes_out_of_the_way():
    result = info(SAMPLES / "excel-german.csv", "--json")
    facts = json.loads(result.stdout)
    assert [facts[name] for name in ("rows", "attributes", "labels", "cardinality", "label_sets")] == [
        8,
        3,
        3,
        1.625,
        7,
    ]
    assert facts["positives"] == {"bus": 5, "bike": 4, "train": 4}
    assert "Set aside (identifier): 'respondent'" in result.stderr


def test_reading_options_are_flags(tmp_path):
    path = save(tmp_path, CLEAN.replace("bus", '"bus, tram"'))
    flags = ["--labels", '"bus, tram", bike', "--ignore", "train", "--nominal", "age", "--header-row", "1"]
    facts = json.loads(info(path, *flags, "--json").stdout)
    assert list(facts["positives"]) == ["bus, tram", "bike"]
    assert facts["kinds"] == {"region": "nominal", "age": "nominal", "income": "numeric"}


def test_a_teaching_set_says_that_it_is_generated():
    assert "(generated)" in info("tidepools").stdout
