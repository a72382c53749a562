"""What Mine and Inspect say, against counts of our own, and that no action loses the user's place."""

import json
import threading
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import lego_core as lego
from lego_core.mining import store
from lego_core.mining.notes import note_on, update_note
from lego_core.ui.shared import jobs, searches
from lego_core.ui.shared.searches import as_rule
from tests.ui.driver import opened, press, ran, text_of

DATA = lego.load("tidepools")
X, Y = DATA.X, DATA.Y
SHELTERED = lego.Condition("wave exposure", "=", "sheltered")
SHALLOW = lego.Condition("depth (cm)", "≤", 50)
PLANTED = lego.Description((SHELTERED, SHALLOW))


@cache
def mined(**settings):
    return lego.mine(DATA, **{"permutations": 19, "width": 3} | settings)


def saved(result):
    return {"data": "tidepools", "search": store.save(DATA, result)}


def listing(app, name):
    """The rows of a listing, by column title."""
    element = next(part for part in app.get("bidi_component") if part.proto.id.endswith(f"-{name}"))
    columns = json.loads(element.proto.json)["columns"]
    return {column["title"]: column["cells"] for column in columns}


@pytest.fixture
def held(monkeypatch):
    """Searches and noise tests wait until they are cancelled, or this event is set."""
    released = threading.Event()

    def waiting(work):
        def wait(*arguments, progress, **keywords):
            while not released.wait(0.01):
                progress(0)
            return work(*arguments, **keywords)

        return wait

    for name in ("mine", "noise_test"):
        monkeypatch.setattr(searches, name, waiting(getattr(searches, name)))
    yield released
    jobs.stop_all()
    jobs._jobs.clear()


def finish_jobs(held):
    held.set()
    for job in list(jobs._jobs.values()):
        job.outcome.result()


def test_mine_leads_with_the_verdict_and_the_finding():
    result = mined()
    app = opened("mine", saved(result))
    assert "stands out" in text_of(app) and result[0].sentence in text_of(app)
    assert not app.selectbox, "the settings are folded"
    table = listing(app, "descriptions")
    assert [table[title][0] for title in ("Description", "Verdict")] == [str(PLANTED), "Stands out"]
    assert table["What changed"][0] == result.changes([0])[0]
    assert table["Rows"][0] == str(PLANTED.covers(X).sum())


@pytest.mark.parametrize("ending", ["cancelled", "refused"])
def test_a_search_that_does_not_end_leaves_the_last_results_and_the_settings(ending, held, monkeypatch):
    def refuse(*_, **__):
        raise lego.LegoError("Too large.")

    if ending == "refused":
        monkeypatch.setattr(searches, "mine", refuse)
    url = saved(mined())
    app = opened("mine", url | {"search.form-open": "true"})
    app.number_input(key="search.form-depth").set_value(3)
    press(app, "Mine")
    if ending == "cancelled":
        press(app, "Cancel")
    assert ("Too large." in text_of(app)) == (ending == "refused")
    for tab in (app, opened("mine", app.query_params)):
        assert tab.number_input(key="search.form-depth").value == 3
        assert listing(tab, "descriptions")["Description"][0] == str(PLANTED)


def test_a_search_opens_with_its_own_settings():
    earlier = mined(adjust=("substrate",), pairs=(("mussel", "whelk"),), depth=1, min_coverage=0.125)
    url = saved(earlier)
    saved(mined())
    app = opened("mine", url | {"search.form-open": "true"})
    assert app.multiselect(key="search.form-attributes").value == ["substrate"]
    assert app.multiselect(key="search.form-pairs").value == [("mussel", "whelk")]
    assert "earlier settings" not in text_of(app)


def test_the_verdict_arrives_on_inspect(held):
    app = opened("inspect", saved(mined(permutations=0)))
    assert "Stands out" not in text_of(app)
    finish_jobs(held)
    assert "Stands out" in text_of(ran(app))


def test_a_cancelled_noise_test_stays_cancelled_until_it_is_asked_for(held):
    app = press(opened("mine", saved(mined(permutations=0))), "Cancel")
    app = opened("mine", app.query_params)
    assert "Not tested against noise" in text_of(app) and not jobs._jobs
    press(app, "Test against noise")
    finish_jobs(held)
    assert "stands out" in text_of(ran(app))


def test_a_stored_shuffle_test_opens_as_what_it_was(held):
    result = replace(mined(quality="weed", permutations=0), shuffled_bests=np.zeros(99))
    app = opened("mine", saved(result))
    table = listing(app, "descriptions")
    assert (table["Shuffle p"][0], table["Verdict"][0]) == ("0.01", "Not tested")
    assert "99 shuffles" in text_of(app) and not jobs._jobs


def test_a_found_rule_in_the_other_order_has_its_verdict_and_note():
    update_note(DATA, PLANTED, text="warm")
    rule = as_rule(lego.Description((SHALLOW, SHELTERED)))
    app = opened("inspect", saved(mined()) | {"rank": "7", "rule": rule})
    assert "Rank 1 of" in text_of(app) and "Stands out" in text_of(app)
    assert app.text_input[0].value == "warm"


def test_next_follows_the_table_as_it_is_filtered_and_sorted():
    view = {"data.filter": "depth<=", "mine.fold": "false", "search.descriptions-sort": '["rows","down"]'}
    url = saved(mined()) | view
    table = listing(opened("mine", url), "descriptions")
    sizes = [int(rows.replace(",", "")) for rows in table["Rows"]]
    assert sizes == sorted(sizes, reverse=True) and all("≤" in rule for rule in table["Description"])
    app = press(opened("inspect", url | {"rank": table["Rank"][0]}), "Next")
    assert f"Rank {table['Rank'][1]} of" in text_of(app)


def test_a_rule_of_ones_own_needs_no_search_and_its_threshold_can_be_typed():
    rule = as_rule(lego.Description((SHALLOW,)))
    app = opened("inspect", {"data": "tidepools", "rule": rule, "search.editing": "true"})
    app.text_input(key="condition-0-depth (cm)-typed").set_value("33.3")
    inside = X["depth (cm)"] <= 33.3
    assert f"{inside.sum()} rows ({inside.mean():.1%})" in text_of(ran(app))
    assert "not tested against noise" in text_of(app)


def test_the_picked_link_shows_its_counts():
    text = text_of(opened("inspect", saved(mined()) | {"rank.picked": '["whelk","mussel"]'}))
    inside, both = PLANTED.covers(X), (Y["whelk"] & Y["mussel"]).to_numpy(bool)
    assert (
        f"| Both | {both[inside].sum()} :gray[({both[inside].mean():.0%})] | {both[~inside].sum()} " in text
    )


def test_compare_offers_starred_rules():
    update_note(DATA, lego.Description((lego.Condition("depth (cm)", "≤", 33.3),)), starred=True)
    app = opened("inspect", saved(mined()) | {"inspect.tab": "Compare"})
    assert app.selectbox(key="search.compare").options[0] == "★ depth (cm) ≤ 33.3"
    assert f"Rows in both: {(PLANTED.covers(X) & (X['depth (cm)'] <= 33.3)).sum()}." in text_of(app)


def test_what_if_says_how_many_rows_back_it():
    url = saved(mined()) | {"inspect.tab": "What if"}
    app = opened("inspect", url | {"data.present": '["whelk"]'})
    here = Y[PLANTED.covers(X) & (Y["whelk"] == 1)]
    table = listing(app, "chances")
    assert f"{len(here)} rows here" in text_of(app) and not app.warning
    assert table["Counted here"] == [f"{here[label].mean():.1%}" for label in table["Label"]]

    seen = set(map(tuple, Y[PLANTED.covers(X)].to_numpy()[:, 1:]))
    unseen = next(values for values in np.ndindex((2,) * 7) if values not in seen)
    present, absent = (
        [name for name, v in zip(Y.columns[1:], unseen, strict=True) if v == on] for on in (1, 0)
    )
    app = opened("inspect", url | {"data.present": json.dumps(present), "data.absent": json.dumps(absent)})
    assert "0 rows here" in app.warning[0].value


def test_a_note_that_two_tabs_change_keeps_both_texts():
    url = saved(mined())
    tabs = {"warm": opened("inspect", url), "calm": opened("inspect", url)}
    for text, app in tabs.items():
        app.text_input[0].set_value(text)
        assert "Saved" in text_of(ran(app))
    assert note_on(DATA, PLANTED).text == "warm | calm"
    assert [ran(app).text_input[0].value for app in tabs.values()] == ["warm | calm"] * 2


@pytest.mark.parametrize("quality", ["weed", "shift"])
def test_the_thesis_measures_explain_themselves(quality):
    result = mined(quality=quality, depth=1)
    app = opened("inspect", saved(result) | {"rank": "1", "inspect.tab": "Quality"})
    assert result.settings.measure.explain(result[0])[-1] in text_of(app)
