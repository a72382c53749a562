"""What an experiment compares. It holds mining settings, never descriptions, so test labels cannot leak."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from numbers import Integral
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from lego_core.classifiers.registry import LEARNERS, METHODS, THESIS_LEARNERS, THESIS_METHODS
from lego_core.errors import LegoError
from lego_core.evaluation.folds import SPLITS
from lego_core.mining.settings import MiningSettings
from lego_core.selection import ATTRIBUTE_SETS, SELECTORS, check_choice, check_size

if TYPE_CHECKING:
    from lego_core.model import LegoClassifier

MAX_FOLDS = 100
MAX_SEED = 2**31 - 1


class Configuration(NamedTuple):
    attributes: str
    selector: str  # "" for attribute set O
    method: str
    learner: str  # "" for the methods that take none


@dataclass(frozen=True)
class ExperimentSpec:
    mining: MiningSettings = field(default_factory=MiningSettings)
    attributes: tuple[str, ...] = ("O", "S", "L")
    selectors: tuple[str, ...] = ("random",)
    size: int | None = None  # descriptions selected; by default as many as there are attributes
    methods: tuple[str, ...] = ("br",)
    learners: tuple[str, ...] = ("svm-rbf",)
    threshold: float = 0.2
    split: str = "stratified"
    folds: int = 5
    seed: int = 0

    def __post_init__(self) -> None:
        self._put_in_order("attributes", "attribute set", ATTRIBUTE_SETS, needed=True)
        self._put_in_order("methods", "method", METHODS, needed=True)
        self._put_in_order("selectors", "selector", SELECTORS, needed=self.mines)
        self._put_in_order(
            "learners", "learner", LEARNERS, any(METHODS[m].takes_learner for m in self.methods)
        )
        check_choice("split", self.split, SPLITS)
        check_size(self.size)
        if not 0 <= self.threshold <= 1:
            raise LegoError(f"The two-stage threshold is a probability from 0 to 1, not {self.threshold}.")
        for name, low, high in (("folds", 2, MAX_FOLDS), ("seed", 0, MAX_SEED)):
            value = getattr(self, name)
            if not isinstance(value, Integral) or not low <= int(value) <= high:
                raise LegoError(f"The {name} must be a whole number from {low} to {high:,}, not {value}.")
            object.__setattr__(self, name, int(value))
        object.__setattr__(self, "size", self.size and int(self.size))

    def _put_in_order(self, name: str, what: str, choices: Collection[str], needed: bool) -> None:
        """The same choices make the same spec, in whatever order and however often they were given."""
        given = getattr(self, name)
        given = [given] if isinstance(given, str) else list(given)
        for choice in given:
            check_choice(what, choice, choices)
        if needed and not given:
            raise LegoError(f"Choose at least one {what}.")
        object.__setattr__(self, name, tuple(choice for choice in choices if choice in given))

    @property
    def mines(self) -> bool:
        return self.attributes != ("O",)

    @property
    def fold_count(self) -> int:
        return 1 if self.split == "given" else self.folds

    @cached_property
    def configurations(self) -> tuple[Configuration, ...]:
        return tuple(
            Configuration(attributes, selector, method, learner)
            for attributes in self.attributes
            for selector in (("",) if attributes == "O" else self.selectors)
            for method in self.methods
            for learner in (self.learners if METHODS[method].takes_learner else ("",))
        )

    def classifier(self, configuration: Configuration) -> "LegoClassifier":
        """The unfitted estimator that a cell of this configuration amounts to."""
        from lego_core.model import LegoClassifier  # here, so that reading a run needs no scikit-learn

        attributes, selector, method, learner = configuration
        return LegoClassifier(
            method,
            learner,
            self.threshold,
            self.mining,
            selector or "random",
            self.size,
            attributes,
            self.seed,
        )

    def differences(self, other: Self) -> list[str]:
        mine, theirs = self.to_record(), other.to_record()
        for record in (mine, theirs):
            record.update(record.pop("mining"))
        return [
            f"{name} {_in_words(mine[name])}, not {_in_words(theirs[name])}"
            for name in mine
            if mine[name] != theirs[name]
        ]

    def to_record(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        return replace(cls(**record), mining=MiningSettings(**record["mining"]))


def _in_words(value: Any) -> str:
    return ",".join(value) if isinstance(value, tuple) else "default" if value is None else str(value)


PRESETS = {
    "quick": ExperimentSpec(),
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
