"""A report's methods section, from the settings that were really used, and the sources that it cites."""

from lego_core.classifiers.registry import LEARNERS, METHODS
from lego_core.experiments.manifest import library_versions
from lego_core.experiments.spec import ExperimentSpec
from lego_core.experiments.store import Run
from lego_core.mining.overlap import NEAR_DUPLICATE
from lego_core.mining.result import MiningResult
from lego_core.mining.settings import MiningSettings
from lego_core.networks.learning import OPTIMAL_GLOBAL, RESTARTS
from lego_core.publishing.contents import Report
from lego_core.selection import SELECTORS
from lego_core.text.phrases import counted, joined, mid_sentence

_THESIS, _TWO_STAGE = "Duivesteijn, 2013", "Madjarov et al., 2011"
_REFERENCES = {
    _THESIS: "Duivesteijn, W. (2013). Exceptional Model Mining, chapter 9: Multi-label LeGo – Enhancing "
    "Multi-label Classifiers with Local Patterns. Doctoral thesis, Leiden University. "
    "https://hdl.handle.net/1887/21760",
    _TWO_STAGE: "Madjarov, G., Gjorgjevikj, D. and Džeroski, S. (online 2011). Two stage architecture for "
    "multi-label learning. Pattern Recognition. doi:10.1016/j.patcog.2011.08.011",
}
_SETS = {
    "O": "the original attributes (O)",
    "S": "the descriptions alone (S)",
    "L": "attributes and descriptions together (L)",
}


def paragraphs(report: Report) -> list[str]:
    """Datasets that were searched alike share a paragraph."""
    searches: dict[str, list[str]] = {}
    for chapter in report.chapters:
        if chapter.result is not None:
            searches.setdefault(_search(chapter.result), []).append(chapter.name)
    texts = [_data(report), *(f"All rows of {joined(names)} were {text}" for text, names in searches.items())]
    if report.run:
        shown = {chapter.result.settings for chapter in report.chapters if chapter.result is not None}
        texts += [
            _experiment(report.run, shown == {report.run.spec.mining}),
            _statistics(report.run.spec),
        ]
    return [*texts, _software(report)]


def references(report: Report) -> list[str]:
    text = " ".join(paragraphs(report))
    return [reference for cited, reference in _REFERENCES.items() if cited in text]


def _data(report: Report) -> str:
    names = []
    for chapter in report.chapters:
        dataset = chapter.dataset
        remark = dataset and ("generated data" if dataset.generated else dataset.credit)
        names.append(chapter.name + (f" ({remark})" if remark else ""))
    return f"The data: {joined(names)}."


def _beam(settings: MiningSettings) -> str:
    return (
        f"a beam search of width {settings.width} and depth {settings.depth}"
        f"{', with a diverse beam' if settings.diverse else ''}, over {settings.bins} equal-frequency bins "
        f"and subgroups of {settings.min_coverage * 100:g}% to {settings.max_coverage * 100:g}% of the rows, "
        f"keeping the best {settings.keep:,} descriptions by {mid_sentence(settings.measure.title)}"
    )


def _search(result: MiningResult) -> str:
    settings, learner = result.settings, result.learner
    labels = (
        f"the labels {joined(learner.labels)}" if settings.labels else counted(len(learner.labels), "label")
    )
    whole = "optimal" if len(learner.labels) <= OPTIMAL_GLOBAL else f"the best of {RESTARTS + 1} hill climbs"
    parts = "optimal" if learner.optimal else "found by a hill climb from the global network"
    text = (
        f"searched by exceptional model mining with Bayesian networks ({_THESIS}): {_beam(settings)} "
        f"({settings.measure.definition}). The networks span {labels} and are scored by BDeu with an "
        f"equivalent sample size of 1; the global network is {whole}, and each subgroup's is {parts}. "
        f"Descriptions whose rows overlap by a Jaccard index of at least {NEAR_DUPLICATE} are one finding."
    )
    if result.shuffled_bests is None:
        return f"{text} No noise test was made."
    shuffles = len(result.shuffled_bests)
    return (
        f"{text} The whole search was repeated on {counted(shuffles, 'shuffle')} of the label rows (seed 0). "
        "A description's p-value is (1 + the shuffles whose best is at least as good) / "
        f"{shuffles + 1:,}. This allows for the search, and tests only whether the labels are unrelated to "
        "the attributes."
    )


def _experiment(run: Run, same_search: bool) -> str:
    spec, own = run.spec, dict(run.spec.own)
    split = "each dataset's own train/test split"
    if spec.split != "given":
        split = f"{spec.folds}-fold cross-validation with {spec.split} folds"
        split += f", repeated {spec.repeats} times" * (spec.repeats > 1)
    sets = joined(_SETS[name] for name in spec.attributes)
    parts = [f"Classifiers were evaluated by {split} (seed {spec.seed}), on {sets}."]
    if grouped := [f"{name} ({info.groups:,} groups)" for name, info in run.datasets.items() if info.groups]:
        parts.append(f"No group of rows was on both sides of a split in {joined(grouped)}.")
    if spec.mines:
        search = "the same search" if same_search else _beam(spec.mining)
        if not same_search:
            search += f", with networks on {joined(spec.mining.labels)}" if spec.mining.labels else ""
            search += ", with optimal subgroup networks" if spec.mining.optimal else ""
        size = "one description for each original attribute"
        selectors = joined(_explained(SELECTORS[name].title, SELECTORS[name].help) for name in spec.selectors)
        parts.append(
            f"Following the LeGo approach ({_THESIS}), descriptions were mined from the training rows of "
            f"each fold alone, by {search}. Selection took up to "
            f"{counted(spec.size, 'description') if spec.size else size} as 0/1 attributes, by: {selectors}."
        )
    methods = [METHODS[name] for name in spec.methods if name not in own]
    titles = [f"{mid_sentence(method.title)} ({method.short})" for method in methods]
    parts.append(f"Methods: {joined([*titles, *_own_estimators(spec.methods, own)])}.")
    if any(method.two_stage for method in methods):
        parts.append(f"The two-stage methods ({_TWO_STAGE}) had a threshold of {spec.threshold:g}.")
    if any(method.takes_learner for method in methods):
        learners = [LEARNERS[name] for name in spec.learners if name not in own]
        titles = [_explained(learner.title, learner.help) for learner in learners]
        parts.append(f"Base learners: {joined([*titles, *_own_estimators(spec.learners, own)])}.")
    return " ".join([*parts, "Imputing, encoding, scaling and tuning saw the training rows only."])


def _own_estimators(names: tuple[str, ...], own: dict[str, str]) -> list[str]:
    return [f"{name} (the estimator {own[name]})" for name in names if name in own]


def _explained(title: str, sentence: str) -> str:
    start = sentence if sentence.startswith("C =") else mid_sentence(sentence)
    return f"{title} ({start.removesuffix('.')})"


def _statistics(spec: ExperimentSpec) -> str:
    folds = (
        "A single split gives no measure of the noise within a dataset."
        if spec.split == "given"
        else "The best classifier with descriptions was set against the best without, both picked on the "
        "test folds. Within a dataset, the change was tested by the Nadeau–Bengio corrected paired t-test "
        "over the folds, with Holm's correction, at α = 0.05."
    )
    return (
        f"{folds} Mean ranks were compared by Friedman's and Nemenyi's tests, or Wilcoxon's for two; each "
        "diagram names its cases. Rows with no label or every label are left out of the ranking measures."
    )


def _software(report: Report) -> str:
    text = f"Software: {', '.join(map(' '.join, library_versions().items()))}."
    if report.run and (changed := report.run.changed_libraries()):
        text += f" The experiment began with {changed}, so a repeat may differ slightly."
    return text
