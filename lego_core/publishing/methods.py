"""A report's methods section, from the settings that were really used, and the sources that it cites."""

from typing import Any

from lego_core.arrays.statistics import ALPHA
from lego_core.classifiers.registry import CUTOFFS, DEFAULT_CUTOFF, DEFAULT_METHOD, LEARNERS, METHODS, PAPERS
from lego_core.experiments.manifest import library_versions
from lego_core.experiments.spec import ExperimentSpec
from lego_core.experiments.store import Run
from lego_core.mining.association import FEWEST_CASES
from lego_core.mining.noise import Verdict
from lego_core.mining.overlap import NEAR_DUPLICATE
from lego_core.mining.result import MiningResult
from lego_core.mining.settings import MiningSettings
from lego_core.networks.learning import OPTIMAL_GLOBAL, RESTARTS, SCORES
from lego_core.publishing.contents import Report
from lego_core.selection import SELECTORS, attribute_set_phrase
from lego_core.text.phrases import counted, joined, mid_sentence

_THESIS = PAPERS["thesis"]
_REFERENCES = {
    _THESIS: "Duivesteijn, W. (2013). Exceptional Model Mining, chapter 9: Multi-label LeGo – Enhancing "
    "Multi-label Classifiers with Local Patterns. Doctoral thesis, Leiden University. "
    "https://hdl.handle.net/1887/21760",
    PAPERS[
        "two-stage"
    ]: "Madjarov, G., Gjorgjevikj, D. and Džeroski, S. (online 2011). Two stage architecture for "
    "multi-label learning. Pattern Recognition. doi:10.1016/j.patcog.2011.08.011",
}


def paragraphs(report: Report) -> list[str]:
    """What holds for several datasets is said once."""
    results = {chapter.name: chapter.result for chapter in report.chapters if chapter.result is not None}
    texts = [_data(report)]
    for describe in (_search, _networks, _noise_test, _links):
        names_of: dict[str, list[str]] = {}
        for name, result in results.items():
            names_of.setdefault(describe(result), []).append(name)
        texts += [f"{joined(names)}: " * (len(names_of) > 1) + text for text, names in names_of.items()]
    if report.run:
        shown = {result.settings for result in results.values()}
        texts += [
            _experiment(report.run, shown == {report.run.spec.mining}),
            *_classifiers(report.run.spec),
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
    text = (
        f"a beam search of width {settings.width} and depth {settings.depth}"
        f"{', with a diverse beam' if settings.diverse else ''}, over {settings.bins} equal-frequency bins "
        f"and subgroups of {settings.min_coverage * 100:g}% to {settings.max_coverage * 100:g}% of the rows, "
        f"keeping the best {settings.keep:,} descriptions by {mid_sentence(settings.measure.title)}"
    )
    text += f", on the labels {joined(settings.labels)}" if settings.labels else ""
    text += f", for the links {joined(' – '.join(pair) for pair in settings.pairs)}" if settings.pairs else ""
    if settings.adjust != "all":
        text += f", adjusting for {'no attribute' if settings.adjust == 'none' else joined(settings.adjust)}"
    return text + ", with optimal subgroup networks" * settings.optimal


def _search(result: MiningResult) -> str:
    settings = result.settings
    echoes = ", and so are those that only echo a better one's change" * settings.measure.symmetric
    return (
        f"All rows were searched by exceptional model mining ({_THESIS}): {_beam(settings)}. The measure is "
        f"{settings.measure.definition}. Descriptions whose rows overlap by a Jaccard index of at least "
        f"{NEAR_DUPLICATE} are one finding{echoes}."
    )


def _networks(result: MiningResult) -> str:
    learner, count = result.learner, len(result.learner.labels)
    whole = "optimal" if count <= OPTIMAL_GLOBAL else f"the best of {RESTARTS + 1} hill climbs"
    parts = "optimal" if learner.optimal else "found by a hill climb from the global network"
    score = SCORES[learner.score] + " with an equivalent sample size of 1" * (learner.score == "bdeu")
    labels = "all labels" if count == result.study.Y.shape[1] else f"{count} of the labels"
    return (
        f"The Bayesian networks span {labels} and are scored by {score}. The global network is {whole}, and "
        f"each subgroup's is {parts}."
    )


def _adjusted_for(result: MiningResult) -> str:
    study = result.study
    further = [] if study.adjust_only is None else list(study.adjust_only)
    return joined(["all attributes", *further] if result.settings.adjust == "all" else study.covariates)


def _noise_test(result: MiningResult) -> str:
    earlier = ""
    if result.shuffled_bests is not None:
        earlier = (
            f" An earlier test repeated the search on {counted(len(result.shuffled_bests), 'shuffle')} of "
            "the label rows. It asks only whether the labels depend on the attributes, so it earns no "
            "verdict, and the script does not repeat it."
        )
    if (test := result.noise) is None:
        return f"No noise test was made.{earlier}"
    shared = "" if result.study.groups is None else ", the same for all rows of a group,"
    text = (
        "In the noise test, each row's efficient scores for the pairs' log odds ratios were given a random "
        f"sign{shared} and the search was repeated on them, up to {counted(test.draws, 'time')} (seed "
        f"{test.seed}). A description's p-value is (1 + the draws whose best is at least as good) / (1 + the "
        "draws), which allows for the search. The draws end early once no description can pass. "
    )
    if not result.study.covariates:
        return f"{text}Nothing was adjusted for. “{Verdict.STANDS_OUT}” means p ≤ {ALPHA}.{earlier}"
    return (
        f"{text}The test was made adjusted for {_adjusted_for(result)}, and crude. “{Verdict.STANDS_OUT}” "
        f"means an adjusted p ≤ {ALPHA}, “{Verdict.CRUDE}” that only the crude p is as small, and "
        f"“{Verdict.CHANCE}” that neither is.{earlier}"
    )


def _links(result: MiningResult) -> str:
    attributes = ", and for the attributes too unless a table says crude" * bool(result.study.covariates)
    return (
        "Odds ratios come from logistic regressions inside the subgroup and outside it, which adjust for the "
        f"other labels{attributes}. None is given where a cell of the pair's table has fewer than "
        f"{FEWEST_CASES} rows. A link's p-value has Bonferroni's correction for the pairs that have cases "
        "enough to be tested. Neither it nor the intervals allow for the subgroup having been picked by a "
        "search, so the largest differences are likely to be overstated."
    )


def _experiment(run: Run, same_search: bool) -> str:
    spec = run.spec
    split = "each dataset's own train/test split"
    if spec.split != "given":
        split = f"{spec.folds}-fold cross-validation with {spec.split} folds"
        split += f", repeated {spec.repeats} times" * (spec.repeats > 1)
    sets = joined(map(attribute_set_phrase, spec.attributes))
    parts = [f"Classifiers were evaluated by {split} (seed {spec.seed}), on {sets}."]
    if grouped := [f"{name} ({info.groups:,} groups)" for name, info in run.datasets.items() if info.groups]:
        parts.append(f"No group of rows was on both sides of a split in {joined(grouped)}.")
    if spec.mines:
        search = "the same search" if same_search else _beam(spec.mining)
        size = "one description for each original attribute"
        selectors = " ".join(_described(SELECTORS[name]) for name in spec.selectors)
        parts.append(
            f"Following the LeGo approach ({_THESIS}), descriptions were mined from the training rows of "
            f"each fold alone, by {search}. Selection took up to "
            f"{counted(spec.size, 'description') if spec.size else size} as 0/1 attributes. {selectors}"
        )
    return " ".join([*parts, "Imputing, encoding, scaling and tuning saw the training rows only."])


def _classifiers(spec: ExperimentSpec) -> list[str]:
    own = {name: f"{name}: the scikit-learn estimator {text}." for name, text in spec.own}
    methods = [own.get(name) or _described(METHODS[name]) for name in spec.methods]
    if any(METHODS[name].two_stage for name in spec.methods if name not in own):
        methods.append(f"The two-stage methods had a threshold of {spec.threshold:g}.")
    if spec.cutoff != DEFAULT_CUTOFF or DEFAULT_METHOD in spec.methods:
        methods.append(f"Cut-off: {CUTOFFS[spec.cutoff].help}")
    texts = [f"Methods. {' '.join(methods)}"]
    if any(map(spec.takes_learner, spec.methods)):
        learners = (own.get(name) or _described(LEARNERS[name]) for name in spec.learners)
        texts.append(f"Base learners. {' '.join(learners)}")
    return texts


def _described(entry: Any) -> str:
    """A method, learner or selector in its own words."""
    remarks = [getattr(entry, "short", ""), (paper := getattr(entry, "reference", "")) and f"as in {paper}"]
    remark = "; ".join(remark for remark in remarks if remark not in ("", entry.title))
    return f"{entry.title}{f' ({remark})' if remark else ''}: {entry.help} {entry.explanation}"


def _statistics(spec: ExperimentSpec) -> str:
    folds = (
        "A single split gives no measure of the noise within a dataset."
        if spec.split == "given"
        else "The best classifier with descriptions was set against the best without, both picked on the "
        "test folds. Within a dataset, the change was tested by the Nadeau–Bengio corrected paired t-test "
        f"over the folds, with Holm's correction, at α = {ALPHA}."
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
