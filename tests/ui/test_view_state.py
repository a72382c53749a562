"""The rule for every page: whatever the user sets is as it was after a reload or a change of tab."""

import pytest
from streamlit.testing.v1 import AppTest

import lego_core as lego
from lego_core.mining import store
from lego_core.model_file import fit_model, to_bytes
from lego_core.ui.shared import view
from lego_core.ui.shared.models import keep_upload
from tests.ui.driver import ROOT, opened, ran

PAGES = sorted(path.stem for path in (ROOT / "pages").glob("*.py"))
LINKS = {"mine": {"search.form-open": "true"}, "learn": {"lesson": "beam"}}
# These stand for the address or for stored work, and changing one leads somewhere else.
NOT_VIEW_STATE = ("chosen", "condition", "new-condition", "note")
CHOICES = ("selectbox", "radio", "multiselect", "button_group", "select_slider")
OFFERED = []
KINDS = (*CHOICES, "toggle", "checkbox", "slider", "number_input", "text_input", "text_area")


def widgets(app):
    found = [widget for kind in KINDS for widget in app.get(kind)]
    return {w.key or w.label: w for w in found if not (w.key or "").startswith(NOT_VIEW_STATE)}


def screen(app):
    return {name: widget.value for name, widget in widgets(app).items() if not widget.disabled}


def change(widget):
    """Set the widget to something else, as a user would."""
    value = widget.value
    if widget.type in ("toggle", "checkbox"):
        widget.set_value(not value)
    elif widget.type in ("text_input", "text_area"):
        widget.set_value("≤")
    elif widget.type in ("slider", "number_input"):
        last = value[-1] if isinstance(value, tuple) else value or 0
        last += type(last)(
            widget.step if widget.max is None or last + widget.step <= widget.max else -widget.step
        )
        widget.set_value((value[0], last) if isinstance(value, tuple) else last)
    elif isinstance(value, list):
        widget.set_value(value[:-1] if len(value) > 1 else [*value, *other_options(widget)[:2]])
    elif others := other_options(widget):
        widget.set_value(others[0])


@pytest.fixture(autouse=True)
def offered(monkeypatch):
    """AppTest knows only the options' titles, so note the options themselves as the widgets are drawn."""
    among = view._among

    def noting(value, options, *rest):
        OFFERED.append(options)
        return among(value, options, *rest)

    OFFERED.clear()
    monkeypatch.setattr(view, "_among", noting)


def other_options(widget):
    def titles(options):
        try:
            return [str(widget.format_func(option)) for option in options]
        except Exception:
            return None

    options = next((options for options in OFFERED if titles(options) == list(widget.options)), [])
    chosen = widget.value if isinstance(widget.value, list) else [widget.value]
    return [option for option in options if option not in chosen]


@pytest.fixture
def url():
    dataset = lego.load("cafe")
    result = lego.mine(dataset.X, dataset.Y, permutations=19)
    return {"data": "cafe", "search": store.save(dataset, result)}


def tab_groups(app):
    """The key and the titles of each row of tabs."""
    for block in app.get("tab_container"):
        yield block.proto.id.split("-", 2)[-1], [tab.label for tab in block.children.values()]


@pytest.mark.parametrize("page", PAGES)
def test_every_choice_outlasts_a_reload_and_a_change_of_tab(page, url):
    url |= LINKS.get(page, {})
    if page == "predict":
        model = fit_model(lego.load("cafe"), lego.LegoClassifier("br", "tree", attributes="O"))
        keep_upload("cafe.model", to_bytes(model))
    app = opened(page, url)
    key, titles = next(tab_groups(app), (None, [None]))
    assert key is None or "." in key, "tabs go through view.tabs"
    for title in titles:
        app = opened(page, url | {key: title}) if key else app
        before = screen(app)
        assert not [name for name in before if "." not in name], "widgets go through view.kept"
        for widget in widgets(app).values():
            if not widget.disabled:
                change(widget)
        left = screen(ran(app))
        assert left != before or not before
        assert screen(opened(page, app.query_params)) == left
        if key:
            for other in (titles[titles.index(title) - 1], title):
                app.session_state["address"][key] = other
                ran(app)
            assert screen(app) == left


def test_a_filter_does_not_follow_to_another_dataset():
    def script():
        import streamlit as st

        from lego_core.ui.shared import address, view

        address.restore("page")
        st.button("Other data", on_click=address.remember, kwargs={"data": "birds"})
        for name in ("data.filter", "search.filter", "page.filter"):
            view.kept(name, st.text_input, name)

    app = AppTest.from_function(script)
    app.query_params.update({"data": "cafe", "data.filter": "a", "search.filter": "b", "page.filter": "c"})
    assert [box.value for box in ran(app).text_input] == ["a", "b", "c"]
    app.button[0].click()
    assert [box.value for box in ran(app).text_input] == ["", "", "c"]


@pytest.mark.parametrize("junk", ["", "null", "-7", "1e999", "NaN", "[[]]", '{"a":1}', "[9,true]", "9" * 400])
def test_an_edited_link_falls_back_to_the_defaults(junk):
    def script():
        import streamlit as st

        from lego_core.ui.shared import address, view

        address.restore("page")
        view.kept("a.number", st.number_input, "Number", 1, 9, 3)
        view.kept("a.range", st.slider, "Range", 0, 9, (2, 4))
        view.kept("a.toggle", st.toggle, "Toggle", True)
        view.kept("a.choice", st.selectbox, "Choice", ["x", "y"], 1)
        view.kept("a.several", st.multiselect, "Several", ["x", "y"])

    app = AppTest.from_function(script)
    defaults = screen(ran(app))
    app = AppTest.from_function(script)
    app.query_params.update(dict.fromkeys(defaults, junk))
    assert screen(ran(app)) == defaults
