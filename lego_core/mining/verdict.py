"""What the noise test means for a whole search, in a few sentences."""

from lego_core.arrays.statistics import ALPHA
from lego_core.mining import noise
from lego_core.mining.noise import Verdict
from lego_core.mining.result import MiningResult
from lego_core.text.phrases import counted, two_digits

_BEYOND_BELIEF = 100  # a larger factor is not worth printing


def count_significant(result: MiningResult, verdict: Verdict = Verdict.STANDS_OUT) -> int:
    """How many distinct findings have this verdict."""
    return sum(result.verdicts[i] == verdict for i in result.findings) if verdict in result.verdicts else 0


def noise_sentence(result: MiningResult) -> str:
    """Say what the noise test makes of a whole search.

    Parameters
    ----------
    result : MiningResult

    Returns
    -------
    str
        A short sentence with the answer, and then what it rests on.

    Examples
    --------
    >>> import lego_core as lego
    >>> lego.noise_sentence(lego.mine(lego.load("cafe"))).split(". ")[0]
    '1 finding stands out'
    """
    return " ".join(noise_summary(result))


def noise_summary(result: MiningResult) -> tuple[str, str]:
    """The answer in a short sentence, and what it rests on."""
    if result.noise is None:
        return (
            "Not tested against noise.",
            f"The best of these descriptions may be chance.{_shuffled(result)}",
        )
    draws = result.noise.draws
    if draws < noise.FEWEST_DRAWS:
        needed = f"no p-value can reach {ALPHA}: it takes at least {noise.FEWEST_DRAWS}"
        return "No verdict.", f"With {counted(draws, 'draw')} {needed}."
    standing, crude = count_significant(result), count_significant(result, Verdict.CRUDE)
    adjusted = bool(result.study.covariates)
    if standing:
        alike = "between rows that are otherwise alike" if adjusted else "with no attribute adjusted for"
        more = f" In {crude:,} more a link differs, but other attributes may explain it." * bool(crude)
        return (
            f"{counted(standing, 'finding')} {'stands' if standing == 1 else 'stand'} out.",
            f"There a link differs {alike} (p ≤ {ALPHA}, against {draws} searches on noise).{more}",
        )
    if crude:
        return (
            f"Links differ in {counted(crude, 'finding')}, but other attributes may explain it.",
            f"Between rows that are otherwise alike, nothing stands out from noise. {_detectable(result)}",
        )
    return (
        "Nothing stands out.",
        f"Searches on noise often find as much as the best here. {_detectable(result)}",
    )


def _detectable(result: MiningResult) -> str:
    factors = result.noise and result.noise.detectable
    if not factors or factors[0] > _BEYOND_BELIEF:
        return "There are too few cases to see even a very large change."
    best, median = map(two_digits, factors)
    text = f"A {best}-fold change of an odds ratio in a quarter of the rows would probably have been seen"
    if best == median:
        return f"{text}."
    typical = median if factors[1] <= _BEYOND_BELIEF else f"over {_BEYOND_BELIEF}"
    return f"{text} in the best-measured link; a typical one needs {typical}-fold."


def _shuffled(result: MiningResult) -> str:
    if result.shuffled_bests is None:
        return ""
    passed = int((noise.p_values(result.quality, result.shuffled_bests) <= ALPHA).sum())
    return (
        f" In an earlier test, {passed:,} of {len(result):,} had p ≤ {ALPHA} against "
        f"{counted(len(result.shuffled_bests), 'shuffle')} of the label rows. That tests whether the labels "
        "depend on the attributes at all, and not whether a link changes."
    )
