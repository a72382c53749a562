"""How datasets, networks and findings show in a notebook. The HTML needs no script, so it shows anywhere."""

import json
import math
from html import escape
from typing import TYPE_CHECKING, Any

import pandas as pd

from lego_core.text.phrases import counted

if TYPE_CHECKING:
    from lego_core.data.dataset import Dataset
    from lego_core.networks.network import Network

_ROWS, _COLUMNS = 10, 12


def _page(title: str, *parts: str | pd.DataFrame) -> str:
    """Text is escaped, and tables are cut short."""
    blocks = [f"<p><b>{escape(title)}</b></p>"]
    for part in parts:
        if isinstance(part, pd.DataFrame) and len(part):
            blocks.append(part.head(_ROWS).to_html(index=False, border=0, na_rep="", max_cols=_COLUMNS))
            blocks += [f"<p>and {len(part) - _ROWS:,} more</p>"] if len(part) > _ROWS else []
        elif isinstance(part, str) and part:
            blocks.append(f"<p>{escape(part)}</p>")
    # Or a notebook would read the text between two dollar signs as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(blocks)}</div>'


def dataset_html(dataset: "Dataset") -> str:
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


def network_bundle(network: "Network") -> dict[str, Any]:
    """The drawing for notebooks that know Plotly, and the strongest links for those that do not."""
    links = sorted(network.strengths.items(), key=lambda link: -abs(link[1]))
    rows = [(*pair, f"{math.exp(strength):.3g}" if network.counts.size else "") for pair, strength in links]
    title = f"A network of {counted(len(network.labels), 'label')} and {counted(len(links), 'link')}"
    return {
        "application/vnd.plotly.v1+json": json.loads(network.plot().to_json()),
        "text/html": _page(title, pd.DataFrame(rows, columns=["label", "other label", "odds ratio"])),
    }
