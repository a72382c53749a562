import io
from dataclasses import replace

from playwright.sync_api import expect

from lego_core import noise_sentence
from lego_core.publishing import analysis_file
from tests.browser.driver import go_to, settle
from tests.publishing.material import MARKUP, analyse, finished_run, load_survey


def download(page, name, path):
    with page.expect_download() as started:
        page.get_by_role("button", name=name).click()
    started.value.save_as(path)
    return path


def test_a_student_imports_an_analysis_and_leaves_with_a_report(page, browser, tmp_path):
    survey = replace(load_survey(tmp_path), name=f"Survey {MARKUP}")
    result = analyse(survey)
    content = analysis_file.pack([survey], [finished_run(survey)])

    page.goto("/publish?publish.tab=Import")
    upload = {"name": "class.lego", "mimeType": "application/octet-stream"}
    page.locator("input[type=file]").set_input_files(upload | {"buffer": content[:-50]})
    expect(page.get_by_text("is damaged or cut short")).to_be_visible()
    page.locator("input[type=file]").set_input_files(upload | {"buffer": content})
    expect(page.get_by_text("Imported 1 dataset, 1 search, 1 noise test, 2 stars or notes")).to_be_visible()
    page.get_by_role("button", name="Open the analysis").click()
    expect(page.get_by_text(noise_sentence(result).split(".")[0]).first).to_be_visible()
    assert "/mine?" in page.url

    go_to(page, "Publish")
    page.get_by_role("tab", name="Report").click()
    page.get_by_role("button", name="Write the report").click()
    report = download(page, "Download the report", tmp_path / "report.html")
    expect(page.frame_locator("iframe").locator("body[data-drawn]")).to_be_attached()
    page.get_by_role("tab", name="Export").click()
    page.get_by_role("button", name="Export the analysis").click()
    exported = download(page, "Download the analysis", tmp_path / "again.lego").read_bytes()
    settle(page)
    again = analysis_file.read_analysis(io.BytesIO(exported), "again.lego")
    assert (again.datasets[0].dataset.fingerprint, len(again.runs)) == (survey.fingerprint, 1)

    with browser.new_context(offline=True, viewport={"width": 680, "height": 900}) as context:
        reader, events = context.new_page(), []
        for event in ("dialog", "pageerror", "console"):
            reader.on(event, lambda happened: events.append(happened))
        reader.on("request", lambda request: request.url.startswith("data:") or events.append(request.url))
        reader.goto(report.as_uri())
        expect(reader.locator("body[data-drawn]")).to_be_attached()
        assert events == [report.as_uri()]
        expect(reader.locator("h1")).to_have_text(survey.name)
        expect(reader.locator(".entry h4").first).to_have_text(f"★ {result[0].description}")
        drawings = reader.evaluate("[...document.images].map((image) => decodeURIComponent(image.src))")
        assert all('class="point' in drawing for drawing in drawings)
        assert "größe" in drawings[0]
        assert any("Mean rank" in drawing for drawing in drawings)
        reader.emulate_media(media="print")  # the window is as wide as the text on A4
        assert reader.evaluate("document.documentElement.scrollWidth") <= 680


def test_a_report_needs_no_experiment_and_is_not_offered_once_it_may_be_outdated(page):
    page.goto("/publish?data=tidepools")
    page.get_by_role("button", name="Write the report").click()
    expect(page.frame_locator("iframe").locator(".entry").first).to_contain_text("odds ratio here")
    page.get_by_role("tab", name="Import").click()
    expect(page.get_by_text("An analysis file")).to_be_visible()
    settle(page)
    page.get_by_role("tab", name="Report").click()
    expect(page.get_by_role("button", name="Write the report")).to_be_visible()
    settle(page)
    expect(page.get_by_role("button", name="Download the report")).to_have_count(0)
