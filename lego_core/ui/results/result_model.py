"""The Results page's tab that refits one of a run's classifiers on all rows."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import streamlit as st

from lego_core.data.catalogue import library
from lego_core.data.dataset import Dataset
from lego_core.errors import LegoError
from lego_core.evaluation.factors import row_titles, title_of
from lego_core.evaluation.measures import MEASURES
from lego_core.evaluation.tables import fold_summary
from lego_core.experiments.spec import Configuration
from lego_core.experiments.store import Run
from lego_core.storage import workspace
from lego_core.text.phrases import mid_sentence
from lego_core.ui.results.result_view import View
from lego_core.ui.shared import jobs
from lego_core.ui.shared.models import model_path, offer_download


def show_refit(view: View) -> None:
    run, measure = view.run, MEASURES[view.measure]
    with st.container(horizontal=True):
        dataset = view.choose("dataset")
        summary = view.computed(fold_summary, (view.measure,))
        summary = summary[summary["dataset"] == dataset]
        summary = summary.sort_values("mean", ascending=not measure.higher_is_better, kind="stable")
        labels = {
            Configuration(row.attributes, row.selector, row.method, row.learner): f"{title} · "
            f"{title_of('attributes', row.attributes)}" + (f": {row.mean:.3f}" if row.count else "")
            for title, row in zip(row_titles(summary), summary.itertuples(), strict=True)
        }
        configuration = st.selectbox(
            f"Classifier, best {mid_sentence(measure.title)} first",
            list(labels),
            format_func=labels.__getitem__,
            key=f"refit-{run.folder.name}-{dataset}",
            width=560,
        )
    st.caption(
        f"Mines and trains again on all {run.datasets[dataset].rows:,} rows, with this run's settings. "
        "The best of many owes something to luck, so expect a little less on new data."
        + (" This example has no copy of its data: a benchmark is downloaded if need be." * run.is_example)
    )

    identity = (run.datasets[dataset].fingerprint, run.spec.to_record(), tuple(configuration))
    parts = [
        title_of(factor, level)
        for factor in ("method", "learner")
        if (level := getattr(configuration, factor))
    ]
    path = model_path(" ".join([dataset[:20], *parts, configuration.attributes]), repr(identity).encode())
    if not path.exists() and not jobs.exists(path):
        button = st.empty()
        if not button.button("Fit on all rows", type="primary", icon=":material/model_training:"):
            return
        button.empty()
        jobs.start(path, partial(_refit, run, dataset, configuration, path))
    if jobs.follow(path, "Mining and training on all rows…", patience=0.5) and path.exists():
        st.success("The model is ready, and is kept on this computer.", icon=":material/check:")
        with st.container(horizontal=True, vertical_alignment="center"):
            offer_download(path)
            st.page_link(
                "pages/predict.py",
                label="**Predict with it**",
                icon=":material/arrow_forward:",
                query_params={"model": path.stem},
            )


def _refit(
    run: Run, dataset: str, configuration: Configuration, path: Path, report: Callable[[float], None]
) -> None:
    from lego_core import model_file  # loads scikit-learn, which the other tabs should not wait for

    data = _data_of(run, dataset)
    report(0.1)
    model = model_file.fit_model(data, run.spec.classifier(configuration))
    report(0.8)
    workspace.write_atomically(path, model_file.to_bytes(model))


def _data_of(run: Run, name: str) -> Dataset:
    if not run.is_example:
        return run.dataset(name)
    reference = library.find(name)
    if reference and (data := library.open_dataset(reference)).fingerprint == run.datasets[name].fingerprint:
        return data
    raise LegoError(f"This example has no copy of {name}, and the same data is not on this computer.")
