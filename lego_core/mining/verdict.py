"""What the noise test means, in a sentence."""

from lego_core.mining import noise
from lego_core.mining.result import MiningResult
from lego_core.text.phrases import counted


def standing(result: MiningResult) -> int:
    """How many descriptions the noise test leaves standing. They are the first ones."""
    return 0 if result.p_values is None else int((result.p_values <= noise.ALPHA).sum())


def noise_sentence(result: MiningResult) -> str:
    if result.shuffled_bests is None:
        return "These descriptions have not been tested against noise, so the best of them may be chance."
    shuffles, count = len(result.shuffled_bests), standing(result)
    if noise.noise_level(result.shuffled_bests) is None:
        return f"With {shuffles} shuffles no p-value can reach 0.05. The noise test needs at least 19."
    if count:
        findings = int((result.findings < count).sum())
        return (
            f"{count:,} of {len(result):,} descriptions {'stands' if count == 1 else 'stand'} out from noise "
            f"(p ≤ 0.05 against {shuffles} searches on shuffled labels), which is "
            f"{counted(findings, 'distinct finding')}."
        )
    advice = "a higher minimum coverage, depth 1, or networks on fewer labels"
    if result.settings.quality != "shift":
        advice = f"the dependence shift measure, {advice}"
    return (
        f"No description stands out from noise: {shuffles} searches on shuffled labels often find one as "
        f"good as the best here. Try {advice}; each further try makes a lucky p-value likelier."
    )
