"""Multi-label LeGo: mine exceptional label networks, and classify with their descriptions."""

from importlib import import_module
from typing import Any

__version__ = "0.2.0"

# Imported on first use, so that `lego --help` and the first page wait for neither numba nor scikit-learn.
_EXPORTS = {
    "errors": ["LegoError"],
    "data.dataset": ["Dataset"],
    "data.load": ["load"],
    "networks.network": ["Network"],
    "networks.learning": ["learn_network"],
    "mining.description": ["Condition", "Description"],
    "mining.settings": ["MiningSettings"],
    "mining.result": ["MiningResult"],
    "mining.subgroup": ["Subgroup"],
    "mining.noise": ["Verdict"],
    "mining.search": ["mine"],
    "mining.verdict": ["noise_sentence"],
    "mining.stability": ["link_stability"],
    "mining.confirmation": ["confirm"],
    "charts.saving": ["save_figure"],
    "classifiers.blend": ["Blend"],
    "classifiers.per_label": ["BinaryRelevance", "ClassifierChain"],
    "classifiers.powerset": ["LabelPowerset"],
    "classifiers.pairwise": [
        "CalibratedLabelRanking",
        "TwoStageVoting",
        "TwoStageChain",
        "TwoStagePrunedChain",
    ],
    "classifiers.adapted": ["MLkNN", "MLC45"],
    "classifiers.ensembles": ["EnsembleOfChains", "RAkEL", "MultiLabelForest"],
    "classifiers.cutoff": ["CardinalityCutoff"],
    "classifiers.shared_split": ["SharedSplit"],
    "estimators": ["LegoFeatures", "LegoClassifier"],
    "model_file": ["fit_model", "read_model", "write_model"],
    "prediction": ["predict_file"],
    "evaluation.folds": ["make_folds"],
    "evaluation.measures": ["evaluate"],
    "evaluation.scores": ["read_scores"],
    "evaluation.cases": ["make_cases"],
    "evaluation.ranks": ["rank_cases"],
    "evaluation.tables": ["measures_table"],
    "evaluation.verdict": ["give_verdict"],
    "experiments.spec": ["ExperimentSpec"],
    "experiments.store": ["Run"],
    "experiments.runner": ["execute"],
    "experiments.catalogue": ["open_run"],
    "charts.critical_difference": ["critical_difference_diagram"],
    "publishing.analysis_file": ["export_analysis"],
    "publishing.importing": ["import_analysis"],
    "publishing.report": ["write_report"],
    "publishing.sources": ["load_checked"],
}
_MODULE_OF = {name: module for module, names in _EXPORTS.items() for name in names}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
