"""How datasets, networks and findings show in a notebook. The HTML needs no script, so it shows anywhere."""

import json
import math
from typing import TYPE_CHECKING, Any

import pandas as pd
from markupsafe import Markup, escape

from lego_core.text.phrases import counted, mid_sentence

if TYPE_CHECKING:
    from lego_core.data.dataset import Dataset
    from lego_core.mining.result import MiningResult
    from lego_core.mining.subgroup import Subgroup
    from lego_core.networks.network import Network

_ROWS, _COLUMNS = 10, 12


def _number(value: float) -> str:
    return f"{value:,.0f}" if 100 <= abs(value) < 1e15 else f"{value:.3g}"


def _page(title: str, *parts: str | pd.DataFrame) -> str:
    """Text is escaped, and tables are cut short."""
    blocks = [f"<p><b>{escape(title)}</b></p>"]
    for part in parts:
        if isinstance(part, pd.DataFrame) and len(part):
            blocks.append(
                part.head(_ROWS).to_html(
                    index=False, border=0, na_rep="", max_cols=_COLUMNS, float_format=_number
                )
            )
            blocks += [f"<p>and {len(part) - _ROWS:,} more</p>"] if len(part) > _ROWS else []
        elif isinstance(part, str) and part:
            blocks.append(f'<div style="margin:0.6em 0">{escape(part)}</div>')
    # Or a notebook would read the text between two dollar signs as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(blocks)}</div>'


def dataset_html(dataset: Dataset) -> str:
    summary, counts = dataset.summary, dataset.Y.sum().sort_values(ascending=False, kind="stable")
    sizes = ", ".join(counted(int(summary[f"{noun}s"]), noun) for noun in ("row", "attribute", "label"))
    shares = [f"{count / len(dataset.Y):.1%}" for count in counts]
    return _page(
        f"{dataset.name}: {sizes}",
        dataset.about,
        pd.DataFrame({"label": counts.index, "rows": counts.to_numpy(), "share": shares}),
        "The first rows' attributes:",
        dataset.X.head(5),
        *map(str, dataset.notices),
        dataset.credit,
    )


def network_bundle(network: Network) -> dict[str, Any]:
    """The drawing for notebooks that know Plotly, and the strongest links for those that do not."""
    links = sorted(network.strengths.items(), key=lambda link: -abs(link[1]))
    rows = [(*pair, f"{math.exp(strength):.3g}" if network.counts.size else "") for pair, strength in links]
    title = f"A network of {counted(len(network.labels), 'label')} and {counted(len(links), 'link')}"
    return {
        "application/vnd.plotly.v1+json": json.loads(network.plot().to_json()),
        "text/html": _page(title, pd.DataFrame(rows, columns=["label", "other label", "odds ratio"])),
    }


def subgroup_html(subgroup: Subgroup) -> str:
    from lego_core.charts.card import card_html

    columns = [
        "label_a",
        "label_b",
        "both_inside",
        "odds_ratio_inside",
        "odds_ratio_outside",
        "p_value",
        "reading",
    ]
    test = "" if subgroup.p_value is None else f" (p = {subgroup.p_value:.2g})"
    return _page(
        f"{subgroup.description}: {counted(subgroup.rows, 'row')} ({subgroup.coverage:.0%})",
        subgroup.sentence,
        f"{subgroup.verdict}{test}. {subgroup.verdict.meaning(bool(subgroup.study.covariates))}",
        Markup(card_html(subgroup)),
        subgroup.links[columns],
    )


def result_html(result: MiningResult) -> str:
    from lego_core.mining.verdict import noise_sentence

    findings = result.findings
    table = result.to_frame(findings[:_ROWS])[
        ["rank", "description", "what_changed", "verdict", "rows", "quality"]
    ]
    more = f"These are the best of {counted(len(findings), 'distinct finding')}. to_frame() lists everything."
    title = f"{counted(len(result), 'description')}, by {mid_sentence(result.settings.measure.title)}"
    return _page(title, noise_sentence(result), table, more * (len(findings) > _ROWS))
