"""A report's findings as tables: which links change in each, and by how much."""

import base64
from typing import Any

import pandas as pd

from lego_core.arrays.statistics import ALPHA
from lego_core.mining.sentences import ratio_in_words
from lego_core.mining.subgroup import Subgroup
from lego_core.publishing.contents import ReportedFinding
from lego_core.text import exports
from lego_core.text.names import without_stem
from lego_core.text.phrases import p_figure

_MOST_LINKS = 8


def link_rows(subgroup: Subgroup, fewest: int) -> list[dict[str, Any]]:
    """The links that differ, and the likeliest others up to `fewest`, with their figures as text."""
    tested, names = subgroup.links.dropna(subset="p_value"), without_stem(subgroup.learner.labels)
    shown = tested.head(min(max((tested["p_value"] <= ALPHA).sum(), fewest), _MOST_LINKS))
    return [
        {
            "pair": f"{names[link.label_a]} – {names[link.label_b]}",
            "counts": (link.both_inside, link.both_outside),
            "estimates": [
                ratio_in_words(link, c) for c in ("odds_ratio_inside", "odds_ratio_outside", "ratio")
            ],
            "p": p_figure(link.p_value),
            "reading": link.reading,
            "changed": link.changed,
        }
        for link in shown.itertuples()
    ]


def links_csv(entries: list[ReportedFinding]) -> str:
    """Every tested link of each entry, as the address of a download."""
    tables = []
    for description, subgroup in {entry.description: entry.subgroup for entry in entries}.items():
        if subgroup is not None:
            links = subgroup.links.dropna(subset="p_value")
            about = {"description": str(description), "verdict": subgroup.verdict.value}
            tables.append(links.assign(**about, adjusted=subgroup.is_adjusted)[[*about, *links, "adjusted"]])
    content = exports.to_csv(pd.concat(tables))
    return f"data:text/csv;base64,{base64.b64encode(content).decode()}"
