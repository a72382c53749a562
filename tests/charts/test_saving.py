import re

import pytest

import lego_core as lego
from lego_core.charts.saving import on_paper, pixels_per_centimetre
from tests.browser.driver import find_chromium
from tests.test_docs import run_examples

needs_chromium = pytest.mark.skipif(not find_chromium(), reason="needs Chromium on PATH")


@pytest.fixture(scope="module")
def figure():
    return lego.learn_network(lego.load("tidepools").Y).plot()


@needs_chromium
def test_an_svg_has_the_size_and_the_type_size_asked_for(figure, tmp_path):
    lego.save_figure(figure, tmp_path / "web.svg", width=12, height=8, type_size=9)
    svg = (tmp_path / "web.svg").read_text(encoding="utf-8")
    width, height, units = map(
        float, re.search(r'width="(.*?)" height="(.*?)".*?viewBox="0 0 (\d+)', svg).groups()
    )
    assert (width * 2.54 / 96, height * 2.54 / 96) == pytest.approx((12, 8), abs=0.03)
    pixels = float(re.search(r"font-size: ([\d.]+)px[^>]*>sculpin<", svg)[1])
    assert pixels * width / units * 72 / 96 == pytest.approx(9, abs=0.03)
    assert "<image" not in svg


def test_a_network_is_laid_out_again_for_the_page(figure):
    narrow = on_paper(figure, 8, 8, 8)
    assert narrow.layout.xaxis.range == (0, round(8 * pixels_per_centimetre(8))) != figure.layout.xaxis.range


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.eps", {}, "none of them"),
        ("a.svg", {"width": 600}, "width"),
        ("a.pdf", {"type_size": "big"}, "type_size"),
    ],
)
def test_what_cannot_be_saved_is_refused(figure, tmp_path, name, options, message):
    with pytest.raises(lego.LegoError, match=message):
        lego.save_figure(figure, tmp_path / name, **options)


@needs_chromium
def test_the_manuals_example_writes_a_pdf_17_centimetres_wide(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_examples("figures.md")
    width = re.search(rb"/MediaBox \[0 0 ([\d.]+)", (tmp_path / "meal-deal.pdf").read_bytes())[1]
    assert float(width) * 2.54 / 72 == pytest.approx(17, abs=0.05)
