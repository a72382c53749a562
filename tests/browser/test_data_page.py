from playwright.sync_api import expect

from tests.browser.driver import go_to, settle
from tests.data.survey import CLEAN, SAMPLES, save, with_column


def click(page, name, role="button"):
    page.get_by_role(role, name=name).last.click()
    settle(page)


def choose(page, box, option):
    page.get_by_role("combobox", name=box).click()
    click(page, option, "option")


def upload(page, path):
    click(page, "Import a file")
    page.locator("input[type=file]").set_input_files(path)
    expect(page.get_by_role("heading", name="How it is read")).to_be_visible()
    settle(page)


def figure(page, name):
    return page.get_by_test_id("stMetric").filter(has_text=name).get_by_test_id("stMetricValue")


def test_a_teaching_set_says_so_survives_a_failed_import_and_leads_to_mining(page):
    page.goto("/data")
    click(page, "Tidepools")
    expect(page.get_by_text("Generated for teaching, not real data")).to_be_visible()
    upload(page, SAMPLES / "refused/cut-short.arff")
    expect(page.get_by_role("alert")).to_contain_text("cut-short.arff, line 17")
    click(page, "Back to the datasets")
    expect(figure(page, "Labels")).to_have_text("8")
    click(page, "Mine this dataset")
    page.wait_for_url("**/mine?data=tidepools*")


def test_an_ambiguous_file_is_settled_imported_renamed_and_removed(page, tmp_path):
    text = with_column("rent", ["1.200", "950"] * 4).replace(",", ";")
    text = "\n".join(";".join(cells[:4] + cells[5:]) for cells in (line.split(";") for line in text.split()))
    page.goto("/data")
    upload(page, save(tmp_path, text))
    expect(page.get_by_role("alert")).to_contain_text("can be read two ways")
    click(page, "Read it as 1200")
    expect(page.get_by_text("8 rows, 3 attributes, 3 labels")).to_be_visible()
    click(page, "Import")
    page.reload()
    expect(page.get_by_text("decimal mark: comma")).to_be_visible()
    click(page, "Rename")
    page.get_by_label("New name").fill("Commuting")
    click(page, "Save the name")
    expect(page.get_by_role("combobox", name="Dataset")).to_have_value("Commuting (imported)")
    click(page, "Remove")
    click(page, "Remove it")
    expect(page.get_by_role("heading", name="Public benchmarks")).to_be_visible()
    expect(page.get_by_text("Commuting")).to_have_count(0)


def test_a_role_is_changed_in_the_preview_of_a_path(page, tmp_path):
    page.goto("/data")
    click(page, "Import a file")
    page.get_by_label("Or the path of a file").fill(str(save(tmp_path, CLEAN)))
    page.keyboard.press("Enter")
    expect(page.get_by_text("8 rows, 3 attributes, 3 labels")).to_be_visible()
    settle(page)
    page.get_by_test_id("stDataFrame").click(position={"x": 60, "y": 52})
    for key in ("ArrowRight", "Enter"):  # from the identifier's name to its role
        page.wait_for_timeout(200)
        page.keyboard.press(key)
    click(page, "Attribute", "option")
    expect(page.get_by_text("8 rows, 4 attributes, 3 labels")).to_be_visible()


def test_hostile_names_show_as_typed_in_every_view(page):
    page.goto("/data")
    upload(page, SAMPLES / "hostile-names.csv")
    click(page, "Import")
    expect(page.get_by_role("alert")).to_contain_text("**bold** $x$")
    charts = {
        "Labels": "label-frequencies",
        "Co-occurrence": "co-occurrence",
        "Label sets": "label-sets",
        "Imbalance": "label-imbalance",
        "Attributes": "attribute-by-label",
    }
    for view, chart in charts.items():
        click(page, view, "tab")
        for name in ("**bold** $x$ :smile:", "![a](x.png)"):
            expect(page.locator(f".st-key-{chart}")).to_contain_text(name)
    expect(page.locator(".st-key-attribute-by-label")).to_contain_text("<b>b</b>")
    choose(page, "Attribute", "<img")
    expect(page.locator(".st-key-attribute-by-label")).to_contain_text("<img src=x onerror=alert(1)>")
    click(page, "Rows", "tab")
    expect(page.get_by_text("40 of 40 rows")).to_be_visible()
    expect(page.locator('img[src^="x"]')).to_have_count(0)


def test_the_preview_keeps_its_name_its_open_list_and_its_place(page):
    page.goto("/data")
    upload(page, SAMPLES / "labels/distinct_ids.csv")
    name = page.get_by_role("textbox", name="Name")
    name.fill("Walls")
    name.press("Enter")
    settle(page)
    labels = page.get_by_test_id("stMultiSelect")
    labels.get_by_role("combobox").click()
    click(page, "visit_id", "option")
    expect(page.get_by_test_id("stAlert")).to_contain_text("holds 'v00'")
    expect(page.get_by_role("option", name="side")).to_be_visible()
    page.keyboard.press("Escape")
    labels.get_by_role("button", name="visit_id").click()
    expect(name).to_have_value("Walls")
    page.reload()
    expect(name).to_have_value("Walls")
    go_to(page, "Mine")
    page.go_back()
    expect(name).to_have_value("Walls")
    go_to(page, "Mine")
    click(page, "Choose a dataset", "link")
    expect(page.get_by_role("heading", name="Public benchmarks")).to_be_visible()
