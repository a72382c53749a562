"""The subgroup's rows, and the files that take it to other tools."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from lego_core.charts.subgroups import condition_figure
from lego_core.data.dataset import Dataset
from lego_core.data.writers import to_arff
from lego_core.mining.notes import load_starred
from lego_core.mining.result import MiningResult
from lego_core.mining.subgroup import Subgroup
from lego_core.networks.files import to_bif, to_graphml
from lego_core.networks.probabilities import has_full_tables
from lego_core.text import exports
from lego_core.ui.shared import view
from lego_core.ui.shared.display import file_stem, offer_file, show_chart, show_table

_SHOWN_CELLS = 50_000
_SHOWN_ATTRIBUTES = 60


def show_rows(dataset: Dataset, subgroup: Subgroup) -> None:
    names = subgroup.description.attributes
    places = st.columns(2)
    for i, name in enumerate(names):
        conditions = [
            condition for condition in subgroup.description.conditions if condition.attribute == name
        ]
        with places[i % 2]:
            figure = condition_figure(dataset.X[name], conditions, subgroup.mask)
            show_chart(figure, f"condition-{i + 1}", alt="The condition on its attribute's histogram")
    others = [name for name in dataset.X.columns if name not in names]
    table = pd.concat([dataset.X[list(names)], dataset.Y, dataset.X[others[:_SHOWN_ATTRIBUTES]]], axis=1)[
        subgroup.mask
    ]
    shown = table.head(_SHOWN_CELLS // table.shape[1])
    show_table(shown, "covered-rows", alt="The rows that the description covers")
    if len(shown) < len(table) or len(others) > _SHOWN_ATTRIBUTES:
        attributes = table.shape[1] - dataset.Y.shape[1]
        st.caption(
            f"These are {len(shown):,} of its {len(table):,} rows, with {attributes:,} of the "
            f"{dataset.X.shape[1]:,} attributes. The Export tab has them all."
        )


def show_exports(dataset: Dataset, result: MiningResult, subgroup: Subgroup) -> None:
    stem = file_stem(dataset.name)

    def download(label: str, write: Callable[[], str | bytes], ending: str, obstacle: str = "") -> None:
        name = f"{stem}-{ending}"
        offer_file(label, write, name, key=name, help=obstacle or None, disabled=bool(obstacle))

    left, right = st.columns(2, border=True)
    with left:
        st.markdown("**Networks**")
        st.caption("BIF holds the probability tables too, and spells names in Latin letters only.")
        for name, network in (("subgroup", subgroup.network), ("global", result.global_network)):
            title, too_large = f"{name.capitalize()} network", not has_full_tables(network)
            obstacle = "A label has too many parents to list its whole table." * too_large
            with st.container(horizontal=True):
                download(f"{title} as BIF", partial(to_bif, network), f"{name}.bif", obstacle)
                download(f"{title} as GraphML", partial(to_graphml, network), f"{name}.graphml")
    with right:
        st.markdown("**The data, with a 0/1 column for each description**")
        choices = {
            "This description": [subgroup.description],
            "The ten best findings": [result.descriptions[i] for i in result.findings[:10]],
            "The starred ones": load_starred(dataset),
        }
        choices = {title: descriptions for title, descriptions in choices.items() if descriptions}
        descriptions = choices[
            view.kept(
                "inspect.export",
                st.radio,
                "Descriptions",
                list(choices),
                horizontal=True,
                label_visibility="collapsed",
            )
        ]
        st.caption(
            "They were found with these rows' labels, so do not test a classifier on them. The Experiment "
            "page mines inside each fold."
        )

        def attributes() -> pd.DataFrame:
            from lego_core.estimators import attribute_set  # here, because it brings scikit-learn with it

            return attribute_set(dataset.X, descriptions, "L")

        def as_csv() -> bytes:
            return exports.to_csv(pd.concat([attributes(), dataset.Y], axis=1))

        with st.container(horizontal=True):
            download("Data as CSV", as_csv, "with-descriptions.csv")
            download(
                "Data as ARFF",
                lambda: to_arff(attributes(), dataset.Y, dataset.name),
                "with-descriptions.arff",
            )
