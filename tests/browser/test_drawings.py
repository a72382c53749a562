"""Birds' networks on the Inspect page, measured as the browser draws them."""

from itertools import combinations

import numpy as np
import pytest
from playwright.sync_api import expect

import lego_core as lego
from lego_core.mining import store
from tests.browser.driver import running_app, settle

MEASURE = """chart => {
  const box = (element) => ["left", "top", "right", "bottom"].map((s) => element.getBoundingClientRect()[s]);
  const ends = (path) => [0, path.getTotalLength()]
    .map((length) => path.getPointAtLength(length).matrixTransform(path.getScreenCTM()))
    .map((point) => [point.x, point.y]);
  return [...chart.querySelectorAll(".cartesianlayer .subplot")].map((panel) => {
    const traceOf = (group) => group.__data__[0].trace;
    const groups = [...panel.querySelectorAll("g.trace")];
    const all = (name, selector) =>
      groups.filter((g) => traceOf(g).name === name).flatMap((g) => [...g.querySelectorAll(selector)]);
    if (!groups.length) return { nodes: [] };
    const { xaxis, yaxis } = traceOf(groups[0]);
    return {
      frame: box(chart.querySelector(`.draglayer .${xaxis}${yaxis} .nsewdrag`)),
      texts: all("names", "text").map((text) => text.textContent),
      names: all("names", "text").map(box),
      nodes: all("nodes", "path.point").map(box),
      links: all("links", "path.js-line").map(ends),
    };
  });
}"""
# Once both panels are drawn, and laid out for this window.
MEASURED = f"""() => {{
  const chart = document.querySelector(".st-key-drawing-networks .js-plotly-plot");
  const axis = chart?._fullLayout?.xaxis;
  const panels = axis && Math.abs(axis._length / axis.range[1] - 1) < 0.06 && ({MEASURE})(chart);
  return panels?.length === 2 && panels.every((panel) => panel.nodes.length) && panels;
}}"""

SCROLLED = """() => {
  const top = document.querySelector("[data-testid=stMain]").scrollTop, atRest = top === window.lastTop;
  window.lastTop = top;
  return top > 0 && atRest;
}"""


@pytest.fixture(scope="module")
def birds(datasets, tmp_path_factory):
    """The address of an app that has mined Birds, and the labels."""
    home = tmp_path_factory.mktemp("birds")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LEGO_HOME", str(home))
        data = lego.load("birds")
        search = store.save(data, lego.mine(data, depth=1))
    with running_app(home) as url:
        yield f"{url}/inspect?data=birds&search={search}&rank=1", list(data.Y.columns)


def overlap(one, other):
    """A text's box includes the blank above and below its letters."""
    return min(one[2], other[2]) > max(one[0], other[0]) and min(one[3], other[3]) > max(one[1], other[1]) + 2


def opened(browser, url, size):
    page = browser.new_page(viewport=dict(zip(("width", "height"), size, strict=True)))
    page.set_default_timeout(60_000)
    expect.set_options(timeout=60_000)
    page.goto(url)
    return page


def measured(page):
    settle(page)
    return page.wait_for_function(MEASURED, polling=200).json_value()


@pytest.mark.parametrize("size", [(1024, 768), (1280, 720), (1920, 1080)])
def test_no_name_is_cut_or_overlapped_and_no_link_runs_under_a_node(browser, birds, size):
    url, labels = birds
    page = opened(browser, f"{url}&data.drawing=whole", size)
    panels = measured(page)
    page.close()
    for panel in panels:
        assert ["".join(text.split()) for text in panel["texts"]] == [
            "".join(label.split()) for label in labels
        ]
        frame, nodes, names = (np.array(panel[part]) for part in ("frame", "nodes", "names"))
        assert (names[:, :2] >= frame[:2]).all() and (names[:, 2:] <= frame[2:]).all()
        assert not any(overlap(*two) for two in combinations([*names, *nodes], 2))
        centres, radii = (nodes[:, :2] + nodes[:, 2:]) / 2, (nodes[:, 2] - nodes[:, 0]) / 2
        assert len(panel["links"]) >= 10
        for ends in panel["links"]:
            gaps = np.linalg.norm(np.linspace(*ends, 400)[:, None] - centres, axis=2).min(axis=0)
            assert (gaps < radii + 2).sum() == 2  # its own two labels
        assert (np.ptp(centres, axis=0) > 0.7 * (frame[2:] - frame[:2])).all()


def test_a_label_answers_every_click_and_the_drawing_zooms(browser, birds):
    page = opened(browser, birds[0], (1280, 720))
    chart, main = page.locator(".st-key-drawing-networks .js-plotly-plot"), page.get_by_test_id("stMain")

    def click(panel, node):
        """The address keeps what is picked."""
        measured(page)
        main.evaluate("main => main.scrollTo({top: 0, behavior: 'instant'})")
        before, (left, top, right, bottom) = page.url, measured(page)[panel]["nodes"][node]
        # Plotly gives a click to whatever it last hovered over.
        page.mouse.move(0, 0, steps=3)
        expect(chart.locator(".hovertext")).to_have_count(0)
        page.mouse.move((left + right) / 2, (top + bottom) / 2)
        chart.locator(".hovertext").filter(has_text="of these rows").wait_for()
        settle(page)
        page.mouse.down()
        page.mouse.up()
        expect(page).not_to_have_url(before)
        page.wait_for_function(SCROLLED, polling=300)  # to the label's table
        return page.url

    first, second = click(0, 0), click(1, 1)
    assert click(0, 0) == first != second
    measured(page)
    widest = chart.evaluate("chart => chart.layout.xaxis2.range[1]")
    chart.hover()
    chart.get_by_role("button", name="Zoom in").click()
    assert chart.evaluate("chart => chart._fullLayout.xaxis2.range[1]") < widest
    expect(chart.get_by_role("button", name="Fullscreen")).to_be_visible()
    page.close()
