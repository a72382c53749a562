"""What is drawn of a finding is what its table of links says."""

import json
import re

import numpy as np
import pytest

import lego_core as lego
from lego_core.charts.card import card_html
from lego_core.charts.layout import text_width
from lego_core.charts.style import CHANGE_GLOW, ORANGE, TEAL
from lego_core.lessons import illusions

HOSTILE = "<img src=x onerror=alert(1)> $a$ %{x}"


def mined(dataset, **settings):
    return lego.mine(dataset, n_jobs=1, **{"permutations": 19} | settings)


@pytest.fixture(scope="module")
def cafe():
    return mined(lego.load("cafe"))


def drawn(figure, axis):
    """Each line of one panel as (pair of labels, line)."""
    traces = [trace for trace in figure.data if (trace.xaxis or "x") == axis]
    nodes = next(trace for trace in traces if trace.name == "nodes")
    labels = figure.layout.meta["labels"]
    at = {(x, y): labels[i] for x, y, (i, _) in zip(nodes.x, nodes.y, nodes.customdata, strict=True)}
    return [
        ((at[trace.x[i], trace.y[i]], at[trace.x[i + 1], trace.y[i + 1]]), trace.line)
        for trace in traces
        if trace.name == "links"
        for i in range(0, len(trace.x), 3)
    ]


def glowing(figure, axis="x2"):
    return {pair for pair, line in drawn(figure, axis) if line.color == CHANGE_GLOW}


def key(figure):
    return " ".join(trace.name for trace in figure.data if trace.showlegend is None)


def test_a_flipped_link_changes_colour_and_dash_on_one_layout(cafe):
    figure = cafe[0].plot()
    left, right = (dict(drawn(figure, axis))["soup", "sandwich"] for axis in ("x", "x2"))
    assert (left.color, right.color, right.dash) == (ORANGE, TEAL, "solid") and left.dash != "solid"
    assert glowing(figure) == glowing(figure, "x") == {("soup", "sandwich")}
    one, other = (trace for trace in figure.data if trace.name == "names")
    assert (one.x, one.y, one.textposition) == (other.x, other.y, other.textposition)
    tags = [float(note.text[1:]) for note in figure.layout.annotations if note.text.startswith("×")]
    link = cafe[0].links.iloc[0]
    assert tags == pytest.approx([link.odds_ratio_outside, link.odds_ratio_inside], rel=0.05)


def test_width_follows_strength_and_size_follows_frequency():
    data = lego.load("nhanes")
    network = lego.learn_network(data.Y)
    figure = network.plot()
    widths = {pair: line.width for pair, line in drawn(figure, "x")}
    by_strength = [widths[pair] for pair in sorted(widths, key=lambda pair: abs(network.strengths[pair]))]
    sizes = np.array(figure.data[-1].marker.size)[np.argsort(data.Y.mean().to_numpy())].tolist()
    assert by_strength == sorted(by_strength) and by_strength[-1] > 1.5 * by_strength[0]
    assert sizes == sorted(sizes) and sizes[-1] > 1.5 * sizes[0]


def test_a_link_lost_for_want_of_cases_is_not_marked_as_changed():
    lost = 0
    for draw in range(1, 6):
        young = illusions.examine(illusions.clinic(20, draw), illusions.YOUNG)
        figure = young.plot()
        assert len(glowing(figure)) == young.links["changed"].sum()
        lost += "too few cases to tell" in key(figure)
    assert lost >= 3


def test_the_thesis_measure_shows_its_edits_apart_from_the_tested_changes():
    best = mined(lego.load("tidepools"), quality="weed", permutations=0)[0]
    figure = best.plot()
    assert sum(map(int, re.findall(r"(?:link|v-structure) \((\d+)\)", key(figure)))) == best.edits
    assert "v-structure" in key(figure)
    assert len(glowing(figure)) == best.links["changed"].sum() != best.edits


def test_many_labels_open_on_the_change_and_its_neighbours():
    random, data = np.random.default_rng(0), lego.load("cafe")
    Y = data.Y.assign(**{f"extra {n}": random.integers(0, 2, len(data.Y)) for n in range(20)})
    Y["bread"] = Y["soup"] ^ (random.random(len(Y)) < 0.1)
    best = lego.mine(data.X, Y, permutations=0, n_jobs=1)[0]
    near, whole = (set(best.plot(kind).data[-2].text) for kind in ("networks", "whole"))
    assert {"soup", "sandwich", "bread"} <= near and len(near) <= 12
    assert whole == set(Y.columns)


def test_a_title_wraps_within_its_panel_and_loses_no_word():
    best = mined(lego.load("tidepools"), quality="weed", permutations=0)[0]
    narrow, wide = (
        [note.text for note in best.plot(size=size).layout.annotations if note.name == "title"]
        for size in ((580, 300), (2000, 600))
    )
    assert "<br>" in "".join(narrow) and "<br>" not in "".join(wide)
    assert [title.replace("<br>", " ") for title in narrow] == wide
    for note in best.plot(size=(580, 300)).select_annotations({"name": "title"}):
        lines = [re.sub("</?b>", "", line) for line in note.text.split("<br>")]
        assert max(text_width(line, note.font.size) for line in lines) <= 580 / 2


def test_the_forest_plot_has_the_tables_intervals(cafe):
    links, figure = cafe[0].links.head(12), cafe[0].plot("forest")
    for trace, side in zip(figure.data, ("outside", "inside"), strict=False):
        assert np.allclose(trace.x + trace.error_x.array, links[f"odds_ratio_{side}_high"], equal_nan=True)
        assert np.allclose(
            trace.x - trace.error_x.arrayminus, links[f"odds_ratio_{side}_low"], equal_nan=True
        )


def test_the_overview_marks_the_pair_that_changes(cafe):
    figure = cafe.plot()
    marked = [
        ends for trace in figure.data if "Stands out" in str(trace.hovertext) for ends in trace.customdata
    ]
    assert [[figure.layout.meta["labels"][i] for i in ends] for ends in marked] == [["soup", "sandwich"]]


def test_names_stay_text_in_every_figure_and_notebook_display():
    data = lego.load("cafe")
    data = lego.Dataset(
        HOSTILE, data.X.rename(columns={"branch": f"b{HOSTILE}"}), data.Y.rename(columns={"soup": HOSTILE})
    )
    result = mined(data)
    best, bundle = result[0], result.global_network._repr_mimebundle_()
    for page in (
        data._repr_html_(),
        result._repr_html_(),
        best._repr_html_(),
        card_html(best),
        bundle["text/html"],
    ):
        assert "&lt;img" in page and "<img" not in page
    for figure in (result.plot(), *map(best.plot, ("networks", "matrix", "forest"))):
        spec = json.loads(figure.to_json())
        del spec["layout"]["meta"]
        assert "&lt;img" in str(spec) and not re.search(r"<img|\$a|%\{x", str(spec))


@pytest.mark.parametrize("Y", [np.zeros((40, 2), int), np.eye(40, 3, dtype=int)])
def test_labels_with_nothing_to_tell_can_still_be_drawn(Y):
    result = lego.mine(np.arange(40.0)[:, None], Y, permutations=0, n_jobs=1)
    for figure in (result.plot(), *map(result[0].plot, ("networks", "matrix", "forest"))):
        assert not any(trace.line.color == CHANGE_GLOW for trace in figure.data)
    assert "No pair of labels" in result.plot().layout.annotations[0].text
    assert card_html(result[0]) == ""


@pytest.mark.parametrize("options", [{"kind": "pie"}, {"focus": "pizza"}, {"size": (0, 5)}, {"size": 900}])
def test_a_wrong_argument_is_explained(cafe, options):
    with pytest.raises(lego.LegoError):
        cafe[0].plot(**options)
