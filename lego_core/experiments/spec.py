"""What an experiment compares. It holds mining settings, never descriptions, so test labels cannot leak."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, field, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, Self

from annotated_types import Ge, Interval

from lego_core.classifiers.registry import (
    CUTOFFS,
    DEFAULT_CUTOFF,
    DEFAULT_LEARNER,
    DEFAULT_THRESHOLD,
    LEARNERS,
    METHODS,
    THESIS_LEARNERS,
    THESIS_METHODS,
)
from lego_core.entries import check_choice
from lego_core.errors import LegoError
from lego_core.evaluation.folds import SPLITS
from lego_core.experiments import own_estimators
from lego_core.mining.settings import MiningSettings
from lego_core.selection import ATTRIBUTE_SETS, DEFAULT_SELECTOR, SELECTORS
from lego_core.text.phrases import listed
from lego_core.validation import validate

if TYPE_CHECKING:
    from lego_core.data.dataset import Dataset
    from lego_core.estimators import LegoClassifier

MAX_FOLDS = 100
MAX_REPEATS = 50
MAX_FOLDS_IN_ALL = 999
MAX_SEED = 2**31 - 1


class Configuration(NamedTuple):
    attributes: str
    selector: str  # "" for attribute set O
    method: str
    learner: str  # "" for the methods that take none


@dataclass(frozen=True)
class ExperimentSpec:
    """What to cross-validate: every combination of attribute set, selector, method and learner.

    Parameters
    ----------
    mining : MiningSettings
        The search, which is repeated on the training rows of each fold.
    attributes : sequence of {"O", "S", "L"}
        The original attributes, the descriptions alone, or both.
    selectors : sequence of str
        How the descriptions are chosen from what the search finds.
    size : int, optional
        How many are chosen; by default one for each attribute.
    methods : sequence of str or (str, estimator)
        Names of multi-label methods. A pair enters a scikit-learn multi-label estimator under a name.
    learners : sequence of str or (str, estimator)
        Base learners for the methods that take one. A pair enters a scikit-learn classifier.
    threshold : float
        The two-stage methods' threshold.
    split : {"stratified", "random", "given"}
        How the rows are divided. Folds keep a dataset's groups together.
    folds, repeats : int
        The folds in one cross-validation, and how often it is done on new folds.
    seed : int
        For the folds, the random selector and the learners.
    cutoff : {"own", "hamming_loss", "cardinality"}
        How scores become label sets: by each method's own rule, with the blend aiming at Hamming loss, or
        so that a row gets as many labels on average as a training row has.

    Attributes
    ----------
    own : tuple of (str, str)
        The name of each of your estimators, and its class and settings as text. A run stores only this.
    estimators : dict
        Your estimators by name. It is empty in a spec that was read from a folder.

    Examples
    --------
    >>> from sklearn.neighbors import KNeighborsClassifier
    >>> spec = ExperimentSpec(methods=["br", ("5-NN", KNeighborsClassifier())], attributes=["O"], repeats=2)
    >>> [(each.method, each.learner) for each in spec.configurations], spec.fold_count
    ([('br', 'svm-rbf'), ('5-NN', '')], 10)
    """

    mining: MiningSettings = field(default_factory=MiningSettings)
    attributes: tuple[str, ...] = ("O", "S", "L")
    selectors: tuple[str, ...] = (DEFAULT_SELECTOR,)
    size: Annotated[int, Ge(1)] | None = None
    methods: tuple[Any, ...] = ("br",)
    learners: tuple[Any, ...] = (DEFAULT_LEARNER,)
    threshold: Annotated[float, Interval(ge=0, le=1)] = DEFAULT_THRESHOLD
    split: str = "stratified"
    folds: Annotated[int, Interval(ge=2, le=MAX_FOLDS)] = 5
    seed: Annotated[int, Interval(ge=0, le=MAX_SEED)] = 0
    repeats: Annotated[int, Interval(ge=1, le=MAX_REPEATS)] = 1
    cutoff: str = DEFAULT_CUTOFF
    own: tuple[tuple[str, str], ...] = ()
    estimators: dict[str, Any] = field(default_factory=dict, compare=False, repr=False)

    def __post_init__(self) -> None:
        for name in ("attributes", "selectors", "methods", "learners"):
            if isinstance(given := getattr(self, name), str):
                self._set(name, (given,))
            elif isinstance(given, Collection):
                self._set(name, tuple(given))
        validate(self)
        self._take_in_estimators()
        own = [name for name, _ in self.own]
        self._put_in_order("attributes", "attribute set", ATTRIBUTE_SETS, needed=True)
        self._put_in_order("methods", "method", [*METHODS, *own], needed=True)
        self._put_in_order("selectors", "selector", SELECTORS, needed=self.mines)
        needed = not self.learners and any(map(self.takes_learner, self.methods))
        self._put_in_order("learners", "learner", [*LEARNERS, *own], needed)
        check_choice("split", self.split, SPLITS)
        check_choice("cut-off", self.cutoff, CUTOFFS)
        if self.split == "given" and self.repeats > 1:
            raise LegoError("A dataset's own split is always the same, so it cannot be repeated.")
        if self.fold_count > MAX_FOLDS_IN_ALL:
            raise LegoError(
                f"Folds times repeats can be {MAX_FOLDS_IN_ALL} at most, not {self.fold_count:,}."
            )

    def _set(self, name: str, value: Any) -> None:
        object.__setattr__(self, name, value)

    def _take_in_estimators(self) -> None:
        """Leave only names among the methods and learners, and forget estimators that are not among them."""
        methods, own_methods = own_estimators.names_and_estimators(self.methods, "method")
        learners, own_learners = own_estimators.names_and_estimators(self.learners, "learner")
        passed = self.estimators | own_methods | own_learners
        own = dict(self.own) | {name: own_estimators.signature(name, passed[name]) for name in passed}
        used = sorted(name for name in own if name in (*methods, *learners))
        for name in used:
            own_estimators.check_name(name, is_used_twice=name in methods and name in learners)
        self._set("methods", methods)
        self._set("learners", learners)
        self._set("own", tuple((name, own[name]) for name in used))
        self._set("estimators", {name: passed[name] for name in used if name in passed})

    def _put_in_order(self, name: str, what: str, choices: Collection[str], needed: bool) -> None:
        """The same choices make the same spec, in whatever order and however often they were given."""
        given = getattr(self, name)
        for choice in given:
            check_choice(what, choice, choices)
        if needed and not given:
            raise LegoError(f"Choose at least one {what}.")
        self._set(name, tuple(choice for choice in choices if choice in given))

    @property
    def mines(self) -> bool:
        return self.attributes != ("O",)

    @property
    def fold_count(self) -> int:
        """Over all repeats."""
        return 1 if self.split == "given" else self.folds * self.repeats

    def takes_learner(self, method: str) -> bool:
        return method in METHODS and METHODS[method].takes_learner

    @cached_property
    def configurations(self) -> tuple[Configuration, ...]:
        return tuple(
            Configuration(attributes, selector, method, learner)
            for attributes in self.attributes
            for selector in (("",) if attributes == "O" else self.selectors)
            for method in self.methods
            for learner in (self.learners if self.takes_learner(method) else ("",))
        )

    def suited_to(self, datasets: Collection["Dataset"]) -> tuple[Self, str]:
        """Set O alone, and the reason, if there is nothing to mine in any of these datasets."""
        if self.mines and datasets and all(dataset.Y.shape[1] < 2 for dataset in datasets):
            reason = "With one label there are no links to mine, so only the original attributes (O) are run."
            return replace(self, attributes=("O",)), reason
        return self, ""

    def own_in(self, configurations: Collection[Configuration]) -> list[str]:
        """The names of the user's estimators that these configurations use."""
        return [name for name, _ in self.own if any(name in each[2:] for each in configurations)]

    def require_estimators(self, configurations: Collection[Configuration]) -> None:
        if absent := [name for name in self.own_in(configurations) if name not in self.estimators]:
            given = ", ".join(f"{name!r}: {text}" for name, text in self.own if name in absent)
            raise LegoError(
                f"A run stores no code, so it needs your {listed(absent)} again. "
                f"Run your script again, or in Python: execute(Run(folder), estimators={{{given}}})"
            )

    def method_and_learner(self, configuration: Configuration) -> tuple[Any, Any]:
        """Their names, or the user's estimators where those stand behind the names."""
        self.require_estimators([configuration])
        method, learner = (self.estimators.get(name, name) for name in configuration[2:])
        return method, learner

    def classifier(self, configuration: Configuration) -> "LegoClassifier":
        """The unfitted estimator that a cell of this configuration amounts to."""
        from lego_core.estimators import LegoClassifier  # here, so that reading a run needs no miner

        method, learner = self.method_and_learner(configuration)
        return LegoClassifier(
            method=method,
            learner=learner,
            threshold=self.threshold,
            mining=self.mining,
            selector=configuration.selector or DEFAULT_SELECTOR,
            size=self.size,
            attributes=configuration.attributes,
            random_state=self.seed,
            cutoff=self.cutoff,
        )

    def in_words(self) -> dict[str, str]:
        """Every setting's value by its name, those of the search among them."""
        record = self.to_record()
        own = {f"estimator {name}": text for name, text in record.pop("own")}
        settings = record.pop("mining") | record
        return {name.replace("_", " "): _in_words(value) for name, value in settings.items()} | own

    def differences(self, other: Self) -> list[str]:
        mine, theirs = self.in_words(), other.in_words()
        shared = [name for name in mine if name in theirs]
        return [f"{name} {mine[name]}, not {theirs[name]}" for name in shared if mine[name] != theirs[name]]

    def to_record(self) -> dict[str, Any]:
        record = {each.name: getattr(self, each.name) for each in fields(self) if each.compare}
        return record | {"mining": asdict(self.mining)}

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        settings: dict[str, Any] = record | {"mining": MiningSettings(**record["mining"])}
        return cls(**settings, estimators={})  # whatever the record claims


def _in_words(value: Any) -> str:
    if isinstance(value, tuple):
        return ",".join(map(_in_words, value)) or "none"
    return "default" if value is None else ("off", "on")[value] if isinstance(value, bool) else str(value)


PRESETS = {
    "quick": ExperimentSpec(selectors=("diverse",), methods=("br", "blend")),
    # Spelled out, so that no change of a default moves the thesis's predictions.
    "thesis": ExperimentSpec(
        MiningSettings(quality="weed", width=10, depth=2, min_coverage=0.1, max_coverage=0.9, bins=8),
        selectors=("random",),
        methods=THESIS_METHODS,
        learners=THESIS_LEARNERS,
        split="random",
        folds=10,
    ),
}
# What the same name meant when runs were of version 1, so that repeating such a run's command resumes it.
FORMER_PRESETS = PRESETS | {"quick": ExperimentSpec(MiningSettings(quality="weed"))}
