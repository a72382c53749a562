import re
import sys
from pathlib import Path

import pytest
from PIL import Image

from tests.browser.driver import ROOT, running_app, settle


@pytest.fixture(scope="module")
def dark_page(browser, tmp_path_factory):
    """A page of its own, under the app's configuration."""
    home = tmp_path_factory.mktemp("downloads")
    (home / ".streamlit").mkdir()
    (home / ".streamlit/config.toml").write_bytes((ROOT / ".streamlit/config.toml").read_bytes())
    command = (
        sys.executable,
        "-m",
        "streamlit",
        "run",
        str(Path(__file__).parent / "samples/downloads_app.py"),
    )
    with running_app(home, command, PYTHONPATH=str(ROOT)) as url:
        context = browser.new_context(color_scheme="dark")
        context.set_default_timeout(90_000)
        page = context.new_page()
        page.goto(url)
        page.locator(".js-plotly-plot .main-svg").nth(3).wait_for()
        settle(page)
        yield page
        context.close()


def download(page, label):
    with page.expect_download() as started:
        page.get_by_role("button", name=label).last.click()
    return started.value.suggested_filename, Path(started.value.path())


def test_a_dark_chart_downloads_as_dark_text_on_white(dark_page):
    name, path = download(dark_page, "SVG")
    svg = path.read_text(encoding="utf-8")
    assert name == "points-2.svg"
    assert all(f">{text}<" in svg for text in ("Coverage", "Points", "Note")) and "first" not in svg
    assert set(re.findall(r"<text [^>]*?fill: (rgb\(.*?\))", svg)) == {"rgb(23, 38, 43)"}
    assert svg.count('class="point"') == 3 and "<image" not in svg

    name, path = download(dark_page, "PNG")
    with Image.open(path) as image:
        assert (name, image.height) == ("points-2.png", 3 * 240)
        assert image.convert("RGBA").getpixel((1, 1)) == (255, 255, 255, 255)


def test_a_table_downloads_with_its_text_escaped(dark_page):
    name, path = download(dark_page, "CSV")
    assert (name, path.read_text("utf-8-sig")) == ("rules.csv", "Rule,Share\n'=1+1,0.5\na_b ≤ 5%,-0.25\n")
    name, path = download(dark_page, "LaTeX")
    assert name == "rules.tex" and r"a\_b $\leq$ 5\% & -0.250" in path.read_text("utf-8")


def test_the_toolbars_offer_no_other_way_out(dark_page):
    buttons = dark_page.locator(".modebar-btn, [data-testid=stElementToolbar] button")
    labels = " ".join(buttons.evaluate_all("all => all.map(button => button.ariaLabel)"))
    assert "Pan" in labels and "Search" in labels
    assert not re.search("download|share|cloud|studio", labels, re.IGNORECASE)


def test_a_chart_downloads_at_the_size_and_type_size_chosen_for_print(dark_page):
    dark_page.get_by_role("button", name="For print").last.click()
    dialog = dark_page.get_by_role("dialog")
    dialog.get_by_label("Width (cm)").fill("8.5")
    dialog.get_by_label("Height (cm)").fill("6")
    dialog.get_by_label("Height (cm)").press("Enter")
    dialog.get_by_text("8.5 × 6.0 cm").wait_for()
    settle(dark_page)
    svg = download(dialog.page, "SVG")[1].read_text(encoding="utf-8")
    width, height, units = map(
        float, re.search(r'width="(.*?)" height="(.*?)".*?viewBox="0 0 (\d+)', svg).groups()
    )
    assert (width * 2.54 / 96, height * 2.54 / 96) == pytest.approx((8.5, 6), abs=0.03)
    pixels = float(re.search(r"font-size: ([\d.]+)px[^>]*>Coverage<", svg)[1])
    assert pixels * width / units * 72 / 96 == pytest.approx(8, abs=0.03)
