"""A survey as its owner saved it, with names that would run if anything took them for code."""

import html
import re

import pandas as pd

import lego_core as lego
from lego_core.experiments import catalogue
from lego_core.experiments.runner import execute
from lego_core.experiments.spec import ExperimentSpec
from lego_core.mining import store
from lego_core.mining.notes import update_note
from tests.planted import planted_table

MARKUP = "</script><img src=x onerror=alert(1)>"
CODE = "'''\"\"\"); raise SystemExit(7) #\\"
TEMPLATE = "{{ 7 * 191 }} %{x} $a$"
LABELS = [MARKUP, CODE, TEMPLATE, "größe"]
SETTINGS = lego.MiningSettings("shift", width=2, bins=3)
SPEC = ExperimentSpec(SETTINGS, methods=("br", "tsvm"), learners=("tree",), size=3, folds=3, seed=4)


def load_survey(folder, name="it's a survey.csv", seed=0):
    """Without its reading options, the file gives other data."""
    X, Y, _ = planted_table(seed, rows=240, labels=4, change="vanished", decoy=True)
    X = X.iloc[:, :4].round(3).set_axis([f"{number} {label}" for number, label in enumerate(LABELS)], axis=1)
    X.iloc[::9, 3] = -99
    table = pd.concat([X.assign(age=[20, 35, 50] * 80), Y.set_axis(LABELS, axis=1).astype(int)], axis=1)
    table.to_csv(folder / name, sep=";", decimal=",", index=False, float_format="%g")
    return lego.load(folder / name, labels=LABELS, missing=["-99"], ignore=["age"])


def analyse(dataset, permutations=19):
    """Mine, star the best description and write on a rule of one's own."""
    result = lego.mine(dataset.X, dataset.Y, permutations=permutations, n_jobs=1, **vars(SETTINGS))
    store.save(dataset, result)
    update_note(dataset, result[0].description, starred=True, text=f"Mine: {MARKUP}")
    update_note(dataset, lego.Description((lego.Condition(dataset.X.columns[1], ">", 0.4321),)), text=CODE)
    return result


def finished_run(*datasets, title=""):
    run = catalogue.open_run(catalogue.new_run(SPEC, datasets, title))
    assert execute(run, jobs=1).failed == 0
    return run


def script_of(page):
    return html.unescape(re.search(r'<code id="script"[^>]*>(.*?)</code>', page, re.DOTALL)[1])


def text_of(page):
    """What a reader sees above the script, with single spaces."""
    body = page[page.index("<body>") : page.index('<section id="repeat">')]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", body)).split())
