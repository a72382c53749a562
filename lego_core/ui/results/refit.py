"""The Results page's tab that refits one of a run's classifiers on all rows."""

from functools import partial
from pathlib import Path

import pandas as pd
import streamlit as st

from lego_core.classifiers.registry import DEFAULT_METHOD
from lego_core.concurrency.progress import Progress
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
from lego_core.ui.results.header import Results
from lego_core.ui.shared import jobs, view
from lego_core.ui.shared.models import model_path, offer_model, open_model

_DEFAULT = Configuration("", "", DEFAULT_METHOD, "")  # `LegoClassifier()`, for a run that has no blend


def show_refit(results: Results) -> None:
    run, measure = results.run, MEASURES[results.measure]
    with st.container(horizontal=True):
        dataset = results.choose("dataset")
        summary = results.computed(fold_summary, (results.measure,))
        summary = summary[summary["dataset"] == dataset]
        summary = summary.sort_values("mean", ascending=not measure.higher_is_better, kind="stable")
        title = f"Classifier: the blend, then by {mid_sentence(measure.title)}"
        configuration = view.choice("run.model", st.selectbox, title, _labels(run, summary), width=560)
    st.caption(
        f"Mines and trains again on all {run.datasets[dataset].rows:,} rows, with "
        + ("the default settings. " if configuration == _DEFAULT else "this run's settings. ")
        + "The best of many owes something to luck, so expect a little less on new data."
        + " This example has no copy of its data: a benchmark is downloaded if need be." * run.is_example
        + " A model file holds no code, so your own estimators are not offered." * bool(run.spec.own)
    )

    identity = (run.datasets[dataset].fingerprint, run.spec.to_record(), tuple(configuration))
    method, learner = configuration[2:]
    parts = [title_of("method", method), learner and title_of("learner", learner), configuration.attributes]
    path = model_path(" ".join(filter(None, [dataset[:20], *parts])), repr(identity).encode())
    if not path.exists() and not jobs.exists(path):
        button = st.empty()
        if not button.button("Fit on all rows", type="primary", icon=":material/model_training:"):
            return
        button.empty()
        jobs.start(path, partial(_refit, run, dataset, configuration, path))
    if jobs.follow(path, "Mining and training on all rows…", patience=0.5) and path.exists():
        st.success("The model is ready, and is kept on this computer.", icon=":material/check:")
        if earned := open_model(path).earned:
            st.markdown(earned)
        with st.container(horizontal=True, vertical_alignment="center"):
            offer_model(path)
            st.page_link(
                "pages/predict.py",
                label="**Predict with it**",
                icon=":material/arrow_forward:",
                query_params={"model": path.stem},
            )


def _labels(run: Run, summary: pd.DataFrame) -> dict[Configuration, str]:
    """The blends, then the others, each best first."""
    labels: dict[Configuration, str] = {}
    if DEFAULT_METHOD not in summary["method"].array:
        labels[_DEFAULT] = f"{title_of('method', DEFAULT_METHOD)}, the default (not in this run)"
    summary = summary.sort_values("method", key=lambda methods: methods != DEFAULT_METHOD, kind="stable")
    for title, row in zip(row_titles(summary), summary.itertuples(), strict=True):
        configuration = Configuration(row.attributes, row.selector, row.method, row.learner)
        if not run.spec.own_in([configuration]):
            score = f": {row.mean:.3f}" if row.count else ""
            labels[configuration] = f"{title} · {title_of('attributes', row.attributes)}{score}"
    return labels


def _refit(run: Run, dataset: str, configuration: Configuration, path: Path, report: Progress) -> None:
    from lego_core import model_file  # loads scikit-learn, which the other tabs should not wait for
    from lego_core.estimators import LegoClassifier

    classifier = LegoClassifier() if configuration == _DEFAULT else run.spec.classifier(configuration)
    model = model_file.fit_model(_data_of(run, dataset), classifier, report)
    workspace.write_atomically(path, model_file.to_bytes(model))


def _data_of(run: Run, name: str) -> Dataset:
    if not run.is_example:
        return run.dataset(name)
    if reference := library.reference_of(run.datasets[name].fingerprint):
        return library.open_dataset(reference)
    raise LegoError(f"This example has no copy of {name}, and the same data is not on this computer.")
