import json
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

import lego_core as lego
from lego_core.mining import store
from lego_core.mining.notes import Note, load_notes, update_note
from tests.mining.reference import mixed_table


@pytest.fixture
def data():
    return lego.Dataset("mixed", *mixed_table(0))


def test_a_search_reopens_whole(data):
    result = lego.mine(data.X, data.Y, quality="shift", labels=["y0", "y1", "y3"], permutations=19)
    search = store.save(data, result)
    assert store.saved_searches(data) == {search: result.settings}
    reopened = store.load(data, search)
    pd.testing.assert_frame_equal(reopened.to_frame(), result.to_frame(), check_exact=True)
    assert reopened.descriptions == result.descriptions
    assert reopened[3].network == result[3].network
    assert store.saved_searches(lego.Dataset("mixed", *mixed_table(1))) == {}


def test_damaged_and_newer_searches_are_refused(data):
    search = store.save(data, lego.mine(data.X, data.Y))
    path = store.dataset_folder(data) / search / "findings.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"version": 2}))
    with pytest.raises(lego.LegoError, match="newer"):
        store.load(data, search)
    path.write_text("{")
    with pytest.raises(lego.LegoError, match="damaged"):
        store.load(data, search)
    with pytest.raises(lego.LegoError, match="does not name a search"):
        store.load(data, "../elsewhere")


def test_stars_and_notes_written_at_once_are_all_kept(data):
    descriptions = lego.mine(data.X, data.Y).descriptions[:6]
    changes = [(d, change) for d in descriptions for change in ({"starred": True}, {"text": "Köln ≤ 3"})]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda task: update_note(data, task[0], **task[1]), changes))
    assert load_notes(data) == dict.fromkeys(descriptions, Note(True, "Köln ≤ 3"))
    update_note(data, descriptions[0], starred=False, text="")
    assert descriptions[0] not in load_notes(data)
